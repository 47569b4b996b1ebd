//! A short cut for one row: it follows the jumps through a region, and leaves the same flags and
//! makes the same calls as the general walk. A property test holds the two together.

use super::Executor;
use crate::observe::Recorder;
use crate::run::jumps::Jump;
use crate::run::memory::Flags;
use crate::run::{Op, Outcome, Row, Rows};
use crate::{HaltCause, Host, Status};

/// Why the tight loop stopped.
enum Detour {
    /// The running task goes on, so nothing has changed.
    None,
    /// This jump may leave a node that is running.
    Halt(Jump),
    /// This stop needs the whole executor; or it is past the nodes, and the region's result.
    At(u32),
}

impl<H: Host, R: Recorder> Executor<'_, '_, '_, H, R> {
    /// Ticks the region under `top` for `row`.
    #[inline(always)]
    pub(in crate::run) fn tick_alone(&mut self, top: usize, row: Row) -> Outcome {
        let (nodes, rows) = (self.nodes, Rows::only(row));
        let running = Outcome { success: Rows::NONE, running: rows };
        let mut next = nodes[top].jumps.entry;
        loop {
            let jump = match self.follow_jumps(next, row) {
                Detour::None => return running,
                Detour::Halt(jump) => jump,
                Detour::At(stop) => {
                    let Some(node) = nodes.get(stop as usize) else {
                        return Outcome {
                            success: Rows::only_if(row, stop == Jump::SUCCESS),
                            running: Rows::NONE,
                        };
                    };
                    match self.tick_stop(stop as usize, top, row) {
                        Status::Running => return running,
                        status => node.jumps.after[usize::from(status == Status::Success)],
                    }
                }
            };
            // Halting what has finished stops its running child, and clears the flags down to it.
            self.halt(jump.finished as usize, rows, HaltCause::Node(jump.finished as usize));
            next = jump.to;
        }
    }

    /// What most ticks consist of: conditions and actions, and the way to the running task.
    #[inline(always)]
    fn follow_jumps(&mut self, mut stop: u32, row: Row) -> Detour {
        let (nodes, columns, (agent, backdrop)) = (self.nodes, &mut *self.columns, self.batch.split(row));
        // Equal lengths let one bounds check serve both.
        let (flags, rows) = (&mut self.flags[..nodes.len()], Rows::only(row));
        let is_running = |flags: &[Flags], node: u32| !(flags[node as usize].running & rows).is_empty();
        while let Some(node) = nodes.get(stop as usize) {
            let [on_failure, on_success] = &node.jumps.after;
            if let Op::Instant(leaf) = &node.op {
                // A branch, where an index would do, lets the processor run ahead of the leaf's result.
                if leaf.tick_one(agent, backdrop, row) {
                    if is_running(flags, on_success.finished) {
                        return Detour::Halt(*on_success);
                    }
                    stop = on_success.to;
                } else {
                    if is_running(flags, on_failure.finished) {
                        return Detour::Halt(*on_failure);
                    }
                    stop = on_failure.to;
                }
            } else if let Op::Sequence { .. } = node.op {
                let mut child = stop as usize + 1;
                while is_running(flags, stop) && !is_running(flags, child as u32) {
                    child = nodes[child].end;
                    if child == node.end {
                        return Detour::At(stop);
                    }
                }
                stop = nodes[child].jumps.entry;
            } else if let (Op::Task { task, column }, true) = (&node.op, is_running(flags, stop)) {
                let status = task.tick_one(&mut *columns[*column], agent, backdrop, row, false);
                if status == Status::Running {
                    return Detour::None;
                }
                flags[stop as usize].running -= rows;
                return Detour::Halt(node.jumps.after[usize::from(status == Status::Success)]);
            } else {
                break;
            }
        }
        Detour::At(stop)
    }

    /// A task that starts, a node that keeps state, or a sequence whose running child a reload took.
    fn tick_stop(&mut self, stop: usize, top: usize, row: Row) -> Status {
        let rows = Rows::only(row);
        let was_running = self.flags[stop].running.has(row);
        let status = match self.nodes[stop].op {
            Op::Task { ref task, column } => {
                self.halt_before_start(stop, rows);
                let (agent, backdrop) = self.batch.split(row);
                let status = task.tick_one(&mut *self.columns[column], agent, backdrop, row, true);
                self.flags[stop].running |= Rows::only_if(row, status == Status::Running);
                status
            }
            _ => self.tick_lasting(stop, rows).status(row),
        };
        if status == Status::Running && !was_running {
            self.settle_on(stop, top, rows);
        }
        status
    }

    /// Makes `stop`, which has begun to run, the one running node under each of its ancestors.
    fn settle_on(&mut self, mut stop: usize, top: usize, rows: Rows) {
        while stop != top {
            let parent = self.nodes[stop].jumps.parent as usize;
            if !(self.flags[parent].running & rows).is_empty() {
                // It ran before, so its ancestors already lead to it.
                return self.halt_later(parent, stop, rows, HaltCause::Node(parent));
            }
            self.flags[parent].running |= rows;
            stop = parent;
        }
    }
}
