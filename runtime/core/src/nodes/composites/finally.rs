//! `Finally`

use crate::nodes::built_in::*;

/// Runs its first child, and gives its result. The others are actions, which run once after that has finished or been halted.
#[derive(Leaf)]
pub(crate) struct Finally;

impl BuiltIn for Finally {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        for nth in 1..node.children.len() {
            if let Some(kind) = node.children[nth].kind.filter(|&kind| kind != NodeKind::Action) {
                let message =
                    format!("after its first child, `Finally` takes only actions, and this is a {kind}");
                node.error(
                    Part::Child(nth),
                    message,
                    Some("a clean-up must be done within the tick; put other work in the first child"),
                );
            }
        }
        node.child()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for Finally {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = ();
    type ChildState = ();

    const RELOADING: Reloading = Reloading::CleansUp;

    fn shortcut(&self) -> Shortcut {
        Shortcut::Revisit
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome {
        let outcome = walk.tick(visit.child(), visit.rows);
        clean_up(walk, visit.node, visit.rows - outcome.running);
        outcome
    }

    fn halt(&self, walk: &mut Walk<H>, visit: Visit<()>) {
        clean_up(walk, visit.node, visit.rows);
    }
}

fn clean_up<H: Host>(walk: &mut Walk<H>, node: usize, rows: Rows) {
    walk.children(node).skip(1).for_each(|action| _ = walk.tick(action, rows));
}
