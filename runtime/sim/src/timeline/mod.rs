//! A run that can go back to any of its steps, and on from there. It is for the editor, and may change from
//! one release to the next.
//!
//! The latest state, the head, is never rewound. To show an earlier step, a second run replays the past up to
//! it. Going on from there makes that run the head, and the future that is given up becomes the ghost. So a
//! replay whose hashes differ from the first run's is simply dropped, and nothing is lost.
//!
//! - `Past` has what a replay needs: the launch, the inputs, a few saves, and the hashes.
//! - `Player` is one run, the head or a replay, with its recent traces and trails.
//! - `Backfill` replays the past on another thread, to get the history of a newly selected agent.
//! - `Cast` remembers the name, agent and loss of everyone who has taken part.
//! - `Present` has the trees and breakpoints as they are now, which a replay lacks.
//!
//! This file steps the head. `selection` chooses the agent that is shown, and `rewinding` goes back in time.

mod backfill;
mod cast;
mod feed;
mod history;
mod moment;
mod past;
mod player;
mod present;
pub(crate) mod recorded;
mod repeats;
mod rewinding;
mod selection;
mod stretches;
mod trails;
pub mod why;

use sortie::draw::{Drawing, Subject};
use sortie::tools::AgentInput;
use sortie::tools::link::PlaceCensus;
use sortie::{Report, Sources};

use self::backfill::Backfill;
pub(crate) use self::backfill::HistorySink;
use self::cast::Cast;
pub use self::feed::{HistoryChange, HistoryFeed, Lane};
pub use self::history::{
    Activity, History, Marker, NodeKey, NodeStatus, Recorder, TickRecord, event_words, fate_words, keys_at,
    name_of, node_keys, statuses,
};
pub use self::moment::{Listed, Loss, Moment, RECENT_STEPS};
use self::past::{BUDGET_BYTES, Past, PastInput};
use self::player::{Player, Stepped};
pub(crate) use self::present::Present;
use self::recorded::{StuckList, StuckSearch};
pub use self::stretches::{Beginning, beginning, continues};
pub use self::trails::{Places, TRAIL_SECONDS, Trails};
use crate::controls::Action;
use crate::{AnyGame, Error, Launch, Progress, Run};

pub(crate) struct Timeline {
    head: Player,
    /// The replay that is shown in place of the head.
    replay: Option<Player>,
    past: Past,
    /// The future that was last given up, and the step at which it was.
    ghost: Option<(Past, u64)>,
    cast: Cast,
    sides: Vec<String>,
    /// The agent or thing that is shown, and all that are selected if they are several.
    selected: Option<Subject>,
    group: Vec<Subject>,
    /// Whether a replay has been run to get the recent traces of a newly selected agent.
    has_replayed_for_traces: bool,
    recorder: Recorder,
    /// One for each [`Lane`].
    backfills: [Option<Backfill>; 2],
    stuck_search: Option<StuckSearch>,
    sink: HistorySink,
    /// The visits to nodes that earlier heads counted, and the trees of those nodes.
    earlier_visits: (Sources, PlaceCensus),
    can_rewind: bool,
    /// Why a replay differed from the first run, if one has.
    divergence: Option<String>,
    /// The game's error, if its last attempt at a step failed.
    failure: Option<String>,
    cancellation: Progress,
}

/// Numbers backfills across all timelines, so that the editor can ignore those of one that it has restarted.
fn next_backfill() -> u64 {
    static BACKFILLS: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
    BACKFILLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
}

impl Timeline {
    /// Starts `launch`, and selects `selected` if that has an agent, or else the first that has.
    pub(crate) fn begin(
        game: &AnyGame,
        launch: &Launch,
        selected: Option<Subject>,
        sink: &HistorySink,
        cancellation: &Progress,
    ) -> Result<Self, Error> {
        let mut run = game.start(launch)?;
        let mut timeline = Self {
            past: Past::begin(game, launch, &mut run)?,
            head: Player::new(run, None),
            replay: None,
            ghost: None,
            cast: Cast::default(),
            sides: game.describe(&launch.scenario)?.sides.into_iter().map(|side| side.name).collect(),
            selected: None,
            group: Vec::new(),
            has_replayed_for_traces: false,
            recorder: Recorder::default(),
            backfills: [None, None],
            stuck_search: None,
            sink: sink.clone(),
            earlier_visits: Default::default(),
            can_rewind: true,
            divergence: None,
            failure: None,
            cancellation: cancellation.clone(),
        };
        let active = timeline.active()?;
        timeline.show(selected.filter(|subject| active.contains(subject)).or(active.first().copied()));
        Ok(timeline)
    }

    fn player(&mut self) -> &mut Player {
        self.replay.as_mut().unwrap_or(&mut self.head)
    }

    /// Returns the run that is shown.
    pub(crate) fn run(&mut self) -> &mut Run {
        &mut self.player().run
    }

    pub(crate) fn is_in_past(&self) -> bool {
        self.replay.is_some()
    }

    /// Starts to list the agents that look stuck in the whole past, for `send`. It replaces any earlier
    /// search.
    pub(crate) fn find_stuck(&mut self, send: impl Fn(StuckList) + Send + Sync + 'static) {
        self.stuck_search = Some(StuckSearch::in_past(self.past.clone(), send));
    }

    /// Takes one step: again if it is in the past, or else for the first time. Returns true if that met a breakpoint,
    /// whose agent is then the selected one. `is_shown` is false if more steps follow before the next moment.
    ///
    /// # Errors
    /// If the game fails. The head is then as it was before the step, if the game is deterministic.
    pub(crate) fn step(&mut self, is_shown: bool) -> Result<bool, Error> {
        if let Some(replay) = &self.replay {
            self.seek(replay.run.steps + 1);
            return Ok(false);
        }
        let agent = self.agent();
        let mut stepped = match self.head.advance(&mut self.past, agent, is_shown) {
            Ok(stepped) => stepped,
            Err(error) => {
                self.failure = Some(error.to_string());
                if let Some(player) = self.replay_to(self.past.last(), None) {
                    self.replace_head(player);
                }
                return Err(error);
            }
        };
        self.failure = None;
        self.cast.note_losses(&stepped.marks, &self.head.run);
        if let Some(sample) =
            stepped.sample.as_ref().filter(|sample| sample.bodies.len() <= MOST_BODIES_NAMED_PER_STEP)
        {
            self.cast.register(sample, self.head.run.engine());
        }
        let hits = stepped.traces.iter().filter(|trace| !trace.hits.is_empty());
        // `false` sorts first, so the selection stays if the selected agent is among those that met one.
        let hit = hits.map(|trace| trace.agent).min_by_key(|&other| Some(other) != agent);
        if let Some(other) = hit.filter(|_| hit != agent) {
            self.select(vec![self.cast.subject_of(other)]);
        }
        self.keep_step(&mut stepped);
        self.head.remember(stepped);
        Ok(hit.is_some())
    }

    /// Adds a new step to the selected agent's history, and drops the traces of other agents.
    fn keep_step(&mut self, stepped: &mut Stepped) {
        let agent = self.agent();
        stepped.traces.retain(|trace| Some(trace.agent) == agent);
        let record =
            self.selected.and_then(|subject| self.head.record(stepped, (subject, agent), &mut self.recorder));
        record.into_iter().for_each(|record| (self.sink)(HistoryChange::Record(self.head.run.steps, record)));
    }

    /// Returns all the visits that have been counted in the head's trees.
    fn head_census(&mut self) -> PlaceCensus {
        let (engine, (trees, earlier)) = (self.head.run.engine(), &self.earlier_visits);
        let mut census = engine.place_census();
        if trees == engine.trees() {
            census.add_visits(earlier);
        }
        census
    }

    /// Gives the head the present trees and breakpoints, unless the past is shown. Returns the report of any reload.
    pub(crate) fn sync_head(&mut self, present: &Present) -> Option<Report> {
        if self.is_in_past() {
            return None;
        }
        let engine = self.head.run.engine();
        let is_new = |tree: &&sortie::Source| engine.trees().get(tree.name()) != Some(tree);
        let changed: Sources = present.trees().iter().filter(is_new).cloned().collect();
        let names = Vec::from_iter(changed.iter().map(|tree| tree.name())).join(", ");
        let report = (!names.is_empty()).then(|| engine.load(&changed));
        engine.set_breakpoints(present.breakpoints().to_vec());
        engine.set_profiling(true);
        if report.is_some() {
            self.past.add_input(PastInput::Reload(changed), format!("reloaded {names}"));
        }
        report
    }

    /// Changes the selected agent in the head.
    pub(crate) fn tell(&mut self, input: AgentInput) -> Result<(), Error> {
        let agent = self.agent().ok_or_else(|| Error::Refused("no agent is selected".to_owned()))?;
        self.head.run.engine().tell(agent, &input).map_err(|error| Error::Refused(error.to_string()))?;
        let label = input.to_string();
        self.past.add_input(PastInput::Agent(agent, input), label);
        Ok(())
    }

    /// Gives one of the game's orders to the head. One that fails is kept too, as it may have changed something.
    pub(crate) fn act(&mut self, action: Action) -> Result<(), Error> {
        let (outcome, label) = (self.head.run.act(&action), action.report.clone());
        self.past.add_input(PastInput::Game(action), label);
        outcome
    }

    /// Returns all that the editor shows, but for the breakpoints. A `draw` or `metrics` that fails becomes a warning.
    pub(crate) fn moment(&mut self) -> Moment {
        let (agent, head_census) = (self.agent(), self.head_census());
        let head_trees = self.head.run.engine().trees().clone();
        let (is_in_past, player) = (self.is_in_past(), self.replay.as_mut().unwrap_or(&mut self.head));
        let (run, mut warnings) =
            (&mut player.run, Vec::from_iter(self.failure.iter().chain(&self.divergence).cloned()));
        let mut warn = |error: Error| warnings.push(error.to_string());
        let drawing = run.draw(Drawing::with_selection(self.selected)).map_err(&mut warn).unwrap_or_default();
        let metrics = run.metrics().map_err(&mut warn).unwrap_or_default();
        let (used, budget) = (self.past.bytes() as f64 / f64::from(1 << 20), BUDGET_BYTES >> 20);
        let mut moment = Moment {
            seed: run.seed,
            now: run.steps,
            first: if self.can_rewind { self.past.first() } else { 0 },
            last: self.past.last(),
            step_seconds: run.step_seconds,
            time: run.time(),
            is_at_end: run.is_over() && run.steps <= run.last_step,
            can_rewind: self.can_rewind,
            warnings,
            roster: self.cast.roster(&drawing, run.engine()),
            drawing,
            trails: player.trails.clone(),
            losses: self.cast.losses.clone(),
            entity_names: Default::default(),
            metrics,
            sides: self.sides.clone(),
            selected: self.selected,
            group: self.group.clone(),
            title: None,
            gaps: Vec::new(),
            lacks_reasons: false,
            watched: agent.and_then(|agent| run.engine().watched(agent)),
            traces: player.traces.iter().cloned().collect(),
            inputs: self.past.labels(),
            trees: run.engine().trees().clone(),
            census: if is_in_past { run.engine().place_census() } else { head_census.clone() },
            faults: run.engine().faults(),
            breakpoints: Vec::new(),
            memory: format!("The timeline takes about {used:.1} of its {budget} MiB."),
        };
        let engine = run.engine();
        moment.name_entities(|agent| engine.entity_of(agent));
        if is_in_past && moment.trees == head_trees {
            moment.census.add_visits(&head_census);
        }
        moment.title = self.cast.title(&moment);
        moment
    }
}

/// Among more bodies than this, names are learnt only for the frames that are shown, to keep the step quick.
const MOST_BODIES_NAMED_PER_STEP: usize = 256;
