//! What the executor writes down while a page is observed.

use std::time::{Duration, Instant};

use super::{Event, Happening, NodeInfo, Note};
use crate::run::{Row, Rows};

/// Takes note of a walk. The executor is compiled once with `()`, which notes nothing.
pub(crate) trait Recorder {
    const IS_ON: bool;

    /// The wall clock, if visits are timed. It never touches a decision.
    fn now(&self) -> Option<Instant> {
        None
    }

    fn record(&mut self, _node: usize, _what: Happening, _rows: Rows, _notes: Vec<(Row, Note)>) {}

    fn visited(&mut self, _node: usize, _rows: Rows, _began: Option<Instant>) {}
}

impl Recorder for () {
    const IS_ON: bool = false;
}

/// One walk over one page. An entry serves all the rows that it concerns.
#[derive(Default)]
pub(crate) struct Log {
    pub(crate) watched: Rows,
    pub(super) is_timed: bool,
    pub(super) entries: Vec<(usize, Happening, Rows)>,
    /// Each with the number of entries before it. It belongs to its row's next entry.
    notes: Vec<(usize, Row, Note)>,
    reload_halts: Vec<(NodeInfo, Rows)>,
    pub(super) visits: Vec<(usize, Rows, Duration)>,
}

impl Recorder for &mut Log {
    const IS_ON: bool = true;

    fn now(&self) -> Option<Instant> {
        self.is_timed.then(Instant::now)
    }

    fn record(&mut self, node: usize, what: Happening, rows: Rows, notes: Vec<(Row, Note)>) {
        if !self.watched.is_empty() {
            self.notes.extend(notes.into_iter().map(|(row, note)| (self.entries.len(), row, note)));
            self.entries.push((node, what, rows));
        }
    }

    fn visited(&mut self, node: usize, rows: Rows, began: Option<Instant>) {
        self.visits.extend(began.map(|began| (node, rows, began.elapsed())));
    }
}

impl Log {
    pub(crate) fn record_reload_halt(&mut self, task: &NodeInfo, rows: Rows) {
        self.reload_halts.push((task.clone(), rows));
    }

    pub(super) fn reload_halts(&self, row: Row) -> Vec<NodeInfo> {
        self.reload_halts.iter().filter(|(_, rows)| rows.has(row)).map(|(task, _)| task.clone()).collect()
    }

    pub(super) fn events(&self, row: Row) -> Vec<Event> {
        let mut notes = self.notes.iter().filter(|note| note.1 == row).peekable();
        let entries = self.entries.iter().enumerate().filter(|(_, (_, _, rows))| rows.has(row));
        let events = entries.map(|(index, &(node, what, _))| {
            let own = std::iter::from_fn(|| notes.next_if(|note| note.0 <= index));
            Event { node, what, notes: own.map(|(_, _, note)| note.clone()).collect() }
        });
        events.collect()
    }
}
