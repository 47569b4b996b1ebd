//! What the agents of one page remember of one program.

use std::hint::black_box;

use super::cursors::Cursors;
use super::{Concurrency, Op, Passing, Program, Reloading};
use crate::Host;
use crate::storage::{Column, Row, Rows, Vars};

/// The most reads of each kind ahead of a walk, which comes to little of a large tree.
const MOST_FETCHED: usize = 32;

/// The one broken invariant that a patch can cause, by making a game's composite no longer concurrent.
pub(crate) const TOO_MANY_RUNNING: &str = "two children are running where only one can";

/// One node's part in a page.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    /// Rows with a cursor are missing here; see [`Memory::is_running`].
    pub(crate) running: Rows,
    /// Two bits a row that belong to the node's parent, whose own file says what they mean. They follow
    /// the node through a reload, and are erased when the parent finishes or is halted.
    pub(crate) marked: Rows,
    pub(crate) succeeded: Rows,
    /// Running rows in which the node has not started yet, because a reload has put it around a running node. It
    /// starts in its next visit, and gets no halt before that.
    pub(crate) unstarted: Rows,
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
    /// The memory of `rows` before their first tick.
    pub(crate) fn new<H: Host>(program: &Program<H>, rows: Rows) -> Self {
        Self {
            flags: vec![Flags::default(); program.nodes.len()].into(),
            cursors: Cursors::default(),
            columns: program.layout.columns.iter().copied().map(Column::new).collect(),
            vars: Vars::new(&program.bindings.vars, rows),
        }
    }

    /// Forgets all that runs in `row` and all its nodes' state, with no halts.
    pub(crate) fn erase(&mut self, row: Row) {
        let rows = Rows::only(row);
        self.cursors.rows -= rows;
        for Flags { running, marked, succeeded, unstarted } in &mut self.flags {
            [running, marked, succeeded, unstarted].into_iter().for_each(|flag| *flag -= rows);
        }
        self.columns.iter_mut().for_each(|column| column.reset(row));
    }

    /// Gives the fresh `row` all that `other` has in the row `from`, which has no cursor.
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

    /// For `rows` in which `node` was running but no longer can be: has a sequence go on with it.
    pub(crate) fn resume_at<H: Host>(&mut self, program: &Program<H>, node: usize, rows: Rows) {
        self.flags[node].running -= rows;
        if program.outline.nodes[node]
            .parent
            .is_some_and(|parent| program.nodes[parent].op.reloading() == Reloading::InOrder)
        {
            self.flags[node].marked |= rows;
        }
    }

    /// Reads what a walk will, so that in a crowd too large for the caches it comes from memory side by
    /// side. In the walk, each read would wait for the one before.
    /// The strides are at most a 64-byte cache line.
    #[inline]
    pub(super) fn fetch(&self) {
        self.flags.iter().step_by(2).take(MOST_FETCHED).for_each(|flags| _ = black_box(flags.running));
        self.columns.iter().step_by(2).take(MOST_FETCHED).for_each(|column| _ = black_box(column.lost));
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
                let (current, stray) = match node.op {
                    Op::Passing(Passing::Sequence { .. }) => (child.running | child.marked, child.succeeded),
                    Op::Passing(_) => (child.running, child.marked | child.succeeded),
                    _ => (child.running, Rows::NONE),
                };
                if !(stray & rows).is_empty() {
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
