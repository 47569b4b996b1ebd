//! `Race`

use crate::nodes::built_in::*;

/// Ticks all its children in order. The first to finish gives the result.
#[derive(Leaf)]
pub(crate) struct Race;

impl BuiltIn for Race {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        node.reachable(|flow| !flow.runs, "always finishes at once");
        node.any_child()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for Race {
    const CONCURRENCY: Concurrency = Concurrency::Concurrent;

    type State = ();
    type ChildState = ();

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome {
        let mut result = Outcome { success: Rows::NONE, running: visit.rows };
        for child in walk.children(visit.node) {
            let outcome = walk.tick(child, result.running);
            result = Outcome { success: result.success | outcome.success, running: outcome.running };
        }
        result
    }
}
