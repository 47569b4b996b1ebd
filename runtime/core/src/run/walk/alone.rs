//! The lone walk, which ticks one agent. It follows the [jumps](crate::run::jumps) from stop to stop, because
//! descending through every level would cost more than the leaves do. A node that has more to do than to tick one child
//! is handed to the page walk, so no node is written twice. Both walks must make the same calls, and property tests
//! check that they do.

use super::{Interception, Walk};
use crate::run::Op;
use crate::run::cursors::{clear_flags, cursor_to_flags, flags_to_cursor};
use crate::run::jumps::Stop;
use crate::storage::{Row, Rows};
use crate::{HaltCause, Host, Status};

impl<H: Host> Walk<'_, '_, '_, H> {
    /// Ticks the tree for `row`, whose cursor is `running`. Returns the result and the new cursor.
    ///
    /// Stops are in preorder, and jumps only go forward. So the walk compares each stop with the cursor. A task
    /// before the cursor pre-empts the running stop, a task at the cursor continues, and a jump past the cursor halts
    /// the running stop.
    ///
    /// If a `tail` is given, the walk may stop before that node, and then has no result.
    #[inline(always)]
    pub(in crate::run) fn tick_alone(
        &mut self,
        row: Row,
        mut running: Stop,
        mut tail: Option<usize>,
    ) -> (Option<Status>, Stop) {
        let (nodes, outline) = (self.nodes, &self.program.outline);
        let mut stop = nodes.first().map_or(Stop::after(0, false), |root| root.jumps.entry);
        loop {
            let cursor;
            (stop, cursor) = self.advance(stop, row, running, tail.unwrap_or(usize::MAX));
            if cursor != running {
                // A route has halted the running stop.
                running = cursor;
                continue;
            }
            if stop > running {
                running = self.halt_stop(running, stop.subject(), row);
                continue;
            }
            if tail.take_if(|&mut tail| (tail..nodes.len()).contains(&stop.node())).is_some() {
                if self.can_leave_tail() {
                    return (None, running);
                }
                continue;
            }
            let (status, mut node);
            match nodes.get(stop.node()).map(|node| (node, &node.op)) {
                Some((_, Op::Task { .. })) if running.is_node_later_than(stop) => {
                    running = self.halt_stop(running, stop.node(), row);
                    continue;
                }
                Some((own, Op::Task { task, column })) => {
                    let result =
                        task.tick_one(&mut self.columns[*column], &mut self.contexts, row, stop != running);
                    (node, running) = (own, Stop::NONE);
                    status = match (
                        self.contexts.data.take_faults(outline, stop.node(), Rows::ALL).is_empty(),
                        result,
                    ) {
                        (true, Status::Running) => return (Some(result), stop),
                        (true, _) => result,
                        (false, _) => self.fail_task(stop.node(), result, row),
                    };
                }
                Some((own, _)) => (node, (status, running)) = (own, self.tick_stop(stop, row, running)),
                None if stop.subject() == 0 => return (Some(stop.status()), Stop::NONE),
                None => {
                    node = &nodes[stop.subject()];
                    (status, running) = self.revisit(node.jumps.parent as usize, stop, row);
                    node = &nodes[node.jumps.parent as usize];
                }
            }
            stop = match status {
                Status::Running => return (Some(status), running),
                Status::Success => node.jumps.on_success,
                Status::Failure => node.jumps.on_failure,
            };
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
        // A node that has been ticked usually goes on with the same task.
        if self.nodes.get(running.node()).is_some_and(|own| matches!(own.op, Op::Task { .. }))
            && self.running[running.node()].has(row)
        {
            clear_flags(self.running, self.nodes, running, node, row);
            return (status, running);
        }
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
