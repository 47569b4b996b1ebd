//! `RunLimit`

use crate::nodes::built_in::*;

/// Fails without ticking its child, once that has succeeded often enough. A halt does not reset it.
#[derive(Leaf)]
pub(crate) struct RunLimit {
    /// How many successes are allowed.
    #[setting(default = 1)]
    times: Input<u32>,
}

impl BuiltIn for RunLimit {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        node.child().guarded()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for RunLimit {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    /// Its child's successes so far.
    type State = u32;
    type ChildState = ();

    fn remembers(&self) -> bool {
        true
    }

    fn shortcut(&self) -> Shortcut {
        Shortcut::Revisit
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<u32>) -> Outcome {
        let spent = walk.keep(visit, visit.starting, |successes, cx| {
            let times = cx.read(self.times);
            cx.explain(|| format!("its child has succeeded {successes} of {times} times"));
            *successes >= times
        });
        let outcome = walk.tick(visit.child(), visit.rows - spent);
        walk.each(visit, outcome.success, |successes, _| *successes = successes.saturating_add(1));
        outcome
    }
}
