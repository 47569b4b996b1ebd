//! The log that a walk keeps while its page is observed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;
#[cfg(not(feature = "web"))]
use std::time::Instant;

#[cfg(feature = "web")]
use web_time::Instant;

use sortie_language::columns::{ItemBuffer, Items};
use sortie_language::expression::FaultSlot;

use super::TickInput;
use crate::bindings::Fact;
use crate::force::Force;
use crate::storage::{Message, Row, Rows};
use crate::{Event, FateKind, Happening, Host, NodeInfo, Note, Outline, Value, ValueType};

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
    pub(crate) facts: std::collections::BTreeMap<(usize, usize), Value>,
    pub(crate) reload_halts: Vec<(NodeInfo, Rows)>,
    pub(crate) fates: Vec<(Row, Message, FateKind)>,
    pub(crate) visits: Vec<(usize, Rows, Duration)>,
    /// The latest reading of the wall clock, for as long as only the walk's own code has run since. A reading costs
    /// more than most nodes, so the end of one visit also serves as the start of the next.
    pub(crate) reading: Option<Instant>,
    /// The results that the walk must give in place of the nodes' own.
    pub(crate) forces: Vec<NodeForce>,
    /// The facts to compute before a tick, and the rows to compute them for.
    pub(crate) polled_facts: Vec<PolledFact>,
    pub(crate) polled_rows: Rows,
    /// What those facts gave, by row and index, and the indices of those that panicked.
    pub(crate) polled: Vec<(Row, usize, Vec<Value>)>,
    pub(crate) panicked_facts: Vec<usize>,
}

/// A fact's index, and the type of its items if it is a list.
pub(crate) type PolledFact = (usize, Option<ValueType>);

/// A [`Force`] as it applies to one node in one row.
pub(crate) struct NodeForce {
    pub(super) node: usize,
    pub(super) row: Row,
    pub(super) succeeds: bool,
    pub(super) is_once: bool,
}

impl Log {
    /// Empties the log, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.notes.clear();
        self.reload_halts.clear();
        self.fates.clear();
        self.visits.clear();
        self.reading = None;
        self.forces.clear();
        self.polled.clear();
        self.panicked_facts.clear();
    }

    /// Adds the forces of the agent in `row`. A force on one node wins over a force on its type.
    pub(crate) fn add_forces(&mut self, row: Row, forces: &[Force], outline: &Outline) {
        for (node, info) in outline.nodes.iter().enumerate() {
            let force = forces
                .iter()
                .filter(|force| force.applies_to(info))
                .max_by_key(|force| force.place.is_some());
            self.forces.extend(force.map(|&Force { succeeds, is_once, .. }| NodeForce {
                node,
                row,
                succeeds,
                is_once,
            }));
        }
    }

    /// Notes the length of a tick of `rows`, and computes the polled facts. A fact that faults is left out.
    #[cold]
    pub(super) fn begin_tick<H: Host>(&mut self, facts: &[Fact<H>], rows: Rows, input: &TickInput<H>) {
        self.dt = Some(input.dt);
        for row in rows & self.polled_rows {
            // There is an agent for each row of the page, or just one.
            let Some(Some(agent)) = input.agents.get(row.index()).or(input.agents.first()) else { continue };
            for &(index, items) in &self.polled_facts {
                let compute = || match items.map(ItemBuffer::new) {
                    Some(mut buffer) => {
                        facts[index].list(agent, input.world, &[], &mut buffer).ok()?;
                        Some(Items::Computed(buffer).into_values().collect())
                    }
                    None => {
                        let fault = FaultSlot::default();
                        let value = facts[index].value(agent, input.world, &[], &fault);
                        (!fault.is_raised()).then(|| vec![value])
                    }
                };
                match catch_unwind(AssertUnwindSafe(compute)) {
                    Ok(values) => self.polled.extend(values.map(|values| (row, index, values))),
                    Err(_) => self.panicked_facts.push(index),
                }
            }
        }
    }

    /// Returns the time on the wall clock, if visits are timed. The time never affects a decision.
    #[inline]
    pub(super) fn now(&mut self) -> Option<Instant> {
        (self.is_timed && HAS_CLOCK).then(|| *self.reading.get_or_insert_with(Instant::now))
    }

    /// Notes that a node's own code has run, so that [`now`](Self::now) must read the clock again.
    #[inline]
    pub(super) fn note_work(&mut self) {
        self.reading = None;
    }

    #[inline]
    pub(super) fn record(&mut self, node: usize, what: Happening, rows: Rows, notes: &mut Vec<(Row, Note)>) {
        if self.is_recorded || !self.watched.is_empty() {
            if !notes.is_empty() {
                self.notes.extend(notes.drain(..).map(|(row, note)| (self.entries.len(), row, note)));
            }
            self.entries.push((node, what, rows));
        }
        notes.clear();
    }

    pub(super) fn visited(&mut self, node: usize, rows: Rows, began: Option<Instant>) {
        if self.is_timed {
            let time = began.zip(self.now()).map_or(Duration::ZERO, |(began, now)| now - began);
            self.visits.push((node, rows, time));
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
