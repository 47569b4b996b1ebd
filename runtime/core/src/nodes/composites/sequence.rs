//! `Sequence` and its mirror image. Without `resume` they only pass control on, and the walks run them inline.

use std::cmp::Ordering;

use crate::nodes::built_in::*;
use crate::storage::PAGE_ROWS;

/// Ticks its children in order, moving on within the tick, until one fails. Resumes at the running child.
#[derive(Leaf)]
pub(crate) struct Sequence {
    /// Keeps its place through a halt. The halted child then starts afresh; finishing, either way, rewinds.
    #[setting(default = false)]
    resume: bool,
}

impl BuiltIn for Sequence {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        in_order(node, false).0
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        if self.resume {
            Op::control(Resuming)
        } else {
            Op::Passing(Passing::Sequence { is_fallback: false })
        }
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
        busy_to_succeed: first_in_doubt.is_some_and(|flow| flow.busy_to_succeed),
        busy_to_fail: first_in_doubt.is_some_and(|flow| flow.busy_to_fail),
    };
    (mirror(flow), reached)
}

/// A sequence that keeps its place through a halt.
struct Resuming;

/// The values of a child's state. If a reload deletes the current child, the sequence resumes after the last child
/// that is done.
const AHEAD: u32 = 0;
const DONE: u32 = 1;
const AT_PLACE: u32 = 2;

impl<H: Host> Control<H> for Resuming {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;
    const MARKS_CHILDREN: bool = true;

    type State = ();
    type ChildState = u32;

    const RELOADING: Reloading = Reloading::InOrder;

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<(), u32>) -> Outcome {
        let Visit { node, rows, starting, .. } = visit;
        // For each row, the child to tick next. A running child, or a child that a reload has marked, overrides the
        // stored state.
        let (mut places, mut found) = ([0; PAGE_ROWS], Rows::NONE);
        for (nth, child) in walk.children(node).enumerate() {
            let current = rows & (walk.running(child) | walk.marked(child));
            walk.flags().take(Flag::Marked, child, rows);
            found |= current
                | walk.keep(walk.for_child(visit, nth), rows - found, |kept, cx| {
                    if *kept != AHEAD {
                        places[cx.row.index()] = nth + usize::from(*kept == DONE);
                    }
                    *kept == AT_PLACE && starting.has(cx.row)
                });
            current.into_iter().for_each(|row| places[row.index()] = nth);
        }
        // A reload has left these rows no child to run.
        (rows - starting - found).into_iter().for_each(|row| places[row.index()] = usize::MAX);
        let (mut going, mut running) = (rows, Rows::NONE);
        for (nth, child) in walk.children(node).enumerate() {
            let due = going.keep(|row| places[row.index()] == nth);
            let outcome = walk.tick(child, due);
            outcome.success.into_iter().for_each(|row| places[row.index()] += 1);
            (going, running) = (going - (due - outcome.success), running | outcome.running);
        }
        for nth in 0..walk.children(node).count() {
            walk.each(walk.for_child(visit, nth), rows, |kept, cx| {
                *kept = match nth.cmp(&places[cx.row.index()]) {
                    _ if !running.has(cx.row) => AHEAD,
                    Ordering::Less => DONE,
                    Ordering::Equal => AT_PLACE,
                    Ordering::Greater => AHEAD,
                };
            });
        }
        Outcome { success: going, running }
    }
}
