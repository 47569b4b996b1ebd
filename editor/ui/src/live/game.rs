//! The one interface between the panels and whatever is running.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use sortie::tools::AgentInput;
use sortie::tools::link::{PlaceCensus, Watched};
use sortie::{AgentId, Breakpoint, Fault, Manifest, Outline, Place, Source, Sources, Trace, TreeCall, Value};
use sortie_ide::edit::Edited;
use sortie_sim::session::Backend;
use sortie_sim::timeline::{History, Loss, name_of};
use sortie_sim::{Launch, Metric};

use super::trigger::past_tense;

/// A game whose agents run the trees: an attached one, a simulation, or a recording of either.
/// No method waits for it.
pub(crate) trait LiveGame {
    /// Moves it on, and takes in what it has sent. True if the overview has changed.
    fn frame(&mut self, ctx: &egui::Context) -> bool;

    /// The effect shows in the overview of a later frame.
    fn order(&mut self, order: GameRequest);

    fn overview(&self) -> &Overview;

    fn notices(&mut self) -> &mut Notices;

    /// Its world, as far as the editor can know that, with a way to select an agent.
    fn view_ui(&mut self, ui: &mut egui::Ui);

    /// Returns what a comparison needs, if the editor can run this game many times.
    fn runnable(&self) -> Option<Runnable> {
        None
    }

    /// Starts a run on other files than the open ones. The caption stays until the next edit or restart.
    fn show(&mut self, _launch: Launch, _caption: String) {}

    /// Shows what the game knows of the selected agent beyond its tree.
    fn gauges_ui(&mut self, _ui: &mut egui::Ui) {}

    /// The title of its list of agents, if its view is not that list.
    fn roster_title(&self) -> Option<&'static str> {
        None
    }

    /// That list. It fills `ui`, and scrolls.
    fn roster_ui(&mut self, _ui: &mut egui::Ui) {}

    /// Shows the agents that look stuck. It fills `ui`, and scrolls. The list is kept up only while it is
    /// shown.
    fn stuck_ui(&mut self, ui: &mut egui::Ui);

    /// Returns the length of that list, as it last was.
    fn stuck_count(&self) -> usize;

    /// Tells it which tree is open, for it to offer to its agents.
    fn set_open_tree(&mut self, _tree: Option<&str>) {}

    /// Tells it the editor's nodes, sketches included. Only a try-out runs those.
    fn set_manifest(&mut self, _manifest: &Manifest) {}

    /// Starts afresh on the scenario of this name.
    fn start_on(&mut self, _scenario: &str) {}

    /// Returns true while an answer is due at any moment, so that the editor must keep repainting.
    fn is_waiting(&self) -> bool {
        false
    }
}

/// A game that the editor can run many times, to compare edits or to tune a number.
pub(crate) struct Runnable {
    pub(crate) backend: Backend,
    /// The name of the running scenario among the project's resolved files, or `None` for the game's
    /// defaults.
    pub(crate) scenario: Option<String>,
    /// The scenario's sides and the game's metrics. Both are empty until the game has started.
    pub(crate) sides: Vec<String>,
    pub(crate) metrics: Vec<Metric>,
}

pub(crate) enum GameRequest {
    Pause,
    /// From the past, a simulation makes a new future, an attached game goes back to the present, and a
    /// recording plays on.
    Play,
    /// Plays the past as it happened.
    Replay,
    /// One tick on, through the past if it is there.
    Step,
    /// Pauses on this tick, or on the nearest that is recorded.
    Seek(u64),
    /// The next agent, or the one before.
    SelectNeighbour {
        is_next: bool,
    },
    SelectAt(Place),
    Toggle(Breakpoint),
    /// Changes the selected agent.
    Tell(AgentInput),
    /// In a try-out: sets what the fact of this label gives for the selected agent.
    SetFact(String, Vec<Value>),
    Load(Sources),
}

/// All that the panels show.
#[derive(Default)]
pub(crate) struct Overview {
    /// Whether there is anything to give orders to.
    pub(crate) is_running: bool,
    pub(crate) is_paused: bool,
    /// Whether the world itself goes back with the timeline.
    pub(crate) rewinds: bool,
    /// Whether the timeline is read from a recording. Its ticks may then be uneven, and its past is fixed.
    pub(crate) is_recorded: bool,
    /// Whether there is only a recording, and no game to change.
    pub(crate) is_read_only: bool,
    /// Whether this is a try-out, in which the user plays the part of the game.
    pub(crate) is_by_hand: bool,
    /// The tick that is shown, and the first and last that can be.
    pub(crate) now: u64,
    pub(crate) first: u64,
    pub(crate) last: u64,
    /// The length of a tick, if all are as long. In a recording it is the mean.
    pub(crate) tick_seconds: Option<f64>,
    /// The time of the tick that is shown, in seconds. It is set if `tick_seconds` is.
    pub(crate) time: f64,
    /// The selected agent's name, and what became of it if it is gone.
    pub(crate) title: Option<String>,
    pub(crate) watched: Option<Watched>,
    /// How it was lost, even if that is after the tick that is shown.
    pub(crate) loss: Option<Loss>,
    /// Its traces, by tick, up to now. A tick in which it was removed has two.
    pub(crate) traces: Vec<(u64, Arc<Trace>)>,
    /// Its latest trace from an attached game, if `traces` are from a recording and so lack the polled facts.
    pub(crate) live_trace: Option<Arc<Trace>>,
    /// The names of the entities in the world, by id.
    pub(crate) entity_names: BTreeMap<u64, Arc<str>>,
    pub(crate) history: History,
    /// Its history in the future that was last given up.
    pub(crate) ghost: History,
    /// Reloads, var edits, orders and the like, by tick.
    pub(crate) inputs: Vec<(u64, Arc<str>)>,
    /// The texts that `census` and `breakpoints` refer to.
    pub(crate) trees: Sources,
    pub(crate) census: PlaceCensus,
    /// The faults that agents have met in `trees`.
    pub(crate) faults: Vec<Fault>,
    /// The names of the agents that first met those faults, where they are known.
    pub(crate) fault_names: BTreeMap<AgentId, Arc<str>>,
    pub(crate) breakpoints: Vec<Breakpoint>,
    /// Of the whole state, while paused.
    pub(crate) hash: Option<u64>,
    /// How much of its budget the timeline has used, as a sentence.
    pub(crate) memory: String,
    /// The stretches of ticks that a recording lacks, or that are damaged.
    pub(crate) gaps: Vec<RangeInclusive<u64>>,
    /// Whether more of `history` is on its way.
    pub(crate) is_loading: bool,
    /// Whether the selected agent was recorded without its reasons.
    pub(crate) lacks_reasons: bool,
}

/// What the shell has yet to take.
#[derive(Default)]
pub(crate) struct Notices {
    pub(crate) report: Option<String>,
    pub(crate) focus: Option<Place>,
    /// The agent that the user has clicked. The canvas should show its tree, even if it was selected already.
    pub(crate) chosen_agent: Option<AgentId>,
    /// A recording that has just been opened has stuck agents, so their list should be shown.
    pub(crate) has_found_stuck: bool,
    /// The user has closed the try-out.
    pub(crate) wants_close: bool,
    /// The recording that the user wants a copy of.
    pub(crate) recording_to_save: Option<PathBuf>,
    pub(crate) remote_trees: Option<(Manifest, Sources)>,
    pub(crate) remote_calls: Option<Vec<TreeCall>>,
    pub(crate) remote_errors: Option<Vec<sortie::Problem>>,
    /// An edit to one of the files, after words that complete "Undo …"; or why it cannot be made.
    pub(crate) edit: Option<Edited<(String, Source)>>,
}

impl Overview {
    pub(crate) fn is_in_past(&self) -> bool {
        self.now < self.last
    }

    pub(crate) fn recorded(&self) -> RangeInclusive<u64> {
        self.first..=self.last.max(self.first)
    }

    /// Returns true if play can make a new future from a tick in the past.
    pub(crate) fn can_go_on(&self) -> bool {
        self.rewinds && !self.is_recorded
    }

    /// Returns true if the agents can be changed on the tick that is shown.
    pub(crate) fn can_change(&self) -> bool {
        !self.is_read_only && (self.can_go_on() || !self.is_in_past())
    }

    /// Returns the time of `tick`. In a recording, that of a tick with no record is a guess from the one
    /// that is shown.
    pub(crate) fn seconds_at(&self, tick: u64) -> Option<f64> {
        let recorded = || Some(self.history.get(&tick)?.time);
        match self.tick_seconds {
            Some(mean) if self.is_recorded => {
                recorded().or(Some(self.time + mean * (tick as f64 - self.now as f64)))
            }
            Some(length) => Some(length * tick as f64),
            None => recorded(),
        }
    }

    /// The tick whose traces tell what the agent is doing. One that thinks at intervals has none on most.
    pub(crate) fn traced_tick(&self) -> u64 {
        self.traces.last().filter(|_| self.watched.is_some()).map_or(self.now, |(tick, _)| *tick)
    }

    /// The traces of that tick.
    pub(crate) fn traces_now(&self) -> impl DoubleEndedIterator<Item = &Trace> {
        let now = self.traced_tick();
        self.traces.iter().filter(move |(tick, _)| *tick == now).map(|(_, trace)| &**trace)
    }

    /// Returns `text` with each `Entity(7)` replaced by that entity's name, if it has one.
    pub(crate) fn with_names(&self, text: &str) -> String {
        let mut parts = text.split("Entity(");
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |named, part| {
            let known = part
                .split_once(')')
                .and_then(|(id, rest)| Some((self.entity_names.get(&id.parse().ok()?)?, rest)));
            match known {
                Some((name, rest)) => named + name + rest,
                None => named + "Entity(" + part,
            }
        })
    }

    /// The selected agent's tree, or its last one if it has just gone.
    pub(crate) fn outline(&self) -> Option<&Arc<Outline>> {
        let last = || self.traces.last().map(|(_, trace)| &trace.outline);
        self.watched.as_ref().map(|watched| &watched.outline).or_else(last)
    }
}

impl Notices {
    /// Tells of the first breakpoint that `trace` met, if any.
    pub(crate) fn tell_of_hit(&mut self, trace: &Trace, agent: &str) {
        let Some(hit) = trace.hits.first() else { return };
        let node = trace.outline.nodes.iter().find(|node| node.place == hit.place);
        let (name, what) = (node.map_or("a node", name_of), past_tense(hit.trigger));
        self.report = Some(format!("paused at a breakpoint: {name} {what} in {agent}"));
        self.focus = Some(hit.place.clone());
    }
}
