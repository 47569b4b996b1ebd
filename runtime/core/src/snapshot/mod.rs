//! The whole state of an engine's agents, as data.
//!
//! The types here are a stored format: a change to them needs a new version in `file`, with a migration. Vars must
//! stay numbered in the order of their declaration. Versions 1 and 2 also need nodes to stay numbered in preorder.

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
use crate::storage::{Interval, List, MarkKind, Saved, Stream, VarId};
use crate::{AgentId, Engine, GroupId, Host, Sources, TreeCall, Value};

/// Every agent's running nodes, timers, vars, events and random stream, with the trees that they are on.
///
/// Get a snapshot from [`Engine::snapshot`](crate::Engine::snapshot). Put it in a save with any serde format, or keep
/// it to roll back. It is written as a version and one string, so every value comes back exactly, however the format
/// treats numbers.
///
/// Deserialising fails, with an error that says why, if the snapshot is damaged or from a newer release. Serialising
/// fails, and names the node, if the state of a task would not be read back unchanged.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot(Representation);

impl Snapshot {
    /// Returns the trees as they were when the snapshot was taken. A snapshot that was read from a save has only the
    /// trees that its agents need, without their comments.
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

    /// Returns the agents and groups without the trees' text. Equal states serialise alike, so hash this to compare
    /// two runs of one build.
    pub fn agents(&self) -> impl Serialize {
        (&self.0.state().agents, &self.0.state().groups)
    }
}

impl<H: Host> Engine<H> {
    /// Captures the state of all agents and groups, to save or to roll back to with [`restore`](Self::restore).
    ///
    /// Commands that have not been taken are left out. Taking a snapshot costs about as much as a few ticks. So does
    /// restoring it in the same engine, as long as no trees have been loaded since.
    ///
    /// ```
    /// # use sortie::{Engine, Leaves, Snapshot, Sources, Status};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # let mut engine = Engine::new(Leaves::<Game>::new());
    /// eprintln!("{}", engine.load(&Sources::new().with("rest", "Tree(root: Wait(seconds: 2))")));
    /// let agent = engine.spawn("rest")?;
    /// engine.tick(agent, (), &(), 0.0);
    /// let save = serde_json::to_string(&engine.snapshot())?;
    ///
    /// // In a later run of the game, the agent goes on waiting under the same id.
    /// let mut engine = Engine::new(Leaves::<Game>::new());
    /// let snapshot: Snapshot = serde_json::from_str(&save)?;
    /// eprintln!("{}", engine.restore(&snapshot)?);
    /// assert_eq!(engine.tick(agent, (), &(), 2.0), Some(Status::Success));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn snapshot(&self) -> Snapshot {
        let checkpoint: Arc<dyn AnyCheckpoint> = Arc::new(Checkpoint::of(self));
        Snapshot(Representation {
            checkpoint: Some(AssertUnwindSafe(checkpoint)),
            extra_trees: Vec::new(),
            state: OnceLock::new(),
        })
    }
}

/// A snapshot has a checkpoint, a stored state, or both.
struct Representation {
    /// A checkpoint is immutable, so no panic can leave it broken.
    checkpoint: Option<AssertUnwindSafe<Arc<dyn AnyCheckpoint>>>,
    /// The trees to store besides those in use.
    extra_trees: Vec<String>,
    state: OnceLock<State>,
}

impl Representation {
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

impl From<State> for Representation {
    fn from(state: State) -> Self {
        Self { checkpoint: None, extra_trees: Vec::new(), state: state.into() }
    }
}

impl Clone for Representation {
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

impl PartialEq for Representation {
    fn eq(&self, other: &Self) -> bool {
        self.state() == other.state()
    }
}

impl fmt::Debug for Representation {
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
    /// The shared vars that the game has set, each with its group.
    given_shared_vars: Vec<(GroupId, String)>,
    /// The last initial value of each shared var that no tree in use declares.
    dormant_vars: Vec<(String, Contents)>,
    /// Why the snapshot cannot be saved, if some node's state cannot be encoded.
    #[serde(skip)]
    error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedProgram {
    call: TreeCall,
    /// The program's own text, if a reload has replaced the program and it is kept only for pending halts.
    retired: Option<Sources>,
    /// The name of each var that is not a list, in case the text cannot be compiled at all.
    vars: Vec<String>,
    /// Saved agents refer to a node by its index in this list. If this is `None`, they use its index in preorder.
    nodes: Option<Vec<NodeKey>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedAgent {
    id: AgentId,
    clock: f64,
    stream: Stream,
    memory: SavedMemory,
    /// Each old memory, with the old and the current id of each var that carried over.
    pending_halts: Vec<(SavedMemory, Vec<(VarId, VarId)>)>,
    group: GroupId,
    interval: Option<Interval>,
    /// The id of the entity that is tied to the agent.
    entity: Option<u64>,
    /// The agent's whole call, if that has values which its program's call lacks.
    call: Option<Arc<TreeCall>>,
    /// Oldest first.
    events: Vec<SavedEvent>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedEvent {
    name: String,
    value: Option<Value>,
    /// When the event arrived, on the agent's clock. `None` if it has not arrived yet.
    arrived: Option<f64>,
    marks: Vec<(MarkKind, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMemory {
    program: usize,
    /// The nodes that have any flag or state, in order.
    nodes: Vec<SavedNode>,
    vars: Vec<Value>,
    lists: Vec<List>,
    /// The vars that the game has set.
    given: Vec<VarId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct SavedNode {
    node: usize,
    running: bool,
    marked: bool,
    succeeded: bool,
    unstarted: bool,
    state: Saved,
    /// The state that the node's parent keeps for it.
    child_state: Saved,
}
