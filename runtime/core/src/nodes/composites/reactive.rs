//! `ReactiveSequence` and its mirror image. They only pass control on, so the walks run them inline.

use crate::nodes::built_in::*;

/// A `Sequence` that starts from its first child on every tick, so that earlier children guard the running one.
#[derive(Leaf)]
pub(crate) struct ReactiveSequence;

impl BuiltIn for ReactiveSequence {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        inspect(node, false)
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::Passing(Passing::Reactive { is_fallback: false })
    }
}

/// A `Fallback` that starts from its first child on every tick, so that its children are in order of priority.
#[derive(Leaf)]
pub(crate) struct ReactiveFallback;

impl BuiltIn for ReactiveFallback {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        inspect(node, true)
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::Passing(Passing::Reactive { is_fallback: true })
    }
}

fn inspect(node: &mut Inspection, is_fallback: bool) -> Flow {
    let (flow, reached) = super::sequence::in_order(node, is_fallback);
    let last_task = node.children[..reached].iter().rposition(|child| child.flow.has_task).unwrap_or(0);
    for nth in 0..last_task {
        let child = node.children[nth].flow;
        if !child.always_starts_task && if is_fallback { child.busy_to_fail } else { child.busy_to_succeed } {
            let message = format!(
                "each time that this {}, it starts over on the next tick, and so restarts the task after it",
                if is_fallback { "fails" } else { "succeeds" }
            );
            node.warn(
                Part::Child(nth),
                message,
                "put a condition in front of it, or use a plain `Sequence` or `Fallback`",
            );
        } else if child.always_starts_task {
            node.warn(
                Part::Child(nth),
                "this starts a task on every tick, and so restarts the task after it on every tick",
                "put a condition in front of it, or use a plain `Sequence` or `Fallback`",
            );
        }
    }
    flow
}
