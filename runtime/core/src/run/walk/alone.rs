//! The lone walk, which ticks one agent. It follows the [jumps](crate::run::jumps) from stop to stop, because
//! descending through every level would cost more than the leaves do. It must make the same calls as the page walk,
//! and property tests check that it does.

use std::hint::black_box;

use super::Walk;
use crate::run::jumps::Stop;
use crate::run::{Node, Op, Passing};
use crate::storage::{Row, Rows};
use crate::{HaltCause, Host, Status};

impl<H: Host> Walk<'_, '_, '_, H> {
    /// Ticks the tree for `row`, whose cursor is `running`. Returns the result and the new cursor.
    ///
    /// Stops are in preorder, and jumps only go forward. So the walk compares each stop with the cursor. A task
    /// before the cursor pre-empts the running stop, a task at the cursor continues, and a jump past the cursor halts
    /// the running stop.
    #[inline(always)]
    pub(in crate::run) fn tick_alone(&mut self, row: Row, mut running: Stop) -> (Status, Stop) {
        let (nodes, outline) = (self.nodes, &self.program.outline);
        let mut stop = nodes.first().map_or(Stop::FAILURE, |root| root.jumps.entry);
        loop {
            let cx = &mut self.contexts.context(row);
            while stop <= running
                && let Some(node) = nodes.get(stop.node())
            {
                stop = if let Op::Instant(leaf) = &node.op {
                    // `black_box` keeps this a branch, which lets the processor run ahead of the leaf's result.
                    let has_succeeded = leaf.tick_one(cx);
                    if cx.data.take_faults(outline, stop.node(), Rows::ALL).is_empty() && has_succeeded {
                        (black_box(()), node.jumps.on_success).1
                    } else {
                        node.jumps.on_failure
                    }
                } else {
                    // `black_box` stops LLVM from merging these checks into a jump table, which predicts worse.
                    black_box(());
                    let Op::Passing(Passing::Sequence { .. }) = node.op else { break };
                    resume(nodes, stop, running)
                };
            }
            if stop > running {
                running = self.halt_stop(running, row);
                continue;
            }
            let Some(node) = nodes.get(stop.node()) else {
                return ((stop == Stop::SUCCESS).into(), Stop::NONE);
            };
            let status;
            (status, running) = match &node.op {
                Op::Task { .. } if running.is_node_after(stop) => {
                    running = self.halt_stop(running, row);
                    continue;
                }
                Op::Task { task, column } => {
                    let status = task.tick_one(&mut self.columns[*column], cx, stop != running);
                    match (cx.data.take_faults(outline, stop.node(), Rows::ALL).is_empty(), status) {
                        (true, _) => (status, Stop::NONE),
                        (false, Status::Running) => (Status::Failure, self.halt_stop(stop, row)),
                        (false, _) => (Status::Failure, Stop::NONE),
                    }
                }
                _ => self.tick_stop(stop, row, running),
            };
            stop = match status {
                Status::Running => return (status, stop),
                Status::Success => node.jumps.on_success,
                Status::Failure => node.jumps.on_failure,
            };
        }
    }

    /// Uses the page walk to tick a node that has a tick of its own. Returns its status, and the cursor if a later
    /// stop is still running.
    #[inline(never)]
    fn tick_stop(&mut self, stop: Stop, row: Row, running: Stop) -> (Status, Stop) {
        self.later_stop = running.is_node_after(stop).then_some(running);
        let status = self.visit::<false>(stop.node(), Rows::only(row)).status(row);
        match self.later_stop.take() {
            // A node can run without having started a task.
            Some(later) if status == Status::Running => (status, self.halt_stop(later, row)),
            later => (status, later.unwrap_or(Stop::NONE)),
        }
    }

    /// Halts the running stop, and returns the cursor of a row in which nothing runs.
    #[inline(always)]
    fn halt_stop(&mut self, stop: Stop, row: Row) -> Stop {
        // The cause is arbitrary, as the lone walk keeps no log.
        self.halt_running::<false>(stop.node(), Rows::only(row), HaltCause::Node(0));
        Stop::NONE
    }
}

/// The next stop in `sequence`: in the child that holds `running`, or else in the first.
#[inline(always)]
fn resume<H: Host>(nodes: &[Node<H>], sequence: Stop, running: Stop) -> Stop {
    let mut child = sequence.node() + 1;
    if running.node() < nodes[sequence.node()].end {
        while nodes[child].end <= running.node() {
            child = nodes[child].end;
        }
    }
    nodes[child].jumps.entry
}
