//! `Sequence` and its mirror image. They only pass control on, so the walks run them inline.

use crate::nodes::built_in::*;

/// Ticks its children in order, moving on within the tick, until one fails. Resumes at the running child.
#[derive(Leaf)]
pub(crate) struct Sequence;

impl BuiltIn for Sequence {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        in_order(node, false).0
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::Passing(Passing::Sequence { is_fallback: false })
    }
}

/// Ticks its children in order, moving on within the tick, until one succeeds. Resumes at the running child.
#[derive(Leaf)]
pub(crate) struct Fallback;

impl BuiltIn for Fallback {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        in_order(node, true).0
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::Passing(Passing::Sequence { is_fallback: true })
    }
}

/// The flow of a sequence or a fallback, and the number of its children that can be reached.
pub(super) fn in_order(node: &mut Inspection, is_fallback: bool) -> (Flow, usize) {
    let mirror = |flow: Flow| if is_fallback { flow.inverted() } else { flow };
    let reason = if is_fallback { "never fails" } else { "never succeeds" };
    let reached = node.reachable(|flow| !mirror(flow).succeeds, reason);
    let flows = || node.children[..reached].iter().map(|child| mirror(child.flow));
    let first_in_doubt = flows().find(|flow| flow.fails || flow.runs);
    let flow = Flow {
        succeeds: flows().all(|flow| flow.succeeds),
        fails: flows().any(|flow| flow.fails),
        runs: flows().any(|flow| flow.runs),
        has_task: flows().any(|flow| flow.has_task),
        always_starts_task: first_in_doubt.is_some_and(|flow| flow.always_starts_task),
    };
    (mirror(flow), reached)
}
