//! A page as a checkpoint holds it.

use std::sync::Arc;

use super::{Memory, Op, Page, PendingHalts, Program};
use crate::Host;
use crate::storage::{FrozenColumn, FrozenData, Rows};

pub(crate) struct FrozenPage<H: Host> {
    program: Arc<Program<H>>,
    turn: usize,
    occupied: Rows,
    memory: Memory<FrozenColumn>,
    pending_halts: Vec<PendingHalts<H, FrozenColumn>>,
    data: FrozenData,
}

impl<H: Host> Page<H> {
    pub(crate) fn freeze(&self) -> FrozenPage<H> {
        let pending = self
            .pending_halts
            .iter()
            .map(|pending| pending.with(pending.memory.freeze(&pending.program, pending.rows)));
        FrozenPage {
            program: Arc::clone(&self.program),
            turn: self.turn,
            occupied: self.occupied,
            memory: self.memory.freeze(&self.program, self.occupied),
            pending_halts: pending.collect(),
            data: self.data.freeze(),
        }
    }
}

impl<H: Host> FrozenPage<H> {
    pub(crate) fn thaw(&self) -> Page<H> {
        Page {
            program: Arc::clone(&self.program),
            turn: self.turn,
            occupied: self.occupied,
            memory: self.memory.thaw(),
            pending_halts: self
                .pending_halts
                .iter()
                .map(|pending| pending.with(pending.memory.thaw()))
                .collect(),
            log: None,
            data: self.data.thaw(),
        }
    }
}

impl<C> Memory<C> {
    fn with<D>(&self, columns: Box<[D]>) -> Memory<D> {
        Memory { flags: self.flags.clone(), cursors: self.cursors.clone(), columns, vars: self.vars.clone() }
    }
}

impl Memory<FrozenColumn> {
    fn thaw(&self) -> Memory {
        self.with(self.columns.iter().map(FrozenColumn::thaw).collect())
    }
}

impl Memory {
    /// A task's state is copied only where it runs.
    fn freeze<H: Host>(&self, program: &Program<H>, occupied: Rows) -> Memory<FrozenColumn> {
        let mut running = vec![None::<Rows>; self.columns.len()];
        let mut add = |node: usize, rows: Rows| {
            if let Some(&Op::Task { column, .. }) = program.nodes.get(node).map(|node| &node.op) {
                *running[column].get_or_insert_default() |= rows;
            }
        };
        self.flags.iter().enumerate().for_each(|(node, flags)| add(node, flags.running));
        self.cursors
            .rows
            .into_iter()
            .for_each(|row| add(self.cursors.stops[row.index()].node(), Rows::only(row)));
        let columns = std::iter::zip(&self.columns, running);
        self.with(
            columns.map(|(column, running)| column.freeze(occupied & running.unwrap_or(occupied))).collect(),
        )
    }
}
