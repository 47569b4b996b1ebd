//! The events that the members of a large group have sent to their mates, and that some have yet to receive.
//!
//! Delivering each event to each mate at once would cost the square of the group's size when all of them send. An
//! agent holds only the last few events of a kind, so the group keeps just those, and counts the rest. Each member then
//! collects what is new before it is next ticked or changed, and so gets what it would have got at once.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::inbox::{MOST_INCOMING, Message};
use crate::AgentId;

#[derive(Clone, Default)]
pub(crate) struct Mail {
    kinds: Vec<Kind>,
    /// For each member, how many events of each kind it has collected. A missing number is 0.
    collected: FxHashMap<AgentId, SmallVec<[u64; 2]>>,
    /// How many events of all kinds have been sent.
    sent: u64,
}

/// The events that have one name.
#[derive(Clone)]
struct Kind {
    event: usize,
    sent: u64,
    /// The latest, each with its place among the events of all kinds.
    latest: VecDeque<(u64, Message)>,
}

impl Mail {
    pub(crate) fn is_empty(&self) -> bool {
        self.sent == 0
    }

    pub(crate) fn send(&mut self, message: Message) {
        let index = self.kinds.iter().position(|kind| kind.event == message.event).unwrap_or_else(|| {
            self.kinds.push(Kind { event: message.event, sent: 0, latest: VecDeque::new() });
            self.kinds.len() - 1
        });
        let kind = &mut self.kinds[index];
        if kind.latest.len() == MOST_INCOMING {
            kind.latest.pop_front();
        }
        kind.latest.push_back((self.sent, message));
        (kind.sent, self.sent) = (kind.sent + 1, self.sent + 1);
    }

    /// Calls `take` with each event that is new to `member` and passes `is_heard`, oldest first. Before that it calls
    /// `lose` with each such kind of which some events are no longer kept, and with their number.
    pub(crate) fn collect(
        &mut self,
        member: AgentId,
        is_heard: impl Fn(usize) -> bool,
        mut lose: impl FnMut(usize, u64),
        mut take: impl FnMut(Message),
    ) {
        let collected = self.collected.get(&member).map_or(&[][..], |collected| collected);
        let mut queues = SmallVec::<[_; 4]>::new();
        for (index, kind) in self.kinds.iter().enumerate().filter(|(_, kind)| is_heard(kind.event)) {
            let new = kind.sent - collected.get(index).unwrap_or(&0);
            let kept = new.min(kind.latest.len() as u64);
            if new > kept {
                lose(kind.event, new - kept);
            }
            queues.push(kind.latest.range(kind.latest.len() - kept as usize..));
        }
        while let Some(oldest) = queues
            .iter_mut()
            .filter(|queue| queue.len() > 0)
            .min_by_key(|queue| Clone::clone(&**queue).next().map(|&(place, _)| place))
        {
            oldest.take(1).for_each(|&(_, message)| take(message));
        }
        drop(queues);
        self.skip(member);
    }

    /// Counts all events so far as collected by `member`.
    pub(crate) fn skip(&mut self, member: AgentId) {
        if !self.is_empty() {
            let collected = self.collected.entry(member).or_default();
            collected.clear();
            collected.extend(self.kinds.iter().map(|kind| kind.sent));
        }
    }

    /// Drops the events, once all members have collected them. The buffers are kept.
    pub(crate) fn clear(&mut self) {
        for kind in &mut self.kinds {
            kind.latest.clear();
            kind.sent = 0;
        }
        self.collected.clear();
        self.sent = 0;
    }
}
