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
        warn_of_restart(node, nth, is_fallback, "the task after it", "tick");
    }
    flow
}

/// Warns if the `nth` child pre-empts the `victim` whenever it is tried, which is on every `occasion`.
pub(super) fn warn_of_restart(
    node: &mut Inspection,
    nth: usize,
    is_fallback: bool,
    victim: &str,
    occasion: &str,
) {
    let child = node.children[nth].flow;
    let (is_busy, ends) =
        if is_fallback { (child.busy_to_fail, "fails") } else { (child.busy_to_succeed, "succeeds") };
    let message = if child.always_starts_task {
        format!("this starts a task on every {occasion}, and so restarts {victim} on every {occasion}")
    } else if is_busy {
        format!("each time that this {ends}, it starts over on the next {occasion}, and so restarts {victim}")
    } else {
        return;
    };
    node.warn(
        Part::Child(nth),
        message,
        "put a condition in front of it, or use a plain `Sequence` or `Fallback`",
    );
}
