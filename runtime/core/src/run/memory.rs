//! What the agents of one page remember of one program.

use sortie_language::columns::{ValueColumn, prefetch};

use super::cursors::Cursors;
use super::{Concurrency, Flag, Op, Passing, Program, RareFlags, Reloading};
use crate::Host;
use crate::storage::{Column, Row, Rows, Vars};

/// The most columns of each kind that are prefetched. The limit exists because a walk visits little of a large tree.
const MOST_PREFETCHES: usize = 32;

/// The only validation error that a game update can cause in a valid save, by making a composite no longer
/// concurrent.
pub(crate) const TOO_MANY_RUNNING: &str = "two children are running where only one can";

#[derive(Clone)]
pub(crate) struct Memory {
    /// For each node, the rows in which it runs. Rows with a cursor are missing here; see [`Memory::is_running`].
    pub(crate) running: Box<[Rows]>,
    pub(crate) flags: RareFlags,
    pub(super) cursors: Cursors,
    pub(crate) columns: Box<[Column]>,
    pub(crate) vars: Vars,
}

impl Memory {
    /// Creates the memory of `rows` before their first tick.
    pub(crate) fn new<H: Host>(program: &Program<H>, rows: Rows) -> Self {
        Self {
            running: vec![Rows::NONE; program.nodes.len()].into(),
            flags: RareFlags::new(program.layout.marked_end),
            cursors: Cursors::default(),
            columns: program.layout.columns.iter().copied().map(Column::new).collect(),
            vars: Vars::new(&program.bindings.vars, rows),
        }
    }

    /// Clears the flags and node states of `row`, without halting anything.
    pub(crate) fn erase(&mut self, row: Row) {
        let rows = Rows::only(row);
        self.cursors.rows -= rows;
        self.running.iter_mut().for_each(|running| *running -= rows);
        self.flags.erase(rows);
        self.columns.iter_mut().for_each(|column| column.reset(row));
    }

    /// Moves the row `from` of `other` into the fresh `row`. The source row must have no cursor.
    pub(super) fn take_row(&mut self, row: Row, other: &mut Self, from: Row) {
        for (own, other) in std::iter::zip(&mut self.running, &other.running) {
            *own |= Rows::only_if(row, other.has(from));
        }
        self.flags.take_row(row, &other.flags, from);
        std::iter::zip(&mut self.columns, &mut other.columns)
            .for_each(|(own, other)| own.take_row(row, other, from));
        self.vars.take_row(row, &other.vars, from);
    }

    /// Stops `node` running in `rows`. If its parent is a sequence, marks `node` as the child at which to resume.
    pub(crate) fn resume_at<H: Host>(&mut self, program: &Program<H>, node: usize, rows: Rows) {
        self.running[node] -= rows;
        if program
            .parent(node)
            .is_some_and(|parent| program.nodes[parent].op.reloading() == Reloading::InOrder)
        {
            self.flags.add(Flag::Marked, node, rows);
        }
    }

    /// Returns false only if `row` has no flag and no state for `node`, as is true of most nodes.
    #[inline]
    pub(crate) fn may_know_of<H: Host>(&self, program: &Program<H>, node: usize, row: Row) -> bool {
        (self.running[node] | self.flags.of_parent(node)).has(row)
            | self.cursors.rows.has(row)
            | program.layout.remembers[node]
    }

    /// Starts to load the flags, and the lists that lead to the columns.
    pub(crate) fn prefetch_lists(&self) {
        prefetch(&*self.running);
        self.flags.prefetch();
        prefetch(&*self.columns);
        prefetch(&*self.vars.values);
    }

    /// Starts to load the cursors, the states and the vars.
    pub(crate) fn prefetch_columns(&self) {
        prefetch(&*self.cursors.stops);
        self.columns.iter().take(MOST_PREFETCHES).for_each(Column::prefetch);
        self.vars.values.iter().take(MOST_PREFETCHES).for_each(ValueColumn::prefetch);
    }

    /// Checks the invariants of the flags of `rows`, between walks.
    pub(crate) fn validate<H: Host>(&self, program: &Program<H>, rows: Rows) -> Result<(), &'static str> {
        let rows = rows - self.cursors.rows;
        for (index, node) in program.nodes.iter().enumerate() {
            let (running, mut in_children) = (self.running[index], Rows::NONE);
            if matches!(node.op, Op::Instant(_)) && !(running & rows).is_empty() {
                return Err("a condition or an action is running");
            }
            if !(self.flags.get(Flag::Unstarted, index) & (rows - running)).is_empty() {
                return Err("a node that is not running is about to start");
            }
            for child in program.children(index) {
                let (runs, flags) = (self.running[child], self.flags.of_parent(child));
                if !((runs | flags) & (rows - running)).is_empty() {
                    return Err("a node is running under one that is not");
                }
                // A passing node would never erase marks that it does not use.
                let (current, unexpected) = match node.op {
                    Op::Passing(Passing::Sequence { .. }) => {
                        (runs | flags, self.flags.get(Flag::Succeeded, child))
                    }
                    Op::Passing(_) => (runs, flags),
                    _ => (runs, Rows::NONE),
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
