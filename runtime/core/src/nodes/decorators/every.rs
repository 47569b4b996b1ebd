//! `Every`, and `Once`, which is an `Every` whose time never runs out.

use crate::Status;
use crate::nodes::built_in::*;
use crate::nodes::timer::{Length, Timer, tick_unless_resting};

/// After its child finishes, repeats that result for a while without ticking it. A halt does not reset it.
#[derive(Leaf)]
pub(crate) struct Every {
    /// How long a result is repeated.
    #[setting(default = 1, min = 0, unit = "s")]
    seconds: Input<f64>,
    /// If given, the time is drawn evenly up to this, each time that it starts.
    #[setting(min = 0, unit = "s")]
    up_to: Option<Input<f64>>,
}

impl Every {
    fn length(&self) -> Length {
        Length { seconds: self.seconds, up_to: self.up_to }
    }
}

impl BuiltIn for Every {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        self.length().inspect(node);
        node.child().sometimes()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for Every {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = Timer;
    type ChildState = ();

    fn remembers(&self) -> bool {
        true
    }

    fn shortcut(&self) -> Shortcut {
        Shortcut::Revisit
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Timer>) -> Outcome {
        let (outcome, resting) = tick_unless_resting(walk, visit, self.length(), "its child finished");
        let failed = outcome.failure(visit.rows - resting - walk.faulted());
        walk.each(visit, failed, |timer, cx| *timer = Timer::start(Some(Status::Failure), self.length(), cx));
        let repeated = walk.keep(visit, resting, |timer, _| timer.kept() == Some(Status::Success));
        Outcome { success: outcome.success | repeated, ..outcome }
    }
}

/// After its child has finished once, repeats that result for as long as the agent stays on this tree.
#[derive(Leaf)]
pub(crate) struct Once;

impl BuiltIn for Once {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        node.child().sometimes()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(Every { seconds: Input::Constant(f64::INFINITY), up_to: None })
    }
}
