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
use crate::Host;
use crate::run::Page;
use crate::storage::{Groups, Queued, Rows};

/// The most waves that wait at once. For a larger group, the waves are run each time that they fill up.
const MOST_WAVES: u8 = 64;

pub(super) struct Waves<Agent> {
    all: Vec<Vec<BorrowedAgent<Agent>>>,
    /// How many of the waves may have agents.
    pub(super) in_use: usize,
    /// For each page, a [round](Groups::round) and the rows that were queued in it.
    queued: Vec<(u64, Rows)>,
    /// How many pages have some of their agents in the waves, but not all.
    incomplete_pages: usize,
}

impl<Agent> Default for Waves<Agent> {
    fn default() -> Self {
        Self { all: Vec::new(), in_use: 0, queued: Vec::new(), incomplete_pages: 0 }
    }
}

impl<Agent> Waves<Agent> {
    /// Empties the waves, and converts them for agents of another lifetime. Collecting in place keeps the
    /// allocations.
    pub(super) fn recycled<Other>(self) -> Waves<Other> {
        let all = self.all.into_iter().map(|wave| wave.into_iter().filter_map(|_| None).collect());
        Waves { all: all.collect(), in_use: 0, queued: self.queued, incomplete_pages: 0 }
    }

    /// Whether the agent at `address` waits in a wave.
    #[inline(always)]
    pub(super) fn has(&self, address: Address, groups: &Groups) -> bool {
        self.queued
            .get(address.page())
            .is_some_and(|&(round, rows)| round == groups.round && rows.has(address.row()))
    }

    /// Returns the waves that may have agents, for the caller to tick and empty. The call begins a new round.
    pub(super) fn take(&mut self, groups: &mut Groups) -> &mut [Vec<BorrowedAgent<Agent>>] {
        groups.round += 1;
        self.incomplete_pages = 0;
        &mut self.all[..std::mem::take(&mut self.in_use)]
    }

    /// Queues an agent of `page`. Mates that affect nobody can share a wave. An agent's wave is at least the turn of
    /// its page, so that a page still ticks together after some of its agents' mates are removed.
    ///
    /// Returns whether to tick the waves now: they are full, or they hold only whole pages. More agents would then
    /// make no batch larger, and would push these out of the cache.
    #[inline(always)]
    pub(super) fn add<H: Host>(
        &mut self,
        borrowed: BorrowedAgent<Agent>,
        address: Address,
        page: &Page<H>,
        groups: &mut Groups,
    ) -> bool {
        let (round, group, affects_others) =
            (groups.round, page.data.group(address.row()), page.needs_group());
        self.note_queued(address, page.occupied, round);
        let latest = &mut groups[group].latest;
        let earliest = if latest.round == round {
            latest.wave + u8::from(affects_others || latest.affects_others)
        } else {
            0
        };
        let wave = earliest.max(page.turn as u8);
        *latest = Queued { round, wave, affects_others };
        self.in_use = self.in_use.max(usize::from(wave) + 1);
        if self.all.len() < self.in_use {
            self.all.resize_with(self.in_use, Vec::new);
        }
        self.all[usize::from(wave)].push(borrowed);
        wave + 1 == MOST_WAVES || self.incomplete_pages == 0
    }

    #[inline(always)]
    fn note_queued(&mut self, address: Address, occupied: Rows, round: u64) {
        if self.queued.len() <= address.page() {
            self.queued.resize(address.page() + 1, (0, Rows::NONE));
        }
        let queued = &mut self.queued[address.page()];
        if queued.0 != round {
            *queued = (round, Rows::NONE);
            self.incomplete_pages += 1;
        }
        queued.1 |= Rows::only(address.row());
        self.incomplete_pages = self.incomplete_pages.saturating_sub(usize::from(queued.1 == occupied));
    }
}
