//! The whole state of an engine's agents, as data.
//!
//! The types here are a stored format: a change to them needs a new version in `file`, with a migration.
//! Nodes and vars must stay numbered as `compile` numbers them.

mod entities;
mod file;
mod first_version;
mod losses;
mod restore;
mod rows;
mod save;

use serde::{Deserialize, Serialize};
use sortie_language::check::Contents;

use crate::storage::{Interval, Saved, Stream, VarId};
use crate::{AgentId, GroupId, Sources, TreeCall, Value};

/// Every agent's running nodes, timers, vars, events and random stream, with the text of the trees.
///
/// Put it in a save with any serde format, or keep it to roll back. Get it from
/// [`Engine::snapshot`](crate::Engine::snapshot). It is written as a version and one string, so every
/// value comes back exactly, whatever the format makes of numbers. One that is damaged, or from a newer
/// release, fails to deserialise, with an error that says so.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot(State);

impl Snapshot {
    /// The trees as they were when it was taken.
    pub fn trees(&self) -> &Sources {
        &self.0.trees
    }

    /// The agents and groups without the trees' text. Equal states serialise alike, so hash this to compare
    /// two runs of one build.
    pub fn agents(&self) -> impl Serialize {
        (&self.0.agents, &self.0.groups)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct State {
    seed: u64,
    spawned: u64,
    free: Vec<AgentId>,
    trees: Sources,
    programs: Vec<SavedProgram>,
    agents: Vec<SavedAgent>,
    /// Each group's shared vars.
    groups: Vec<(GroupId, Vec<(String, Contents)>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedProgram {
    call: TreeCall,
    /// For a program that a reload has replaced, and that has halts to come: its own text.
    retired: Option<Sources>,
    /// The name of each var that is no list, in case the text cannot be compiled at all.
    vars: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedAgent {
    id: AgentId,
    clock: f64,
    stream: Stream,
    memory: SavedMemory,
    /// Each with the ids, in it and in `memory`, of the vars that carried over.
    pending_halts: Vec<(SavedMemory, Vec<(VarId, VarId)>)>,
    group: GroupId,
    interval: Option<Interval>,
    /// Oldest first.
    events: Vec<SavedEvent>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedEvent {
    name: String,
    value: Option<Value>,
    /// `None` until it has.
    arrived: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMemory {
    program: usize,
    /// Only those that remember anything, in order.
    nodes: Vec<SavedNode>,
    vars: Vec<Value>,
    lists: Vec<Vec<Value>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct SavedNode {
    node: usize,
    running: bool,
    marked: bool,
    succeeded: bool,
    state: Saved,
    /// What its parent keeps for it.
    child_state: Option<Saved>,
}
