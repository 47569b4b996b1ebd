//! The events that have been sent to one agent.

use std::collections::VecDeque;

use crate::clock::is_within;
use crate::{Fate, Value};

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
#[derive(Default)]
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
        mut tell: impl FnMut(Message, Fate),
    ) {
        self.waiting.retain(|&(message, arrived)| {
            let is_fresh = is_within(now, arrived, longest_wait(message.event));
            if !is_fresh {
                tell(message, Fate::Expired);
            }
            is_fresh
        });
        for message in self.incoming.drain(..) {
            if self.waiting.len() >= MOST_WAITING
                && let Some((oldest, _)) = self.waiting.pop_front()
            {
                tell(oldest, Fate::PushedOut);
            }
            tell(message, Fate::Arrived);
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
