//! What the editor and a server say to each other. Any change here needs a new version of the link.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sortie::draw::Subject;
use sortie::recording::Stuck;
use sortie::tools::AgentInput;
use sortie::{Breakpoint, Place, Sources, Value};

use super::{Job, JobResult};
use crate::timeline::{HistoryChange, Moment};
use crate::{Aim, Assignment, Error, GameInfo, Gauge, Launch, MenuItem};

/// What the editor asks of a server. One [`Frame`] answers any number of requests.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Gives the server the open files, broken or not. Changed trees are hot-reloaded.
    Load(Sources),
    /// Starts afresh on the scenario of this name, or on the defaults. A seed replaces the scenario's.
    Start { scenario: Option<String>, seed: Option<u64> },
    /// Starts afresh on other files than the open ones, such as one run of a comparison. Send [`Load`](Self::Load)
    /// again before the next [`Start`](Self::Start).
    Show(Launch),
    /// Takes at most `steps` steps: of the past in a replay, or else of a new future. No step is begun once `within`
    /// has passed, so that the view keeps up.
    Advance { steps: u64, within: Duration, is_replay: bool },
    /// Pauses after one step, through the past if it is there.
    Step,
    /// Pauses at this step, or at the nearest that is kept.
    Seek(u64),
    /// Pauses.
    Pause,
    /// Asks only for a frame.
    Poll,
    /// Selects these, which are in order. The one that is shown stays so if it is among them.
    Select(Vec<Subject>),
    /// Shows the next or the previous agent, within the selection if that has several.
    SelectNeighbour { is_next: bool },
    /// Selects the agents in which this node is running.
    SelectAt(Place),
    /// Sets a breakpoint, or clears it if it is set. Its place is in the trees of the moment that is shown.
    Toggle(Breakpoint),
    /// Replaces the breakpoints with those that an earlier server had in these trees.
    SetBreakpoints(Sources, Vec<Breakpoint>),
    /// Changes the agent that is shown.
    Tell(AgentInput),
    /// In a try-out: sets what the fact of this label gives for the agent that is shown.
    SetFact(String, Vec<Value>),
    /// Opens the menu of orders, which frames then carry, or closes it.
    Aim(Option<Aim>),
    /// Names the tree in the editor's open tab, for which frames then carry assignments.
    SetOpenTree(Option<String>),
    /// Gives an order of the open menu. Send it before the menu is closed.
    Order(MenuItem),
    /// Presses the button of the gauge of this name.
    Press(String),
    /// Asks for a [`Message::Stuck`] on the whole timeline as it is now.
    FindStuck,
    /// For a recording that is still being written: takes in what has been added. If its last frame was shown, the
    /// new last frame is.
    Refresh,
    /// Does a job. Use [`Backend::start_job`](super::Backend::start_job).
    Job(Box<Job>),
}

/// What a server tells the editor.
#[derive(Debug)]
pub enum Message {
    /// The server's first message, if it has a game.
    Hello(Box<GameInfo>),
    Frame(Box<Frame>),
    History(HistoryChange),
    /// The agents that look stuck, the worst first, each with whom to select for it; or why that is not known.
    Stuck(Result<Vec<(Subject, Stuck)>, String>),
    /// The units of a job that are done, and the number of all.
    Progress(u64, u64),
    /// The end of a job.
    Done(Box<Result<JobResult, Error>>),
}

/// The state of a server after some requests.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    /// How many requests it answers.
    pub served: usize,
    /// The moment to show, unless the game cannot start.
    pub moment: Option<Moment>,
    /// Why the game cannot start. It is tried again after each edit.
    pub trouble: Option<String>,
    /// A line for the status bar.
    pub report: Option<String>,
    /// The game has been started afresh.
    pub has_begun: bool,
    /// Play has met a breakpoint, a failure, the end of the scenario or the end of a replay.
    pub has_stopped: bool,
    /// Play has met a breakpoint, which is in a trace of the moment's step.
    pub has_hit: bool,
    /// The orders for the last [`Request::Aim`].
    pub menu: Vec<MenuItem>,
    /// The readings of the agent that is shown.
    pub gauges: Vec<Gauge>,
    /// In a try-out: what each fact gives for that agent, by label.
    pub facts: Vec<(String, Vec<Value>)>,
    /// The ways to give the open tree to the body that is aimed at, or else to the one that is shown.
    pub assignments: Vec<Assignment>,
    /// A hash of the whole state, while paused, if the game has one.
    pub hash: Option<u64>,
}
