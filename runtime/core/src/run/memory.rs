//! What the agents of one page remember of one program.

use super::{Column, Op, Program, Row, Rows};
use crate::{Host, Value};

/// One node's part in a page.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    pub(crate) running: Rows,
    /// Its parent's note on it. A sequence: go on here, as a reload took the running child.
    /// `Parallel`: it has finished. `RandomChoice`: it has failed.
    pub(crate) marked: Rows,
    /// Under `Parallel`, among the marked: it succeeded.
    pub(crate) succeeded: Rows,
}

/// A decorator's part in one agent.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C, packed(4))]
pub(crate) struct Tally {
    /// When it started, or when its child last finished.
    pub(crate) time: f64,
    /// The loops so far, or the kept result.
    pub(crate) count: u32,
}

pub(crate) struct Memory {
    /// One for each node.
    pub(crate) flags: Box<[Flags]>,
    pub(crate) columns: Box<[Box<dyn Column>]>,
    /// Row by row, up to the last row that has been used; likewise `vars`.
    pub(crate) tallies: Vec<Tally>,
    pub(crate) vars: Vec<Value>,
}

impl Memory {
    /// The memory of `rows` before their first tick.
    pub(crate) fn new<H: Host>(program: &Program<H>, rows: Rows) -> Self {
        let columns = program.columns.iter().filter_map(|&node| match &program.nodes[node].op {
            Op::Task { task, .. } => Some(task.new_column()),
            _ => None,
        });
        let used = rows.into_iter().last().map_or(0, |row| row.index() + 1);
        Self {
            flags: vec![Flags::default(); program.nodes.len()].into(),
            columns: columns.collect(),
            tallies: vec![Tally::default(); used * program.tallies],
            vars: program.initial_vars.repeat(used),
        }
    }

    /// Makes `row`, in which nothing runs, as it is before its first tick.
    pub(crate) fn reset<H: Host>(&mut self, program: &Program<H>, row: Row) {
        while self.vars.len() < (row.index() + 1) * program.initial_vars.len() {
            self.vars.extend_from_slice(&program.initial_vars);
        }
        self.tallies.resize(self.tallies.len().max((row.index() + 1) * program.tallies), Tally::default());
        self.vars_mut(program, row).copy_from_slice(&program.initial_vars);
        self.tallies_mut(program, row).fill(Tally::default());
    }

    pub(crate) fn vars<H: Host>(&self, program: &Program<H>, row: Row) -> &[Value] {
        &self.vars[part(row, program.initial_vars.len())]
    }

    pub(crate) fn vars_mut<H: Host>(&mut self, program: &Program<H>, row: Row) -> &mut [Value] {
        &mut self.vars[part(row, program.initial_vars.len())]
    }

    pub(crate) fn tallies<H: Host>(&self, program: &Program<H>, row: Row) -> &[Tally] {
        &self.tallies[part(row, program.tallies)]
    }

    pub(crate) fn tallies_mut<H: Host>(&mut self, program: &Program<H>, row: Row) -> &mut [Tally] {
        &mut self.tallies[part(row, program.tallies)]
    }
}

fn part(row: Row, per_row: usize) -> std::ops::Range<usize> {
    row.index() * per_row..(row.index() + 1) * per_row
}
