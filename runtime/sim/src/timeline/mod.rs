//! A run that can go back to any of its steps, and on from there. It is for the editor, and may change from one
//! release to the next.
//!
//! The latest state, the head, is never rewound. To show an earlier step, a second run replays the past up to it.
//! Going on from there makes that run the head, and the future that is given up becomes the ghost. So a replay that
//! turns out false is simply dropped, and nothing is lost.

mod backfill;
mod cast;
mod feed;
mod history;
mod moment;
mod past;
mod player;
mod present;
pub(crate) mod recorded;
mod stretches;
mod trails;
pub mod why;

use sortie::draw::{Drawing, Subject};
use sortie::tools::AgentInput;
use sortie::tools::link::PlaceCensus;
use sortie::{AgentId, Place, Report, Sources};

use self::backfill::Backfill;
pub(crate) use self::backfill::HistorySink;
use self::cast::{Cast, neighbour};
pub use self::feed::{HistoryChange, HistoryFeed, Lane};
pub use self::history::{
    Activity, History, Marker, NodeKey, NodeStatus, Recorder, TickRecord, event_words, fate_words, keys_at,
    name_of, node_keys, statuses,
};
pub use self::moment::{Listed, Loss, Moment, RECENT_TICKS};
use self::past::{BUDGET_BYTES, Input, Past, Stop};
use self::player::{Player, Stepped};
pub(crate) use self::present::Present;
use self::recorded::{StuckList, StuckSearch};
pub use self::stretches::{Beginning, beginning, continues};
pub use self::trails::{Places, TRAIL_SECONDS, Trails};
use crate::controls::Action;
use crate::{AnyGame, DivergenceCause, Error, Launch, Progress, Run};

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
    /// Whether the traces of the steps before the selection have been looked for.
    has_recalled: bool,
    recorder: Recorder,
    /// One for each [`Lane`].
    backfills: [Option<Backfill>; 2],
    stuck_search: Option<StuckSearch>,
    sink: HistorySink,
    /// The visits that earlier heads counted, and in which trees.
    counted: (Sources, PlaceCensus),
    can_rewind: bool,
    /// What is wrong with the game's seed or save, and the error of the step after the last.
    divergence: Option<String>,
    failure: Option<String>,
    life: Progress,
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
        life: &Progress,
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
            has_recalled: false,
            recorder: Recorder::default(),
            backfills: [None, None],
            stuck_search: None,
            sink: sink.clone(),
            counted: Default::default(),
            can_rewind: true,
            divergence: None,
            failure: None,
            life: life.clone(),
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

    pub(crate) fn selected(&self) -> Option<Subject> {
        self.selected
    }

    /// Returns all that are selected, be they one or several.
    pub(crate) fn selection(&self) -> Vec<Subject> {
        if self.group.is_empty() { Vec::from_iter(self.selected) } else { self.group.clone() }
    }

    fn agent(&self) -> Option<AgentId> {
        self.cast.agent_of(self.selected?)
    }

    /// Returns those that are in the world and have an agent, in order.
    fn active(&mut self) -> Result<Vec<Subject>, Error> {
        let run = &mut self.replay.as_mut().unwrap_or(&mut self.head).run;
        let drawing = run.draw(Drawing::bodies_only())?;
        Ok(self.cast.active(&drawing, run.engine()))
    }

    /// Selects `subjects`. The one that is shown stays so if it is among them, or if there are none.
    pub(crate) fn select(&mut self, subjects: Vec<Subject>) {
        let shown = self.selected.filter(|shown| subjects.contains(shown)).or(subjects.first().copied());
        self.group = if subjects.len() > 1 { subjects } else { Vec::new() };
        if shown.is_some() && shown != self.selected {
            self.show(shown);
        }
    }

    pub(crate) fn select_at(&mut self, place: &Place) {
        let agents = self.run().engine().agents_at(place);
        let mut subjects = Vec::from_iter(agents.into_iter().map(|agent| self.cast.subject_of(agent)));
        subjects.sort_unstable();
        self.select(subjects);
    }

    /// Shows the next or the previous agent, within the group if there is one.
    pub(crate) fn select_neighbour(&mut self, is_next: bool) -> Result<(), Error> {
        if let Some(neighbour) = neighbour(self.active()?, &self.group, self.selected, is_next) {
            self.show(Some(neighbour));
        }
        Ok(())
    }

    /// Starts to list the agents that look stuck in the whole past, for `send`. It replaces any earlier
    /// search.
    pub(crate) fn find_stuck(&mut self, send: impl Fn(StuckList) + Send + Sync + 'static) {
        self.stuck_search = Some(StuckSearch::in_past(self.past.clone(), send));
    }

    fn show(&mut self, subject: Option<Subject>) {
        (self.selected, self.has_recalled) = (subject, false);
        self.replay.iter_mut().chain([&mut self.head]).for_each(|player| player.traces.clear());
        self.fill(Lane::Real);
        self.fill(Lane::Ghost);
    }

    /// Has one of the selected agent's histories written afresh.
    fn fill(&mut self, lane: Lane) {
        let source = match lane {
            Lane::Real => Some((&self.past, self.past.first())),
            Lane::Ghost => self.ghost.as_ref().map(|(future, from)| (future, *from)),
        };
        let work = source.filter(|(past, _)| self.can_rewind && past.last() > 0).zip(self.selected);
        let number = work.map(|_| next_backfill());
        (self.sink)(HistoryChange::Begin(lane, number));
        self.backfills[lane as usize] = work.zip(number).map(|(((past, from), subject), number)| {
            Backfill::start(number, past.clone(), (subject, self.agent()), from..=past.last(), &self.sink)
        });
    }

    /// Takes one step: again if it is in the past, or else for the first time. Returns true if that met a breakpoint,
    /// whose agent is then the selected one.
    ///
    /// # Errors
    /// If the game fails. The head is then as it was before the step, if the game repeats.
    pub(crate) fn step(&mut self) -> Result<bool, Error> {
        if let Some(replay) = &self.replay {
            self.seek(replay.run.steps + 1);
            return Ok(false);
        }
        let agent = self.agent();
        let mut stepped = match self.head.advance(&mut self.past, agent) {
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
        if let Some(sample) = stepped.sample.as_ref().filter(|sample| sample.bodies.len() <= MOST_MET) {
            self.cast.meet(sample, self.head.run.engine());
        }
        let hits = stepped.traces.iter().filter(|trace| !trace.hits.is_empty());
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
        let record = self.selected.and_then(|subject| self.head.record(stepped, (subject, agent), &mut self.recorder));
        record.into_iter().for_each(|record| (self.sink)(HistoryChange::Record(self.head.run.steps, record)));
    }

    /// Shows the kept step that is nearest to `step`. If the past cannot be trusted, it shows the head.
    pub(crate) fn seek(&mut self, step: u64) {
        let (step, shown) = (step.clamp(self.past.first(), self.past.last()), self.replay.take());
        if step < self.past.last() {
            self.replay = self.replay_to(step, shown);
        } else if shown.is_some() {
            self.has_recalled = false;
        }
    }

    /// Returns a true replay that stands at `step`, and goes on from `nearby` if that is quicker.
    fn replay_to(&mut self, step: u64, mut nearby: Option<Player>) -> Option<Player> {
        while self.can_rewind {
            let lead = self.head.trails.steps_to_fill(self.head.run.step_seconds);
            let start = self.past.start_before(step.saturating_sub(lead));
            let nearby = nearby.take().filter(|player| (start..=step).contains(&player.run.steps));
            let replay = || {
                let mut player = nearby.map_or_else(|| Player::before(&self.past, start, None), Ok)?;
                while player.run.steps < step {
                    self.life.check()?;
                    let observed = self.agent().filter(|_| step - player.run.steps <= RECENT_TICKS);
                    let stepped = player.replay(&self.past, observed)?;
                    player.remember(stepped);
                }
                Ok(player)
            };
            match replay() {
                Ok(player) => return Some(player),
                Err(stop) => self.distrust(stop, Lane::Real),
            }
        }
        None
    }

    /// Finds why a replay stopped. From then on no save is used, or if that is not the cause, nothing is replayed.
    fn distrust(&mut self, stop: Stop, lane: Lane) {
        let past = self.ghost.as_ref().filter(|_| lane == Lane::Ghost).map_or(&self.past, |(future, _)| future);
        let (may_be_save, cause) = match stop {
            Stop::Mismatch { from, at } => match past.diagnose(from, at, &self.life) {
                Ok(found) => (found.cause != DivergenceCause::Seed, found.to_string()),
                Err(error) => (true, format!("in a replay, {error}")),
            },
            Stop::Failed(error) => (true, format!("in a replay, {error}")),
        };
        let had_saves = self.past.distrust_saves() | self.ghost.as_mut().is_some_and(|(future, _)| future.distrust_saves());
        self.can_rewind = may_be_save && had_saves;
        let remedy = if self.can_rewind { "Rewinds now replay from the start" } else { "It cannot be rewound" };
        self.divergence = Some(format!("{cause}. {remedy}"));
        if self.can_rewind {
            self.fill(Lane::Real);
        } else {
            (self.replay, self.backfills[Lane::Real as usize]) = (None, None);
        }
        self.fill(Lane::Ghost);
    }

    /// Does what can wait until play has paused: it gets the traces of an agent that was selected after its last step,
    /// and looks into any backfill that failed.
    pub(crate) fn catch_up(&mut self, is_paused: bool) {
        for lane in [Lane::Real, Lane::Ghost] {
            if let Some(stop) = self.backfills[lane as usize].as_ref().and_then(Backfill::stop) {
                self.distrust(stop, lane);
            }
        }
        let (step, is_missing) = (self.run().steps, self.player().traces.is_empty() && self.agent().is_some());
        if is_paused && is_missing && step > 0 && !std::mem::replace(&mut self.has_recalled, true) {
            self.player().traces = self.replay_to(step, None).map(|player| player.traces).unwrap_or_default();
        }
    }

    /// Makes the step that is shown the head. What came after it becomes the ghost.
    pub(crate) fn give_up_future(&mut self) {
        let Some(replay) = self.replay.take() else { return };
        let now = replay.run.steps;
        self.replace_head(replay);
        (self.ghost, self.failure) = (Some((self.past.cut(now), now)), None);
        self.cast.cut(now);
        (self.sink)(HistoryChange::Cut(now));
        self.fill(Lane::Ghost);
    }

    fn replace_head(&mut self, player: Player) {
        self.counted = (self.head.run.engine().trees().clone(), self.head_census());
        self.head = player;
    }

    /// Returns all the visits that have been counted in the head's trees.
    fn head_census(&mut self) -> PlaceCensus {
        let (engine, (trees, earlier)) = (self.head.run.engine(), &self.counted);
        let mut census = engine.place_census();
        if trees == engine.trees() {
            census.add_visits(earlier);
        }
        census
    }

    /// Gives the head the present trees and breakpoints, unless the past is shown. Returns the report of any reload.
    pub(crate) fn keep_up(&mut self, present: &Present) -> Option<Report> {
        let engine = Some(self.head.run.engine()).filter(|_| self.replay.is_none())?;
        let is_new = |tree: &&sortie::Source| engine.trees().get(tree.name()) != Some(tree);
        let changed: Sources = present.trees().iter().filter(is_new).cloned().collect();
        let names = Vec::from_iter(changed.iter().map(|tree| tree.name())).join(", ");
        let report = (!names.is_empty()).then(|| engine.load(&changed));
        engine.set_breakpoints(present.breakpoints().to_vec());
        engine.set_profiling(true);
        report.inspect(|_| self.past.add_input(Input::Reload(changed), format!("reloaded {names}")))
    }

    /// Changes the selected agent in the head.
    pub(crate) fn tell(&mut self, input: AgentInput) -> Result<(), Error> {
        let agent = self.agent().ok_or_else(|| Error::Refused("no agent is selected".to_owned()))?;
        self.head.run.engine().tell(agent, &input).map_err(|error| Error::Refused(error.to_string()))?;
        let label = input.to_string();
        self.past.add_input(Input::Agent(agent, input), label);
        Ok(())
    }

    /// Gives one of the game's orders to the head. One that fails is kept too, as it may have changed something.
    pub(crate) fn act(&mut self, action: Action) -> Result<(), Error> {
        let (outcome, label) = (self.head.run.act(&action), action.report.clone());
        self.past.add_input(Input::Game(action), label);
        outcome
    }

    /// Returns all that the editor shows, but for the breakpoints. A `draw` or `metrics` that fails becomes a warning.
    pub(crate) fn moment(&mut self) -> Moment {
        let (agent, counted) = (self.agent(), self.head_census());
        let head_trees = self.head.run.engine().trees().clone();
        let (is_in_past, player) = (self.is_in_past(), self.replay.as_mut().unwrap_or(&mut self.head));
        let (run, mut warnings) = (&mut player.run, Vec::from_iter(self.failure.iter().chain(&self.divergence).cloned()));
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
            census: if is_in_past { run.engine().place_census() } else { counted.clone() },
            faults: run.engine().faults(),
            breakpoints: Vec::new(),
            memory: format!("The timeline takes about {used:.1} of its {budget} MiB."),
        };
        if is_in_past && moment.trees == head_trees {
            moment.census.add_visits(&counted);
        }
        moment.title = self.cast.title(&moment);
        moment
    }
}

/// Among more bodies than this, names are learnt only for the frames that are shown, to keep the step quick.
const MOST_MET: usize = 256;
