//! The log that a walk keeps while its page is observed.

use std::time::Duration;
#[cfg(not(feature = "web"))]
use std::time::Instant;

#[cfg(feature = "web")]
use web_time::Instant;

use crate::storage::{Message, Row, Rows};
use crate::{Event, FateKind, Happening, NodeInfo, Note};

/// Bare wasm has no clock. JavaScript's clock is behind a feature, because a game that is built without wasm-bindgen
/// would fail to load if it imported that clock.
const HAS_CLOCK: bool = cfg!(any(feature = "web", not(all(target_family = "wasm", target_os = "unknown"))));

/// The log of one walk over one page. One entry covers all the rows that it applies to.
#[derive(Default)]
pub(crate) struct Log {
    pub(crate) watched: Rows,
    pub(crate) is_timed: bool,
    /// Whether all rows are logged, and not only the `watched` ones, which also explain themselves.
    pub(crate) is_recorded: bool,
    /// The length of the tick in seconds, or `None` for a halt between ticks.
    pub(crate) dt: Option<f64>,
    pub(crate) entries: Vec<(usize, Happening, Rows)>,
    /// Each note, with the number of entries logged before it. A note belongs to the next entry for its row.
    pub(crate) notes: Vec<(usize, Row, Note)>,
    /// The first value of each fact that a watched row has read, by the indices of the row and the fact.
    pub(crate) facts: std::collections::BTreeMap<(usize, usize), crate::Value>,
    pub(crate) reload_halts: Vec<(NodeInfo, Rows)>,
    pub(crate) fates: Vec<(Row, Message, FateKind)>,
    pub(crate) visits: Vec<(usize, Rows, Duration)>,
}

impl Log {
    /// Empties the log, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.notes.clear();
        self.reload_halts.clear();
        self.fates.clear();
        self.visits.clear();
    }

    /// Reads the wall clock, if visits are timed. The time never affects a decision.
    pub(super) fn now(&self) -> Option<Instant> {
        (self.is_timed && HAS_CLOCK).then(Instant::now)
    }

    pub(super) fn record(&mut self, node: usize, what: Happening, rows: Rows, notes: &mut Vec<(Row, Note)>) {
        let notes = notes.drain(..);
        if self.is_recorded || !self.watched.is_empty() {
            self.notes.extend(notes.map(|(row, note)| (self.entries.len(), row, note)));
            self.entries.push((node, what, rows));
        }
    }

    pub(super) fn visited(&mut self, node: usize, rows: Rows, began: Option<Instant>) {
        if self.is_timed {
            self.visits.push((node, rows, began.map_or(Duration::ZERO, |began| began.elapsed())));
        }
    }

    pub(super) fn record_fate(&mut self, row: Row, message: Message, fate: FateKind) {
        self.fates.extend((self.is_recorded || self.watched.has(row)).then_some((row, message, fate)));
    }

    pub(super) fn record_reload_halt(&mut self, task: &NodeInfo, rows: Rows) {
        self.reload_halts.push((task.clone(), rows));
    }

    pub(crate) fn reload_halts(&self, row: Row) -> Vec<NodeInfo> {
        self.reload_halts.iter().filter(|(_, rows)| rows.has(row)).map(|(task, _)| task.clone()).collect()
    }

    pub(crate) fn events(&self, row: Row) -> Vec<Event> {
        let mut notes = self.notes.iter().filter(|note| note.1 == row).peekable();
        let entries = self.entries.iter().enumerate().filter(|(_, (_, _, rows))| rows.has(row));
        let events = entries.map(|(index, &(node, what, _))| {
            let own = std::iter::from_fn(|| notes.next_if(|note| note.0 <= index));
            Event { node, what, notes: own.map(|(_, _, note)| note.clone()).collect() }
        });
        events.collect()
    }
}
