//! What each node does. Every function works on a set of rows at once.

mod alone;
mod composites;
mod decorators;

use super::jumps::Stop;
use super::memory::{Flags, Tally};
use super::program::{Node, Op, siblings};
use super::{Backdrop, Batch, Belongings, Column, Lent, Memory, Outcome, Program, Rows, Table, Work};
use crate::observe::Recorder;
use crate::{HaltCause, Happening, Host, Status};

/// One walk over a program for one page. With a `Recorder` that is `()`, observing costs nothing.
pub(super) struct Executor<'t, 'a, 'w, H: Host, R> {
    nodes: &'t [Node<H>],
    flags: &'t mut [Flags],
    columns: &'t mut [Box<dyn Column>],
    loops: &'t mut Table<u32>,
    tallies: &'t mut Table<Tally>,
    batch: Batch<'t, 'a, 'w, H>,
    /// For a lone row, whose flags do not lead to it: the stop that a starting task pre-empts.
    later_stop: Option<Stop>,
    recorder: R,
}

impl<'t, 'a, 'w, H: Host, R: Recorder> Executor<'t, 'a, 'w, H, R> {
    #[inline(always)]
    pub(super) fn new(
        program: &'t Program<H>,
        Memory { flags, columns, loops, tallies, vars, .. }: &'t mut Memory,
        belongings: &'t mut Belongings<H::Command>,
        Lent { seats, world, dt }: Lent<'t, 'a, 'w, H>,
        recorder: R,
    ) -> Self {
        let batch = Batch { seats, backdrop: Backdrop { world, dt, belongings, vars } };
        Self { nodes: &program.nodes, flags, columns, loops, tallies, batch, later_stop: None, recorder }
    }

    /// Ticks or halts the root.
    pub(super) fn work(mut self, work: Work, rows: Rows) -> Outcome {
        match work {
            // A tree with nothing left in it fails.
            _ if self.nodes.is_empty() => {}
            Work::Tick => return self.tick(0, rows),
            Work::Halt(cause) => self.halt(0, rows, cause),
        }
        Outcome::default()
    }

    /// Ticks `node` for `rows`, of which there is at least one.
    #[inline(always)]
    fn tick(&mut self, node: usize, rows: Rows) -> Outcome {
        let began = self.recorder.now();
        let outcome = match &self.nodes[node].op {
            Op::Instant(leaf) => {
                self.record(node, Happening::Start, rows);
                Outcome { success: leaf.tick(&mut self.batch, rows), running: Rows::NONE }
            }
            _ => self.tick_lasting(node, rows),
        };
        if R::IS_ON {
            self.record(node, Happening::Result(Status::Success), outcome.success);
            self.record(node, Happening::Result(Status::Failure), outcome.failure(rows));
            self.record(node, Happening::Result(Status::Running), outcome.running);
            self.recorder.visited(node, rows, began);
        }
        outcome
    }

    /// A node that can be running.
    fn tick_lasting(&mut self, node: usize, rows: Rows) -> Outcome {
        let starting = rows - self.flags[node].running;
        let (op, child) = (&self.nodes[node].op, node + 1);
        if R::IS_ON && !matches!(op, Op::Task { .. }) {
            self.record(node, Happening::Start, starting);
        }
        let outcome = match *op {
            Op::Task { ref task, column } => {
                if !starting.is_empty() {
                    self.halt_before_start(node, starting);
                    self.record(node, Happening::Start, starting);
                }
                task.tick(&mut *self.columns[column], &mut self.batch, rows, starting)
            }
            Op::Sequence { is_fallback } => self.sequence(node, rows, starting, is_fallback),
            Op::Reactive { is_fallback } => self.reactive(node, rows, starting, is_fallback),
            Op::Parallel { need, children } => self.parallel(node, rows, need, children),
            Op::Race => self.race(node, rows),
            Op::RandomChoice => self.random_choice(node, rows),
            Op::Weighted { .. } | Op::Subtree => self.tick(child, rows),
            Op::Invert => self.tick(child, rows).mirrored(rows, true),
            Op::Force { is_success } => {
                Outcome { success: Rows::NONE, ..self.tick(child, rows) }.mirrored(rows, is_success)
            }
            Op::Repeat { is_retry, times, loops } => {
                self.repeat(node, rows, starting, is_retry, times, loops)
            }
            Op::Timeout { seconds, tally } => self.timeout(node, rows, starting, seconds, tally),
            Op::Cooldown { seconds, tally } => self.cooldown(node, rows, starting, seconds, tally),
            Op::Every { seconds, tally } => self.every(node, rows, starting, seconds, tally),
            Op::Instant(_) => unreachable!("`tick` runs these itself"),
        };
        let running = &mut self.flags[node].running;
        *running = (*running - rows) | outcome.running;
        outcome
    }

    /// Halts what `task` is about to pre-empt, so that the old clean-up cannot undo the new work.
    #[inline]
    fn halt_before_start(&mut self, task: usize, rows: Rows) {
        let mut next = self.nodes[task].rival;
        while let Some(rival) = next {
            let (parent, child) = (rival.parent as usize, rival.child as usize);
            let running_later = (rows & self.flags[parent].running) - self.flags[child].running;
            if !running_later.is_empty() {
                self.halt_later(parent, child, running_later, HaltCause::Node(task));
            }
            next = self.nodes[parent].rival;
        }
        if let Some(stop) = self.later_stop.take() {
            self.halt_running(stop.node(), rows, HaltCause::Node(task));
        }
    }

    fn halt_later(&mut self, parent: usize, child: usize, rows: Rows, cause: HaltCause) {
        for later in siblings(self.nodes, self.nodes[child].end, self.nodes[parent].end) {
            self.halt(later, rows, cause);
        }
    }

    /// Halts `node` for those of `rows` in which it runs.
    #[inline(always)]
    pub(super) fn halt(&mut self, node: usize, rows: Rows, cause: HaltCause) {
        let rows = rows & self.flags[node].running;
        if !rows.is_empty() {
            self.halt_running(node, rows, cause);
        }
    }

    fn halt_running(&mut self, node: usize, rows: Rows, cause: HaltCause) {
        self.flags[node].running -= rows;
        match &self.nodes[node].op {
            Op::Task { task, column } => task.halt(&mut *self.columns[*column], &mut self.batch, rows),
            _ => self.halt_children(node, rows, cause),
        }
        self.record(node, Happening::Halt(cause), rows);
    }

    /// Halts the children of `node` from left to right, and erases its notes on them.
    #[inline]
    fn halt_children(&mut self, node: usize, rows: Rows, cause: HaltCause) {
        for child in self.children(node) {
            self.flags[child].marked -= rows;
            self.flags[child].succeeded -= rows;
            self.halt(child, rows, cause);
        }
    }

    #[inline(always)]
    fn children(&self, node: usize) -> impl Iterator<Item = usize> + Clone + use<'t, H, R> {
        siblings(self.nodes, node + 1, self.nodes[node].end)
    }

    /// Notes that leaves have left since the last event belong to this one.
    #[inline(always)]
    fn record(&mut self, node: usize, what: Happening, rows: Rows) {
        if R::IS_ON && !rows.is_empty() {
            self.recorder.record(node, what, rows, self.batch.backdrop.belongings.outbox.take_notes());
        }
    }
}
