//! The events that have been sent to agents.

use std::collections::VecDeque;

use super::{PAGE_ROWS, Row, Rows};
use crate::clock::is_within;
use crate::{FateKind, Value};

/// The most events that wait for an agent; more push out the oldest.
pub(crate) const MOST_WAITING: usize = 64;
/// More than can wait are kept until they arrive, so that a debugger sees them pushed out.
const MOST_INCOMING: usize = 4 * MOST_WAITING;

/// An event, by its index in the vocabulary.
#[derive(Clone, Copy)]
pub(crate) struct Message {
    pub(crate) event: usize,
    pub(crate) value: Option<Value>,
}

/// Both queues are oldest first.
#[derive(Clone, Default)]
pub(crate) struct Inbox {
    /// They arrive as the agent's next tick starts.
    pub(crate) incoming: VecDeque<Message>,
    /// Each with the time of its arrival.
    pub(crate) waiting: VecDeque<(Message, f64)>,
}

impl Inbox {
    pub(crate) fn is_empty(&self) -> bool {
        self.incoming.is_empty() && self.waiting.is_empty()
    }

    pub(crate) fn receive(&mut self, message: Message) {
        if self.incoming.len() == MOST_INCOMING {
            self.incoming.pop_front();
        }
        self.incoming.push_back(message);
    }

    /// Starts a tick at `now`. `longest_wait` gives, for an event, the age up to which some node could take it.
    pub(crate) fn begin_tick(
        &mut self,
        now: f64,
        longest_wait: impl Fn(usize) -> f64,
        mut tell: impl FnMut(Message, FateKind),
    ) {
        self.waiting.retain(|&(message, arrived)| {
            let is_fresh = is_within(now, arrived, longest_wait(message.event));
            if !is_fresh {
                tell(message, FateKind::Expired);
            }
            is_fresh
        });
        for message in self.incoming.drain(..) {
            if self.waiting.len() >= MOST_WAITING
                && let Some((oldest, _)) = self.waiting.pop_front()
            {
                tell(oldest, FateKind::PushedOut);
            }
            tell(message, FateKind::Arrived);
            self.waiting.push_back((message, now));
        }
    }

    /// Takes the oldest `event` whose age is at most `within`.
    pub(crate) fn take(&mut self, event: usize, now: f64, within: f64) -> Option<Message> {
        let fits =
            |&(message, arrived): &(Message, f64)| message.event == event && is_within(now, arrived, within);
        self.waiting.remove(self.waiting.iter().position(fits)?).map(|(message, _)| message)
    }
}

/// The inboxes of a page. Few of its agents have events at any one time, so they take turns with them.
pub(crate) struct Inboxes {
    /// The rows that have one.
    rows: Rows,
    /// By row: which it has.
    places: [Row; PAGE_ROWS],
    all: Vec<Inbox>,
    taken: Rows,
}

impl Default for Inboxes {
    fn default() -> Self {
        Self { rows: Rows::NONE, places: [Row::FIRST; PAGE_ROWS], all: Vec::new(), taken: Rows::NONE }
    }
}

impl Inboxes {
    /// The rows that may have events.
    #[inline]
    pub(crate) fn rows(&self) -> Rows {
        self.rows
    }

    pub(crate) fn get(&self, row: Row) -> Option<&Inbox> {
        self.rows.has(row).then(|| &self.all[self.places[row.index()].index()])
    }

    #[inline]
    pub(crate) fn get_or_add(&mut self, row: Row) -> &mut Inbox {
        if !self.rows.has(row) {
            let place = (Rows::ALL - self.taken).into_iter().next().expect("each row takes at most one");
            self.all.resize_with(self.all.len().max(place.index() + 1), Inbox::default);
            self.places[row.index()] = place;
            self.taken |= Rows::only(place);
            self.rows |= Rows::only(row);
        }
        &mut self.all[self.places[row.index()].index()]
    }

    /// Frees those of `rows` that are empty, with their capacity.
    pub(crate) fn release(&mut self, rows: Rows) {
        for row in (rows & self.rows).keep(|row| self.get(row).is_some_and(Inbox::is_empty)) {
            self.taken -= Rows::only(self.places[row.index()]);
            self.rows -= Rows::only(row);
        }
    }

    pub(super) fn take(&mut self, row: Row) -> Inbox {
        let inbox = if self.rows.has(row) { std::mem::take(self.get_or_add(row)) } else { Inbox::default() };
        self.release(Rows::only(row));
        inbox
    }
}
