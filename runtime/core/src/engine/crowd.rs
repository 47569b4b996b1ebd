//! Ticks many agents at once, on one thread or several.
//!
//! Calling `tick` in a loop would walk the tree once for each agent. A page of 64 agents can share one walk, but the
//! game passes its agents in any order. So each agent first waits in the **batch** of its page. Batching everything
//! would be wrong too: an agent with shared vars, claims or sends to its mates (the others in its group) must see
//! what earlier agents did in this tick, and nothing of later ones. So each agent takes one of three routes:
//!
//! 1. An agent whose order does not matter joins its page's batch. A batch is ticked as soon as all the page's agents
//!    have arrived, or else at the end of the call. `par_tick_all` keeps these batches for its threads.
//! 2. An agent that can affect its own group, or may get events from a mate, waits in a [wave](super::waves). A wave
//!    is then batched in the same way.
//! 3. An agent that can affect the common group or other groups is ticked alone and at once, after the waves that are
//!    waiting.
//!
//! The agents of a batch that is too small to pay for a page walk are ticked alone too. Whoever is ticked alone leaves
//! the [tail](crate::run::Page::tick_tail) of its tick in a batch of tails, which needs no order.
//!
//! An agent that is passed twice is ticked twice. At the end, commands are sorted back into the order in which their
//! agents were passed.

use super::batches::{Batch, Batches, BorrowedAgent, Filled, Origin, fill_batches, fill_page};
use super::waves::Waves;
use super::{Address, AgentId, Engine};
use crate::Host;
use crate::clock::sanitize_dt;
use crate::run::{Page, TickInput, Work};
use crate::storage::{GroupSlot, Membership, Rows};

/// The fewest rows for which one page walk is faster than their lone walks.
const MIN_CROWD: usize = 3;

/// Buffers for agents that are waiting to be ticked. The engine keeps them, empty, between calls to reuse their
/// memory.
pub(super) struct Scratch<Agent> {
    /// The batches of agents whose order does not matter.
    batches: Batches<Agent>,
    waves: Waves<Agent>,
    /// The batches of the wave that is being ticked.
    wave_batches: Batches<Agent>,
    /// The batches of agents that have been ticked up to their tails.
    tails: Batches<Agent>,
}

impl<Agent> Default for Scratch<Agent> {
    fn default() -> Self {
        Self {
            batches: Batches::default(),
            waves: Waves::default(),
            wave_batches: Batches::default(),
            tails: Batches::default(),
        }
    }
}

impl<Agent> Scratch<Agent> {
    fn recycled<Other>(self) -> Scratch<Other> {
        Scratch {
            batches: self.batches.recycled(),
            waves: self.waves.recycled(),
            wave_batches: self.wave_batches.recycled(),
            tails: self.tails.recycled(),
        }
    }
}

/// One call that ticks a crowd.
struct CrowdTick<'e, 'w, H: Host> {
    engine: &'e mut Engine<H>,
    world: &'e H::World<'w>,
    dt: f64,
    /// Whether to tick a page as soon as all its agents have arrived.
    is_eager: bool,
    first_command: usize,
}

impl<H: Host> Engine<H> {
    /// Ticks many agents in one call, two or three times as fast as calling [`tick`](Self::tick) for each.
    ///
    /// The agents may be on any trees and in any order. Ids of agents that are gone are skipped. Use `tick` when you
    /// need an agent's [`Status`](crate::Status).
    ///
    /// ```
    /// use sortie::{Action, Context, Engine, Leaf, Leaves, Sources};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = &'a mut u32; type World<'w> = (); type Command = (); }
    ///
    /// /// Takes one step.
    /// #[derive(Leaf)]
    /// struct Walk;
    ///
    /// impl Action<Game> for Walk {
    ///     fn act(&self, cx: &mut Context<Game>) -> bool {
    ///         **cx.agent += 1;
    ///         true
    ///     }
    /// }
    ///
    /// let mut engine = Engine::new(Leaves::<Game>::new().action::<Walk>());
    /// eprintln!("{}", engine.load(&Sources::new().with("walk", "Tree(root: Walk)")));
    /// let ids = [engine.spawn("walk")?, engine.spawn("walk")?];
    ///
    /// let mut positions = [0_u32, 10];
    /// engine.tick_all(ids.into_iter().zip(&mut positions), &(), 0.1);
    /// assert_eq!(positions, [1, 11]);
    /// # Ok::<(), sortie::Error>(())
    /// ```
    ///
    /// Agents whose trees have shared vars, claims or sends to their mates take effect in the order given. They
    /// still tick together where no mate can tell the difference. The manual's page on speed says how to help with that.
    ///
    /// Each node runs for many agents before the next node runs. So the result equals that of `tick` only if leaves
    /// share nothing that they write. The `Send` and `Sync` bounds rule out a `Cell` in the world and an `Rc` between
    /// agents. Use `tick` for such types, and also for leaves that depend on what other agents write through a lock
    /// or an atomic.
    pub fn tick_all<'a, 'w>(
        &mut self,
        agents: impl IntoIterator<Item = (AgentId, H::Agent<'a>)>,
        world: &H::World<'w>,
        dt: impl Into<f64>,
    ) where
        H::Agent<'a>: Send,
        H::World<'w>: Sync,
    {
        let (mut tick, mut scratch) = CrowdTick::begin(self, world, dt.into(), true);
        tick.distribute(agents, &mut scratch);
        tick.run_all(&mut scratch.batches, &mut scratch.tails);
        for index in 0..scratch.tails.all.len() {
            if let Some(page) = scratch.tails.page_at(index) {
                tick.run_tails(&mut scratch.tails, page);
            }
        }
        tick.end(scratch);
    }

    /// Ticks many agents as [`tick_all`](Self::tick_all) does, on the current rayon pool.
    ///
    /// The result is the same on any number of threads. What agents must do in order, as they use their
    /// group, is done on the calling thread.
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
        let (mut tick, mut scratch) = CrowdTick::begin(self, world, dt.into(), false);
        tick.distribute(agents, &mut scratch);
        let (batches, tails, dt) = (scratch.batches.sorted(), scratch.tails.sorted(), tick.dt);
        for batch in &*batches {
            tick.engine.prepare_page(batch.page, batch.rows, |row| batch.ids[row.index()]);
        }
        run_halves(0, &mut tick.engine.roster.pages, batches, &|page, batch| {
            page.run(Work::Tick, batch.rows, TickInput::new(&mut batch.agents, world, dt));
        });
        run_halves(0, &mut tick.engine.roster.pages, tails, &|page, batch| {
            page.tick_tail(batch.rows, TickInput::new(&mut batch.agents, world, dt));
        });
        batches.iter_mut().chain(tails).for_each(|batch| tick.finish(batch));
        tick.end(scratch);
    }
}

impl<'e, 'w, H: Host> CrowdTick<'e, 'w, H> {
    fn begin<'a>(
        engine: &'e mut Engine<H>,
        world: &'e H::World<'w>,
        dt: f64,
        is_eager: bool,
    ) -> (Self, Scratch<H::Agent<'a>>) {
        let (scratch, first_command) =
            (std::mem::take(&mut engine.scratch).recycled(), engine.requests.next_command());
        (Self { engine, world, dt: sanitize_dt(dt), is_eager, first_command }, scratch)
    }

    fn end(self, scratch: Scratch<H::Agent<'_>>) {
        self.engine.scratch = scratch.recycled();
        self.engine.requests.sort_commands(self.first_command);
        self.engine.faults.next_call();
        self.engine.finish_call();
    }

    /// Puts `agents` into batches and waves, and ticks all agents whose order matters.
    #[inline]
    fn distribute<'a>(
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
    }

    /// Adds `next` and the `later` agents to the open batches of their pages. This is the fast path. Returns the
    /// first agent that cannot be batched: its page has no open batch, or it was passed twice.
    #[inline(always)]
    fn fill<'a>(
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
    fn open_for<'a>(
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

    /// Chooses one of the module's three routes for an agent that `fill` could not batch. In a game with groups, most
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

    #[inline(never)]
    fn run_waves(&mut self, Scratch { waves, wave_batches, tails, .. }: &mut Scratch<H::Agent<'_>>) {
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
    fn tick_now<'a>(&mut self, borrowed: BorrowedAgent<H::Agent<'a>>, scratch: &mut Scratch<H::Agent<'a>>) {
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
        let (world, dt) = (self.world, self.dt);
        self.engine.broadcast(|engine, recipient| {
            if let Some(address) = engine.roster.ids.address(recipient) {
                before(&mut CrowdTick { engine, world, dt, is_eager: true, first_command: 0 }, address);
            }
        });
    }

    /// Delivers the events of agents that send only to their mates. A mate of an earlier wave can wait only for its tail.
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
    fn stop_waiting(&mut self, address: Address, scratch: &mut Scratch<H::Agent<'_>>) {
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
    fn run_tails(&mut self, tails: &mut Batches<H::Agent<'_>>, page: usize) {
        let Some(batch) = tails.of(page) else { return };
        let input = TickInput::new(&mut batch.agents, self.world, self.dt);
        self.engine.roster.prefetch(page);
        self.engine.roster.pages[page].tick_tail(batch.rows, input);
        self.finish(batch);
        tails.release(page);
    }

    fn run_all<'a>(&mut self, batches: &mut Batches<H::Agent<'a>>, tails: &mut Batches<H::Agent<'a>>) {
        for index in 0..batches.all.len() {
            if let Some(page) = batches.page_at(index) {
                self.run(batches, tails, page);
            }
        }
    }

    /// Ticks the batch of `page`.
    #[inline(never)]
    fn run<'a>(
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

    /// Takes what the nodes of a ticked batch asked for, and carries out their changes of tree.
    fn finish(&mut self, batch: &mut Batch<H::Agent<'_>>) {
        let rows = std::mem::take(&mut batch.rows);
        self.engine.collect(batch.page, rows, |row| batch.origin(row));
        while let Some(&(row, ..)) = self.engine.requests.switches.first() {
            self.engine.apply_switch(row, &mut batch.agents[row.index()], self.world);
        }
    }
}

/// Whether lone walks for `rows` are likely to cost less than one page walk. Where most of a tree is its tail, they are
/// short, and the tails of the whole page then share a walk. A row with an interval cannot take the lone walk.
fn is_faster_alone<H: Host>(page: &Page<H>, rows: Rows) -> bool {
    let is_mostly_tail = page.program.layout.tail.is_some_and(|tail| 2 * tail < page.program.nodes.len());
    (rows.len() < MIN_CROWD || (is_mostly_tail && 4 * rows.len() < page.occupied.len()))
        && (rows & page.data.with_interval).is_empty()
}

/// Calls `run` for each of `batches`, which are sorted by page, in parallel. Splitting both slices together gives each batch its page
/// without allocating. The split goes down to single pages, so that no thread waits long for another at the end.
#[cfg(feature = "threads")]
fn run_halves<H: Host, Agent: Send>(
    first_page: usize,
    pages: &mut [Box<Page<H>>],
    batches: &mut [Batch<Agent>],
    run: &(impl Fn(&mut Page<H>, &mut Batch<Agent>) + Sync),
) where
    H::Command: Send,
{
    match batches {
        [] => {}
        [batch] => run(&mut pages[batch.page - first_page], batch),
        _ => {
            let (batches, later_batches) = batches.split_at_mut(batches.len() / 2);
            let middle = later_batches[0].page;
            let (pages, later_pages) = pages.split_at_mut(middle - first_page);
            rayon::join(
                || run_halves(first_page, pages, batches, run),
                || run_halves(middle, later_pages, later_batches, run),
            );
        }
    }
}
