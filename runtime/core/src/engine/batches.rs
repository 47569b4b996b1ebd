//! Sorts the agents that a game lends into the pages where their state lives.

use super::{Address, AgentId, Ids};
use crate::storage::{PAGE_ROWS, Row, Rows};

/// An agent's id, and its place in the order in which the game lent them.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) id: AgentId,
    pub(super) order: u32,
}

/// An agent as the game lends it, with its order.
type Lending<Agent> = (u32, (AgentId, Agent));

/// The agents that are lent for one page.
pub(super) struct Batch<Agent> {
    pub(super) page: usize,
    pub(super) rows: Rows,
    pub(super) agents: [Option<Agent>; PAGE_ROWS],
    ids: [AgentId; PAGE_ROWS],
    orders: [u32; PAGE_ROWS],
}

impl<Agent> Batch<Agent> {
    /// Adds `next`, and those after it for as long as they belong here and have not come already.
    #[inline]
    pub(super) fn add_all(
        &mut self,
        ids: &Ids,
        next: &mut Option<Lending<Agent>>,
        later: &mut impl Iterator<Item = Lending<Agent>>,
    ) {
        let (page, mut rows) = (self.page, self.rows);
        while let Some((order, (id, agent))) = next.take() {
            match ids.address(id) {
                Some(address) if address.page() == page && !rows.has(address.row()) => {
                    let row = address.row();
                    rows |= Rows::only(row);
                    self.agents[row.index()] = Some(agent);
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

    pub(super) fn origin(&self, row: Row) -> Origin {
        Origin { id: self.ids[row.index()], order: self.orders[row.index()] }
    }
}

pub(super) struct Batches<Agent> {
    pub(super) all: Vec<Batch<Agent>>,
    /// By page: its batch, if it has one.
    batch_of: Vec<Option<u32>>,
    /// Batches that have been released.
    spare: Vec<u32>,
}

impl<Agent> Default for Batches<Agent> {
    fn default() -> Self {
        Self { all: Vec::new(), batch_of: Vec::new(), spare: Vec::new() }
    }
}

impl<Agent> Batches<Agent> {
    /// Empty, for agents of another lifetime. Collecting in place keeps the allocation.
    pub(super) fn recycled<Other>(mut self) -> Batches<Other> {
        for batch in &self.all {
            self.batch_of[batch.page] = None;
        }
        self.spare.clear();
        self.all.clear();
        let all = self.all.into_iter().filter_map(|_| None).collect();
        Batches { all, batch_of: self.batch_of, spare: self.spare }
    }

    /// The index of the batch of `page`, which is given one if it has none.
    #[inline]
    pub(super) fn batch_for(&mut self, page: usize) -> usize {
        match self.batch_of.get(page) {
            Some(&Some(batch)) => batch as usize,
            _ => self.open(page),
        }
    }

    /// The index of the batch in which the agent at `address` waits.
    pub(super) fn holding(&self, address: Address) -> Option<usize> {
        let index = (*self.batch_of.get(address.page())?)? as usize;
        self.all[index].rows.has(address.row()).then_some(index)
    }

    fn open(&mut self, page: usize) -> usize {
        let index = self.spare.pop().unwrap_or_else(|| {
            self.all.push(Batch {
                page,
                rows: Rows::NONE,
                agents: [const { None }; PAGE_ROWS],
                ids: [AgentId { index: 0, generation: 0 }; PAGE_ROWS],
                orders: [0; PAGE_ROWS],
            });
            self.all.len() as u32 - 1
        });
        self.all[index as usize].page = page;
        self.batch_of.resize(self.batch_of.len().max(page + 1), None);
        self.batch_of[page] = Some(index);
        index as usize
    }

    /// Frees a batch that has been ticked, so that a crowd in order needs only a few.
    pub(super) fn release(&mut self, index: usize) {
        self.batch_of[self.all[index].page] = None;
        self.all[index].rows = Rows::NONE;
        self.spare.push(index as u32);
    }
}
