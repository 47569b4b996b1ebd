//! A compact map from index to address, for the agents that outlive the id table.
//!
//! Their indices lie far apart, so an array would be mostly empty. Instead, a bitmap marks the indices that are
//! present, and counting the set bits before an index gives its position in a dense list. A lookup takes constant
//! time, and an absent index costs two bits.

use super::Address;
use crate::AgentId;

const BLOCK: u32 = u64::BITS;

#[derive(Clone, Default)]
pub(super) struct Survivors {
    /// For each block of 64 indices: a bit for each index that has an entry, and the number of entries before the
    /// block.
    blocks: Vec<(u64, usize)>,
    /// Each agent's generation and address, in order of index. The address is `NOWHERE` once the agent is removed.
    entries: Vec<(u32, Address)>,
    gone: usize,
}

impl Survivors {
    /// `agents` must be sorted by index.
    pub(super) fn new(agents: Vec<(AgentId, Address)>) -> Self {
        let mut blocks = vec![(0, 0); agents.last().map_or(0, |last| (last.0.index / BLOCK) as usize + 1)];
        for (nth, (id, _)) in agents.iter().enumerate().rev() {
            let block = &mut blocks[(id.index / BLOCK) as usize];
            *block = (block.0 | 1 << (id.index % BLOCK), nth);
        }
        Self {
            blocks,
            entries: agents.iter().map(|&(id, address)| (id.generation, address)).collect(),
            gone: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len() - self.gone
    }

    #[inline]
    fn position(&self, index: u32) -> Option<usize> {
        let (&(bits, before), bit) = (self.blocks.get((index / BLOCK) as usize)?, 1 << (index % BLOCK));
        (bits & bit != 0).then(|| before + (bits & (bit - 1)).count_ones() as usize)
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> Option<&(u32, Address)> {
        self.entries.get(self.position(index)?)
    }

    pub(super) fn get_mut(&mut self, index: u32) -> Option<&mut (u32, Address)> {
        let position = self.position(index)?;
        self.entries.get_mut(position)
    }

    pub(super) fn remove(&mut self, index: u32) -> Option<(u32, Address)> {
        let entry = self.get_mut(index).filter(|entry| entry.1 != Address::NOWHERE)?;
        let removed = std::mem::replace(entry, (0, Address::NOWHERE));
        self.gone += 1;
        if self.gone > self.len() {
            *self = Self::new(self.iter().collect());
        }
        Some(removed)
    }

    /// Returns the live agents, in order of index.
    pub(super) fn iter(&self) -> impl Iterator<Item = (AgentId, Address)> {
        let indices = self.blocks.iter().zip(0..).flat_map(|(&(bits, _), block)| {
            let left = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            left.take_while(|&bits| bits != 0).map(move |bits| block * BLOCK + bits.trailing_zeros())
        });
        let all = indices
            .zip(&self.entries)
            .map(|(index, &(generation, address))| (AgentId { index, generation }, address));
        all.filter(|entry| entry.1 != Address::NOWHERE)
    }
}
