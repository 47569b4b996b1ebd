//! The one interface between the panels and whatever is running.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sortie::tools::link::{Fleet, Watched};
use sortie::{Breakpoint, Manifest, Outline, Place, Sources, Trace, TreeCall, Value};

use super::history::History;

/// How many ticks' traces a [`Sight`] holds.
pub(super) const RECENT_TICKS: u64 = 40;

/// A battle in the arena, or an attached game. No method waits for it.
pub(super) trait Subject {
    /// Moves it on, and takes in its news. True if the sight has changed.
    fn frame(&mut self, ctx: &egui::Context) -> bool;

    /// The effect shows in the sight of a later frame.
    fn order(&mut self, order: Order);

    fn sight(&self) -> &Sight;

    fn notices(&mut self) -> &mut Notices;

    /// Its world, as far as the editor can know that, with a way to select an agent.
    fn view_ui(&mut self, ui: &mut egui::Ui);

    /// What it knows of the selected agent beyond its tree, on one line.
    fn instruments_ui(&mut self, _ui: &mut egui::Ui) {}
}

pub(super) enum Order {
    Pause,
    /// From the past, a subject that [rewinds](Sight::rewinds) makes a new future; any other goes
    /// back to the present.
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
    SetVar(String, Value),
    Load(Sources),
}

/// All that the panels show.
#[derive(Default)]
pub(super) struct Sight {
    /// Whether there is anything to give orders to.
    pub(super) is_running: bool,
    pub(super) is_paused: bool,
    /// Whether the world itself goes back with the timeline, and can go on from there.
    pub(super) rewinds: bool,
    /// The tick that is shown, and the first and last that can be.
    pub(super) now: u64,
    pub(super) first: u64,
    pub(super) last: u64,
    /// Present if all ticks are as long.
    pub(super) tick_seconds: Option<f64>,
    /// The selected agent's name, and what became of it if it is gone.
    pub(super) title: Option<String>,
    pub(super) watched: Option<Watched>,
    /// Its traces, by tick, up to now. A tick in which it was removed has two.
    pub(super) traces: Vec<(u64, Arc<Trace>)>,
    pub(super) history: History,
    /// Its history in the future that was last given up.
    pub(super) ghost: History,
    /// Reloads, var edits and button presses, by tick.
    pub(super) inputs: Vec<(u64, Arc<str>)>,
    /// The texts that `fleet` and `breakpoints` refer to.
    pub(super) trees: Sources,
    pub(super) fleet: Fleet,
    pub(super) breakpoints: Vec<Breakpoint>,
    /// Of the whole state, while paused.
    pub(super) hash: Option<u64>,
    /// How much of its budget the timeline has used, as a sentence.
    pub(super) memory: String,
}

/// What the shell has yet to take.
#[derive(Default)]
pub(super) struct Notices {
    pub(super) report: Option<String>,
    pub(super) focus: Option<Place>,
    pub(super) remote_trees: Option<(Manifest, Sources)>,
    pub(super) remote_calls: Option<Vec<TreeCall>>,
}

impl Sight {
    pub(super) fn is_in_past(&self) -> bool {
        self.now < self.last
    }

    pub(super) fn recorded(&self) -> RangeInclusive<u64> {
        self.first..=self.last.max(self.first)
    }

    pub(super) fn seconds_at(&self, tick: u64) -> Option<f64> {
        let by_count = self.tick_seconds.map(|seconds| seconds * tick as f64);
        by_count.or_else(|| Some(self.history.get(&tick)?.time))
    }

    /// The traces of the tick that is shown.
    pub(super) fn traces_now(&self) -> impl DoubleEndedIterator<Item = &Trace> {
        self.traces.iter().filter(|(tick, _)| *tick == self.now).map(|(_, trace)| &**trace)
    }

    /// The selected agent's tree, or its last one if it has just gone.
    pub(super) fn outline(&self) -> Option<&Arc<Outline>> {
        let last = || self.traces.last().map(|(_, trace)| &trace.outline);
        self.watched.as_ref().map(|watched| &watched.outline).or_else(last)
    }
}

impl Notices {
    /// Tells of the first breakpoint that `trace` met, if any.
    pub(super) fn tell_of_hit(&mut self, trace: &Trace, agent: &str) {
        let Some(hit) = trace.hits.first() else { return };
        let node = trace.outline.nodes.iter().find(|node| node.place == hit.place);
        let (name, what) =
            (node.map_or("a node", super::history::name_of), super::panels::past_tense(hit.trigger));
        self.report = Some(format!("paused at a breakpoint: {name} {what} in {agent}"));
        self.focus = Some(hit.place.clone());
    }
}
