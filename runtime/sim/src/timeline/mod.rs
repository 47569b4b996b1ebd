//! One flight of a scenario, which can go back to any of its steps and on from there.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use sortie::tools::link::{PlaceCensus, Watched};
use sortie::{AgentId, Breakpoint, Place, Report, Sources, Trace};
use sortie_arena::{Arena, BodyId, Options};

use super::backfill::{self, Backfill, record_of};
use super::losses::Losses;
use super::recording::{BUDGET_BYTES, Input, Recording};
use super::scene::{Scene, title_of};
use super::trails::Trails;
use crate::live::game::{Overview, RECENT_TICKS};
use crate::live::history::{Recorder, TickRecord};

/// How the selected ship's history and its ghost have changed.
pub(super) enum Change {
    TickRecord(u64, TickRecord),
    /// The records after this step no longer happen.
    Cut(u64),
    /// In place of all earlier records.
    History(Backfill),
    Ghost(Option<Backfill>),
}

pub(super) struct Flight {
    pub(super) arena: Arena,
    recording: Recording,
    /// The future that was last given up, and the step at which it was.
    ghost: Option<(Recording, u64)>,
    /// An agent's ship, also after it has left the game.
    ships: BTreeMap<AgentId, BodyId>,
    pub(super) ship: Option<BodyId>,
    pub(super) group: Vec<BodyId>,
    traces: VecDeque<(u64, Arc<Trace>)>,
    has_recalled: bool,
    trails: Trails,
    losses: Losses,
    recorder: Recorder,
    /// The visits that were counted before the arena last went back, and in which trees.
    counted: (Sources, PlaceCensus),
    pub(super) changes: Vec<Change>,
}

impl Flight {
    pub(super) fn begin(arena: Arena, ship: Option<BodyId>) -> Self {
        let ships = arena.bodies().iter().filter_map(|body| Some((body.agent()?, body.id()))).collect();
        let (ghost, group, traces, has_recalled, trails, recorder, counted, changes) = Default::default();
        let recording = Recording::begin(&arena, BUDGET_BYTES);
        let mut flight = Self {
            arena,
            recording,
            ghost,
            ships,
            ship: None,
            group,
            traces,
            has_recalled,
            trails,
            losses: Losses::default(),
            recorder,
            counted,
            changes,
        };
        let kept = ship.filter(|&id| flight.arena.body(id).is_some_and(|body| body.agent().is_some()));
        let first = flight.flown_ships().next();
        flight.watch(kept.or(first));
        flight
    }

    pub(super) fn is_in_past(&self) -> bool {
        self.arena.steps() < self.recording.last()
    }

    /// The ships in the game that a tree flies.
    pub(super) fn flown_ships(&self) -> impl DoubleEndedIterator<Item = BodyId> + Clone {
        let flown = self.arena.bodies().iter().filter(|body| body.is_alive() && body.agent().is_some());
        flown.map(|body| body.id())
    }

    pub(super) fn ships_at(&self, place: &Place) -> Vec<BodyId> {
        let agents = self.arena.engine().agents_at(place);
        let mut ships: Vec<BodyId> =
            agents.iter().filter_map(|agent| self.ships.get(agent).copied()).collect();
        ships.sort_unstable();
        ships
    }

    pub(super) fn selection(&self) -> Vec<BodyId> {
        if self.group.is_empty() { Vec::from_iter(self.ship) } else { self.group.clone() }
    }

    pub(super) fn agent(&self) -> Option<AgentId> {
        self.arena.body(self.ship?)?.agent()
    }

    /// The ship's traces begin with the next step, unless the last are [recalled](Self::recall_traces).
    pub(super) fn select(&mut self, ship: Option<BodyId>, group: Vec<BodyId>) {
        self.group = if group.len() > 1 { group } else { Vec::new() };
        if ship != self.ship {
            self.watch(ship);
        }
    }

    /// Gets the traces of a ship that was selected after the last step.
    pub(super) fn recall_traces(&mut self) -> Result<(), sortie_arena::Error> {
        let is_missing = self.traces.is_empty() && self.agent().is_some();
        if is_missing
            && !std::mem::replace(&mut self.has_recalled, true)
            && self.arena.steps() > self.recording.first()
        {
            self.rewind(self.arena.steps())?;
        }
        Ok(())
    }

    fn watch(&mut self, ship: Option<BodyId>) {
        (self.ship, self.has_recalled) = (ship, false);
        self.traces.clear();
        let steps = self.recording.first()..=self.recording.last();
        let history = ship.map(|ship| backfill::start(self.recording.clone(), ship, steps));
        self.changes.push(Change::History(history.unwrap_or_else(|| std::sync::mpsc::channel().1)));
        self.write_ghost();
    }

    fn write_ghost(&mut self) {
        let ghost = self.ghost.as_ref().zip(self.ship);
        let write = |((future, from), ship): (&(Recording, u64), _)| {
            backfill::start(future.clone(), ship, *from..=future.last())
        };
        self.changes.push(Change::Ghost(ghost.map(write)));
    }

    /// Flies one step: again if it is in the past, else for the first time. Returns the trace that
    /// met a breakpoint, whose ship is then the selected one.
    pub(super) fn step(&mut self) -> Option<Arc<Trace>> {
        let (is_new, agent) = (!self.is_in_past(), self.agent());
        self.arena.engine_mut().observe(agent);
        self.arena.step();
        self.trails.follow(&self.arena);
        let (now, mut traces) =
            (self.arena.steps(), self.arena.engine_mut().take_traces().collect::<Vec<_>>());
        if is_new {
            self.recording.add_step(&self.arena);
            self.losses.follow(&self.arena);
        }
        let hits = traces.iter().filter(|trace| !trace.hits.is_empty());
        let hit = hits.map(|trace| trace.agent).min_by_key(|&other| Some(other) != agent);
        if let Some(other) = hit.filter(|_| hit != agent) {
            self.select(self.ships.get(&other).copied(), Vec::new());
        }
        traces.retain(|trace| Some(trace.agent) == hit.or(agent));
        if is_new {
            let record = self.ship.and_then(|ship| record_of(&self.arena, ship, &traces, &mut self.recorder));
            self.changes.extend(record.map(|record| Change::TickRecord(now, record)));
        } else {
            self.recording.repeat_inputs(&mut self.arena);
        }
        self.traces.retain(|(step, _)| now - step < RECENT_TICKS);
        self.traces.extend(traces.into_iter().map(|trace| (now, Arc::new(trace))));
        let mut of_now = self.traces.iter().filter(|(step, _)| *step == now);
        of_now.find(|(_, trace)| !trace.hits.is_empty()).map(|(_, trace)| Arc::clone(trace))
    }

    /// Goes to the recorded step nearest to `step`.
    pub(super) fn seek(&mut self, step: u64) -> Result<(), sortie_arena::Error> {
        let step = step.clamp(self.recording.first(), self.recording.last());
        let start = self.recording.start_before(step.saturating_sub(Trails::steps_to_fill(&self.arena)));
        if !(start..=step).contains(&self.arena.steps()) {
            return self.rewind(step);
        }
        while self.arena.steps() < step {
            self.step();
        }
        Ok(())
    }

    /// Flies up to `step` again from a snapshot, which gives the selected ship's traces of it.
    /// The arena is then a new one, with no breakpoints, that counts no visits.
    fn rewind(&mut self, step: u64) -> Result<(), sortie_arena::Error> {
        let start = step.saturating_sub(Trails::steps_to_fill(&self.arena));
        let arena = self.recording.arena_before(start, &Options::default())?;
        if !self.is_in_past() {
            self.counted = (self.arena.engine().trees().clone(), self.census());
        }
        (self.arena, self.traces, self.trails) = (arena, VecDeque::new(), Trails::default());
        while self.arena.steps() < step {
            self.step();
        }
        Ok(())
    }

    /// Makes this step the present. What came after it becomes the ghost.
    pub(super) fn give_up_future(&mut self) {
        if self.is_in_past() {
            let now = self.arena.steps();
            self.ghost = Some((self.recording.cut(now), now));
            self.losses.cut(now);
            self.changes.push(Change::Cut(now));
            self.write_ghost();
        }
    }

    /// Gives the present `trees` and `breakpoints`, and reports on the reload if there was one.
    pub(super) fn keep_up(&mut self, trees: &Sources, breakpoints: &[Breakpoint]) -> Option<Report> {
        let running = self.arena.engine().trees();
        let news: Sources =
            trees.iter().filter(|tree| running.get(tree.name()) != Some(tree)).cloned().collect();
        let names: Vec<&str> = news.iter().map(|tree| tree.name()).collect();
        let label = (!names.is_empty()).then(|| format!("reloaded {}", names.join(", ")));
        let report = label.and_then(|label| self.apply(Input::Reload(news), label).ok()?);
        self.arena.engine_mut().set_breakpoints(breakpoints.to_vec());
        self.arena.engine_mut().set_profiling(true);
        report
    }

    /// Does something to the present, and records it.
    pub(super) fn apply(&mut self, input: Input, label: String) -> Result<Option<Report>, sortie::Error> {
        let report = input.apply(&mut self.arena)?;
        self.recording.add_input(input, label);
        Ok(report)
    }

    fn census(&self) -> PlaceCensus {
        let mut census = PlaceCensus::of(self.arena.engine());
        if self.counted.0 == *self.arena.engine().trees() {
            census.add_visits(&self.counted.1);
        }
        census
    }

    pub(super) fn scene(&self) -> Scene {
        Scene {
            losses: self.losses.clone(),
            has_orders: self.recording.has_orders_by(self.arena.steps()),
            ..Scene::of(&self.arena, &self.trails, self.ship, &self.group)
        }
    }

    /// All of the overview but the histories, the breakpoints and the pause.
    pub(super) fn overview(&self) -> Overview {
        let (arena, mebibytes) = (&self.arena, |bytes: usize| bytes as f64 / f64::from(1 << 20));
        let (used, budget) = (mebibytes(self.recording.bytes()), mebibytes(BUDGET_BYTES));
        Overview {
            is_running: true,
            rewinds: true,
            markers: super::markers::ALL,
            now: arena.steps(),
            first: self.recording.first(),
            last: self.recording.last(),
            tick_seconds: Some(arena.step_seconds()),
            title: self.ship.and_then(|ship| arena.body(ship)).map(|body| title_of(arena, body)),
            watched: self.agent().and_then(|agent| Watched::of(arena.engine(), agent)),
            loss: self.ship.and_then(|ship| self.losses.of(ship)).cloned(),
            traces: self.traces.iter().cloned().collect(),
            inputs: self.recording.labels(),
            trees: arena.engine().trees().clone(),
            census: self.census(),
            faults: arena.engine().faults().cloned().collect(),
            memory: format!("The timeline takes about {used:.1} of its {budget} MiB."),
            ..Overview::default()
        }
    }
}
