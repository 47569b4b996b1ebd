//! Ticks the agents that wait in batches and waves, and delivers their events.

use super::{CrowdTick, Scratch};
use crate::Host;
use crate::engine::Address;
use crate::engine::batches::{Batch, Batches, BorrowedAgent};
use crate::run::{Page, TickInput, Work};
use crate::storage::{Membership, Rows};

/// The fewest rows for which one page walk is faster than their lone walks.
const MIN_CROWD: usize = 3;

impl<'w, H: Host> CrowdTick<'_, 'w, H> {
    #[inline(never)]
    pub(super) fn run_waves(
        &mut self,
        Scratch { waves, wave_batches, tails, .. }: &mut Scratch<H::Agent<'_>>,
    ) {
        for wave in waves.take(&mut self.engine.roster.groups) {
            if self.engine.roster.groups.has_mail() {
                wave.iter().for_each(|(origin, _)| self.engine.collect_mail(*origin));
            }
            if wave.len() < MIN_CROWD {
                wave.drain(..).for_each(|borrowed| self.tick_alone(borrowed, tails));
                self.broadcast_in_groups(tails);
                continue;
            }
            let mut agents = wave.drain(..);
            while let Some(borrowed) = self.fill(wave_batches, tails, agents.next(), &mut agents, true) {
                self.open_for(wave_batches, tails, borrowed, true);
            }
            self.run_all(wave_batches, tails);
        }
    }

    /// Ticks one agent that can affect the agents that wait in batches. Those were passed earlier and must not see
    /// its events in this tick, so each waiting recipient is ticked before the events are delivered.
    #[inline(never)]
    pub(super) fn tick_now<'a>(
        &mut self,
        borrowed: BorrowedAgent<H::Agent<'a>>,
        scratch: &mut Scratch<H::Agent<'a>>,
    ) {
        self.engine.collect_mail(borrowed.0);
        self.tick_alone(borrowed, &mut scratch.tails);
        self.broadcast(|tick, recipient| tick.stop_waiting(recipient, scratch));
    }

    /// Ticks an agent up to its tail, and puts it in `tails`, or else ticks it to the end.
    #[inline(always)]
    fn tick_alone<'a>(
        &mut self,
        (origin, agent): BorrowedAgent<H::Agent<'a>>,
        tails: &mut Batches<H::Agent<'a>>,
    ) {
        let Some(address) = self.engine.roster.ids.address(origin.id) else { return };
        let (mut agent, occupied) = (Some(agent), self.engine.roster.pages[address.page()].occupied);
        let may_leave_tail = occupied.len() >= MIN_CROWD;
        let status = self.engine.tick_one(origin, address, &mut agent, self.world, self.dt, may_leave_tail);
        match agent.take_if(|_| status.is_none()) {
            Some(agent) => _ = tails.add(address, occupied, (origin, agent)),
            None => self.engine.apply_switch(address.row(), &mut agent, self.world),
        }
    }

    /// Delivers the events that agents have sent. Calls `before` with the address of each recipient.
    #[inline(always)]
    fn broadcast(&mut self, mut before: impl FnMut(&mut CrowdTick<'_, 'w, H>, Address)) {
        let Self { world, dt, is_eager, first_command, had_senders, .. } = *self;
        self.engine.broadcast(|engine, recipient| {
            if let Some(address) = engine.roster.ids.address(recipient) {
                before(&mut CrowdTick { engine, world, dt, is_eager, first_command, had_senders }, address);
            }
        });
    }

    /// Delivers the events of agents that send only to their mates. A mate that was passed earlier has been ticked at
    /// least as far as its tail, and that tail is ticked before the delivery.
    #[inline(always)]
    fn broadcast_in_groups(&mut self, tails: &mut Batches<H::Agent<'_>>) {
        self.broadcast(|tick, mate| {
            if tails.has(mate) {
                tick.run_tails(tails, mate.page());
            }
        });
    }

    /// Ends the tick of the agent at `address`, if that waits anywhere.
    #[inline(never)]
    pub(super) fn stop_waiting(&mut self, address: Address, scratch: &mut Scratch<H::Agent<'_>>) {
        if scratch.batches.has(address) {
            self.run(&mut scratch.batches, &mut scratch.tails, address.page());
        } else if scratch.waves.has(address, &self.engine.roster.groups) {
            self.run_waves(scratch);
        }
        if scratch.tails.has(address) {
            self.run_tails(&mut scratch.tails, address.page());
        }
    }

    /// Ticks the tails that wait in `page`.
    pub(super) fn run_tails(&mut self, tails: &mut Batches<H::Agent<'_>>, page: usize) {
        let Some(batch) = tails.of(page) else { return };
        let input = TickInput::new(&mut batch.agents, self.world, self.dt);
        self.engine.roster.prefetch(page);
        self.engine.roster.pages[page].tick_tail(batch.rows, input);
        self.finish(batch);
        tails.release(page);
    }

    pub(super) fn run_all<'a>(
        &mut self,
        batches: &mut Batches<H::Agent<'a>>,
        tails: &mut Batches<H::Agent<'a>>,
    ) {
        for index in 0..batches.all.len() {
            if let Some(page) = batches.page_at(index) {
                self.run(batches, tails, page);
            }
        }
    }

    /// Ticks the batch of `page`.
    #[inline(never)]
    pub(super) fn run<'a>(
        &mut self,
        batches: &mut Batches<H::Agent<'a>>,
        tails: &mut Batches<H::Agent<'a>>,
        page: usize,
    ) {
        let Some(batch) = batches.of(page) else { return };
        if is_faster_alone(&self.engine.roster.pages[page], batch.rows) && self.engine.allows_lone_walk(page)
        {
            batch.drain().for_each(|borrowed| self.tick_alone(borrowed, tails));
        } else {
            if self.engine.roster.pages[page].needs_group() {
                self.engine.roster.prefetch(page);
            }
            self.engine.prepare_page(page, batch.rows, |row| batch.ids[row.index()]);
            let (own, groups) = (&mut self.engine.roster.pages[page], &mut self.engine.roster.groups);
            let membership = own.needs_group().then_some(Membership { agents: &batch.ids, groups });
            own.run(
                Work::Tick,
                batch.rows,
                TickInput { agents: &mut batch.agents, world: self.world, dt: self.dt, membership },
            );
            self.finish(batch);
        }
        batches.release(page);
        self.broadcast_in_groups(tails);
    }

    /// Takes what the nodes of a ticked batch asked for, and carries out their changes of tree. The caller must
    /// deliver any events that they sent to others.
    pub(super) fn finish(&mut self, batch: &mut Batch<H::Agent<'_>>) {
        let rows = std::mem::take(&mut batch.rows);
        self.engine.collect(batch.page, rows, |row| batch.origin(row));
        while let Some(&(row, ..)) = self.engine.requests.switches.first() {
            self.engine.apply_switch(row, &mut batch.agents[row.index()], self.world);
        }
    }
}

/// Whether lone walks for `rows` are likely to cost less than one page walk. If most of the tree is its tail, the lone
/// walks are short, and the tails of the whole page then share a walk. A row with an interval or an event cannot take the
/// lone walk, and would need a page walk of its own.
fn is_faster_alone<H: Host>(page: &Page<H>, rows: Rows) -> bool {
    let is_mostly_tail = page.program.layout.tail.is_some_and(|tail| 2 * tail < page.program.nodes.len());
    (rows.len() < MIN_CROWD || (is_mostly_tail && 4 * rows.len() < page.occupied.len()))
        && (rows & (page.data.with_interval | page.data.inboxes.rows())).len() <= 1
}
