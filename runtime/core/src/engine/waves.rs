//! Lets agents that affect their groups tick as a crowd.
//!
//! Such an agent must see what the mates before it did in this tick, and nothing of those after it, so two mates
//! cannot share a walk. But agents of different groups cannot tell who went first. So each agent waits in a later
//! **wave** than its group's previous member, and the waves are ticked in order, each as a crowd:
//!
//! ```text
//! passed:  a1 a2 a3 b1 b2 c1 c2 c3
//! wave 0:  a1 b1 c1
//! wave 1:  a2 b2 c2
//! wave 2:  a3 c3
//! ```

use super::Address;
use super::batches::BorrowedAgent;
use crate::storage::{GroupSlot, Groups, Queued, Rows};

/// The most waves that wait at once. For a larger group, the waves are run each time that they fill up.
const MOST_WAVES: u8 = 64;

pub(super) struct Waves<Agent> {
    pub(super) all: Vec<Vec<BorrowedAgent<Agent>>>,
    /// How many of the waves may have agents.
    pub(super) in_use: usize,
    /// For each page, a [round](Groups::round) and the rows that were queued in it.
    queued: Vec<(u64, Rows)>,
}

impl<Agent> Default for Waves<Agent> {
    fn default() -> Self {
        Self { all: Vec::new(), in_use: 0, queued: Vec::new() }
    }
}

impl<Agent> Waves<Agent> {
    /// Empties the waves, and converts them for agents of another lifetime. Collecting in place keeps the
    /// allocations.
    pub(super) fn recycled<Other>(self) -> Waves<Other> {
        let all = self.all.into_iter().map(|wave| wave.into_iter().filter_map(|_| None).collect());
        Waves { all: all.collect(), in_use: 0, queued: self.queued }
    }

    /// Whether the agent at `address` waits in a wave.
    #[inline(always)]
    pub(super) fn has(&self, address: Address, groups: &Groups) -> bool {
        self.queued
            .get(address.page())
            .is_some_and(|&(round, rows)| round == groups.round && rows.has(address.row()))
    }

    /// Queues an agent, and returns whether the waves are full. Mates that affect nobody can share a wave. An agent's
    /// wave is at least the `turn` of its page, so that a page still ticks together after some of its agents' mates
    /// are removed.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        borrowed: BorrowedAgent<Agent>,
        address: Address,
        groups: &mut Groups,
        group: GroupSlot,
        turn: usize,
        affects_others: bool,
    ) -> bool {
        let round = groups.round;
        if self.queued.len() <= address.page() {
            self.queued.resize(address.page() + 1, (round, Rows::NONE));
        }
        let queued = &mut self.queued[address.page()];
        *queued = (round, Rows::only(address.row()) | if queued.0 == round { queued.1 } else { Rows::NONE });
        let latest = &mut groups[group].latest;
        let earliest = if latest.round == round {
            latest.wave + u8::from(affects_others || latest.affects_others)
        } else {
            0
        };
        let wave = earliest.max(turn as u8);
        *latest = Queued { round, wave, affects_others };
        self.in_use = self.in_use.max(usize::from(wave) + 1);
        if self.all.len() < self.in_use {
            self.all.resize_with(self.in_use, Vec::new);
        }
        self.all[usize::from(wave)].push(borrowed);
        wave + 1 == MOST_WAVES
    }
}
