//! What a node can do at all, and the warnings that follow from that.

use super::findings::Findings;
use super::{Form, Node};
use crate::nodes::{Control, Repeat, Retry};
use crate::{Declaration, Leaf, NodeKind, Problem, Source};

/// The results that are possible for a node. Where in doubt, a result is possible.
#[derive(Clone, Copy)]
pub(super) struct Flow {
    succeeds: bool,
    fails: bool,
    runs: bool,
    has_task: bool,
    /// It starts a task whenever it starts, whatever any condition says.
    always_starts_task: bool,
}

impl Flow {
    pub(super) const UNKNOWN: Self =
        Self { succeeds: true, fails: true, runs: true, has_task: false, always_starts_task: false };

    pub(super) fn of_leaf(leaf: &Declaration) -> Self {
        let is_task = leaf.kind == NodeKind::Task;
        let (succeeds, fails) = crate::nodes::results(leaf);
        Self { succeeds, fails, runs: is_task, has_task: is_task, always_starts_task: is_task }
    }

    fn inverted(self) -> Self {
        Self { succeeds: self.fails, fails: self.succeeds, ..self }
    }
}

/// The flow of `node`, which has children. Warns of those that cannot work as written.
pub(super) fn analyse(control: Control, node: &Node, source: &Source, findings: &mut Findings) -> Flow {
    let children = node.children.as_slice();
    let first = children[0].flow;
    let any = |can: fn(&Flow) -> bool| children.iter().any(|child| can(&child.flow));
    let of_any = Flow {
        succeeds: any(|flow| flow.succeeds),
        fails: any(|flow| flow.fails),
        runs: any(|flow| flow.runs),
        has_task: any(|flow| flow.has_task),
        ..first
    };
    if control != Control::RandomChoice {
        for child in children.iter().filter(|child| matches!(child.form, Form::Control(Control::Weighted))) {
            findings.add(
                Problem::warning(source, child.span, "`Weighted` has no effect here")
                    .with_help("only a child of `RandomChoice` has a weight"),
            );
        }
    }
    match control {
        Control::Sequence | Control::ReactiveSequence => in_order(control, children, false, source, findings),
        Control::Fallback | Control::ReactiveFallback => in_order(control, children, true, source, findings),
        Control::Race => {
            warn_of_unreachable(children, |flow| !flow.runs, "always finishes at once", source, findings);
            of_any
        }
        Control::Parallel => of_any,
        Control::RandomChoice => Flow {
            fails: true,
            always_starts_task: children.iter().all(|child| child.flow.always_starts_task),
            ..of_any
        },
        Control::Invert => first.inverted(),
        Control::ForceSuccess => Flow { succeeds: first.succeeds || first.fails, fails: false, ..first },
        Control::ForceFailure => Flow { fails: first.succeeds || first.fails, succeeds: false, ..first },
        Control::Repeat => Flow {
            succeeds: first.succeeds && Repeat::build(&node.settings).times.0.is_some(),
            runs: true,
            ..first
        },
        Control::Retry => Flow {
            fails: first.fails && Retry::build(&node.settings).attempts.0.is_some(),
            runs: true,
            ..first
        },
        Control::Timeout => Flow { fails: first.fails || first.runs, ..first },
        Control::Cooldown => Flow { fails: true, always_starts_task: false, ..first },
        Control::Every | Control::Once => Flow { always_starts_task: false, ..first },
        Control::Weighted | Control::Subtree => first,
    }
}

/// A sequence, or with `is_fallback` its mirror image.
fn in_order(
    control: Control,
    children: &[Node],
    is_fallback: bool,
    source: &Source,
    findings: &mut Findings,
) -> Flow {
    let mirror = |flow: Flow| if is_fallback { flow.inverted() } else { flow };
    let reason = if is_fallback { "never fails" } else { "never succeeds" };
    let reached = warn_of_unreachable(children, |flow| !mirror(flow).succeeds, reason, source, findings);
    let flows = || reached.iter().map(|child| mirror(child.flow));
    if matches!(control, Control::ReactiveSequence | Control::ReactiveFallback)
        && let Some(last_task) = reached.iter().rposition(|child| child.flow.has_task)
    {
        for child in reached[..last_task].iter().filter(|child| child.flow.always_starts_task) {
            let problem = Problem::warning(
                source,
                child.span,
                "this starts a task on every tick, and so restarts the task after it on every tick",
            );
            findings.add(
                problem.with_help("put a condition in front of it, or use a plain `Sequence` or `Fallback`"),
            );
        }
    }
    let first_in_doubt = flows().find(|flow| flow.fails || flow.runs);
    mirror(Flow {
        succeeds: flows().all(|flow| flow.succeeds),
        fails: flows().any(|flow| flow.fails),
        runs: flows().any(|flow| flow.runs),
        has_task: flows().any(|flow| flow.has_task),
        always_starts_task: first_in_doubt.is_some_and(|flow| flow.always_starts_task),
    })
}

/// Warns of the children after the first that `blocks`, and returns the others.
fn warn_of_unreachable<'n, 's>(
    children: &'n [Node<'s>],
    blocks: impl Fn(Flow) -> bool,
    reason: &str,
    source: &Source,
    findings: &mut Findings,
) -> &'n [Node<'s>] {
    let reached =
        children.iter().position(|child| blocks(child.flow)).map_or(children.len(), |last| last + 1);
    if let Some(next) = children.get(reached) {
        let problem =
            Problem::warning(source, next.span, format!("unreachable: the node before this one {reason}"));
        findings.add(problem.with_help("move it earlier, or delete it"));
    }
    &children[..reached]
}
