//! What the two ends say. Any change here, or to a type within, needs a new `VERSION`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::inspect::PlaceCensus;
use super::packing::Packed;
use crate::engine::AgentInput;
use crate::{AgentId, Breakpoint, Fault, Place, Sources, Span, TreeCall};

pub(super) const VERSION: u32 = 6;

/// The most agents in one update, so that traffic does not grow with the crowd.
pub const AGENTS_LISTED: usize = 50;

/// The editor's first message. It never changes, so that any two releases can tell that they differ.
#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    pub(super) version: u32,
    pub(super) token: String,
}

/// Each message of the game's: first its manifest as RON, then updates. An error is its last word.
pub(super) type Answer<T> = Result<T, String>;

pub(super) fn version_clash(game: u32, editor: u32) -> String {
    format!(
        "the game speaks version {game} of the link and the editor version {editor}; \
         build both with the same release of Sortie"
    )
}

/// What the editor asks of the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Only shows that the editor is there.
    Ping,
    /// Asks for one update, which follows all earlier requests.
    Poll,
    /// Stops the agents.
    Pause,
    /// Lets them go on.
    Resume,
    /// Lets them go on for one frame.
    Step,
    /// Keeps the traces of this agent.
    Watch(AgentId),
    /// Lists agents from this place in the list on.
    ListFrom(usize),
    /// Lists only the agents in which this node is now running, and watches one; or all again.
    Narrow(Option<Place>),
    /// Sets a breakpoint, or clears it if it is set.
    Toggle(Breakpoint),
    /// Writes an agent's var, sends it an event, or forces one of its nodes.
    Tell(AgentId, AgentInput),
    /// Starts or stops counting visits.
    Profile(bool),
    /// A hot reload from memory.
    Load(Sources),
    /// Starts or stops a recording in a private file, which is deleted when the editor leaves. A recording
    /// that the game has started itself is left alone.
    Record(bool),
}

/// The parts of an update that need no outline.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GameState {
    /// Whether ticks do nothing.
    pub is_paused: bool,
    /// Where all agents are.
    pub census: PlaceCensus,
    /// Where reloads have moved them.
    pub breakpoints: Vec<Breakpoint>,
    /// A stretch of the list of agents.
    pub agents: Vec<AgentLine>,
    /// The place of that stretch in the list.
    pub first_listed: usize,
    /// The length of the whole list.
    pub list_length: usize,
    /// Whether the list is [narrowed](Request::Narrow).
    pub is_narrowed: bool,
    /// The trees in use, if they are not those last sent.
    pub trees: Option<Sources>,
    /// The calls in use that have overrides, if they are not those last sent.
    pub calls: Option<Vec<TreeCall>>,
    /// After a reload: the game's errors, each with its file. They include its nodes' refusals, which no
    /// manifest can tell.
    pub errors: Option<Vec<(Sources, Span, String)>>,
    /// The faults that agents have met in the trees in use.
    pub faults: Vec<SentFault>,
    /// The name of the watched agent.
    pub watched_name: Option<String>,
    /// What became of the last reload, var edit or event, if that is new.
    pub report: Option<String>,
    /// The recording that is being written, if any.
    pub recording: Option<LiveRecording>,
}

/// A recording that the game is writing, and that the editor reads from the disk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LiveRecording {
    /// The file.
    pub path: PathBuf,
    /// The game's current frame. The file may be a little behind.
    pub frame: u64,
    /// Whether it was started by [`Request::Record`].
    pub is_for_editor: bool,
}

/// A [`Fault`] without the text of its file, which the editor has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SentFault {
    place: Place,
    message: String,
    agent: AgentId,
    count: u64,
}

impl SentFault {
    /// Leaves out the text of the file.
    pub fn new(Fault { place, message, agent, count, .. }: &Fault) -> Self {
        Self { place: place.clone(), message: message.clone(), agent: *agent, count: *count }
    }

    /// The fault in its file, if `trees` has that.
    pub fn resolve(self, trees: &Sources) -> Option<Fault> {
        let Self { place, message, agent, count } = self;
        Some(Fault { source: trees.get(&place.tree)?.clone(), place, message, agent, count })
    }
}

/// One line of the list of agents.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AgentLine {
    /// Which.
    pub id: AgentId,
    /// The game's name for it, or else its id.
    pub name: String,
    /// Its tree, with any overrides.
    pub tree: String,
    /// Its running tasks.
    pub tasks: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SentUpdate {
    pub(super) state: GameState,
    pub(super) packed: Packed,
}
