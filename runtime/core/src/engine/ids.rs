//! Which agents exist, and the address of each.
//!
//! An id is an index and a generation. A table holds each agent's address at its index, and a free index is reused
//! with the next generation, so a stale id never finds a new agent.
//!
//! A plain table could never shrink while one agent with a high index lives. So once most of the table is free, it is
//! dropped and started again, and the remaining agents move to the compact [`Survivors`]. A survivor moves back when
//! the new table grows to its index.

use super::survivors::Survivors;
use crate::AgentId;
use crate::storage::{PAGE_ROWS, Row, Stream};

/// How many more free ids than live agents there may be before the table is rebuilt.
const SPARE_IDS: usize = 256;

/// An agent's page and row, packed into one number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Address(u32);

impl Address {
    /// The address of a free id.
    pub(super) const NOWHERE: Self = Self(u32::MAX);
    /// The address of an agent that is about to be placed.
    const UNPLACED: Self = Self(u32::MAX - 1);

    pub(super) fn new(page: usize, row: Row) -> Self {
        Self((page * PAGE_ROWS + row.index()) as u32)
    }

    #[inline]
    pub(crate) fn page(self) -> usize {
        self.0 as usize / PAGE_ROWS
    }

    #[inline]
    pub(crate) fn row(self) -> Row {
        Row::of(self.0)
    }
}

/// Hands out ids and random streams.
#[derive(Clone, Default)]
pub(crate) struct Ids {
    pub(crate) seed: u64,
    pub(crate) spawned: u64,
    /// The ids that later agents will get, as a stack.
    pub(crate) free: Vec<AgentId>,
    /// The generation that a new table entry starts at. It is above that of every removed agent whose entry was
    /// dropped.
    pub(crate) first_generation: u32,
    /// For each index: the generation of its current or next agent, and the agent's address.
    table: Vec<(u32, Address)>,
    /// The agents whose indices are past the table's end. No survivor has the index just past the end, so a restore
    /// can infer the table's length from the ids alone.
    survivors: Survivors,
}

impl Ids {
    /// Marks the `live` ids as in use but not yet placed. Returns false if they clash with one another or with the
    /// free ids.
    pub(crate) fn restore(&mut self, live: impl Iterator<Item = AgentId>) -> bool {
        let free = self.free.iter().map(|&id| (id, Address::NOWHERE));
        let mut all: Vec<(AgentId, Address)> = live.map(|id| (id, Address::UNPLACED)).chain(free).collect();
        all.sort_unstable_by_key(|entry| entry.0);
        let length = all.iter().zip(0..).take_while(|(entry, index)| entry.0.index == *index).count();
        let (table, survivors) = all.split_at(length);
        // No more indices can have been used than agents were spawned.
        let is_survivor = |&(id, address): &(AgentId, Address)| {
            address == Address::UNPLACED && self.first_generation > 0 && u64::from(id.index) < self.spawned
        };
        if !survivors.iter().all(is_survivor) || !all.is_sorted_by(|a, b| a.0.index < b.0.index) {
            return false;
        }
        self.table = table.iter().map(|&(id, address)| (id.generation, address)).collect();
        self.survivors = Survivors::new(survivors.to_vec());
        true
    }

    #[inline]
    pub(crate) fn address(&self, id: AgentId) -> Option<Address> {
        let &(generation, address) =
            self.table.get(id.index as usize).or_else(|| self.survivors.get(id.index))?;
        (generation == id.generation && address != Address::NOWHERE).then_some(address)
    }

    /// `id` must be in use.
    pub(super) fn set_address(&mut self, id: AgentId, address: Address) {
        let entry = self.table.get_mut(id.index as usize).or_else(|| self.survivors.get_mut(id.index));
        entry.expect("the id is in use").1 = address;
    }

    /// Returns the live agents, in order of index.
    pub(crate) fn agents(&self) -> impl Iterator<Item = (AgentId, Address)> {
        let table = self
            .table
            .iter()
            .zip(0..)
            .map(|(&(generation, address), index)| (AgentId { index, generation }, address));
        table.filter(|entry| entry.1 != Address::NOWHERE).chain(self.survivors.iter())
    }

    /// Returns the agents that have an address. During a restore, some do not have one yet.
    pub(crate) fn placed(&self) -> impl Iterator<Item = (AgentId, Address)> {
        self.agents().filter(|entry| entry.1 != Address::UNPLACED)
    }

    /// Returns an id and a random stream for a new agent. The caller must then place the agent.
    pub(crate) fn issue(&mut self) -> (AgentId, Stream) {
        let id = self.free.pop().unwrap_or_else(|| {
            // Doubling the capacity could waste as much as one entry for each agent.
            if self.table.len() == self.table.capacity() {
                self.table.reserve_exact(PAGE_ROWS.max(self.table.len() / 16));
            }
            let id = AgentId { index: self.table.len() as u32, generation: self.first_generation };
            self.table.push((id.generation, Address::UNPLACED));
            self.absorb_survivors();
            id
        });
        self.spawned = self.spawned.wrapping_add(1);
        (id, Stream::new(self.seed, self.spawned))
    }

    fn absorb_survivors(&mut self) {
        while let Some(entry) = self.survivors.remove(self.table.len() as u32) {
            self.table.push(entry);
        }
    }

    /// Frees the id of an agent that has been removed from its page.
    pub(crate) fn retire(&mut self, id: AgentId) {
        let next = AgentId { generation: id.generation.wrapping_add(1), ..id };
        if let Some(entry) = self.table.get_mut(id.index as usize) {
            *entry = (next.generation, Address::NOWHERE);
            self.free.push(next);
        } else {
            self.survivors.remove(id.index);
            self.first_generation = self.first_generation.max(next.generation);
        }
        if self.free.len() > self.table.len() - self.free.len() + self.survivors.len() + SPARE_IDS {
            self.rebuild_table();
        }
    }

    fn rebuild_table(&mut self) {
        let generations = std::mem::take(&mut self.free).into_iter().map(|id| id.generation);
        self.first_generation = generations.fold(self.first_generation, u32::max);
        self.survivors = Survivors::new(self.agents().collect());
        self.table = Vec::new();
        self.absorb_survivors();
    }
}
