//! Gives nodes access to the rows of a page: a [`Context`] for one row, or an input read for many rows at once.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sortie_language::columns::ValueColumn;
use sortie_language::declare::Operand;
use sortie_language::expression::{Fault, FaultSlot};

use crate::bindings::Bindings;
use crate::context::{ColumnReader, PageInputs, RowsAre};
use crate::storage::{AgentData, Membership, Numbers, Row, Rows, Vars};
use crate::{Context, Host, Input, Value, Var};

/// What the engine borrows from the game for this tick.
pub(crate) struct TickInput<'t, 'a, 'w, H: Host> {
    /// One for each row of the page, or just one if a single row is ticked.
    pub(crate) agents: &'t mut [Option<H::Agent<'a>>],
    pub(crate) world: &'t H::World<'w>,
    pub(crate) dt: f64,
    /// Present if the page [needs it](super::Page::needs_group).
    pub(crate) membership: Option<Membership<'t>>,
}

impl<'t, 'a, 'w, H: Host> TickInput<'t, 'a, 'w, H> {
    #[inline(always)]
    pub(crate) fn new(agents: &'t mut [Option<H::Agent<'a>>], world: &'t H::World<'w>, dt: f64) -> Self {
        Self { agents, world, dt, membership: None }
    }
}

/// Everything needed to make a [`Context`] for any row of a page.
pub(crate) struct Contexts<'t, 'a, 'w, H: Host> {
    pub(super) input: TickInput<'t, 'a, 'w, H>,
    pub(super) data: &'t mut AgentData<H::Command>,
    pub(super) vars: &'t mut Vars,
    pub(super) bindings: &'t Bindings<H>,
}

impl<'a, 'w, H: Host> Contexts<'_, 'a, 'w, H> {
    /// Returns the context of `row`. Once a leaf is inlined, the compiler drops the fields that the leaf does not
    /// read.
    #[inline(always)]
    pub(crate) fn context(&mut self, row: Row) -> Context<'_, 'a, 'w, H> {
        let TickInput { agents, world, dt, membership } = &mut self.input;
        // The length is 64 or 1, so this is the row's index or 0.
        let index = row.index() & agents.len().wrapping_sub(1);
        let agent = agents[index].as_mut().expect("only rows with an agent are run");
        Context {
            agent,
            world,
            dt: *dt,
            data: self.data,
            vars: self.vars,
            bindings: self.bindings,
            membership,
            row,
        }
    }

    /// Calls `visit` for each of `rows`, in order. Returns the rows in which a panic or a fault cut it short.
    #[inline(always)]
    pub(crate) fn each(&mut self, rows: Rows, mut visit: impl FnMut(&mut Context<'_, 'a, 'w, H>)) -> Rows {
        let mut cut_short = Rows::NONE;
        for row in rows {
            if self.context(row).guard(&mut visit).is_none() {
                cut_short |= Rows::only(row);
            }
        }
        cut_short
    }

    /// Returns the rows for which `test` returns true. A panic counts as false.
    #[inline(always)]
    pub(crate) fn keep(
        &mut self,
        rows: Rows,
        mut test: impl FnMut(&mut Context<'_, 'a, 'w, H>) -> bool,
    ) -> Rows {
        let mut kept = Rows::NONE;
        for row in rows {
            kept |= Rows::only_if(row, self.context(row).guard(&mut test).unwrap_or(false));
        }
        kept
    }

    /// Returns the rows in which `when` is true.
    #[inline]
    pub(crate) fn holding(&mut self, when: Input<bool>, rows: Rows) -> Rows {
        if rows.has_several() { self.holding_by_column(when, rows) } else { self.holding_by_row(when, rows) }
    }

    #[inline(never)]
    fn holding_by_row(&mut self, when: Input<bool>, rows: Rows) -> Rows {
        self.keep(rows, |cx| cx.read(when))
    }

    #[inline(never)]
    fn holding_by_column(&mut self, when: Input<bool>, rows: Rows) -> Rows {
        let together = rows - self.data.watched;
        let holding = self
            .bindings
            .expression(when)
            .and_then(|when| self.by_column(together, |inputs| when.holding(inputs, together)));
        let alone = if holding.is_some() { rows - together } else { rows };
        holding.unwrap_or_default() | if alone.is_empty() { alone } else { self.holding_by_row(when, alone) }
    }

    /// Evaluates `number` into `out` for `rows`, without showing it to the debugger. A row gets 0 after a panic or a
    /// fault.
    pub(crate) fn numbers(&mut self, number: Input<f64>, rows: Rows, out: &mut Numbers) {
        let expression = self.bindings.expression(number);
        if let Input::Constant(number) = number {
            rows.into_iter().for_each(|row| out[row.index()] = number);
        } else if expression
            .and_then(|number| self.by_column(rows, |inputs| number.numbers(inputs, rows, out)))
            .is_none()
        {
            for row in rows {
                out[row.index()] = self.context(row).guard(|cx| cx.read_quietly(number)).unwrap_or(0.0);
            }
        }
    }

    /// Returns the column of `input`, if the input is a plain var.
    #[inline]
    pub(crate) fn column<T>(&mut self, input: Input<T>) -> Option<&mut ValueColumn> {
        let Input::Var(var) = input else { return None };
        let Operand::Var(column) = var.operand() else { return None };
        Some(&mut self.vars.values[column as usize])
    }

    /// Writes `value` to `var` in each of `rows`. Returns false, and writes nothing, if the var cannot hold it.
    pub(crate) fn fill(&mut self, var: Var<Value>, rows: Rows, value: Value) -> bool {
        let Operand::Var(column) = var.operand() else { return false };
        let fits = !value.is_nan()
            && self.bindings.vars.value_in(column as usize).is_some_and(|var| var.admits(value));
        if fits {
            self.vars.values[column as usize].fill(rows, value);
        }
        fits
    }

    /// Runs `read` on whole columns. Returns `None` if the caller must read row by row instead: when there is only
    /// one row, or to find the row that panicked or faulted.
    #[inline]
    fn by_column<T>(
        &mut self,
        rows: Rows,
        read: impl FnOnce(&ColumnReader<H>) -> Result<T, Fault>,
    ) -> Option<T> {
        let agents = self.input.agents.as_array().filter(|_| rows.has_several())?;
        let (world, facts, membership) = (self.input.world, &*self.bindings.facts, &self.input.membership);
        let fault = &FaultSlot::default();
        let page = PageInputs { world, vars: self.vars, data: self.data, facts, membership, fault };
        let inputs = ColumnReader { page, rows: RowsAre::Agents(agents) };
        let result = catch_unwind(AssertUnwindSafe(|| read(&inputs)));
        result.map_err(|panic| _ = self.data.outbox.rare().panic.get_or_insert(panic)).ok()?.ok()
    }
}
