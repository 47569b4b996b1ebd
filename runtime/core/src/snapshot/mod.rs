//! The whole state of an engine's agents, as data.
//!
//! These types are a stored format. A field may be added only with a new `VERSION` and a
//! migration, and nodes and vars must stay numbered as `compile` numbers them.

mod restore;
mod save;

use serde::{Deserialize, Deserializer, Serialize};

use crate::storage::Stream;
use crate::{AgentId, Sources, TreeCall, Value};

const VERSION: u32 = 1;

/// Every agent's running tasks, timers, vars and random stream, with the text of the trees.
///
/// Put it in a save with any serde format, or keep it to roll back. Get it from
/// [`Engine::snapshot`](crate::Engine::snapshot). One from a newer release fails to deserialise,
/// with an error that says so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    seed: u64,
    spawned: u64,
    free: Vec<AgentId>,
    trees: Sources,
    programs: Vec<SavedProgram>,
    agents: Vec<SavedAgent>,
}

impl Snapshot {
    /// The trees as they were when it was taken.
    pub fn trees(&self) -> &Sources {
        &self.trees
    }

    /// The agents without the trees' text. Equal states serialise alike, so hash this to compare two runs.
    pub fn agents(&self) -> impl Serialize {
        &self.agents
    }
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        0 => Err(serde::de::Error::custom("no snapshot has version 0")),
        VERSION => Ok(VERSION),
        newer => Err(serde::de::Error::custom(format_args!(
            "snapshot version {newer} is newer than this release of Sortie, which reads up to version {VERSION}"
        ))),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedProgram {
    call: TreeCall,
    /// For a program that a reload has replaced, and that has halts to come: its own text.
    retired: Option<Sources>,
    /// The name of each slot, in case the text no longer compiles against the game's leaves.
    vars: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedAgent {
    id: AgentId,
    clock: f64,
    stream: Stream,
    memory: SavedMemory,
    /// Each with the slots, in it and in `memory`, of the vars that they share.
    #[serde(rename = "leftovers")]
    pending_halts: Vec<(SavedMemory, Vec<(usize, usize)>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMemory {
    program: usize,
    /// Only those that remember anything, in order.
    nodes: Vec<SavedNode>,
    vars: Vec<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct SavedNode {
    node: usize,
    running: bool,
    marked: bool,
    succeeded: bool,
    time: f64,
    count: u32,
    /// This and the two before it are the node's [`Saved`](crate::storage::Saved) state.
    state: Option<String>,
}
