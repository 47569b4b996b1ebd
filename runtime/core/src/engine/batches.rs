//! Groups the agents that a game passes to `tick_all` by the page that holds their state.

use super::{Address, AgentId};
use crate::storage::{PAGE_ROWS, Row, Rows};

/// An agent's id, and its position among the agents passed to one call.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) id: AgentId,
    pub(super) order: u32,
}

impl From<AgentId> for Origin {
    /// Makes the origin of an agent that is ticked alone.
    fn from(id: AgentId) -> Self {
        Self { id, order: 0 }
    }
}

/// An agent that is borrowed from the game for one call.
pub(super) type BorrowedAgent<Agent> = (Origin, Agent);

/// The borrowed agents of one page, waiting to be ticked together.
pub(super) struct Batch<Agent> {
    pub(super) page: usize,
    pub(super) rows: Rows,
    /// The page's occupied rows. The batch is complete once `rows` equals this.
    pub(super) expected: Rows,
    pub(super) agents: [Option<Agent>; PAGE_ROWS],
    pub(super) ids: [AgentId; PAGE_ROWS],
    orders: [u32; PAGE_ROWS],
}

impl<Agent> Batch<Agent> {
    /// Stores an agent in `row`. The caller must add `row` to `self.rows`.
    #[inline(always)]
    pub(super) fn put(&mut self, row: Row, (Origin { id, order }, agent): BorrowedAgent<Agent>) {
        self.agents[row.index()] = Some(agent);
        (self.ids[row.index()], self.orders[row.index()]) = (id, order);
    }

    pub(super) fn origin(&self, row: Row) -> Origin {
        Origin { id: self.ids[row.index()], order: self.orders[row.index()] }
    }
}

/// The entry in `batch_of` for a page that has no batch.
const NO_BATCH: u32 = u32::MAX;

pub(super) struct Batches<Agent> {
    pub(super) all: Vec<Batch<Agent>>,
    /// For each page, the index of its batch in `all`.
    batch_of: Vec<u32>,
    /// The indices of released batches, for reuse.
    spare: Vec<u32>,
}

impl<Agent> Default for Batches<Agent> {
    fn default() -> Self {
        Self { all: Vec::new(), batch_of: Vec::new(), spare: Vec::new() }
    }
}

impl<Agent> Batches<Agent> {
    /// Empties the batches, and converts them for agents of another lifetime. Collecting in place keeps the
    /// allocation.
    pub(super) fn recycled<Other>(mut self) -> Batches<Other> {
        for batch in &self.all {
            self.batch_of[batch.page] = NO_BATCH;
        }
        self.spare.clear();
        self.all.clear();
        let all = self.all.into_iter().filter_map(|_| None).collect();
        Batches { all, batch_of: self.batch_of, spare: self.spare }
    }

    /// Returns the batch of `page`, if it has one.
    #[inline(always)]
    pub(super) fn of(&mut self, page: usize) -> Option<&mut Batch<Agent>> {
        self.all.get_mut(*self.batch_of.get(page)? as usize)
    }

    /// Whether the agent at `address` waits in a batch.
    pub(super) fn has(&mut self, address: Address) -> bool {
        self.of(address.page()).is_some_and(|batch| batch.rows.has(address.row()))
    }

    /// Opens a batch for a page that has none.
    pub(super) fn open(&mut self, page: usize, expected: Rows) -> &mut Batch<Agent> {
        let index = self.spare.pop().unwrap_or_else(|| {
            self.all.push(Batch {
                page,
                rows: Rows::NONE,
                expected,
                agents: [const { None }; PAGE_ROWS],
                ids: [AgentId { index: 0, generation: 0 }; PAGE_ROWS],
                orders: [0; PAGE_ROWS],
            });
            self.all.len() as u32 - 1
        });
        self.batch_of.resize(self.batch_of.len().max(page + 1), NO_BATCH);
        self.batch_of[page] = index;
        let batch = &mut self.all[index as usize];
        (batch.page, batch.expected) = (page, expected);
        batch
    }

    /// Frees the batch of `page` once it has been ticked, so that agents passed in page order need only a few
    /// batches.
    pub(super) fn release(&mut self, page: usize) {
        self.spare.push(std::mem::replace(&mut self.batch_of[page], NO_BATCH));
    }
}
