//! Which `On` may take which waiting event, and for how long an event waits.
//!
//! Events that arrive together must act as if they had come one after another, though the tree is walked only once.
//! A queue that the first taker empties cannot do that, so an event stays in the inbox, and nodes put
//! [marks](MarkKind) on it. Two `On`s are on **one branch** unless a concurrent node runs them side by side.
//!
//! - An event is **offered** to every `On` in the tick of its arrival.
//! - Once it is taken, it is gone for that branch, but not for the others.
//! - The events after it are offered to that branch for one more tick, in which the state that it led to first runs.
//! - The events before it are no longer offered to that branch, as they would have come too early for that state.
//! - While a `Service` rests a job, what is offered to the job stays so.
//!
//! An `On` with a `within` also takes any event that is young enough. An event waits until no `On` could take it.
//! `walk::events` has the two rules that need the state of the walk.

use super::{Concurrency, EventRole, Node, Program};
use crate::clock::is_within;
use crate::storage::{Inbox, MarkKind, Message, Waiting};
use crate::{FateKind, Host};

/// One `On` of a program.
#[derive(Clone, Copy)]
pub(crate) struct Listener {
    pub(crate) node: usize,
    pub(super) event: usize,
    /// In seconds.
    within: f64,
}

impl Listener {
    /// `None` unless the node of this index takes events.
    pub(super) fn at<H: Host>(nodes: &[Node<H>], node: usize) -> Option<Self> {
        let EventRole::Listener { event, within } = nodes[node].op.event_role() else { return None };
        Some(Self { node, event, within })
    }
}

/// All listeners of a program, sorted by event and then by node.
#[derive(Default)]
pub(crate) struct Listeners(Vec<Listener>);

impl Listeners {
    pub(crate) fn among<H: Host>(nodes: &[Node<H>]) -> Self {
        let mut all: Vec<Listener> = (0..nodes.len()).filter_map(|node| Listener::at(nodes, node)).collect();
        all.sort_by_key(|listener| listener.event);
        Self(all)
    }

    pub(crate) fn of(&self, event: usize) -> &[Listener] {
        let from = &self.0[self.0.partition_point(|listener| listener.event < event)..];
        &from[..from.partition_point(|listener| listener.event == event)]
    }
}

impl<H: Host> Program<H> {
    fn on_one_branch(&self, a: usize, b: usize) -> bool {
        let (first, second) = (a.min(b), a.max(b));
        self.contains(first, second)
            || self
                .path_up(first)
                .find(|&(ancestor, _)| self.contains(ancestor, second))
                .is_none_or(|(fork, _)| self.nodes[fork].op.concurrency() != Concurrency::Concurrent)
    }

    /// Whether a node on the branch of `listener` has put a mark of this kind on `event`.
    fn has_mark(&self, event: &Waiting, kind: MarkKind, listener: &Listener) -> bool {
        event.marked(kind).any(|node| self.on_one_branch(node, listener.node))
    }

    fn is_offered(&self, event: &Waiting, listener: &Listener) -> bool {
        let is_held = || event.marked(MarkKind::Held).any(|job| self.contains(job, listener.node));
        (event.is_new || self.has_mark(event, MarkKind::After, listener) || is_held())
            && !self.has_mark(event, MarkKind::Before, listener)
    }

    pub(super) fn can_take(&self, event: &Waiting, listener: &Listener, now: f64) -> bool {
        event.message.event == listener.event
            && !self.has_mark(event, MarkKind::Taken, listener)
            && (self.is_offered(event, listener)
                || (listener.within > 0.0 && is_within(now, event.arrived, listener.within)))
    }

    /// Whether an `On` on the branch of `listener` has taken an event in this tick.
    pub(super) fn has_just_taken(&self, inbox: &Inbox, listener: &Listener) -> bool {
        inbox.waiting.iter().flat_map(|event| &event.marks).any(|mark| {
            mark.is_new
                && mark.kind == MarkKind::Taken
                && self.on_one_branch(mark.node as usize, listener.node)
        })
    }

    /// Marks the waiting event at `position` as taken by `listener`, and the other events on offer as before or after
    /// it.
    pub(super) fn take(&self, inbox: &mut Inbox, position: usize, listener: &Listener) -> Message {
        let is_open = |event: &Waiting| {
            let listeners = self.listeners.of(event.message.event).iter();
            let mut on_branch = listeners.filter(|other| self.on_one_branch(other.node, listener.node));
            on_branch
                .any(|other| self.is_offered(event, other) && !self.has_mark(event, MarkKind::Taken, other))
        };
        for (index, event) in inbox.waiting.iter_mut().enumerate() {
            if index == position {
                event.mark(MarkKind::Taken, listener.node);
            } else if is_open(event) {
                event.mark(if index < position { MarkKind::Before } else { MarkKind::After }, listener.node);
            }
        }
        inbox.waiting[position].message
    }

    /// Keeps the events that are offered to the `On`s in `job` on offer for one more tick.
    pub(super) fn hold(&self, inbox: &mut Inbox, job: usize) {
        for event in &mut inbox.waiting {
            let mut in_job = self
                .listeners
                .of(event.message.event)
                .iter()
                .filter(|listener| self.contains(job, listener.node));
            if in_job.any(|listener| self.is_offered(event, listener)) {
                event.mark(MarkKind::Held, job);
            }
        }
    }

    /// Moves the incoming events to the waiting queue, as a tick starts at the time `now`.
    pub(super) fn begin_events(
        &self,
        inbox: &mut Inbox,
        now: f64,
        mut report_fate: impl FnMut(Message, FateKind),
    ) {
        if !inbox.waiting.is_empty() {
            self.expire(inbox, now, &mut report_fate);
        }
        while let Some(message) = inbox.incoming.pop_front() {
            // A reload or a change of tree may have removed the event's `On` since the event was sent.
            if self.listeners.of(message.event).is_empty() {
                report_fate(message, FateKind::Expired);
                continue;
            }
            inbox
                .arrive(message, now)
                .into_iter()
                .for_each(|oldest| report_fate(oldest, FateKind::PushedOut));
            report_fate(message, FateKind::Arrived);
        }
    }

    /// Ends the offers that were for this tick alone.
    pub(super) fn end_events(
        &self,
        inbox: &mut Inbox,
        now: f64,
        mut report_fate: impl FnMut(Message, FateKind),
    ) {
        for event in &mut inbox.waiting {
            event.is_new = false;
            event.marks.retain(|mark| {
                std::mem::take(&mut mark.is_new) || matches!(mark.kind, MarkKind::Taken | MarkKind::Before)
            });
        }
        self.expire(inbox, now, &mut report_fate);
    }

    fn expire(&self, inbox: &mut Inbox, now: f64, report_fate: &mut impl FnMut(Message, FateKind)) {
        inbox.retain(|event| {
            let listeners = self.listeners.of(event.message.event);
            let is_wanted = listeners.iter().any(|listener| self.can_take(event, listener, now));
            if !is_wanted && event.marked(MarkKind::Taken).next().is_none() {
                report_fate(event.message, FateKind::Expired);
            }
            is_wanted
        });
    }
}
