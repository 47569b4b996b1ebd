//! Sorts the agents that a game lends into the pages where their state lives.

use super::AgentId;
use crate::run::{PAGE_ROWS, Row, Rows};

/// An agent's id, and its place in the order in which the game lent them.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub(super) id: AgentId,
    pub(super) order: u32,
}

/// The agents that are lent for one page.
pub(super) struct Bench<Agent> {
    pub(super) page: usize,
    pub(super) rows: Rows,
    pub(super) seats: [Option<Agent>; PAGE_ROWS],
    pub(super) tickets: [Ticket; PAGE_ROWS],
}

impl<Agent> Bench<Agent> {
    #[inline]
    pub(super) fn seat(&mut self, row: Row, ticket: Ticket, agent: Agent) {
        self.rows |= Rows::only(row);
        self.seats[row.index()] = Some(agent);
        self.tickets[row.index()] = ticket;
    }
}

pub(super) struct Seating<Agent> {
    pub(super) benches: Vec<Bench<Agent>>,
    /// By page: its bench, if it has one.
    bench_of: Vec<Option<u32>>,
    /// Benches that have been released.
    spare: Vec<u32>,
}

impl<Agent> Default for Seating<Agent> {
    fn default() -> Self {
        Self { benches: Vec::new(), bench_of: Vec::new(), spare: Vec::new() }
    }
}

impl<Agent> Seating<Agent> {
    /// Empty, for agents of another lifetime. Collecting in place keeps the allocation.
    pub(super) fn recycled<Other>(mut self) -> Seating<Other> {
        for bench in &self.benches {
            self.bench_of[bench.page] = None;
        }
        self.spare.clear();
        self.benches.clear();
        let benches = self.benches.into_iter().filter_map(|_| None).collect();
        Seating { benches, bench_of: self.bench_of, spare: self.spare }
    }

    /// The index of the bench of `page`, which is given one if it has none.
    #[inline]
    pub(super) fn bench_for(&mut self, page: usize) -> usize {
        match self.bench_of.get(page) {
            Some(&Some(bench)) => bench as usize,
            _ => self.open(page),
        }
    }

    fn open(&mut self, page: usize) -> usize {
        let index = self.spare.pop().unwrap_or_else(|| {
            let ticket = Ticket { id: AgentId { index: 0, generation: 0 }, order: 0 };
            self.benches.push(Bench {
                page,
                rows: Rows::NONE,
                seats: [const { None }; PAGE_ROWS],
                tickets: [ticket; PAGE_ROWS],
            });
            self.benches.len() as u32 - 1
        });
        self.benches[index as usize].page = page;
        self.bench_of.resize(self.bench_of.len().max(page + 1), None);
        self.bench_of[page] = Some(index);
        index as usize
    }

    /// Frees a bench that has been ticked, so that a crowd in order needs only a few.
    pub(super) fn release(&mut self, index: usize) {
        self.bench_of[self.benches[index].page] = None;
        self.benches[index].rows = Rows::NONE;
        self.spare.push(index as u32);
    }
}
