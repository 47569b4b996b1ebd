//! The whole state of an engine's agents, as data.
//!
//! The types here are a stored format: a change to them needs a new version in `file`, with a migration.
//! Vars must stay numbered in the order of their declaration. For versions 1 and 2, so must nodes in preorder.

mod checkpoint;
mod entities;
mod file;
mod first_version;
mod losses;
mod restore;
mod rows;
mod save;
mod second_version;
mod trees;

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use sortie_language::check::Contents;

use self::checkpoint::{AnyCheckpoint, Checkpoint};
use self::trees::NodeKey;
use crate::storage::{Interval, MarkKind, Saved, Stream, VarId};
use crate::{AgentId, Engine, GroupId, Host, Sources, TreeCall, Value};

/// Every agent's running nodes, timers, vars, events and random stream, with the trees that they are on.
///
/// Put it in a save with any serde format, or keep it to roll back. Get it from
/// [`Engine::snapshot`](crate::Engine::snapshot). It is written as a version and one string, so every
/// value comes back exactly, whatever the format makes of numbers. One that is damaged, or from a newer
/// release, fails to deserialise, with an error that says so. Serialising fails, and names the node, if the state of a
/// task would not come back as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot(Forms);

impl Snapshot {
    /// The trees as they were when it was taken. One that has been saved has only those that its agents need, and
    /// no comments.
    pub fn trees(&self) -> &Sources {
        self.0.checkpoint.as_ref().map_or_else(|| &self.0.state().trees, |checkpoint| checkpoint.trees())
    }

    /// Also saves these trees and their subtrees, for an engine that will take its trees from the snapshot and
    /// start further agents.
    #[must_use]
    pub fn with_trees(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        if self.0.checkpoint.is_some() {
            self.0.extra_trees.extend(names.into_iter().map(Into::into));
            self.0.state.take();
        }
        self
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
        Snapshot(Forms {
            checkpoint: Some(AssertUnwindSafe(checkpoint)),
            extra_trees: Vec::new(),
            state: OnceLock::new(),
        })
    }
}

/// A snapshot has a checkpoint, a stored state, or both.
struct Forms {
    /// Nothing in it can change, so no panic can leave it broken.
    checkpoint: Option<AssertUnwindSafe<Arc<dyn AnyCheckpoint>>>,
    /// What the state is to hold besides the trees in use.
    extra_trees: Vec<String>,
    state: OnceLock<State>,
}

impl Forms {
    fn state(&self) -> &State {
        self.state
            .get_or_init(|| self.checkpoint.as_ref().expect("it has one of the two").state(&self.extra_trees))
    }

    fn state_mut(&mut self) -> &mut State {
        self.state();
        self.checkpoint = None;
        self.state.get_mut().expect("it has just been made")
    }
}

impl From<State> for Forms {
    fn from(state: State) -> Self {
        Self { checkpoint: None, extra_trees: Vec::new(), state: state.into() }
    }
}

impl Clone for Forms {
    fn clone(&self) -> Self {
        match &self.checkpoint {
            Some(checkpoint) => Self {
                checkpoint: Some(AssertUnwindSafe(Arc::clone(checkpoint))),
                extra_trees: self.extra_trees.clone(),
                state: OnceLock::new(),
            },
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
    /// The last initial value of each of those that no tree in use declares.
    dormant_vars: Vec<(String, Contents)>,
    /// Why it cannot be saved, if some node's state cannot.
    #[serde(skip)]
    error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedProgram {
    call: TreeCall,
    /// For a program that a reload has replaced, and that has halts to come: its own text.
    retired: Option<Sources>,
    /// The name of each var that is no list, in case the text cannot be compiled at all.
    vars: Vec<String>,
    /// The nodes that agents name by their index here. With `None`, they name them by their index in preorder.
    nodes: Option<Vec<NodeKey>>,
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
    marks: Vec<(MarkKind, usize)>,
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
    unstarted: bool,
    state: Saved,
    /// What its parent keeps for it.
    child_state: Saved,
}
