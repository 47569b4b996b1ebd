//! What the agents of a page have, whatever their tree.

use std::cell::{Cell, RefCell};

use super::{PAGE_ROWS, Row, Rows, Stream};
use crate::{Note, TreeCall};

pub(crate) struct AgentData<Command> {
    pub(crate) outbox: Outbox<Command>,
    /// The rows whose nodes are asked to explain themselves.
    pub(crate) watched: Rows,
    /// In seconds.
    pub(crate) clocks: [f64; PAGE_ROWS],
    /// In cells, as conditions draw through a shared context.
    pub(crate) streams: [Cell<Stream>; PAGE_ROWS],
}

impl<Command> Default for AgentData<Command> {
    fn default() -> Self {
        Self {
            outbox: Outbox { commands: Vec::new(), switches: Vec::new(), notes: RefCell::default() },
            watched: Rows::NONE,
            clocks: [0.0; PAGE_ROWS],
            streams: std::array::from_fn(|_| Cell::default()),
        }
    }
}

/// What leaves have asked for or explained. The engine empties it after each tick.
pub(crate) struct Outbox<Command> {
    pub(crate) commands: Vec<(Row, Command)>,
    pub(crate) switches: Vec<(Row, TreeCall)>,
    /// In a cell, as conditions explain themselves through a shared context.
    pub(crate) notes: RefCell<Vec<(Row, Note)>>,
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
}
