//! The events that have been sent to agents. `run::events` has the rules by which they are taken.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Row, Rows};
use crate::Value;

/// The most events of one kind that wait for an agent; more push out the oldest.
pub(crate) const MOST_WAITING: usize = 64;
/// The most events of one kind that are queued before they arrive. This exceeds the waiting limit, so that a debugger
/// sees the excess being pushed out.
pub(super) const MOST_INCOMING: usize = 4 * MOST_WAITING;

/// An event, by its index in the vocabulary, or by its [id](crate::own_events) if a tree declares it.
#[derive(Clone, Copy)]
pub(crate) struct Message {
    pub(crate) event: usize,
    pub(crate) value: Option<Value>,
}

impl Message {
    /// Returns the text that follows the event's name in a message: " with 3", or nothing if there is no value.
    pub(crate) fn value_suffix(self) -> String {
        self.value.map(|value| format!(" with {value}")).unwrap_or_default()
    }
}

/// An event that has arrived.
#[derive(Clone)]
pub(crate) struct Waiting {
    pub(crate) message: Message,
    /// When the event arrived, on the agent's clock.
    pub(crate) arrived: f64,
    /// Whether the event arrived in the current tick.
    pub(crate) is_new: bool,
    pub(crate) marks: Marks,
}

/// The inline room is enough for a tree with one `On`, which makes at most one mark of each kind.
type Marks = SmallVec<[Mark; 4]>;

/// What one node has to do with a waiting event.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) kind: MarkKind,
    pub(crate) node: u32,
    /// Whether the mark was made in the current tick.
    pub(crate) is_new: bool,
}

/// What a [`Mark`] says about an event. This is a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum MarkKind {
    /// The `On` took this event.
    Taken,
    /// This event came before one that the `On` took.
    Before,
    /// This event came after one that the `On` took. The mark ends with the next tick.
    After,
    /// The node is a job of a `Service`, and rested. The mark ends with the next tick.
    Held,
}

impl Waiting {
    pub(crate) fn mark(&mut self, kind: MarkKind, node: usize) {
        let mark = Mark { kind, node: node as u32, is_new: true };
        match self.marks.iter_mut().find(|own| (own.kind, own.node) == (kind, mark.node)) {
            Some(own) => *own = mark,
            None => self.marks.push(mark),
        }
    }

    /// The nodes that have made a mark of this kind.
    pub(crate) fn marked(&self, kind: MarkKind) -> impl Iterator<Item = usize> {
        self.marks.iter().filter(move |mark| mark.kind == kind).map(|mark| mark.node as usize)
    }
}

/// One agent's events. Both queues are oldest first.
#[derive(Clone, Default)]
pub(crate) struct Inbox {
    /// Events that will arrive as the agent's next tick starts.
    pub(crate) incoming: VecDeque<Message>,
    pub(crate) waiting: VecDeque<Waiting>,
    /// The heap buffers of events that have left, kept empty so that a steady tick allocates nothing.
    spare_marks: Vec<Marks>,
}

impl Inbox {
    pub(crate) fn is_empty(&self) -> bool {
        self.incoming.is_empty() && self.waiting.is_empty()
    }

    /// Adds an event, and returns the one that it has pushed out, if any.
    pub(crate) fn receive(&mut self, message: Message) -> Option<Message> {
        let pushed_out = make_room(&mut self.incoming, MOST_INCOMING, |other| other.event == message.event);
        push(&mut self.incoming, message);
        pushed_out
    }

    /// Adds an event to the waiting queue at the time `now`. Returns any older event that this pushes out.
    pub(crate) fn arrive(&mut self, message: Message, now: f64) -> Option<Message> {
        let pushed_out =
            make_room(&mut self.waiting, MOST_WAITING, |other| other.message.event == message.event);
        let marks = self.spare_marks.pop().unwrap_or_default();
        push(&mut self.waiting, Waiting { message, arrived: now, is_new: true, marks });
        pushed_out.map(|oldest| oldest.message)
    }

    /// Drops the waiting events that `is_wanted` refuses.
    pub(crate) fn retain(&mut self, mut is_wanted: impl FnMut(&Waiting) -> bool) {
        self.waiting.retain_mut(|event| {
            let stays = is_wanted(event);
            if !stays && event.marks.spilled() {
                event.marks.clear();
                self.spare_marks.push(std::mem::take(&mut event.marks));
            }
            stays
        });
    }

    /// Whether the inbox should wake an agent that is waiting out its interval.
    pub(crate) fn should_wake(&self) -> bool {
        !self.incoming.is_empty()
            || self.waiting.iter().any(|event| event.marked(MarkKind::After).next().is_some())
    }

    /// Moves the marks to the nodes of another program. The root stands in for an `On` that is gone, as every
    /// branch passes through it.
    pub(crate) fn renumber(&mut self, new_node: impl Fn(usize) -> Option<usize>) {
        for mark in self.waiting.iter_mut().flat_map(|event| &mut event.marks) {
            mark.node = new_node(mark.node as usize).unwrap_or(0) as u32;
        }
    }
}

/// Adds `item`. Most inboxes never hold two events, so a queue starts with room for one.
#[inline]
fn push<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.capacity() == 0 {
        queue.reserve_exact(1);
    }
    queue.push_back(item);
}

/// Takes out the oldest item of a kind, if `queue` has `most` of them.
#[inline]
fn make_room<T>(queue: &mut VecDeque<T>, most: usize, is_of_kind: impl Fn(&T) -> bool) -> Option<T> {
    if queue.len() < most || queue.iter().filter(|item| is_of_kind(item)).count() < most {
        return None;
    }
    queue.remove(queue.iter().position(is_of_kind)?)
}

/// The inboxes of a page. Few agents have events at any one time, so the rows share a pool of inboxes.
#[derive(Default)]
pub(crate) struct Inboxes {
    /// The rows that have an inbox.
    rows: Rows,
    /// The inboxes of those rows in order, and then the spare ones.
    all: Vec<Inbox>,
}

impl Inboxes {
    /// The rows that may have events.
    #[inline]
    pub(crate) fn rows(&self) -> Rows {
        self.rows
    }

    #[inline]
    fn index_of(&self, row: Row) -> usize {
        (self.rows & Rows::first(row.index())).len()
    }

    pub(crate) fn get(&self, row: Row) -> Option<&Inbox> {
        self.rows.has(row).then(|| &self.all[self.index_of(row)])
    }

    #[inline]
    pub(crate) fn get_or_add(&mut self, row: Row) -> &mut Inbox {
        let index = self.index_of(row);
        if !self.rows.has(row) {
            let spare = self.rows.len();
            if spare == self.all.len() {
                self.all.reserve_exact(1);
                self.all.push(Inbox::default());
            }
            self.all[index..=spare].rotate_right(1);
            self.rows |= Rows::only(row);
        }
        &mut self.all[index]
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Inbox> {
        self.all.iter_mut()
    }

    /// Returns the empty inboxes of `rows` to the pool. The inboxes keep their capacity.
    pub(crate) fn release(&mut self, rows: Rows) {
        let (mut index, mut kept) = (0, 0);
        self.rows = self.rows.keep(|row| {
            let is_kept = !(rows.has(row) && self.all[index].is_empty());
            if is_kept {
                self.all.swap(kept, index);
                kept += 1;
            }
            index += 1;
            is_kept
        });
    }

    pub(super) fn take(&mut self, row: Row) -> Inbox {
        let inbox = if self.rows.has(row) { std::mem::take(self.get_or_add(row)) } else { Inbox::default() };
        self.release(Rows::only(row));
        inbox
    }
}
