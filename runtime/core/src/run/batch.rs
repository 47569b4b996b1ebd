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
    pub(crate) lent: Lent<'t, 'a, 'w, H>,
    pub(crate) clocks: &'t [f64; PAGE_ROWS],
    pub(crate) streams: &'t mut [Stream; PAGE_ROWS],
    pub(crate) vars: &'t mut [Value],
    pub(crate) vars_per_row: usize,
    pub(crate) outbox: &'t mut Outbox<H::Command>,
    pub(crate) watched: Rows,
}

impl<'a, 'w, H: Host> Batch<'_, 'a, 'w, H> {
    /// Calls `visit` for each of `rows`, in order.
    #[inline(always)]
    pub(crate) fn each(&mut self, rows: Rows, mut visit: impl FnMut(Row, &mut Context<'_, 'a, 'w, H>)) {
        // Locals, so that the compiler need not read them again after each call of the leaf.
        let Self {
            lent: Lent { ref mut seats, world, dt },
            clocks,
            ref mut streams,
            ref mut vars,
            vars_per_row,
            ref mut outbox,
            watched,
        } = *self;
        let (seats, streams, vars, outbox) = (&mut **seats, &mut **streams, &mut **vars, &mut **outbox);
        let Some(last_seat) = seats.len().checked_sub(1) else { return };
        for row in rows {
            if let Some(agent) = &mut seats[row.index() & last_seat] {
                let mut cx = Context {
                    agent,
                    world,
                    dt,
                    time: clocks[row.index()],
                    stream: Cell::from_mut(&mut streams[row.index()]),
                    vars,
                    first_var: row.index() * vars_per_row,
                    outbox,
                    row,
                    is_watched: watched.has(row),
                };
                visit(row, &mut cx);
            }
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
