//! What agents did and why, as plain data. It is off by default, and free when off.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::draw::Shape;
use crate::{AgentId, NodeKind, Sources, Status, TreeCall, Value};

/// The shape of a compiled tree, with its subtrees unfolded and its disabled nodes left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outline {
    /// The tree and its overrides.
    pub call: TreeCall,
    /// In preorder. Events and counts name a node by its index here.
    pub nodes: Vec<NodeInfo>,
    /// The files that it was compiled from, to which each [`Place`] refers.
    pub sources: Sources,
}

impl Outline {
    /// Returns the nodes above `node`, from its parent up to the root.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
    }

    /// Returns true if each parent comes before its children. An outline from outside the process must be checked.
    #[doc(hidden)]
    pub fn is_sound(&self) -> bool {
        self.nodes.iter().enumerate().all(|(index, node)| node.parent.is_none_or(|parent| parent < index))
    }
}

/// One node of an [`Outline`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodeInfo {
    /// Such as `Sequence`.
    pub type_name: String,
    /// Its `name:`.
    pub name: Option<String>,
    /// Its part in the tree.
    pub kind: NodeKind,
    /// `None` for the root. The root of a subtree is the child of its `Subtree` node.
    pub parent: Option<usize>,
    /// Where it is written.
    pub place: Place,
}

/// Where a node is written. A subtree that is called twice has two nodes at each place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The name of the tree file.
    pub tree: Arc<str>,
    /// The byte at which the node starts.
    pub offset: usize,
}

/// What a node says of itself. See [`Context::explain`](crate::Context::explain).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Note {
    /// A short sentence with the values that it saw, such as "fuel 0.08 is below 0.10".
    Text(String),
    /// Such as the candidates for a choice.
    Table {
        /// The headings.
        columns: Vec<String>,
        /// A cell for each heading.
        rows: Vec<Vec<String>>,
    },
    /// The message of a [fault](crate::Fault) that the node met.
    Fault(String),
    /// A shape for the view. See [`Context::draw`](crate::Context::draw).
    Shape(Box<Shape>),
    /// The text of a `Log` node.
    Log(String),
}

impl Note {
    /// Returns true for a note that reads as one sentence, unlike a table or a shape.
    pub fn is_sentence(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Fault(_) | Self::Log(_))
    }
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// Lets tests compare a leaf's notes with strings.
impl PartialEq<&str> for Note {
    fn eq(&self, other: &&str) -> bool {
        matches!(self, Self::Text(text) if text == other)
    }
}

impl From<&str> for Note {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Log(text) => f.write_str(text),
            Self::Fault(message) => write!(f, "fault: {message}"),
            Self::Shape(shape) => f.write_str(shape.label.as_deref().unwrap_or("a shape")),
            Self::Table { columns, rows } => {
                let lines: Vec<String> =
                    std::iter::once(columns).chain(rows).map(|cells| cells.join(" | ")).collect();
                f.write_str(&lines.join("\n"))
            }
        }
    }
}

/// All that happened to one agent in one tick, or in a halt between ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trace {
    /// The agent.
    pub agent: AgentId,
    /// Its clock, in seconds.
    pub time: f64,
    /// The tree that it ran.
    pub outline: Arc<Outline>,
    /// Tasks of an earlier tree that a reload took away, and that were halted first.
    pub halted_by_reload: Vec<NodeInfo>,
    /// In order.
    pub events: Vec<Event>,
    /// Its vars afterwards, named as for [`Engine::var`](crate::Engine::var).
    pub vars: Vec<(String, Value)>,
    /// The breakpoints that it met.
    pub hits: Vec<Breakpoint>,
    /// Its lists afterwards.
    #[serde(default)]
    pub lists: Vec<(String, Vec<Value>)>,
    /// What became of the game's events that were sent to it, in order.
    #[serde(default)]
    pub fates: Vec<EventFate>,
    /// The facts that its expressions read, each with the first value that it gave.
    #[serde(default)]
    pub facts: Vec<(String, Value)>,
    /// For tools: each fact that takes no arguments, read or not, with its one value or its items as the tick began.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub polled_facts: Vec<(Arc<str>, Vec<Value>)>,
}

/// One step in the life of an event that was sent to an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EventFate {
    /// The event's name.
    pub event: String,
    /// What it carried.
    pub value: Option<Value>,
    /// What became of it.
    pub fate: FateKind,
}

/// What can become of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FateKind {
    /// It began to wait.
    Arrived,
    /// The `On` of this index took it.
    Taken(usize),
    /// No `On` took it, and none can any more.
    Expired,
    /// Too many of its kind came after it. This is a [fault](crate::Fault).
    PushedOut,
}

/// One thing that happened to one node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// An index into the outline's nodes.
    pub node: usize,
    /// What happened.
    pub what: Happening,
    /// What the node said of it.
    pub notes: Vec<Note>,
}

/// What can happen to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Happening {
    /// It is visited, and was not running.
    Start,
    /// A visit has ended.
    Result(Status),
    /// It was running, and is cut short.
    Halt(HaltCause),
}

/// Why a node was halted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HaltCause {
    /// The index of a task that was about to start, or of an ancestor that returned without it.
    Node(usize),
    /// The agent was given another tree.
    ChangeOfTree,
    /// The agent was removed.
    Removal,
}

/// The happenings that a breakpoint can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Trigger {
    /// The node is visited, and was not running.
    Start,
    /// It succeeds.
    Success,
    /// It fails.
    Failure,
    /// It is halted.
    Halt,
    /// It begins to run: it starts, and that visit leaves it running. A branch that is only checked does not.
    Run,
}

impl Happening {
    pub(crate) fn trigger(self) -> Option<Trigger> {
        match self {
            Self::Start => Some(Trigger::Start),
            Self::Result(Status::Success) => Some(Trigger::Success),
            Self::Result(Status::Failure) => Some(Trigger::Failure),
            Self::Result(Status::Running) => None,
            Self::Halt(_) => Some(Trigger::Halt),
        }
    }
}

/// Asks for the [`Trace`] of each tick in which something happens to a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breakpoint {
    /// The node, in the text that is loaded. A reload moves it with its node.
    pub place: Place,
    /// What to wait for.
    pub trigger: Trigger,
    /// One agent, or any.
    pub agent: Option<AgentId>,
}

impl Breakpoint {
    /// Creates a breakpoint for one `agent`, or with `None` for any agent.
    pub fn new(place: Place, trigger: Trigger, agent: Option<AgentId>) -> Self {
        Self { place, trigger, agent }
    }
}

/// All the agents of one tree, at a glance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Census {
    /// Their tree.
    pub outline: Arc<Outline>,
    /// How many they are.
    pub agents: usize,
    /// One for each of the outline's nodes.
    pub nodes: Vec<NodeCount>,
}

/// One node's part in a [`Census`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodeCount {
    /// The agents in which it is running now.
    pub running: usize,
    /// Visits while [profiling](crate::Engine::set_profiling), since the tree last changed.
    pub visits: u64,
    /// The time that those visits took, children included.
    pub time: Duration,
}
