//! The game's side of one editor's visit.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use super::announcement::Posted;
use super::connection::{Connection, MESSAGE_BYTES};
use super::inspect::{PlaceCensus, Watched, toggle_breakpoint};
use super::messages::{AGENTS_LISTED, AgentLine, Answer, GameState, Request, SentFault, SentUpdate};
use super::packing::Packer;
use super::recording::{self, Written};
use crate::engine::Pause;
use crate::{AgentId, Engine, Host, Manifest, Report, Sources, Trace, TreeCall};

/// An editor that is silent for this long is taken to be gone.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);
const REQUESTS_A_FRAME: usize = 64;
/// Events kept for the next update. Past this the oldest traces go.
const MOST_EVENTS: usize = 20_000;
/// A game may give each agent overrides of its own.
const MOST_CALLS: usize = 64;
/// Each is sent with its file.
const MOST_ERRORS: usize = 8;
/// These are sent with every update, as their counts change.
const MOST_FAULTS: usize = 100;

pub(super) struct Session {
    connection: Connection,
    last_heard: Instant,
    is_polled: bool,
    watched: Option<AgentId>,
    traces: VecDeque<Trace>,
    events: usize,
    narrowed: Option<Vec<AgentId>>,
    first_listed: usize,
    report: Option<String>,
    sent_trees: Option<Sources>,
    sent_calls: Option<Vec<TreeCall>>,
    packer: Packer,
    written: Written,
}

impl Session {
    pub(super) fn begin(mut connection: Connection, manifest: &Manifest) -> io::Result<Self> {
        connection.send(&Answer::Ok(manifest.to_ron()))?;
        Ok(Self {
            connection,
            last_heard: Instant::now(),
            is_polled: false,
            watched: None,
            traces: VecDeque::new(),
            events: 0,
            narrowed: None,
            first_listed: 0,
            report: None,
            sent_trees: None,
            sent_calls: None,
            packer: Packer::default(),
            written: Written::new(),
        })
    }

    /// One frame's work. An error ends the session.
    pub(super) fn serve<H: Host>(
        &mut self,
        engine: &mut Engine<H>,
        posted: &Posted,
        report: &mut Option<Report>,
    ) -> io::Result<()> {
        self.take_traces(engine);
        for _ in 0..REQUESTS_A_FRAME {
            // The game gets one report a frame, so what follows a reload waits for the next.
            if report.is_some() {
                break;
            }
            match self.connection.receive(MESSAGE_BYTES)? {
                Some(request) => self.obey(request, engine, posted, report),
                None if self.last_heard.elapsed() > PATIENCE => return Err(ErrorKind::TimedOut.into()),
                None => break,
            }
            self.last_heard = Instant::now();
        }
        if let Some(report) = report {
            self.report = Some(report.summary());
        }
        self.written.keep_up(engine);
        let is_stepping = matches!(engine.pause, Pause::StepAsked);
        if self.connection.flush()? && self.is_polled {
            self.is_polled = false;
            let mut update = self.update(engine);
            update.state.is_paused |= is_stepping;
            self.connection.send(&Answer::Ok(update)).inspect_err(|error| {
                let _ = self.connection.send(&Answer::<()>::Err(error.to_string()));
            })?;
        }
        Ok(())
    }

    /// Keeps the watched agent's traces, and pauses for a breakpoint, on the agent that met it.
    fn take_traces<H: Host>(&mut self, engine: &mut Engine<H>) {
        let traces: Vec<Trace> = engine.take_traces().collect();
        let hits = traces.iter().filter(|trace| !trace.hits.is_empty());
        let hit = hits.map(|trace| trace.agent).min_by_key(|&agent| Some(agent) != self.watched);
        if hit.is_some() || engine.pause == Pause::StepTaken {
            engine.pause = Pause::On;
        }
        if let Some(agent) = hit {
            self.watch(engine, agent);
        }
        for trace in traces.into_iter().filter(|trace| Some(trace.agent) == self.watched) {
            while self.events > MOST_EVENTS {
                self.events -= self.traces.pop_front().map_or(self.events, |old| old.events.len() + 1);
            }
            self.events += trace.events.len() + 1;
            self.traces.push_back(trace);
        }
    }

    fn watch<H: Host>(&mut self, engine: &mut Engine<H>, agent: AgentId) {
        if self.watched.replace(agent) != Some(agent) {
            (self.traces, self.events) = Default::default();
            engine.observe([agent]);
            engine.poll_facts();
        }
    }

    fn obey<H: Host>(
        &mut self,
        request: Request,
        engine: &mut Engine<H>,
        posted: &Posted,
        report: &mut Option<Report>,
    ) {
        match request {
            Request::Ping => {}
            Request::Poll => self.is_polled = true,
            Request::Pause => engine.pause = Pause::On,
            Request::Resume => engine.pause = Pause::Off,
            Request::Step => engine.pause = Pause::StepAsked,
            Request::Watch(agent) => self.watch(engine, agent),
            Request::ListFrom(first) => self.first_listed = first,
            Request::Narrow(place) => {
                let agents = place.map(|place| engine.agents_at(&place));
                let others = agents.as_ref().filter(|all| self.watched.is_none_or(|id| !all.contains(&id)));
                if let Some(&first) = others.and_then(|all| all.first()) {
                    self.watch(engine, first);
                }
                (self.narrowed, self.first_listed) = (agents, 0);
            }
            Request::Toggle(breakpoint) => toggle_breakpoint(engine, breakpoint),
            Request::Tell(agent, input) => {
                let note = format!("{}: {input}", name_of(engine, agent));
                match input.apply(engine, agent) {
                    Ok(_) => engine.observer.tap.iter_mut().for_each(|tap| tap.add_note(note.clone())),
                    Err(error) => self.report = Some(error.to_string()),
                }
            }
            Request::Record(true) => {
                if let Err(error) = recording::start(engine, posted) {
                    self.report = Some(error.to_string());
                }
            }
            Request::Record(false) => recording::stop(engine),
            Request::Profile(is_on) => engine.set_profiling(is_on),
            Request::Load(sources) if engine.library.has_seen(&sources) => {}
            Request::Load(sources) => *report = Some(engine.load(&sources)),
        }
    }

    fn update<H: Host>(&mut self, engine: &Engine<H>) -> SentUpdate {
        let watched = self.watched.and_then(|agent| Watched::of(engine, agent));
        self.events = 0;
        SentUpdate { packed: self.packer.pack(watched, self.traces.drain(..)), state: self.state(engine) }
    }

    fn state<H: Host>(&mut self, engine: &Engine<H>) -> GameState {
        let list: Vec<AgentId> = match &self.narrowed {
            Some(agents) => agents.iter().copied().filter(|&id| engine.tree(id).is_some()).collect(),
            None => engine.agents().collect(),
        };
        let first_listed = self.first_listed.min(list.len().saturating_sub(AGENTS_LISTED));
        let lines = list[first_listed..].iter().take(AGENTS_LISTED).filter_map(|&id| {
            let tasks = engine.running_tasks(id).map(str::to_owned).collect();
            Some(AgentLine { id, name: name_of(engine, id), tree: engine.tree(id)?.to_string(), tasks })
        });
        let trees = (self.sent_trees.as_ref() != Some(engine.trees())).then(|| engine.trees().clone());
        self.sent_trees = trees.clone().or(self.sent_trees.take());
        let calls = engine.roster.by_call.keys().filter(|call| call.has_args()).take(MOST_CALLS);
        let calls = Some(calls.cloned().collect());
        let has_new_calls = std::mem::replace(&mut self.sent_calls, calls) != self.sent_calls;
        let errors = engine.problems().errors().take(MOST_ERRORS);
        let errors = errors
            .map(|error| ([error.source.clone()].into_iter().collect(), error.span, error.message.clone()));
        GameState {
            errors: self.report.is_some().then(|| errors.collect()),
            faults: engine.faults().take(MOST_FAULTS).map(SentFault::new).collect(),
            is_paused: engine.is_paused(),
            census: PlaceCensus::of(engine),
            breakpoints: engine.breakpoints().to_vec(),
            agents: lines.collect(),
            first_listed,
            list_length: list.len(),
            is_narrowed: self.narrowed.is_some(),
            trees,
            calls: self.sent_calls.clone().filter(|_| has_new_calls),
            watched_name: self.watched.map(|agent| name_of(engine, agent)),
            report: self.report.take(),
            recording: recording::describe(engine),
        }
    }
}

fn name_of<H: Host>(engine: &Engine<H>, agent: AgentId) -> String {
    engine.name(agent).map_or_else(|| agent.to_string(), str::to_owned)
}
