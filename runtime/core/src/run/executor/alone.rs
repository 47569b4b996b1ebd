//! A short cut for one row: it follows the jumps from stop to stop, and makes the same calls as the
//! general walk. A property test holds the two together.

use std::hint::black_box;

use super::Executor;
use crate::run::jumps::Stop;
use crate::run::program::Node;
use crate::run::{Op, Row, Rows};
use crate::{HaltCause, Host, Status};

impl<H: Host> Executor<'_, '_, '_, H, ()> {
    /// Ticks the tree for a lone `row`, which is at the stop `running`. Returns where it is then.
    #[inline(always)]
    pub(in crate::run) fn tick_alone(&mut self, row: Row, mut running: Stop) -> (Status, Stop) {
        let nodes = self.nodes;
        let mut stop = nodes.first().map_or(Stop::FAILURE, |root| root.jumps.entry);
        loop {
            let cx = &mut self.batch.context(row);
            while stop <= running
                && let Some(node) = nodes.get(stop.node())
            {
                stop = if let Op::Instant(leaf) = &node.op {
                    // Keeping this a branch lets the processor run ahead of the leaf's result.
                    if leaf.tick_one(cx) {
                        (black_box(()), node.jumps.on_success).1
                    } else {
                        node.jumps.on_failure
                    }
                } else if let Op::Sequence { .. } = node.op {
                    resume(nodes, stop, running)
                } else {
                    break;
                };
            }
            // Jumps only go forward, so one that has passed the running stop has left it for good.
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
                    (task.tick_one(&mut *self.columns[*column], cx, stop != running), Stop::NONE)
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

    /// Ticks a node that keeps state, by the general walk. Returns the later stop that still runs.
    #[inline(never)]
    fn tick_stop(&mut self, stop: Stop, row: Row, running: Stop) -> (Status, Stop) {
        self.later_stop = running.is_node_after(stop).then_some(running);
        let status = self.tick_lasting(stop.node(), Rows::only(row)).status(row);
        match self.later_stop.take() {
            // A node can run without having started a task.
            Some(later) if status == Status::Running => (status, self.halt_stop(later, row)),
            later => (status, later.unwrap_or(Stop::NONE)),
        }
    }

    /// Returns where the row is then, which is nowhere.
    #[inline(always)]
    fn halt_stop(&mut self, stop: Stop, row: Row) -> Stop {
        // Nothing records the cause.
        self.halt_running(stop.node(), Rows::only(row), HaltCause::Node(0));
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
