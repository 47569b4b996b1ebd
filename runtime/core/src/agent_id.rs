//! The name of an agent.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names one agent of an [`Engine`](crate::Engine). It never comes to name another after that
/// agent's removal, and it stays valid through snapshots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation {
            0 => write!(f, "agent {}", self.index),
            generation => write!(f, "agent {}.{generation}", self.index),
        }
    }
}
