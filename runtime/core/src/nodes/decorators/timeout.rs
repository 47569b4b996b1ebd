//! `Timeout`

use crate::nodes::built_in::*;
use crate::nodes::timer::Timer;

/// Halts its child and fails, if the child runs for too long.
#[derive(Leaf)]
pub(crate) struct Timeout {
    /// How long the child may run.
    #[setting(default = 1, min = 0, unit = "s")]
    seconds: Input<f64>,
}

impl BuiltIn for Timeout {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        Flow { fails: node.child().fails || node.child().runs, ..node.child() }
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for Timeout {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = Timer;
    type ChildState = ();

    fn shortcut(&self) -> Shortcut {
        if let Input::Constant(_) = self.seconds { Shortcut::Direct } else { Shortcut::None }
    }

    fn gate(&self) -> Gate {
        Gate::Route
    }

    #[inline]
    fn route(&self, walk: &mut Walk<H>, visit: Visit<Timer>) -> Route {
        let has_time = |timer: &mut Timer, cx: &mut Context<H>| !timer.has_run_out(self.seconds.into(), cx);
        if walk.keep(visit, visit.rows - visit.starting, has_time).is_empty() {
            Route::Tick
        } else {
            Route::Child(visit.child())
        }
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Timer>) -> Outcome {
        walk.each(visit, visit.starting, |timer, cx| *timer = Timer::start(None, self.seconds.into(), cx));
        let outcome = walk.tick(visit.child(), visit.rows);
        let late = walk.keep(visit, outcome.running, |timer, cx| {
            timer.explain(self.seconds.into(), "it started", cx);
            timer.has_run_out(self.seconds.into(), cx)
        });
        // A row that is in neither `success` nor `running` fails, and the engine halts its child.
        Outcome { running: outcome.running - late, ..outcome }
    }
}
