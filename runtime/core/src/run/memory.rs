//! What the agents of one page remember of one program.

use std::hint::black_box;

use super::cursors::Cursors;
use super::{Concurrency, Op, Passing, Program, Reloading};
use crate::Host;
use crate::storage::{Column, Row, Rows, Vars};

/// The most prefetches of each kind before a walk. The limit exists because a walk visits little of a large tree.
const MOST_PREFETCHES: usize = 32;

/// The only validation error that a game update can cause in a valid save, by making a composite no longer
/// concurrent.
pub(crate) const TOO_MANY_RUNNING: &str = "two children are running where only one can";

/// One node's flags in a page, with a bit for each row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    /// Rows with a cursor are missing here; see [`Memory::is_running`].
    pub(crate) running: Rows,
    /// `marked` and `succeeded` belong to the node's parent, whose file says what they mean. They stay with the node
    /// through a reload, and are cleared when the parent finishes or is halted.
    pub(crate) marked: Rows,
    pub(crate) succeeded: Rows,
    /// Running rows in which the node has not started yet, because a reload wrapped it around a running node. The
    /// node starts in its next visit, and gets no halt before that.
    pub(crate) unstarted: Rows,
}

impl Flags {
    /// Whether the node runs, or has a mark of its parent's, in any of `rows`.
    #[inline]
    pub(super) fn is_set_in(&self, rows: Rows) -> bool {
        !((self.running | self.marked | self.succeeded) & rows).is_empty()
    }
}

#[derive(Clone)]
pub(crate) struct Memory {
    /// One for each node.
    pub(crate) flags: Box<[Flags]>,
    pub(super) cursors: Cursors,
    pub(crate) columns: Box<[Column]>,
    pub(crate) vars: Vars,
}

impl Memory {
    /// Creates the memory of `rows` before their first tick.
    pub(crate) fn new<H: Host>(program: &Program<H>, rows: Rows) -> Self {
        Self {
            flags: vec![Flags::default(); program.nodes.len()].into(),
            cursors: Cursors::default(),
            columns: program.layout.columns.iter().copied().map(Column::new).collect(),
            vars: Vars::new(&program.bindings.vars, rows),
        }
    }

    /// Clears the flags and node states of `row`, without halting anything.
    pub(crate) fn erase(&mut self, row: Row) {
        let rows = Rows::only(row);
        self.cursors.rows -= rows;
        for Flags { running, marked, succeeded, unstarted } in &mut self.flags {
            [running, marked, succeeded, unstarted].into_iter().for_each(|flag| *flag -= rows);
        }
        self.columns.iter_mut().for_each(|column| column.reset(row));
    }

    /// Moves the row `from` of `other` into the fresh `row`. The source row must have no cursor.
    pub(super) fn take_row(&mut self, row: Row, other: &mut Self, from: Row) {
        for (own, other) in std::iter::zip(&mut self.flags, &other.flags) {
            own.running |= Rows::only_if(row, other.running.has(from));
            own.marked |= Rows::only_if(row, other.marked.has(from));
            own.succeeded |= Rows::only_if(row, other.succeeded.has(from));
            own.unstarted |= Rows::only_if(row, other.unstarted.has(from));
        }
        std::iter::zip(&mut self.columns, &mut other.columns)
            .for_each(|(own, other)| own.take_row(row, other, from));
        self.vars.take_row(row, &mut other.vars, from);
    }

    /// Stops `node` running in `rows`. If its parent is a sequence, marks `node` as the child at which to resume.
    pub(crate) fn resume_at<H: Host>(&mut self, program: &Program<H>, node: usize, rows: Rows) {
        self.flags[node].running -= rows;
        if program
            .parent(node)
            .is_some_and(|parent| program.nodes[parent].op.reloading() == Reloading::InOrder)
        {
            self.flags[node].marked |= rows;
        }
    }

    /// Returns false only if `row` has no flag and no state for `node`, as is true of most nodes.
    #[inline]
    pub(crate) fn may_know_of<H: Host>(&self, program: &Program<H>, node: usize, row: Row) -> bool {
        self.flags[node].is_set_in(Rows::only(row))
            | self.cursors.rows.has(row)
            | program.layout.remembers[node]
    }

    /// Prefetches what a walk will read. When a crowd is too large for the caches, these loads overlap, whereas in
    /// the walk each would wait for the one before. The strides are at most a 64-byte cache line.
    #[inline]
    pub(super) fn prefetch(&self) {
        self.flags.iter().step_by(2).take(MOST_PREFETCHES).for_each(|flags| _ = black_box(flags.running));
        self.columns.iter().step_by(2).take(MOST_PREFETCHES).for_each(|column| _ = black_box(column.lost));
    }

    /// Checks the invariants of the flags of `rows`, between walks.
    pub(crate) fn validate<H: Host>(&self, program: &Program<H>, rows: Rows) -> Result<(), &'static str> {
        let rows = rows - self.cursors.rows;
        for (index, node) in program.nodes.iter().enumerate() {
            let (running, mut in_children) = (self.flags[index].running, Rows::NONE);
            if matches!(node.op, Op::Instant(_)) && !(running & rows).is_empty() {
                return Err("a condition or an action is running");
            }
            if !(self.flags[index].unstarted & (rows - running)).is_empty() {
                return Err("a node that is not running is about to start");
            }
            for child in program.children(index).map(|child| self.flags[child]) {
                if !((child.running | child.marked | child.succeeded) & (rows - running)).is_empty() {
                    return Err("a node is running under one that is not");
                }
                // A passing node would never erase marks that it does not use.
                let (current, unexpected) = match node.op {
                    Op::Passing(Passing::Sequence { .. }) => (child.running | child.marked, child.succeeded),
                    Op::Passing(_) => (child.running, child.marked | child.succeeded),
                    _ => (child.running, Rows::NONE),
                };
                if !(unexpected & rows).is_empty() {
                    return Err("a node has a mark that its parent does not make");
                }
                if !(in_children & current & rows).is_empty()
                    && node.op.concurrency() != Concurrency::Concurrent
                {
                    return Err(TOO_MANY_RUNNING);
                }
                in_children |= current;
            }
        }
        Ok(())
    }
}
