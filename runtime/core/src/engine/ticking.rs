//! Ticking one agent, a crowd, or a crowd across threads.

use super::seating::{Bench, Seating, Ticket};
use super::{Address, AgentId, Engine};
use crate::run::{Lent, Outcome, Row, Rows, Work, sound_dt};
use crate::{Error, Host, Status, TreeCall};

/// Refusals that nobody collects are dropped past this many.
const MOST_REFUSALS: usize = 16;

/// What leaves have asked for.
pub(super) struct Mail<Command> {
    /// Each with its agent's order within the call, and then its own.
    commands: Vec<((u32, usize), AgentId, Command)>,
    /// Requests of the page that has just run.
    pub(super) switches: Vec<(Row, AgentId, TreeCall)>,
    pub(super) refusals: Vec<(AgentId, Error)>,
}

impl<Command> Default for Mail<Command> {
    fn default() -> Self {
        Self { commands: Vec::new(), switches: Vec::new(), refusals: Vec::new() }
    }
}

impl<H: Host> Engine<H> {
    /// Adds `dt` seconds to the agent's clock and ticks its tree. `None` if the agent is gone.
    ///
    /// A `dt` that is negative or not finite counts as zero. A tick allocates nothing, unless
    /// leaves do.
    #[inline]
    pub fn tick(
        &mut self,
        id: AgentId,
        agent: H::Agent<'_>,
        world: &H::World<'_>,
        dt: impl Into<f64>,
    ) -> Option<Status> {
        let address = self.roster.ledger.address(id)?;
        if self.holds_tick() {
            return Some(Status::Running);
        }
        let (page, row, dt) = (&mut *self.roster.pages[address.page()], address.row(), sound_dt(dt.into()));
        let mut seat = Some(agent);
        let status = if self.observer.is_on() || !page.set_apart(row) {
            self.run_one(id, address, Work::Tick, &mut seat, world, dt).status(row)
        } else {
            let status = page.tick_alone(row, Lent { seats: std::slice::from_mut(&mut seat), world, dt });
            if !page.belongings.outbox.has_requests() {
                return Some(status);
            }
            self.collect(address.page(), Rows::only(row), |_| Ticket { id, order: 0 });
            status
        };
        if !self.mail.switches.is_empty() {
            self.grant_switch(row, &mut seat, world);
        }
        Some(status)
    }

    /// Ticks each of `agents` as [`tick`](Self::tick) would, but several times faster: node by
    /// node, for many agents at once. They may be on any trees and in any order. Ids of agents
    /// that are gone are passed over.
    pub fn tick_all<'a>(
        &mut self,
        agents: impl IntoIterator<Item = (AgentId, H::Agent<'a>)>,
        world: &H::World<'_>,
        dt: impl Into<f64>,
    ) {
        let (dt, first_command) = (sound_dt(dt.into()), self.mail.commands.len());
        let mut seating = self.seat(agents, world, dt, true);
        for bench in &mut seating.benches {
            self.run_bench(bench, world, dt);
        }
        self.close(seating, first_command);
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
        let (dt, first_command) = (sound_dt(dt.into()), self.mail.commands.len());
        let mut seating = self.seat(agents, world, dt, false);
        seating.benches.sort_unstable_by_key(|bench| (bench.rows.is_empty(), bench.page));
        let in_use = seating.benches.partition_point(|bench| !bench.rows.is_empty());
        let benches = &mut seating.benches[..in_use];
        benches.iter().for_each(|bench| self.prepare_page(bench.page));
        run_halves(0, &mut self.roster.pages, benches, world, dt);
        for bench in benches {
            self.finish_bench(bench, world);
        }
        self.close(seating, first_command);
    }

    /// Takes the commands that leaves have queued: in the order in which their agents were
    /// ticked, and each agent's in the order of queuing. They pile up until taken.
    pub fn take_commands(&mut self) -> impl Iterator<Item = (AgentId, H::Command)> {
        self.mail.commands.drain(..).map(|(_, id, command)| (id, command))
    }

    /// Seats `agents`. If `is_eager`, a page is ticked as soon as all its agents have come.
    #[inline]
    fn seat<'a>(
        &mut self,
        agents: impl IntoIterator<Item = (AgentId, H::Agent<'a>)>,
        world: &H::World<'_>,
        dt: f64,
        is_eager: bool,
    ) -> Seating<H::Agent<'a>> {
        let mut seating: Seating<H::Agent<'a>> = std::mem::take(&mut self.seating).recycled();
        if self.holds_tick() {
            return seating;
        }
        let mut agents = (0..).zip(agents);
        let mut next = agents.next();
        while let Some((_, (id, _))) = next {
            let Some(address) = self.roster.ledger.address(id) else {
                next = agents.next();
                continue;
            };
            let index = seating.bench_for(address.page());
            let bench = &mut seating.benches[index];
            // An agent that is lent twice is ticked twice.
            let is_repeat = bench.rows.has(address.row());
            bench.seat_all(&self.roster.ledger, &mut next, &mut agents);
            if is_repeat || (is_eager && bench.rows == Rows::ALL) {
                self.run_bench(bench, world, dt);
                seating.release(index);
            }
        }
        seating
    }

    fn close(&mut self, seating: Seating<H::Agent<'_>>, first_command: usize) {
        self.seating = seating.recycled();
        self.mail.commands[first_command..].sort_unstable_by_key(|(order, ..)| *order);
    }

    fn run_bench(&mut self, bench: &mut Bench<H::Agent<'_>>, world: &H::World<'_>, dt: f64) {
        if !bench.rows.is_empty() {
            self.prepare_page(bench.page);
            self.roster.pages[bench.page].run(
                Work::Tick,
                bench.rows,
                Lent { seats: &mut bench.seats, world, dt },
            );
            self.finish_bench(bench, world);
        }
    }

    fn finish_bench(&mut self, bench: &mut Bench<H::Agent<'_>>, world: &H::World<'_>) {
        let rows = std::mem::take(&mut bench.rows);
        self.collect(bench.page, rows, |row| bench.ticket(row));
        let asking: Vec<Row> = self.mail.switches.iter().map(|switch| switch.0).collect();
        for row in asking {
            // The commands of the halts belong with those of their agent's tick.
            let first_command = self.mail.commands.len();
            self.grant_switch(row, &mut bench.seats[row.index()], world);
            self.mail.commands[first_command..]
                .iter_mut()
                .for_each(|command| command.0.0 = bench.ticket(row).order);
        }
    }

    /// Ticks or halts one agent.
    pub(super) fn run_one(
        &mut self,
        id: AgentId,
        address: Address,
        work: Work,
        seat: &mut Option<H::Agent<'_>>,
        world: &H::World<'_>,
        dt: f64,
    ) -> Outcome {
        let (page, rows) = (address.page(), Rows::only(address.row()));
        self.prepare_page(page);
        let outcome =
            self.roster.pages[page].run(work, rows, Lent { seats: std::slice::from_mut(seat), world, dt });
        self.collect(page, rows, |_| Ticket { id, order: 0 });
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
        let ledger = &self.roster.ledger;
        let row_of =
            |id: AgentId| ledger.address(id).filter(|address| address.page() == page).map(Address::row);
        self.observer.prepare(&mut self.roster.pages[page], row_of);
    }

    /// Takes from a page what its walk over `rows` has left there.
    fn collect(&mut self, page: usize, rows: Rows, ticket: impl Fn(Row) -> Ticket) {
        let page = &mut self.roster.pages[page];
        if let Some(log) = page.log.take() {
            self.observer.digest(page, &log, rows, |row| ticket(row).id);
        }
        for (row, command) in page.belongings.outbox.commands.drain(..) {
            let Ticket { id, order } = ticket(row);
            self.mail.commands.push(((order, self.mail.commands.len()), id, command));
        }
        self.mail
            .switches
            .extend(page.belongings.outbox.switches.drain(..).map(|(row, call)| (row, ticket(row).id, call)));
    }

    /// Grants the last switch that the agent in `row` asked for, if that is still to do.
    #[cold]
    fn grant_switch(&mut self, row: Row, seat: &mut Option<H::Agent<'_>>, world: &H::World<'_>) {
        let Some((_, id, call)) = self.mail.switches.extract_if(.., |switch| switch.0 == row).last() else {
            return;
        };
        if let Err(error) = self.switch(id, &call, seat, world)
            && self.mail.refusals.len() < MOST_REFUSALS
        {
            self.mail.refusals.push((id, error));
        }
    }
}

/// Ticks `benches`, which are in the order of `pages`. Halving both together pairs them off with no list to
/// allocate. It goes down to single pages, so that no thread waits long for another at the end.
#[cfg(feature = "threads")]
fn run_halves<'a, 'w, H: Host>(
    first_page: usize,
    pages: &mut [Box<crate::run::Page<H>>],
    benches: &mut [Bench<H::Agent<'a>>],
    world: &H::World<'w>,
    dt: f64,
) where
    H::Agent<'a>: Send,
    H::World<'w>: Sync,
    H::Command: Send,
{
    match benches {
        [] => {}
        [bench] => {
            let lent = Lent { seats: &mut bench.seats, world, dt };
            pages[bench.page - first_page].run(Work::Tick, bench.rows, lent);
        }
        _ => {
            let (benches, later_benches) = benches.split_at_mut(benches.len() / 2);
            let middle = later_benches[0].page;
            let (pages, later_pages) = pages.split_at_mut(middle - first_page);
            rayon::join(
                || run_halves(first_page, pages, benches, world, dt),
                || run_halves(middle, later_pages, later_benches, world, dt),
            );
        }
    }
}
