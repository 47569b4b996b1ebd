//! The page walk, which ticks one program for many rows of a page at once. Nodes start and halt here and nowhere
//! else.
//!
//! Walking the tree for each agent would pay for every node's dispatch 64 times. Instead the walk goes down once,
//! with the set of rows that reach each node as a bitmask. A node returns the rows that succeeded and the rows that
//! are running, and its parent works out from those which rows go to the next child.
//!
//! Before a task starts, the walk halts whatever the task pre-empts. When a node finishes, the walk halts its
//! children that are still running. So no node has to remember to halt another.

mod alone;
mod events;
mod forced;
mod metered;
mod passing;
mod services;
mod steps;

use super::contexts::Contexts;
use super::jumps::Stop;
use super::leaves::{RunInstant, RunTask};
use super::{
    Control, Flag, Log, Memory, Meter, Node, Op, Outcome, Passing, Program, RareFlags, TickInput, Visit,
    Work, siblings,
};
use crate::storage::{AgentData, Column, PAGE_ROWS, Row, Rows};
use crate::{HaltCause, Happening, Host, Status};

/// The state of one walk. Functions with a `LOGS` parameter are compiled twice, so that observing costs nothing when
/// off.
pub(crate) struct Walk<'t, 'a, 'w, H: Host> {
    program: &'t Program<H>,
    nodes: &'t [Node<H>],
    running: &'t mut [Rows],
    flags: &'t mut RareFlags,
    columns: &'t mut [Column],
    pub(crate) contexts: Contexts<'t, 'a, 'w, H>,
    /// For each row, how many items `ForEach` nodes have begun in this walk.
    items: Option<[u16; PAGE_ROWS]>,
    /// The running stop that a starting task would pre-empt. Only the lone walk sets this, as it has no flags that
    /// lead to the stop.
    later_stop: Option<(Stop, Row)>,
    /// How many of a row's waiting events are visible, while handlers catch up on its earlier events.
    event_horizon: Option<u16>,
    log: Option<&'t mut Log>,
    interception: Interception<'t>,
}

/// What stands between a node and its visit. One field holds both cases, so that a plain visit makes one test.
enum Interception<'t> {
    None,
    /// Each visit is counted towards the work limit.
    Meter(&'t mut Meter),
    /// The lone walk has ticked the node that this stop is after. That node's next visit only returns the result.
    Finished(Stop),
}

impl<'t, 'a, 'w, H: Host> Walk<'t, 'a, 'w, H> {
    #[inline(always)]
    pub(super) fn new(
        program: &'t Program<H>,
        Memory { running, flags, columns, vars, .. }: &'t mut Memory,
        data: &'t mut AgentData<H::Command>,
        input: TickInput<'t, 'a, 'w, H>,
        log: Option<&'t mut Log>,
    ) -> Self {
        Self {
            program,
            nodes: &program.nodes,
            running,
            flags,
            columns,
            contexts: Contexts { input, data, vars, bindings: &program.bindings },
            items: None,
            later_stop: None,
            event_horizon: None,
            log,
            interception: Interception::None,
        }
    }

    /// Ticks or halts the root. A tick that could pass the work limit needs a `meter`.
    pub(super) fn work(&mut self, work: Work, rows: Rows, meter: Option<&'t mut Meter>) -> Outcome {
        match work {
            // A tree with nothing left in it fails.
            _ if self.nodes.is_empty() => {}
            Work::Tick if let Some(meter) = meter => return self.tick_metered(rows, meter),
            Work::Tick => return self.tick(0, rows),
            Work::Halt(cause) => self.halt(0, rows, cause),
        }
        Outcome::default()
    }

    /// Ticks `node` for `rows`, which must not be empty.
    #[inline(never)]
    fn visit<const LOGS: bool>(&mut self, node: usize, rows: Rows) -> Outcome {
        if LOGS && self.log.as_ref().is_some_and(|log| !log.forces.is_empty()) {
            return self.visit_forced(node, rows);
        }
        match self.interception {
            Interception::None => self.run_node::<LOGS>(node, rows),
            _ => self.visit_intercepted::<LOGS>(node, rows),
        }
    }

    #[inline(never)]
    fn visit_intercepted<const LOGS: bool>(&mut self, node: usize, rows: Rows) -> Outcome {
        let admitted = match self.interception {
            Interception::Finished(after) if after.subject() == node => {
                self.interception = Interception::None;
                let success = if after.status() == Status::Success { rows } else { Rows::NONE };
                return self.end_visit(node, rows, Outcome { success, running: Rows::NONE });
            }
            _ => self.admit(node, rows),
        };
        let outcome =
            if admitted.is_empty() { Outcome::default() } else { self.run_node::<LOGS>(node, admitted) };
        Outcome { running: outcome.running | (rows - admitted), ..outcome }
    }

    /// Each kind of node has a function of its own, which keeps this dispatch free of a stack frame.
    #[inline(always)]
    fn run_node<const LOGS: bool>(&mut self, node: usize, rows: Rows) -> Outcome {
        debug_assert!(!rows.is_empty(), "a node is visited for no row");
        let began = self.log.as_mut().filter(|_| LOGS).and_then(|log| log.now());
        let op = &self.nodes[node].op;
        if LOGS && !matches!(op, Op::Task { .. }) {
            self.record::<LOGS>(node, Happening::Start, rows - self.running[node]);
        }
        let outcome = match *op {
            Op::Instant(ref leaf) => self.visit_instant(&**leaf, node, rows),
            Op::Task { ref task, column } => self.visit_task::<LOGS>(&**task, node, rows, column),
            Op::Control { ref control, column } => control.visit(self, node, rows, column),
            Op::Passing(Passing::Sequence { is_fallback }) => {
                self.sequence::<LOGS>(node, node + 1, rows, is_fallback)
            }
            Op::Passing(Passing::Reactive { is_fallback }) => {
                self.reactive::<LOGS>(node, node + 1, rows, is_fallback)
            }
            Op::Passing(passing) => self.pass_through::<LOGS>(node, rows, passing),
        };
        debug_assert!(
            ((outcome.success | outcome.running) - rows).is_empty(),
            "a result for a row that was not ticked"
        );
        debug_assert!((outcome.success & outcome.running).is_empty(), "two results for one row");
        if LOGS {
            if !matches!(op, Op::Passing(_)) {
                self.note_work();
            }
            self.record::<LOGS>(node, Happening::Result(Status::Success), outcome.success);
            self.record::<LOGS>(node, Happening::Result(Status::Failure), outcome.failure(rows));
            self.record::<LOGS>(node, Happening::Result(Status::Running), outcome.running);
            self.log.iter_mut().for_each(|log| log.visited(node, rows, began));
        }
        outcome
    }

    #[inline(never)]
    fn visit_instant(&mut self, leaf: &dyn RunInstant<H>, node: usize, rows: Rows) -> Outcome {
        let success = leaf.tick(&mut self.contexts, rows);
        Outcome { success: success - self.take_faults(node, rows), running: Rows::NONE }
    }

    #[inline(never)]
    fn visit_task<const LOGS: bool>(
        &mut self,
        task: &dyn RunTask<H>,
        node: usize,
        rows: Rows,
        column: usize,
    ) -> Outcome {
        let starting = rows - self.running[node];
        if !starting.is_empty() {
            self.halt_before_start::<LOGS>(node, starting);
            self.record::<LOGS>(node, Happening::Start, starting);
        }
        let mut outcome = task.tick(&mut self.columns[column], &mut self.contexts, rows, starting);
        let faulted = self.take_faults(node, rows);
        if !faulted.is_empty() {
            if !(faulted & outcome.running).is_empty() {
                self.halt_running::<LOGS>(node, faulted & outcome.running, HaltCause::Node(node));
            }
            outcome = outcome.failing(faulted);
        }
        self.end_visit(node, rows, outcome)
    }

    #[inline(always)]
    pub(super) fn visit_control(
        &mut self,
        control: &impl Control<H>,
        node: usize,
        rows: Rows,
        column: usize,
    ) -> Outcome {
        let starting = (rows - self.running[node]) | self.flags.take(Flag::Unstarted, node, rows);
        let outcome = control.tick(self, Visit::new(node, rows, starting, column, self.commands_queued()));
        let outcome = outcome.failing(self.take_faults(node, rows));
        let finished = rows - outcome.running;
        let has_flag = |child| !((self.running[child] | self.flags.of_parent(child)) & finished).is_empty();
        // Most finished nodes leave nothing to halt, and looking costs less than the call.
        if !finished.is_empty() && self.children(node).any(has_flag) {
            self.halt_children(node, finished);
        }
        self.end_visit(node, rows, outcome)
    }

    /// Notes in which of the visited `rows` the node is now running.
    #[inline(always)]
    fn end_visit(&mut self, node: usize, rows: Rows, outcome: Outcome) -> Outcome {
        let running = &mut self.running[node];
        *running = (*running - rows) | outcome.running;
        outcome
    }

    #[inline]
    fn commands_queued(&self) -> usize {
        self.contexts.data.outbox.commands.len()
    }

    /// Halts what `task` is about to pre-empt, so that the old clean-up cannot undo the new work.
    #[inline]
    fn halt_before_start<const LOGS: bool>(&mut self, task: usize, rows: Rows) {
        let mut next = self.nodes[task].preemption;
        while let Some(preemption) = next {
            let (parent, child) = (preemption.parent as usize, preemption.child as usize);
            let mut elsewhere = rows - self.running[child];
            // Unlike a game's composite, a reactive node has no running child in the visit that starts it.
            if let Op::Passing(_) = self.nodes[parent].op {
                elsewhere = elsewhere & self.running[parent];
            }
            if !elsewhere.is_empty() {
                self.halt_others::<LOGS>(parent, child, elsewhere, HaltCause::Node(task));
            }
            next = self.nodes[parent].preemption;
        }
        if let Some((stop, row)) = self.later_stop.take() {
            self.halt_stop(stop, task, row);
        }
    }

    /// Halts the children of `parent` other than `child`.
    fn halt_others<const LOGS: bool>(&mut self, parent: usize, child: usize, rows: Rows, cause: HaltCause) {
        // A reactive node has already passed its earlier children.
        let first =
            if let Op::Passing(_) = self.nodes[parent].op { self.nodes[child].end } else { parent + 1 };
        for other in siblings(self.nodes, first, self.nodes[parent].end).filter(|&other| other != child) {
            self.halt_if_running::<LOGS>(other, rows, cause);
        }
    }

    #[inline(always)]
    fn halt_if_running<const LOGS: bool>(&mut self, node: usize, rows: Rows, cause: HaltCause) {
        let rows = rows & self.running[node];
        if !rows.is_empty() {
            self.halt_running::<LOGS>(node, rows, cause);
        }
    }

    fn halt_running<const LOGS: bool>(&mut self, node: usize, rows: Rows, cause: HaltCause) {
        self.running[node] -= rows;
        match self.nodes[node].op {
            Op::Task { ref task, column } => task.halt(&mut self.columns[column], &mut self.contexts, rows),
            Op::Control { ref control, column } => {
                let (started, first_command) =
                    (rows - self.flags.take(Flag::Unstarted, node, rows), self.commands_queued());
                self.halt_each_child::<LOGS>(node, rows, cause);
                if !started.is_empty() {
                    control.halt(self, Visit::new(node, started, Rows::NONE, column, first_command));
                }
            }
            _ => self.halt_each_child::<LOGS>(node, rows, cause),
        }
        self.take_faults(node, rows);
        self.record::<LOGS>(node, Happening::Halt(cause), rows);
        if LOGS {
            self.note_work();
        }
    }

    /// Tells the profiler that a node's own code has run since it last read the clock.
    #[inline]
    fn note_work(&mut self) {
        self.log.iter_mut().for_each(|log| log.note_work());
    }

    /// Halts the children of `node` from left to right, and erases its marks on them.
    #[inline]
    fn halt_each_child<const LOGS: bool>(&mut self, node: usize, rows: Rows, cause: HaltCause) {
        for child in self.children(node) {
            self.flags.take(Flag::Marked, child, rows);
            self.flags.take(Flag::Succeeded, child, rows);
            self.halt_if_running::<LOGS>(child, rows, cause);
        }
    }

    /// Logs what happened to `node`, with the notes that have been made since the previous entry.
    #[inline(always)]
    fn record<const LOGS: bool>(&mut self, node: usize, what: Happening, rows: Rows) {
        if LOGS
            && !rows.is_empty()
            && let Some(log) = &mut self.log
        {
            log.record(node, what, rows, &mut self.contexts.data.outbox.remarks().notes.borrow_mut());
        }
    }
}
