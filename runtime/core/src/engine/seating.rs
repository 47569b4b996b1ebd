//! Sorts the agents that a game lends into the pages where their state lives.

use super::{AgentId, Ledger};
use crate::run::{PAGE_ROWS, Row, Rows};

/// An agent's id, and its place in the order in which the game lent them.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub(super) id: AgentId,
    pub(super) order: u32,
}

/// An agent as the game lends it, with its order.
type Lending<Agent> = (u32, (AgentId, Agent));

/// The agents that are lent for one page.
pub(super) struct Bench<Agent> {
    pub(super) page: usize,
    pub(super) rows: Rows,
    pub(super) seats: [Option<Agent>; PAGE_ROWS],
    ids: [AgentId; PAGE_ROWS],
    orders: [u32; PAGE_ROWS],
}

impl<Agent> Bench<Agent> {
    /// Seats `next`, and those after it for as long as they have a free seat here.
    #[inline]
    pub(super) fn seat_all(
        &mut self,
        ledger: &Ledger,
        next: &mut Option<Lending<Agent>>,
        later: &mut impl Iterator<Item = Lending<Agent>>,
    ) {
        let (page, mut rows) = (self.page, self.rows);
        while let Some((order, (id, agent))) = next.take() {
            match ledger.address(id) {
                Some(address) if address.page() == page && !rows.has(address.row()) => {
                    let row = address.row();
                    rows |= Rows::only(row);
                    self.seats[row.index()] = Some(agent);
                    (self.ids[row.index()], self.orders[row.index()]) = (id, order);
                    *next = later.next();
                }
                _ => {
                    *next = Some((order, (id, agent)));
                    break;
                }
            }
        }
        self.rows = rows;
    }

    pub(super) fn ticket(&self, row: Row) -> Ticket {
        Ticket { id: self.ids[row.index()], order: self.orders[row.index()] }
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
            self.benches.push(Bench {
                page,
                rows: Rows::NONE,
                seats: [const { None }; PAGE_ROWS],
                ids: [AgentId { index: 0, generation: 0 }; PAGE_ROWS],
                orders: [0; PAGE_ROWS],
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
