//! The lone walk, which ticks one agent. It follows the [jumps](crate::run::jumps) from stop to stop, because
//! descending through every level would cost more than the leaves do. A node that has more to do than to tick one child
//! is handed to the page walk, so no node is written twice. Both walks must make the same calls, and property tests
//! check that they do.

use std::hint::black_box;

use super::{Interception, Walk};
use crate::run::cursors::{cursor_to_flags, flags_to_cursor};
use crate::run::jumps::Stop;
use crate::run::{Control, Node, Op, Route, Visit};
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
        let mut stop = nodes.first().map_or(Stop::after(0, false), |root| root.jumps.entry);
        let resumes_from = nodes.get(running.node()).map_or(Stop::NONE, |node| node.jumps.resumes_from);
        loop {
            while stop <= running {
                if stop >= resumes_from && running != Stop::NONE {
                    stop = running;
                }
                let Some(node) = nodes.get(stop.node()) else { break };
                // Each `black_box` keeps a test a plain branch. LLVM would otherwise make a jump table or a select,
                // past which the processor cannot run ahead.
                stop = if let Op::Instant(leaf) = &node.op {
                    let has_succeeded = leaf.tick_one(&mut self.contexts.context(row));
                    if self.contexts.data.take_faults(outline, stop.node(), Rows::ALL).is_empty()
                        && has_succeeded
                    {
                        (black_box(()), node.jumps.on_success).1
                    } else {
                        node.jumps.on_failure
                    }
                } else if stop == running {
                    break;
                } else if let (true, Op::Control { control, column }) = (node.jumps.is_open, &node.op) {
                    let next;
                    (next, running) = control.route(self, stop.node(), row, running, *column);
                    if next == stop {
                        break;
                    }
                    next
                } else if let ((), Op::Passing(_)) = (black_box(()), &node.op) {
                    resume(nodes, stop, running)
                } else {
                    break;
                };
            }
            if stop > running {
                running = self.halt_stop(running, stop.subject(), row);
                continue;
            }
            let (status, mut node);
            match nodes.get(stop.node()).map(|node| (node, &node.op)) {
                Some((_, Op::Task { .. })) if running.is_node_later_than(stop) => {
                    running = self.halt_stop(running, stop.node(), row);
                    continue;
                }
                Some((own, Op::Task { task, column })) => {
                    let cx = &mut self.contexts.context(row);
                    let result = task.tick_one(&mut self.columns[*column], cx, stop != running);
                    (node, running) = (own, Stop::NONE);
                    status = match (cx.data.take_faults(outline, stop.node(), Rows::ALL).is_empty(), result) {
                        (true, Status::Running) => return (result, stop),
                        (true, _) => result,
                        (false, _) => self.fail_task(stop.node(), result, row),
                    };
                }
                Some((own, _)) => (node, (status, running)) = (own, self.tick_stop(stop, row, running)),
                None if stop.subject() == 0 => return (stop.status(), Stop::NONE),
                None => {
                    node = &nodes[stop.subject()];
                    (status, running) = self.revisit(node.jumps.parent as usize, stop, row);
                    node = &nodes[node.jumps.parent as usize];
                }
            }
            stop = match status {
                Status::Running => return (status, running),
                Status::Success => node.jumps.on_success,
                Status::Failure => node.jumps.on_failure,
            };
        }
    }

    /// Returns the next stop and the new cursor. The stop is that of `node` if the node must be ticked.
    #[inline(always)]
    pub(in crate::run) fn follow_route(
        &mut self,
        control: &impl Control<H>,
        node: usize,
        row: Row,
        running: Stop,
        column: usize,
    ) -> (Stop, Stop) {
        let (nodes, rows) = (self.nodes, Rows::only(row));
        let is_starting = running.node() >= nodes[node].end;
        let route = control.route(self, Visit::new(node, rows, Rows::only_if(row, is_starting), column, 0));
        match if self.take_faults(node, Rows::ALL).is_empty() { route } else { Route::Fail } {
            Route::Child(child) if !is_starting && running.node() >= nodes[child].end => {
                (nodes[child].jumps.entry, self.halt_stop(running, child, row))
            }
            Route::Child(child) => (nodes[child].jumps.entry, running),
            Route::RunningChild => (resume(nodes, Stop::at(node), running), running),
            Route::Fail => (nodes[node].jumps.on_failure, running),
            Route::Tick => (Stop::at(node), running),
        }
    }

    /// Fails a task that has met a fault and then given `result`.
    #[cold]
    fn fail_task(&mut self, task: usize, result: Status, row: Row) -> Status {
        if result == Status::Running {
            self.halt_running::<false>(task, Rows::only(row), HaltCause::Node(task));
        }
        Status::Failure
    }

    /// Uses the page walk to tick a node. Returns its status and the new cursor.
    #[inline(never)]
    fn tick_stop(&mut self, stop: Stop, row: Row, running: Stop) -> (Status, Stop) {
        let node = stop.node();
        if running.node() < self.nodes[node].end {
            cursor_to_flags(self.running, self.nodes, running, node, row);
        } else if running != Stop::NONE {
            self.later_stop = Some((running, row));
        }
        let status = self.visit::<false>(node, Rows::only(row)).status(row);
        let later = self.later_stop.take().map(|(later, _)| later);
        if status != Status::Running {
            return (status, later.unwrap_or(Stop::NONE));
        }
        // A node can run without having started a task.
        later.into_iter().for_each(|later| _ = self.halt_stop(later, node, row));
        (status, flags_to_cursor(self.running, self.flags, self.nodes, node, row).unwrap_or(stop))
    }

    /// Ticks `parent`, whose child has just finished, as `after` says. Returns its status and the new cursor.
    #[inline(never)]
    fn revisit(&mut self, parent: usize, after: Stop, row: Row) -> (Status, Stop) {
        [parent, after.subject()].into_iter().for_each(|node| self.running[node] |= Rows::only(row));
        self.interception = Interception::Finished(after);
        self.tick_stop(Stop::at(parent), row, Stop::NONE)
    }

    /// Halts the running stop, and its ancestors up to the first that has `target` below it. Returns the cursor of a
    /// row in which nothing runs.
    #[inline(never)]
    pub(super) fn halt_stop(&mut self, running: Stop, target: usize, row: Row) -> Stop {
        let mut top = running.node();
        if self.nodes[top].jumps.is_enclosed {
            top = self.flag_halted(running, target, row);
        }
        // The cause is arbitrary, as the lone walk keeps no log.
        self.halt_running::<false>(top, Rows::only(row), HaltCause::Node(0));
        Stop::NONE
    }

    /// Sets the flags of all that [`halt_stop`](Self::halt_stop) halts, and returns the highest of those nodes.
    #[inline(never)]
    fn flag_halted(&mut self, running: Stop, target: usize, row: Row) -> usize {
        let mut top = running.node();
        while top > 0 {
            let parent = self.nodes[top].jumps.parent as usize;
            if (parent + 1..self.nodes[parent].end).contains(&target) {
                break;
            }
            top = parent;
        }
        cursor_to_flags(self.running, self.nodes, running, top, row);
        top
    }
}

/// The next stop below `parent`: in the child that holds `running`, or else in the first.
#[inline(always)]
fn resume<H: Host>(nodes: &[Node<H>], parent: Stop, running: Stop) -> Stop {
    let mut child = parent.node() + 1;
    if running.node() < nodes[parent.node()].end {
        while nodes[child].end <= running.node() {
            child = nodes[child].end;
        }
    }
    nodes[child].jumps.entry
}
