//! `While`

use crate::nodes::built_in::*;

/// On every visit, ticks its child if a condition holds, and otherwise fails.
#[derive(Leaf)]
pub(crate) struct While {
    /// The condition, usually an expression over vars and facts, such as `time < 30`.
    when: Input<bool>,
}

impl BuiltIn for While {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        node.child().guarded()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for While {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = ();
    type ChildState = ();

    fn event_role(&self) -> EventRole {
        EventRole::Guard
    }

    fn still_selects(&self, _: usize, cx: &Context<H>) -> bool {
        cx.read_quietly(self.when)
    }

    fn shortcut(&self) -> Shortcut {
        Shortcut::Direct
    }

    fn gate(&self) -> Gate {
        Gate::Holds(self.when)
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome {
        let allowed = walk.contexts.holding(self.when, visit.rows);
        walk.tick(visit.child(), allowed)
    }
}
