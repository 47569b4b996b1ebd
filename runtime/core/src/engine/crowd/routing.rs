//! Puts each agent of a crowd on its route.

use super::{CrowdTick, Scratch};
use crate::Host;
use crate::engine::AgentId;
use crate::engine::batches::{Batches, BorrowedAgent, Filled, Origin, fill_batches, fill_page};
use crate::storage::GroupSlot;

impl<H: Host> CrowdTick<'_, '_, H> {
    /// Puts `agents` into batches and waves, and ticks all agents whose order matters.
    #[inline]
    pub(super) fn distribute<'a>(
        &mut self,
        agents: impl IntoIterator<Item = (AgentId, H::Agent<'a>)>,
        scratch: &mut Scratch<H::Agent<'a>>,
    ) {
        if self.engine.pause.skips_tick() {
            return;
        }
        let mut agents = (0..).zip(agents).map(|(order, (id, agent))| (Origin { id, order }, agent));
        let mut next = agents.next();
        // While there is mail, each agent must collect its own in its turn, and so none takes the fast path. Nor
        // can any before a batch has been opened.
        while let Some(borrowed) = match self.engine.roster.groups.has_mail()
            || scratch.batches.all.is_empty()
        {
            true => next,
            false => self.fill(&mut scratch.batches, &mut scratch.tails, next, &mut agents, self.is_eager),
        } {
            self.route(borrowed, scratch);
            next = agents.next();
        }
        self.run_waves(scratch);
        for index in 0..scratch.tails.all.len() {
            if let Some(page) = scratch.tails.page_at(index) {
                self.run_tails(&mut scratch.tails, page);
            }
        }
    }

    /// Adds `next` and the `later` agents to the open batches of their pages. This is the fast path. Returns the
    /// first agent that cannot be batched: its page has no open batch, or it was passed twice.
    #[inline(always)]
    pub(super) fn fill<'a>(
        &mut self,
        batches: &mut Batches<H::Agent<'a>>,
        tails: &mut Batches<H::Agent<'a>>,
        mut next: Option<BorrowedAgent<H::Agent<'a>>>,
        later: &mut impl Iterator<Item = BorrowedAgent<H::Agent<'a>>>,
        is_eager: bool,
    ) -> Option<BorrowedAgent<H::Agent<'a>>> {
        loop {
            let ids = &self.engine.roster.ids;
            let (page, following) = match fill_batches(ids, batches, next?, later)? {
                Filled::Refused(borrowed) => return Some(borrowed),
                Filled::Complete(page) => (page, later.next()),
                Filled::Streak(page) => (page, fill_page(ids, batches.of(page)?, later)),
            };
            if is_eager && batches.of(page).is_some_and(|batch| batch.rows == batch.expected) {
                self.run(batches, tails, page);
            }
            next = following;
        }
    }

    /// Adds an agent that waits nowhere to its page's batch, opening the batch if needed.
    #[inline(never)]
    pub(super) fn open_for<'a>(
        &mut self,
        batches: &mut Batches<H::Agent<'a>>,
        tails: &mut Batches<H::Agent<'a>>,
        borrowed: BorrowedAgent<H::Agent<'a>>,
        is_eager: bool,
    ) {
        let Some(address) = self.engine.roster.ids.address(borrowed.0.id) else { return };
        let batch = batches.add(address, self.engine.roster.pages[address.page()].occupied, borrowed);
        if is_eager && batch.rows == batch.expected {
            self.run(batches, tails, address.page());
        }
    }

    /// Chooses one of [the three routes](super) for an agent that `fill` could not batch. In a game with groups, most
    /// agents come here for a wave, so that route is inlined into the loop.
    #[inline(always)]
    fn route<'a>(&mut self, borrowed: BorrowedAgent<H::Agent<'a>>, scratch: &mut Scratch<H::Agent<'a>>) {
        let id = borrowed.0.id;
        let Some(mut address) = self.engine.roster.ids.address(id) else { return };
        if scratch.batches.has(address)
            || scratch.tails.has(address)
            || scratch.waves.has(address, &self.engine.roster.groups)
        {
            // The agent was passed twice, so its first tick must end first. That may move it to another page.
            self.stop_waiting(address, scratch);
            let Some(moved) = self.engine.roster.ids.address(id) else { return };
            address = moved;
        }
        if self.engine.roster.has_senders && !self.had_senders {
            // A change of tree has made the first sender, whose mates may already wait in batches.
            self.had_senders = true;
            self.run_all(&mut scratch.batches, &mut scratch.tails);
        }
        let roster = &mut self.engine.roster;
        let page = &roster.pages[address.page()];
        let (group, affects_others) = (page.data.group(address.row()), page.needs_group());
        if !(affects_others || (roster.has_senders && page.data.may_have_groups())) {
            // Route 1: its order does not matter.
            if scratch.batches.of(address.page()).is_none() {
                roster.prefetch(address.page());
            }
            self.engine.collect_mail(borrowed.0);
            self.open_for(&mut scratch.batches, &mut scratch.tails, borrowed, self.is_eager);
        } else if affects_others
            && (group == GroupSlot::default()
                || page.needs(|needs| needs.everyone)
                || roster.groups.claims.has_foreign_claim(id, roster.groups[group].id))
        {
            // Route 3: it can affect the common group or other groups.
            if scratch.waves.in_use > 0 {
                self.run_waves(scratch);
            }
            self.tick_now(borrowed, scratch);
        } else {
            // Route 2: its order matters only within its own group.
            if scratch.waves.add(borrowed, address, page, &mut roster.groups) {
                self.run_waves(scratch);
            }
        }
    }
}
