//! The whole state of an engine's agents, as data.
//!
//! The types here are a stored format: a change to them needs a new version in `file`, with a migration.
//! Nodes and vars must stay numbered as `compile` numbers them.

mod checkpoint;
mod entities;
mod file;
mod first_version;
mod losses;
mod restore;
mod rows;
mod save;

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use sortie_language::check::Contents;

use self::checkpoint::{AnyCheckpoint, Checkpoint};
use crate::storage::{Interval, Saved, Stream, VarId};
use crate::{AgentId, Engine, GroupId, Host, Sources, TreeCall, Value};

/// Every agent's running nodes, timers, vars, events and random stream, with the text of the trees.
///
/// Put it in a save with any serde format, or keep it to roll back. Get it from
/// [`Engine::snapshot`](crate::Engine::snapshot). It is written as a version and one string, so every
/// value comes back exactly, whatever the format makes of numbers. One that is damaged, or from a newer
/// release, fails to deserialise, with an error that says so.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot(Forms);

impl Snapshot {
    /// The trees as they were when it was taken.
    pub fn trees(&self) -> &Sources {
        self.0.checkpoint.as_ref().map_or_else(|| &self.0.state().trees, |checkpoint| checkpoint.trees())
    }

    /// The agents and groups without the trees' text. Equal states serialise alike, so hash this to compare
    /// two runs of one build.
    pub fn agents(&self) -> impl Serialize {
        (&self.0.state().agents, &self.0.state().groups)
    }
}

impl<H: Host> Engine<H> {
    /// The state of all agents and groups. Commands that have not been taken are not part of it.
    ///
    /// It costs a few ticks, and so does restoring it until trees are next loaded: keep it to roll back to.
    pub fn snapshot(&self) -> Snapshot {
        let checkpoint: Arc<dyn AnyCheckpoint> = Arc::new(Checkpoint::of(self));
        Snapshot(Forms { checkpoint: Some(AssertUnwindSafe(checkpoint)), state: OnceLock::new() })
    }
}

/// It has at least one of the two.
struct Forms {
    /// Nothing in it can change, so no panic can leave it broken.
    checkpoint: Option<AssertUnwindSafe<Arc<dyn AnyCheckpoint>>>,
    state: OnceLock<State>,
}

impl Forms {
    fn state(&self) -> &State {
        self.state.get_or_init(|| self.checkpoint.as_ref().expect("it has one of the two").state())
    }

    fn state_mut(&mut self) -> &mut State {
        self.state();
        self.checkpoint = None;
        self.state.get_mut().expect("it has just been made")
    }
}

impl From<State> for Forms {
    fn from(state: State) -> Self {
        Self { checkpoint: None, state: state.into() }
    }
}

impl Clone for Forms {
    fn clone(&self) -> Self {
        match &self.checkpoint {
            Some(checkpoint) => {
                Self { checkpoint: Some(AssertUnwindSafe(Arc::clone(checkpoint))), state: OnceLock::new() }
            }
            None => self.state().clone().into(),
        }
    }
}

impl PartialEq for Forms {
    fn eq(&self, other: &Self) -> bool {
        self.state() == other.state()
    }
}

impl fmt::Debug for Forms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state().fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct State {
    seed: u64,
    spawned: u64,
    free: Vec<AgentId>,
    first_generation: u32,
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
