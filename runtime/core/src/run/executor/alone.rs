//! A short cut for one row: it follows the jumps through a region, and leaves the same flags and
//! makes the same calls as the general walk. A property test holds the two together.

use super::Executor;
use crate::observe::Recorder;
use crate::run::jumps::Jump;
use crate::run::program::Node;
use crate::run::{Op, Outcome, Row, Rows};
use crate::{HaltCause, Host, Status};

impl<H: Host, R: Recorder> Executor<'_, '_, '_, H, R> {
    /// Ticks the region under `top` for `row`.
    #[inline]
    pub(super) fn tick_alone(&mut self, top: usize, row: Row) -> Outcome {
        let (nodes, rows) = (self.nodes, Rows::only(row));
        let mut stop = nodes[top].jumps.entry as usize;
        while let Some(node) = nodes.get(stop) {
            let was_running = self.flags[stop].running.has(row);
            let status = match node.op {
                Op::Instant(_) => {
                    let jump = self.tick_instants(stop, row);
                    stop = self.take(jump, rows);
                    continue;
                }
                Op::Sequence { is_fallback } => match self.resume(stop, row, was_running) {
                    Some(child) => {
                        stop = nodes[child].jumps.entry as usize;
                        continue;
                    }
                    None => (!is_fallback).into(),
                },
                Op::Task { ref task, column } => {
                    if !was_running {
                        self.halt_before_start(stop, rows);
                    }
                    let status =
                        task.tick_one(&mut *self.columns[column], &mut self.batch, row, !was_running);
                    let running = &mut self.flags[stop].running;
                    *running = (*running - rows) | Rows::only_if(row, status == Status::Running);
                    status
                }
                _ => self.tick_lasting(stop, rows).status(row),
            };
            if status == Status::Running {
                if !was_running {
                    self.settle_on(stop, top, rows);
                }
                return Outcome { success: Rows::NONE, running: rows };
            }
            stop = self.take(node.jumps.after[usize::from(status == Status::Success)], rows);
        }
        Outcome { success: Rows::only_if(row, stop == Jump::SUCCESS as usize), running: Rows::NONE }
    }

    /// Runs conditions and actions from `first` on, up to a jump that needs more than that.
    #[inline(always)]
    fn tick_instants(&mut self, first: usize, row: Row) -> Jump {
        let (nodes, flags, (agent, backdrop)) = (self.nodes, &*self.flags, self.batch.split(row));
        let mut jump = Jump { to: first as u32, finished: first as u32 };
        while let Some(Node { op: Op::Instant(leaf), jumps, .. }) = nodes.get(jump.to as usize) {
            // A branch, where an index would do, lets the processor run ahead of the leaf's result.
            let halts = |jump: Jump| flags[jump.finished as usize].running.has(row);
            if leaf.tick_one(agent, backdrop, row) {
                jump = jumps.after[1];
                if halts(jump) {
                    break;
                }
            } else {
                jump = jumps.after[0];
                if halts(jump) {
                    break;
                }
            }
        }
        jump
    }

    /// Halting what has finished stops its running child, and clears the flags down to it.
    #[inline(always)]
    fn take(&mut self, Jump { to, finished }: Jump, rows: Rows) -> usize {
        self.halt(finished as usize, rows, HaltCause::Node(finished as usize));
        to as usize
    }

    /// The child at which a sequence goes on. `None` if a reload took all that it had left to do.
    #[inline(always)]
    fn resume(&mut self, sequence: usize, row: Row, was_running: bool) -> Option<usize> {
        if !was_running {
            return Some(sequence + 1);
        }
        let child = self
            .children(sequence)
            .find(|&child| (self.flags[child].running | self.flags[child].marked).has(row))?;
        self.flags[child].marked -= Rows::only(row);
        Some(child)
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
