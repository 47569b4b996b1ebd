//! The names of agents and groups.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Identifies one agent of an [`Engine`](crate::Engine). An id is never reused after its agent is removed, and it
/// stays valid through snapshots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl AgentId {
    /// Returns the id as one number, for a language that cannot hold this type. The number is the same in every release.
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// Returns the id that [`to_bits`](Self::to_bits) made `bits` from. The engine takes any number safely.
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation {
            0 => write!(f, "agent {}", self.index),
            generation => write!(f, "agent {}.{generation}", self.index),
        }
    }
}

/// Names a group: agents that have one value for each shared var, and compete for the same claims.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GroupId(Option<u64>);

impl GroupId {
    /// The group in which every agent starts. No number names it.
    pub const COMMON: Self = Self(None);

    /// Returns the group with this number. The game chooses the numbers.
    pub const fn new(number: u64) -> Self {
        Self(Some(number))
    }

    /// Returns the group's number, or `None` for the common group.
    pub const fn number(self) -> Option<u64> {
        self.0
    }
}
