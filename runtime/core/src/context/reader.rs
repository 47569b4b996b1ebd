//! Gives expressions their inputs: from one agent, from a whole page, or from one agent and many items.

use std::collections::VecDeque;

use sortie_language::columns::{ItemBuffer, ValueSlice, ValueSliceMut};
use sortie_language::expression::{Argument, ColumnInputs, FaultSlot, Inputs, Slot};

use crate::bindings::{Agents, Askers, Fact, FactCall, agent_in};
use crate::storage::{AgentData, ClaimKey, Membership, Row, Rows, Vars};
use crate::{Host, Value, VarValue};

/// What `it` reads as where there is no item. The checker lets no expression read it there.
const NO_ITEM: Value = Value::Bool(false);

/// What all the rows of a page read from.
pub(crate) struct PageInputs<'t, 'w, H: Host> {
    pub(crate) world: &'t H::World<'w>,
    pub(crate) vars: &'t Vars,
    pub(crate) data: &'t AgentData<H::Command>,
    pub(crate) facts: &'t [Fact<H>],
    pub(crate) membership: &'t Option<Membership<'t>>,
    pub(crate) fault: &'t FaultSlot,
}

impl<H: Host> Copy for PageInputs<'_, '_, H> {}

impl<H: Host> Clone for PageInputs<'_, '_, H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'t, 'w, H: Host> PageInputs<'t, 'w, H> {
    #[inline(always)]
    pub(super) fn row<'a>(self, agent: &'t H::Agent<'a>, row: Row) -> RowReader<'t, 'a, 'w, H> {
        RowReader { page: self, agent, row, item: NO_ITEM }
    }

    #[inline(always)]
    fn call<'c, 'a>(&'c self, askers: Askers<'c, 'a, H>, args: &'c [Argument]) -> FactCall<'c, 'a, 'w, H> {
        FactCall { askers, world: self.world, args, fault: self.fault }
    }
}

pub(super) struct RowReader<'t, 'a, 'w, H: Host> {
    pub(super) page: PageInputs<'t, 'w, H>,
    pub(super) agent: &'t H::Agent<'a>,
    pub(super) row: Row,
    pub(super) item: Value,
}

impl<H: Host> Inputs for RowReader<'_, '_, '_, H> {
    #[inline(always)]
    fn var<T: VarValue>(&self, Slot(column): Slot) -> T {
        T::from_value(self.page.vars.values[column as usize].get(self.row, T::TYPE))
    }

    fn list(&self, Slot(column): Slot) -> &VecDeque<Value> {
        &self.page.vars.lists[column as usize][self.row]
    }

    #[inline(always)]
    fn fact(&self, index: usize, args: &[Value]) -> Value {
        self.page.facts[index].value(self.agent, self.page.world, args, self.page.fault)
    }

    #[inline]
    fn list_fact(&self, index: usize, args: &[Value], items: &mut ItemBuffer) {
        if let Err(fault) = self.page.facts[index].list(self.agent, self.page.world, args, items) {
            self.page.fault.raise(fault);
        }
    }

    fn spend_items(&self, items: usize) -> bool {
        self.page.data.spend_items(self.row, items).map_err(|fault| self.page.fault.raise(fault)).is_ok()
    }

    fn item(&self) -> Value {
        self.item
    }

    fn claims(&self, key: Value) -> u32 {
        let Some(membership) = self.page.membership else { return 0 };
        let (agent, groups) = (membership.agent(self.row), &*membership.groups);
        let scopes = [Some(groups[self.page.data.group(self.row)].id), None];
        scopes.into_iter().map(|group| groups.claims.other_holders(agent, ClaimKey::new(group, key))).sum()
    }

    #[inline(always)]
    fn time(&self) -> f64 {
        self.page.data.clocks[self.row.index()]
    }

    #[inline]
    fn fault(&self) -> &FaultSlot {
        self.page.fault
    }
}

/// Reads a watched agent for an explanation, and keeps the facts for its trace.
pub(super) struct RecordingReader<'r, 't, 'a, 'w, H: Host>(pub(super) &'r RowReader<'t, 'a, 'w, H>);

impl<H: Host> Inputs for RecordingReader<'_, '_, '_, '_, H> {
    fn var<T: VarValue>(&self, slot: Slot) -> T {
        self.0.var(slot)
    }

    fn list(&self, slot: Slot) -> &VecDeque<Value> {
        self.0.list(slot)
    }

    fn fact(&self, index: usize, args: &[Value]) -> Value {
        let (data, row, value) = (self.0.page.data, self.0.row, self.0.fact(index, args));
        if data.watched.has(row) && !self.fault().is_raised() {
            data.outbox.remarks().facts.borrow_mut().entry((row.index(), index)).or_insert(value);
        }
        value
    }

    fn list_fact(&self, index: usize, args: &[Value], items: &mut ItemBuffer) {
        self.0.list_fact(index, args, items);
    }

    fn item(&self) -> Value {
        self.0.item
    }

    fn claims(&self, key: Value) -> u32 {
        self.0.claims(key)
    }

    fn time(&self) -> f64 {
        self.0.time()
    }

    fn fault(&self) -> &FaultSlot {
        self.0.fault()
    }
}

/// Reads many rows at once. One type serves agents and items, so that a game compiles the evaluator once for both.
pub(crate) struct ColumnReader<'t, 'a, 'w, H: Host> {
    pub(crate) page: PageInputs<'t, 'w, H>,
    pub(crate) rows: RowsAre<'t, 'a, H>,
}

/// What the rows of a [`ColumnReader`] stand for.
pub(crate) enum RowsAre<'t, 'a, H: Host> {
    Agents(&'t Agents<'a, H>),
    /// Items, which the agent in this row of the page picks among.
    Items(ValueSlice<'t>, &'t H::Agent<'a>, Row),
}

impl<'a, H: Host> ColumnReader<'_, 'a, '_, H> {
    #[inline(always)]
    fn askers(&self) -> Askers<'_, 'a, H> {
        match self.rows {
            RowsAre::Agents(agents) => Askers::Page(agents),
            RowsAre::Items(_, agent, _) => Askers::One(agent),
        }
    }
}

impl<H: Host> ColumnInputs for ColumnReader<'_, '_, '_, H> {
    #[inline]
    fn var(&self, Slot(column): Slot) -> Argument<'_> {
        let column = &self.page.vars.values[column as usize];
        match self.rows {
            RowsAre::Agents(_) => Argument::Var(column),
            RowsAre::Items(.., row) => Argument::Constant(column.get(row, None)),
        }
    }

    #[inline]
    fn item(&self) -> Argument<'_> {
        match self.rows {
            RowsAre::Agents(_) => Argument::Constant(NO_ITEM),
            RowsAre::Items(items, ..) => Argument::Column(items),
        }
    }

    fn time(&self) -> Argument<'_> {
        let clocks = &self.page.data.clocks;
        match self.rows {
            RowsAre::Agents(_) => Argument::Column(ValueSlice::Number(clocks)),
            RowsAre::Items(.., row) => Argument::Constant(clocks[row.index()].into()),
        }
    }

    #[inline]
    fn fact(&self, index: usize, args: &[Argument], rows: Rows, out: ValueSliceMut) {
        self.page.facts[index].column(&self.page.call(self.askers(), args), rows, out);
    }

    #[inline]
    fn fact_holding(&self, index: usize, args: &[Argument], rows: Rows) -> Rows {
        self.page.facts[index].holding(&self.page.call(self.askers(), args), rows)
    }

    #[inline]
    fn row(&self, row: Row) -> impl Inputs {
        match self.rows {
            RowsAre::Agents(agents) => self.page.row(agent_in(agents, row), row),
            RowsAre::Items(items, agent, own) => {
                RowReader { item: items.get(row.index(), None), ..self.page.row(agent, own) }
            }
        }
    }

    #[inline]
    fn fault(&self) -> &FaultSlot {
        self.page.fault
    }
}
