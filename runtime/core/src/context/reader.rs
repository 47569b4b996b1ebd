//! Gives expressions their inputs, from one agent or from a whole page.

use std::collections::VecDeque;

use sortie_language::columns::ValueColumn;
use sortie_language::expression::{Argument, ColumnInputs, FaultSlot, Inputs, Slot};

use crate::bindings::{Agents, Fact, FactCall, agent_in};
use crate::storage::{AgentData, Numbers, Row, Rows, Vars};
use crate::{Host, Value, VarValue};

pub(super) struct RowReader<'t, 'a, 'w, H: Host> {
    pub(super) agent: &'t H::Agent<'a>,
    pub(super) world: &'t H::World<'w>,
    pub(super) vars: &'t Vars,
    pub(super) facts: &'t [Fact<H>],
    pub(super) time: f64,
    pub(super) row: Row,
    pub(super) fault: &'t FaultSlot,
}

impl<H: Host> Inputs for RowReader<'_, '_, '_, H> {
    #[inline]
    fn var<T: VarValue>(&self, Slot(column): Slot) -> T {
        T::from_value(self.vars.values[column as usize].get(self.row, T::TYPE))
    }

    fn list(&self, Slot(column): Slot) -> &VecDeque<Value> {
        &self.vars.lists[column as usize][self.row.index()]
    }

    #[inline]
    fn fact(&self, index: usize, args: &[Value]) -> Value {
        self.facts[index].value(self.agent, self.world, args, self.fault)
    }

    #[inline]
    fn time(&self) -> f64 {
        self.time
    }

    #[inline]
    fn fault(&self) -> &FaultSlot {
        self.fault
    }
}

/// Reads a watched agent for an explanation, and keeps the facts for its trace.
pub(super) struct RecordingReader<'r, 't, 'a, 'w, H: Host> {
    pub(super) reader: &'r RowReader<'t, 'a, 'w, H>,
    pub(super) data: &'r AgentData<H::Command>,
}

impl<H: Host> Inputs for RecordingReader<'_, '_, '_, '_, H> {
    fn var<T: VarValue>(&self, slot: Slot) -> T {
        self.reader.var(slot)
    }

    fn list(&self, slot: Slot) -> &VecDeque<Value> {
        self.reader.list(slot)
    }

    fn fact(&self, index: usize, args: &[Value]) -> Value {
        let (row, value) = (self.reader.row, self.reader.fact(index, args));
        if self.data.watched.has(row) && !self.fault().is_raised() {
            self.data.outbox.facts.borrow_mut().entry((row.index(), index)).or_insert(value);
        }
        value
    }

    fn time(&self) -> f64 {
        self.reader.time
    }

    fn fault(&self) -> &FaultSlot {
        self.reader.fault
    }
}

pub(crate) struct ColumnReader<'t, 'a, 'w, H: Host> {
    pub(crate) agents: &'t Agents<'a, H>,
    pub(crate) world: &'t H::World<'w>,
    pub(crate) vars: &'t Vars,
    pub(crate) facts: &'t [Fact<H>],
    pub(crate) clocks: &'t Numbers,
    pub(crate) fault: &'t FaultSlot,
}

impl<'a, 'w, H: Host> ColumnReader<'_, 'a, 'w, H> {
    fn call<'c>(&'c self, args: &'c [Argument]) -> FactCall<'c, 'a, 'w, H> {
        FactCall { agents: self.agents, world: self.world, args, fault: self.fault }
    }
}

impl<H: Host> ColumnInputs for ColumnReader<'_, '_, '_, H> {
    #[inline]
    fn column(&self, Slot(column): Slot) -> &ValueColumn {
        &self.vars.values[column as usize]
    }

    fn clocks(&self) -> &Numbers {
        self.clocks
    }

    fn fact_numbers(&self, index: usize, args: &[Argument], rows: Rows, out: &mut Numbers) {
        self.facts[index].numbers(&self.call(args), rows, out);
    }

    fn fact_holding(&self, index: usize, args: &[Argument], rows: Rows) -> Rows {
        self.facts[index].holding(&self.call(args), rows)
    }

    #[inline]
    fn row(&self, row: Row) -> impl Inputs {
        let Self { agents, world, vars, facts, clocks, fault } = *self;
        RowReader::<H> {
            agent: agent_in(agents, row),
            world,
            vars,
            facts,
            time: clocks[row.index()],
            row,
            fault,
        }
    }

    fn fault(&self) -> &FaultSlot {
        self.fault
    }
}
