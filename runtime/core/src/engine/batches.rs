//! Groups the agents that a game passes to `tick_all` by the page that holds their state.

use super::{Address, AgentId, Ids};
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
    fn put(&mut self, row: Row, (Origin { id, order }, agent): BorrowedAgent<Agent>) {
        self.agents[row.index()] = Some(agent);
        (self.ids[row.index()], self.orders[row.index()]) = (id, order);
    }

    pub(super) fn origin(&self, row: Row) -> Origin {
        Origin { id: self.ids[row.index()], order: self.orders[row.index()] }
    }

    /// Takes all agents out.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = BorrowedAgent<Agent>> {
        let rows = std::mem::take(&mut self.rows);
        rows.into_iter().filter_map(|row| Some((self.origin(row), self.agents[row.index()].take()?)))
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

    /// Returns the page of the batch at `index` in `all`, unless that batch is empty.
    pub(super) fn page_at(&self, index: usize) -> Option<usize> {
        Some(&self.all[index]).filter(|batch| !batch.rows.is_empty()).map(|batch| batch.page)
    }

    /// Returns the batches that have agents, in order of page. Batches can no longer be found by page afterwards.
    #[cfg(feature = "threads")]
    pub(super) fn sorted(&mut self) -> &mut [Batch<Agent>] {
        self.all.sort_unstable_by_key(|batch| (batch.rows.is_empty(), batch.page));
        let in_use = self.all.partition_point(|batch| !batch.rows.is_empty());
        &mut self.all[..in_use]
    }

    /// Adds an agent to the batch of its page, whose rows are `occupied`. Opens the batch if needed, and returns it.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        address: Address,
        occupied: Rows,
        borrowed: BorrowedAgent<Agent>,
    ) -> &mut Batch<Agent> {
        let index = self.batch_of.get(address.page()).copied().filter(|&index| index != NO_BATCH);
        let index = index.unwrap_or_else(|| self.open(address.page(), occupied));
        let batch = &mut self.all[index as usize];
        batch.rows |= Rows::only(address.row());
        batch.put(address.row(), borrowed);
        batch
    }

    /// Opens a batch for a page that has none, and returns its index.
    #[inline(never)]
    fn open(&mut self, page: usize, expected: Rows) -> u32 {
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
        index
    }

    /// Frees the batch of `page` once it has been ticked, so that agents passed in page order need only a few
    /// batches.
    pub(super) fn release(&mut self, page: usize) {
        self.spare.push(std::mem::replace(&mut self.batch_of[page], NO_BATCH));
    }
}

/// Why [`fill_batches`] has stopped before the last agent.
pub(super) enum Filled<Agent> {
    /// The agent's page has no open batch, or the agent is in it already.
    Refused(BorrowedAgent<Agent>),
    /// All the agents of this page have arrived.
    Complete(usize),
    /// Two agents in a row were of this page, so more are likely to follow.
    Streak(usize),
}

/// Adds `first` and the `later` agents to the open batches of their pages, and skips those that are gone. This loop and
/// the next are out of line, so that each has the registers to itself.
#[inline(never)]
pub(super) fn fill_batches<Agent>(
    ids: &Ids,
    batches: &mut Batches<Agent>,
    first: BorrowedAgent<Agent>,
    later: &mut impl Iterator<Item = BorrowedAgent<Agent>>,
) -> Option<Filled<Agent>> {
    let mut previous = usize::MAX;
    std::iter::once(first).chain(later).find_map(
        #[inline(always)]
        |borrowed| {
            let address = ids.address(borrowed.0.id)?;
            let (page, row) = (address.page(), address.row());
            let Some(batch) = batches.of(page).filter(|batch| !batch.rows.has(row)) else {
                return Some(Filled::Refused(borrowed));
            };
            batch.rows |= Rows::only(row);
            batch.put(row, borrowed);
            if batch.rows == batch.expected {
                return Some(Filled::Complete(page));
            }
            (std::mem::replace(&mut previous, page) == page).then_some(Filled::Streak(page))
        },
    )
}

/// Adds the `later` agents to `batch`, and returns the first that does not belong there.
#[inline(never)]
pub(super) fn fill_page<Agent>(
    ids: &Ids,
    batch: &mut Batch<Agent>,
    later: &mut impl Iterator<Item = BorrowedAgent<Agent>>,
) -> Option<BorrowedAgent<Agent>> {
    let (page, mut rows) = (batch.page, batch.rows);
    let refused = later.find_map(|borrowed| match ids.address(borrowed.0.id) {
        Some(address) if address.page() == page && !rows.has(address.row()) => {
            rows |= Rows::only(address.row());
            batch.put(address.row(), borrowed);
            None
        }
        _ => Some(borrowed),
    });
    batch.rows = rows;
    refused
}
