//! What the leaves of one page are given for a tick, and what they leave behind.

use std::cell::{Cell, RefCell};

use super::{PAGE_ROWS, Row, Rows, Stream};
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
    pub(crate) clocks: &'t [f64; PAGE_ROWS],
    pub(crate) streams: &'t mut [Stream; PAGE_ROWS],
    pub(crate) vars: &'t mut [Value],
    pub(crate) vars_per_row: usize,
    pub(crate) outbox: &'t mut Outbox<H::Command>,
    pub(crate) watched: Rows,
}

impl<'w, H: Host> Backdrop<'_, 'w, H> {
    /// Once a leaf is inlined, only the fields that it reads are left.
    #[inline(always)]
    pub(crate) fn context<'t, 'a>(
        &'t mut self,
        agent: &'t mut H::Agent<'a>,
        row: Row,
    ) -> Context<'t, 'a, 'w, H> {
        Context {
            agent,
            world: self.world,
            dt: self.dt,
            time: self.clocks[row.index()],
            stream: Cell::from_mut(&mut self.streams[row.index()]),
            vars: self.vars,
            first_var: row.index() * self.vars_per_row,
            outbox: self.outbox,
            row,
            is_watched: self.watched.has(row),
        }
    }
}

impl<'t, 'a, 'w, H: Host> Batch<'t, 'a, 'w, H> {
    /// The agent in `row`, apart from the rest.
    #[inline(always)]
    pub(crate) fn split(&mut self, row: Row) -> (&mut H::Agent<'a>, &mut Backdrop<'t, 'w, H>) {
        let seat = row.index() & self.seats.len().wrapping_sub(1);
        (self.seats[seat].as_mut().expect("only rows with an agent are run"), &mut self.backdrop)
    }

    /// Calls `visit` for each of `rows`, in order.
    #[inline(always)]
    pub(crate) fn each(&mut self, rows: Rows, mut visit: impl FnMut(Row, &mut Context<'_, 'a, 'w, H>)) {
        for row in rows {
            let (agent, backdrop) = self.split(row);
            visit(row, &mut backdrop.context(agent, row));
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
    #[cold]
    pub(crate) fn add_note(&self, row: Row, note: Note) {
        self.notes.borrow_mut().push((row, note));
    }

    pub(crate) fn take_notes(&mut self) -> Vec<(Row, Note)> {
        self.notes.take()
    }
}
