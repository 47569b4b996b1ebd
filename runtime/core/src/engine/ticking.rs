//! Ticking one agent.

use super::batches::Origin;
use super::{Address, AgentId, Engine};
use crate::clock::sanitize_dt;
use crate::run::{Outcome, TickInput, Work};
use crate::storage::{Membership, Row, Rows};
use crate::{Host, Status};

impl<H: Host> Engine<H> {
    /// Ticks one agent's tree, after adding `dt` seconds to the agent's clock.
    ///
    /// Returns the root's status, or `None` if the agent is gone. A tree that has finished starts again in its next
    /// tick. For many agents, [`tick_all`](Self::tick_all) is usually two or three times as fast.
    ///
    /// ```
    /// # use sortie::{Engine, Leaves, Sources, Status};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # let mut engine = Engine::new(Leaves::<Game>::new());
    /// eprintln!("{}", engine.load(&Sources::new().with("rest", "Tree(root: Wait(seconds: 1))")));
    /// let id = engine.spawn("rest")?;
    ///
    /// // This game's agent and world are both `()`.
    /// assert_eq!(engine.tick(id, (), &(), 0.5), Some(Status::Running));
    /// assert_eq!(engine.tick(id, (), &(), 1.0), Some(Status::Success));
    ///
    /// engine.despawn(id, (), &());
    /// assert_eq!(engine.tick(id, (), &(), 0.5), None);
    /// # Ok::<(), sortie::Error>(())
    /// ```
    ///
    /// A `dt` that is negative or not finite counts as zero, and one over 10⁹ as 10⁹. A steady tick
    /// allocates nothing, unless leaves do.
    ///
    /// # Panics
    /// If the game's own code panics. The node that panicked fails and gets no halt, and the panic resumes only once
    /// the tick is complete. So a game that catches the panic can go on using the engine.
    #[inline]
    pub fn tick(
        &mut self,
        id: AgentId,
        agent: H::Agent<'_>,
        world: &H::World<'_>,
        dt: impl Into<f64>,
    ) -> Option<Status> {
        let address = self.roster.ids.address(id)?;
        if self.pause.skips_tick() {
            return Some(Status::Running);
        }
        let (mut agent, row, dt) = (Some(agent), address.row(), sanitize_dt(dt.into()));
        if row == Row::FIRST {
            self.roster.prefetch(address.page());
        }
        let allows_lone_walk = self.allows_lone_walk(address.page());
        let (page, has_mail) = (&mut *self.roster.pages[address.page()], self.roster.groups.has_mail());
        // The commonest case is inlined into the game's loop.
        let is_plain = page.has_cursor(row) && !(page.program.needs.group | has_mail) && allows_lone_walk;
        if !is_plain {
            self.collect_mail(id.into());
            let status = self.tick_one(id.into(), address, &mut agent, world, dt, false);
            self.follow_up(row, &mut agent, world);
            return status;
        }
        let status = page.tick_alone(row, TickInput::new(std::slice::from_mut(&mut agent), world, dt), false);
        if page.data.outbox.may_have_requests() {
            self.collect(address.page(), Rows::only(row), |_| id.into());
            self.follow_up(row, &mut agent, world);
        }
        status
    }

    /// Whether agents of `page` can take the lone walk, which keeps no log and counts no work.
    #[inline]
    pub(super) fn allows_lone_walk(&self, page: usize) -> bool {
        !self.observer.may_log_any_agent()
            && self.roster.pages[page].program.layout.most_work <= self.work_limit
    }

    /// Ticks one agent that has collected its mail, by the lone walk if that can do it, and collects its requests.
    /// With `may_leave_tail` the result can be `None`, and the caller must then tick the agent's
    /// [tail](crate::run::Page::tick_tail).
    #[inline(never)]
    pub(super) fn tick_one(
        &mut self,
        origin: Origin,
        address: Address,
        agent: &mut Option<H::Agent<'_>>,
        world: &H::World<'_>,
        dt: f64,
        may_leave_tail: bool,
    ) -> Option<Status> {
        let allows_lone_walk = self.allows_lone_walk(address.page());
        let (page, row) = (&mut *self.roster.pages[address.page()], address.row());
        // An observed agent never has a cursor.
        if !allows_lone_walk
            || !(page.has_cursor(row) || (!self.observer.singles_out(origin.id) && page.give_cursor(row)))
        {
            return Some(self.run_one(origin, address, Work::Tick, agent, world, dt).status(row));
        }
        page.data.work_limit = self.work_limit;
        let (agents, groups) = (std::slice::from_ref(&origin.id), &mut self.roster.groups);
        let membership = page.program.needs.group.then_some(Membership { agents, groups });
        let status = page.tick_alone(
            row,
            TickInput { agents: std::slice::from_mut(agent), world, dt, membership },
            may_leave_tail,
        );
        if page.data.outbox.may_have_requests() {
            self.collect(address.page(), Rows::only(row), |_| origin);
        }
        status
    }

    /// Sets the most nodes that one agent's tick may run. The default of 250,000 is far above what a real tree needs,
    /// and stops a runaway one, such as a mod's, from freezing the game.
    ///
    /// Past the limit, the agent's tree is halted and fails, with a [fault](crate::Fault) at its root. Clean-ups still
    /// run, and the tree starts again in the next tick. The limit is not part of a snapshot.
    ///
    /// A tick may also go through 16 times as many items of lists. Past that, each node that would go through more fails.
    pub fn set_work_limit(&mut self, nodes: u32) {
        self.work_limit = nodes;
        self.roster.pages.iter_mut().for_each(|page| page.data.work_limit = nodes);
    }

    /// Does what an agent that was ticked alone has asked for.
    #[inline(never)]
    fn follow_up(&mut self, row: Row, agent: &mut Option<H::Agent<'_>>, world: &H::World<'_>) {
        self.apply_switch(row, agent, world);
        self.finish_call();
    }

    /// Finishes a public call that has run nodes: delivers events to mates, compacts, and resumes any panic.
    pub(super) fn finish_call(&mut self) {
        self.broadcast(|_, _| ());
        if self.roster.groups.has_mail() && self.roster.groups.ticks_until_delivery == 0 {
            self.deliver_mail();
        }
        self.compact_if_sparse();
        self.requests.resume_panic();
    }

    /// Ticks or halts one agent.
    pub(super) fn run_one(
        &mut self,
        origin: Origin,
        address: Address,
        work: Work,
        agent: &mut Option<H::Agent<'_>>,
        world: &H::World<'_>,
        dt: f64,
    ) -> Outcome {
        let (page, rows) = (address.page(), Rows::only(address.row()));
        self.prepare_page(page, rows, |_| origin.id);
        let own = &mut self.roster.pages[page];
        let membership = own.needs_group().then_some(Membership {
            agents: std::slice::from_ref(&origin.id),
            groups: &mut self.roster.groups,
        });
        let outcome =
            own.run(work, rows, TickInput { agents: std::slice::from_mut(agent), world, dt, membership });
        self.collect(page, rows, |_| origin);
        outcome
    }

    #[inline]
    pub(super) fn prepare_page(&mut self, page: usize, rows: Rows, agent_in: impl Fn(Row) -> AgentId) {
        self.roster.pages[page].data.work_limit = self.work_limit;
        if self.observer.is_on() {
            let explained =
                self.observer.tap.as_ref().map_or(Rows::NONE, |tap| tap.explained(rows, agent_in));
            self.prepare_log(page, explained);
        }
    }

    #[cold]
    fn prepare_log(&mut self, page: usize, explained: Rows) {
        let ids = &self.roster.ids;
        let row_of = |id: AgentId| ids.address(id).filter(|address| address.page() == page).map(Address::row);
        self.observer.prepare(&mut self.roster.pages[page], explained, row_of);
    }
}
