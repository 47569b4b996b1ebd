//! What the agents of one page remember of one program.

use std::hint::black_box;

use super::loners::Loners;
use super::{Column, Op, Program, Row, Rows, Table};
use crate::{Host, Value};

/// The most reads of each kind ahead of a walk, which comes to little of a large tree.
const MOST_FETCHED: usize = 32;

/// One node's part in a page.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    /// Lone rows are missing here; see [`Memory::is_running`].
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
    pub(super) loners: Loners,
    pub(crate) columns: Box<[Box<dyn Column>]>,
    /// The loops of each `Repeat` and `Retry`, which need no whole tally.
    pub(super) loops: Table<u32>,
    pub(super) tallies: Table<Tally>,
    pub(crate) vars: Table<Value>,
}

impl Memory {
    /// The memory of `rows` before their first tick.
    pub(crate) fn new<H: Host>(program: &Program<H>, rows: Rows) -> Self {
        let columns = program.columns.iter().filter_map(|&node| match &program.nodes[node].op {
            Op::Task { task, .. } => Some(task.new_column()),
            _ => None,
        });
        Self {
            flags: vec![Flags::default(); program.nodes.len()].into(),
            loners: Loners::default(),
            loops: Table::new(&program.initial_loops, rows),
            columns: columns.collect(),
            tallies: Table::new(&program.initial_tallies, rows),
            vars: Table::new(&program.initial_vars, rows),
        }
    }

    /// Makes `row`, in which nothing runs, as it is before its first tick.
    pub(crate) fn reset<H: Host>(&mut self, program: &Program<H>, row: Row) {
        self.loops.reset(row, &program.initial_loops);
        self.tallies.reset(row, &program.initial_tallies);
        self.vars.reset(row, &program.initial_vars);
    }

    /// Reads what a walk will, so that in a crowd too large for the caches it comes from memory side by
    /// side. In the walk, each read would wait for the one before.
    /// The strides are at most a 64-byte cache line.
    #[inline]
    pub(super) fn fetch(&self) {
        self.flags.iter().step_by(2).take(MOST_FETCHED).for_each(|flags| _ = black_box(flags.running));
        self.columns.iter().take(MOST_FETCHED).for_each(|column| column.fetch());
        self.loops.cells().iter().step_by(16).take(MOST_FETCHED).for_each(|&loops| _ = black_box(loops));
    }

    /// What the node `op` counts and times in `row`.
    pub(crate) fn tally<H: Host>(&self, op: &Op<H>, row: Row) -> Tally {
        match *op {
            Op::Repeat { loops, .. } => Tally { time: 0.0, count: self.loops[row][loops] },
            _ => op.timer().map_or_else(Tally::default, |tally| self.tallies[row][tally]),
        }
    }

    pub(crate) fn set_tally<H: Host>(&mut self, op: &Op<H>, row: Row, to: Tally) {
        if let Op::Repeat { loops, .. } = *op {
            self.loops[row][loops] = to.count;
        } else if let Some(tally) = op.timer() {
            self.tallies[row][tally] = to;
        }
    }
}
