//! What the leaves of one page are given for a tick, and what they leave behind.

use std::cell::{Cell, RefCell};

use super::{PAGE_ROWS, Row, Rows, Stream, Table};
use crate::{Context, Host, Note, TreeCall, Value};

/// What the game has lent for this tick.
pub(crate) struct Lent<'t, 'a, 'w, H: Host> {
    /// A seat for each row of the page, or just one if a single row is ticked.
    pub(crate) seats: &'t mut [Option<H::Agent<'a>>],
    pub(crate) world: &'t H::World<'w>,
    pub(crate) dt: f64,
}

pub(crate) struct Batch<'t, 'a, 'w, H: Host> {
    /// As in [`Lent`].
    pub(crate) seats: &'t mut [Option<H::Agent<'a>>],
    pub(crate) backdrop: Backdrop<'t, 'w, H>,
}

/// All that goes into a context but the agent.
pub(crate) struct Backdrop<'t, 'w, H: Host> {
    pub(crate) world: &'t H::World<'w>,
    pub(crate) dt: f64,
    pub(crate) belongings: &'t mut Belongings<H::Command>,
    pub(crate) vars: &'t mut Table<Value>,
}

/// What the agents of a page have, whatever their program.
pub(crate) struct Belongings<Command> {
    pub(crate) outbox: Outbox<Command>,
    /// The rows whose leaves are asked to explain themselves.
    pub(crate) watched: Rows,
    pub(crate) clocks: [f64; PAGE_ROWS],
    /// In cells, as conditions draw through a shared context.
    pub(crate) streams: [Cell<Stream>; PAGE_ROWS],
}

impl<Command> Default for Belongings<Command> {
    fn default() -> Self {
        Self {
            outbox: Outbox::default(),
            watched: Rows::NONE,
            clocks: [0.0; PAGE_ROWS],
            streams: std::array::from_fn(|_| Cell::default()),
        }
    }
}

impl<'w, H: Host> Backdrop<'_, 'w, H> {
    /// Once a leaf is inlined, only the fields that it reads are left.
    #[inline(always)]
    pub(crate) fn context<'t, 'a>(
        &'t mut self,
        agent: &'t mut H::Agent<'a>,
        row: Row,
    ) -> Context<'t, 'a, 'w, H> {
        Context { agent, world: self.world, dt: self.dt, belongings: self.belongings, vars: self.vars, row }
    }
}

#[inline(always)]
pub(super) fn seated<Agent>(seat: &mut Option<Agent>) -> &mut Agent {
    seat.as_mut().expect("only rows with an agent are run")
}

impl<'a, 'w, H: Host> Batch<'_, 'a, 'w, H> {
    #[inline(always)]
    pub(crate) fn context(&mut self, row: Row) -> Context<'_, 'a, 'w, H> {
        let seat = row.index() & self.seats.len().wrapping_sub(1);
        self.backdrop.context(seated(&mut self.seats[seat]), row)
    }

    /// Calls `visit` for each of `rows`, in order.
    #[inline(always)]
    pub(crate) fn each(&mut self, rows: Rows, mut visit: impl FnMut(Row, &mut Context<'_, 'a, 'w, H>)) {
        for row in rows {
            visit(row, &mut self.context(row));
        }
    }

    /// The rows for which `test` holds.
    #[inline(always)]
    pub(crate) fn keep(
        &mut self,
        rows: Rows,
        mut test: impl FnMut(Row, &mut Context<'_, 'a, 'w, H>) -> bool,
    ) -> Rows {
        let mut kept = Rows::NONE;
        self.each(rows, |row, cx| kept |= Rows::only_if(row, test(row, cx)));
        kept
    }
}

/// What leaves have asked for or explained. The engine empties it after each tick.
pub(crate) struct Outbox<Command> {
    pub(crate) commands: Vec<(Row, Command)>,
    pub(crate) switches: Vec<(Row, TreeCall)>,
    /// In a cell, as conditions explain themselves through a shared context.
    notes: RefCell<Vec<(Row, Note)>>,
}

impl<Command> Default for Outbox<Command> {
    fn default() -> Self {
        Self { commands: Vec::new(), switches: Vec::new(), notes: RefCell::default() }
    }
}

impl<Command> Outbox<Command> {
    #[inline]
    pub(crate) fn has_requests(&self) -> bool {
        !self.commands.is_empty() || !self.switches.is_empty()
    }

    #[cold]
    pub(crate) fn add_note(&self, row: Row, note: Note) {
        self.notes.borrow_mut().push((row, note));
    }

    pub(crate) fn take_notes(&mut self) -> Vec<(Row, Note)> {
        self.notes.take()
    }
}
