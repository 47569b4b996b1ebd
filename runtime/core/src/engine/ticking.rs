//! Ticking one agent, a crowd, or a crowd across threads.

use super::batches::{Batch, Batches, Origin};
use super::{Address, AgentId, Engine};
use crate::clock::sound_dt;
use crate::run::{Outcome, TickInput, Work};
use crate::storage::{Row, Rows};
use crate::{Host, Status};

impl<H: Host> Engine<H> {
    /// Adds `dt` seconds to the agent's clock and ticks its tree. `None` if the agent is gone.
    ///
    /// A `dt` that is negative or not finite counts as zero, and one over 10⁹ as 10⁹. A steady tick
    /// allocates nothing, unless leaves do.
    ///
    /// # Panics
    /// If the game's own code does. That call then counts as a failure, with no halt, and the panic goes
    /// on only once the tick is complete. So a game that catches it finds the engine in order.
    #[inline]
    pub fn tick(
        &mut self,
        id: AgentId,
        agent: H::Agent<'_>,
        world: &H::World<'_>,
        dt: impl Into<f64>,
    ) -> Option<Status> {
        let address = self.roster.ids.address(id)?;
        if self.pause.holds_tick() {
            return Some(Status::Running);
        }
        let (page, row, dt) = (&mut *self.roster.pages[address.page()], address.row(), sound_dt(dt.into()));
        let mut agent = Some(agent);
        if self.observer.is_on() || !page.give_cursor(row) {
            let status = self.run_one(id, address, Work::Tick, &mut agent, world, dt).status(row);
            self.follow_up(id, row, &mut agent, world);
            return Some(status);
        }
        let status = page.tick_alone(row, TickInput::new(std::slice::from_mut(&mut agent), world, dt));
        if page.data.outbox.may_have_requests() {
            self.collect(address.page(), Rows::only(row), |_| Origin { id, order: 0 });
            self.follow_up(id, row, &mut agent, world);
        }
        Some(status)
    }

    /// Does what an agent that was ticked alone has asked for.
    #[inline(never)]
    fn follow_up(&mut self, id: AgentId, row: Row, agent: &mut Option<H::Agent<'_>>, world: &H::World<'_>) {
        if !self.requests.switches.is_empty() {
            self.grant_switch(row, agent, world);
        }
        self.broadcast(id, |_, _| ());
        self.requests.resume_panic();
    }

    /// Ticks each of `agents` as [`tick`](Self::tick) would, but several times faster: node by
    /// node, for many agents at once. They may be on any trees and in any order. Ids of agents
    /// that are gone are passed over. Agents whose trees have shared vars, claims or sends to their mates
    /// are ticked one by one, in the order given.
    pub fn tick_all<'a>(
        &mut self,
        agents: impl IntoIterator<Item = (AgentId, H::Agent<'a>)>,
        world: &H::World<'_>,
        dt: impl Into<f64>,
    ) {
        let (dt, first_command) = (sound_dt(dt.into()), self.requests.next_command());
        let mut batches = self.sort_into_batches(agents, world, dt, true);
        for batch in &mut batches.all {
            self.run_batch(batch, world, dt);
        }
        self.close(batches, first_command);
    }

    /// [`tick_all`](Self::tick_all) on the current rayon pool. The result is the same on any
    /// number of threads.
    #[cfg(feature = "threads")]
    pub fn par_tick_all<'a, 'w>(
        &mut self,
        agents: impl IntoIterator<Item = (AgentId, H::Agent<'a>)>,
        world: &H::World<'w>,
        dt: impl Into<f64>,
    ) where
        H::Agent<'a>: Send,
        H::World<'w>: Sync,
        H::Command: Send,
    {
        let (dt, first_command) = (sound_dt(dt.into()), self.requests.next_command());
        let mut batches = self.sort_into_batches(agents, world, dt, false);
        batches.all.sort_unstable_by_key(|batch| (batch.rows.is_empty(), batch.page));
        let in_use = batches.all.partition_point(|batch| !batch.rows.is_empty());
        let in_use = &mut batches.all[..in_use];
        in_use.iter().for_each(|batch| self.prepare_page(batch.page));
        run_halves(0, &mut self.roster.pages, in_use, world, dt);
        for batch in in_use {
            self.finish_batch(batch, world);
        }
        self.close(batches, first_command);
    }

    /// Sorts `agents` by page. If `is_eager`, a page is ticked as soon as all its agents have come.
    #[inline]
    fn sort_into_batches<'a>(
        &mut self,
        agents: impl IntoIterator<Item = (AgentId, H::Agent<'a>)>,
        world: &H::World<'_>,
        dt: f64,
        is_eager: bool,
    ) -> Batches<H::Agent<'a>> {
        let mut batches: Batches<H::Agent<'a>> = std::mem::take(&mut self.batches).recycled();
        if self.pause.holds_tick() {
            return batches;
        }
        let mut agents = (0..).zip(agents);
        let mut next = agents.next();
        while let Some((_, (id, _))) = next {
            let Some(address) = self.roster.ids.address(id) else {
                next = agents.next();
                continue;
            };
            if self.roster.pages[address.page()].needs_group()
                && let Some(lent) = next.take()
            {
                self.tick_in_turn(lent, &mut batches, world, dt);
                next = agents.next();
                continue;
            }
            let index = batches.batch_for(address.page());
            let batch = &mut batches.all[index];
            // An agent that is lent twice is ticked twice.
            let is_repeat = batch.rows.has(address.row());
            batch.add_all(&self.roster.ids, &mut next, &mut agents);
            if is_repeat || (is_eager && batch.rows == Rows::ALL) {
                self.run_batch(batch, world, dt);
                batches.release(index);
            }
        }
        batches
    }

    /// Ticks an agent that affects others, at once. An agent that was lent before it must not see its
    /// events in this tick, so if it still waits in a batch, that is ticked first.
    #[inline(never)]
    fn tick_in_turn<'a>(
        &mut self,
        (order, (id, agent)): (u32, (AgentId, H::Agent<'a>)),
        batches: &mut Batches<H::Agent<'a>>,
        world: &H::World<'_>,
        dt: f64,
    ) {
        let Some(address) = self.roster.ids.address(id) else { return };
        let (mut agent, first_command) = (Some(agent), self.requests.next_command());
        self.run_one(id, address, Work::Tick, &mut agent, world, dt);
        if !self.requests.switches.is_empty() {
            self.grant_switch(address.row(), &mut agent, world);
        }
        self.requests.attribute_commands(first_command, order);
        self.broadcast(id, |engine, mate| {
            if let Some(index) = engine.roster.ids.address(mate).and_then(|address| batches.holding(address))
            {
                engine.run_batch(&mut batches.all[index], world, dt);
                batches.release(index);
            }
        });
    }

    fn close(&mut self, batches: Batches<H::Agent<'_>>, first_command: usize) {
        self.batches = batches.recycled();
        self.requests.sort_commands(first_command);
        self.requests.resume_panic();
    }

    fn run_batch(&mut self, batch: &mut Batch<H::Agent<'_>>, world: &H::World<'_>, dt: f64) {
        if !batch.rows.is_empty() {
            self.prepare_page(batch.page);
            self.roster.pages[batch.page].run(
                Work::Tick,
                batch.rows,
                TickInput::new(&mut batch.agents, world, dt),
            );
            self.finish_batch(batch, world);
        }
    }

    fn finish_batch(&mut self, batch: &mut Batch<H::Agent<'_>>, world: &H::World<'_>) {
        let rows = std::mem::take(&mut batch.rows);
        self.collect(batch.page, rows, |row| batch.origin(row));
        let asking: Vec<Row> = self.requests.switches.iter().map(|switch| switch.0).collect();
        for row in asking {
            // The commands of the halts belong with those of their agent's tick.
            let first_command = self.requests.next_command();
            self.grant_switch(row, &mut batch.agents[row.index()], world);
            self.requests.attribute_commands(first_command, batch.origin(row).order);
        }
    }

    /// Ticks or halts one agent.
    pub(super) fn run_one(
        &mut self,
        id: AgentId,
        address: Address,
        work: Work,
        agent: &mut Option<H::Agent<'_>>,
        world: &H::World<'_>,
        dt: f64,
    ) -> Outcome {
        let (page, rows) = (address.page(), Rows::only(address.row()));
        self.prepare_page(page);
        let own = &mut self.roster.pages[page];
        let membership = own.needs_group().then(|| self.roster.groups.membership(id));
        let outcome =
            own.run(work, rows, TickInput { agents: std::slice::from_mut(agent), world, dt, membership });
        self.collect(page, rows, |_| Origin { id, order: 0 });
        outcome
    }

    #[inline]
    fn prepare_page(&mut self, page: usize) {
        if self.observer.is_on() {
            self.prepare_log(page);
        }
    }

    #[cold]
    fn prepare_log(&mut self, page: usize) {
        let ids = &self.roster.ids;
        let row_of = |id: AgentId| ids.address(id).filter(|address| address.page() == page).map(Address::row);
        self.observer.prepare(&mut self.roster.pages[page], row_of);
    }
}

/// Ticks `batches`, which are in the order of `pages`. Halving both together pairs them off with no list to
/// allocate. It goes down to single pages, so that no thread waits long for another at the end.
#[cfg(feature = "threads")]
fn run_halves<'a, 'w, H: Host>(
    first_page: usize,
    pages: &mut [Box<crate::run::Page<H>>],
    batches: &mut [Batch<H::Agent<'a>>],
    world: &H::World<'w>,
    dt: f64,
) where
    H::Agent<'a>: Send,
    H::World<'w>: Sync,
    H::Command: Send,
{
    match batches {
        [] => {}
        [batch] => {
            let lent = TickInput::new(&mut batch.agents, world, dt);
            pages[batch.page - first_page].run(Work::Tick, batch.rows, lent);
        }
        _ => {
            let (batches, later_batches) = batches.split_at_mut(batches.len() / 2);
            let middle = later_batches[0].page;
            let (pages, later_pages) = pages.split_at_mut(middle - first_page);
            rayon::join(
                || run_halves(first_page, pages, batches, world, dt),
                || run_halves(middle, later_pages, later_batches, world, dt),
            );
        }
    }
}
