//! The thread that flies the battle, so that no step or replay holds up the window.

use std::mem::discriminant;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use sortie::{AgentId, Breakpoint, Place, Report, Sources, Value};
use sortie_arena::{Arena, BodyId, Intervention, Options, Order, Scenario};

use super::flight::{Change, Flight};
use super::present::Present;
use super::recording::Input;
use super::scene::Scene;
use crate::live::events::event_words;
use crate::live::game::{Notices, Overview};

/// A battle of more bodies than this shows no hash, which would slow each move of the timeline.
const MOST_HASHED: usize = 1000;

pub(super) enum Request {
    /// A scenario's name, and a seed in place of its own.
    Start(String, Option<u64>),
    Load(Sources),
    /// At most this many steps: of the recorded past in a replay, else of a new future. None
    /// is begun once `within` has passed, so that the view keeps up.
    Advance {
        steps: u64,
        within: Duration,
        is_replay: bool,
    },
    Step,
    Seek(u64),
    /// Asks only for a reply, which then has the hash.
    Rest,
    /// The ships to select, in order. The one that is watched stays so if it is among them.
    Select(Vec<BodyId>),
    SelectNeighbour {
        is_next: bool,
    },
    SelectAt(Place),
    Toggle(Breakpoint),
    SetVar(String, Value),
    SetList(String, Vec<Value>),
    Send(String, Option<Value>),
    /// To these ships' squadrons, with words for the timeline.
    Order(Vec<BodyId>, Order, String),
    /// To the selected ships, with words for the timeline.
    Intervene(&'static [Intervention], &'static str),
}

/// One answers any number of requests.
#[derive(Default)]
pub(super) struct Reply {
    pub(super) served: usize,
    /// The battle and its seed, unless it cannot be flown.
    pub(super) flying: Option<(Overview, Scene, u64)>,
    pub(super) trouble: Option<String>,
    pub(super) changes: Vec<Change>,
    pub(super) notices: Notices,
    pub(super) has_begun: bool,
    /// It met a breakpoint, the scenario's end or the end of a replay.
    pub(super) has_stopped: bool,
}

/// The thread ends when these are dropped.
pub(super) fn spawn() -> (Sender<Request>, Receiver<Reply>) {
    let ((orders, requests), (tell, replies)) = (channel(), channel());
    let work = move || {
        let (flight, scenario, trouble, is_in_play, reply) = Default::default();
        let mut worker = Worker { present: Present::new(), flight, scenario, trouble, is_in_play, reply };
        while let Ok(first) = requests.recv() {
            let batch = std::iter::once(first).chain(requests.try_iter()).collect();
            if tell.send(worker.serve_all(batch)).is_err() {
                break;
            }
        }
    };
    // If it cannot start, the channels close, and the battle says that it has stopped.
    let _ = std::thread::Builder::new().name("sortie battle".to_owned()).spawn(work);
    (orders, replies)
}

struct Worker {
    present: Present,
    flight: Option<Flight>,
    scenario: Option<(String, Option<u64>)>,
    trouble: Option<String>,
    is_in_play: bool,
    reply: Reply,
}

impl Worker {
    fn serve_all(&mut self, batch: Vec<Request>) -> Reply {
        let served = batch.len();
        let mut batch = batch.into_iter().peekable();
        while let Some(request) = batch.next() {
            // Of a drag's many requests only the last matters.
            let is_overtaken = matches!(request, Request::Load(_) | Request::Seek(_) | Request::Start(..))
                && batch.peek().map(discriminant) == Some(discriminant(&request));
            if !is_overtaken && let Err(error) = self.serve(request) {
                self.reply.notices.report = Some(error.to_string());
            }
        }
        self.is_in_play &= !self.reply.has_stopped;
        // In play the next step brings them soon enough.
        if !self.is_in_play
            && let Some(Err(error)) = self.flight.as_mut().map(Flight::recall_traces)
        {
            self.reply.notices.report = Some(error.to_string());
        }
        self.keep_up();
        let mut reply = Reply { served, trouble: self.trouble.clone(), ..std::mem::take(&mut self.reply) };
        if let Some(flight) = &mut self.flight {
            let mut overview = flight.overview();
            overview.breakpoints = self.present.breakpoints_in(&overview.trees);
            let is_hashed = !self.is_in_play && flight.arena.bodies().len() <= MOST_HASHED;
            overview.hash = is_hashed.then(|| flight.arena.hash());
            reply.changes = std::mem::take(&mut flight.changes);
            reply.flying = Some((overview, flight.scene(), flight.arena.seed()));
        }
        reply
    }

    fn serve(&mut self, request: Request) -> Result<(), Box<dyn std::error::Error>> {
        let (flight, request) = match (&mut self.flight, request) {
            (_, Request::Start(name, seed)) => {
                self.scenario = Some((name, seed));
                self.start();
                return Ok(());
            }
            (_, Request::Load(files)) => {
                self.load(files);
                return Ok(());
            }
            (Some(flight), request) => (flight, request),
            (None, _) => return Ok(()),
        };
        match request {
            Request::Advance { .. } => self.is_in_play = true,
            Request::Step | Request::Seek(_) | Request::Rest => self.is_in_play = false,
            _ => {}
        }
        match request {
            Request::Advance { steps, within, is_replay } => self.advance(steps, within, is_replay),
            Request::Step => {
                let is_replay = flight.is_in_past();
                self.advance(1, Duration::MAX, is_replay);
            }
            Request::Seek(step) => flight.seek(step)?,
            Request::Select(ships) => select_among(flight, ships),
            Request::SelectNeighbour { is_next } => {
                let ship = neighbour(flight, is_next);
                flight.select(ship, flight.group.clone());
            }
            Request::SelectAt(place) => {
                let ships = flight.ships_at(&place);
                select_among(flight, ships);
            }
            Request::Toggle(breakpoint) => {
                if !self.present.toggle(breakpoint, flight.arena.engine().trees()) {
                    return Err("that node is no longer in the tree".into());
                }
            }
            Request::SetVar(name, value) => {
                self.tell_agent(format!("set {name} to {value}"), |agent| Input::SetVar(agent, name, value))?;
            }
            Request::SetList(name, items) => {
                self.tell_agent(format!("changed {name}"), |agent| {
                    Input::SetList(agent, name, items.into())
                })?;
            }
            Request::Send(event, value) => {
                let label = format!("sent {}", event_words(&event, value));
                self.tell_agent(label.clone(), |agent| Input::Send(agent, event, value))?;
                self.reply.notices.report = Some(label);
            }
            Request::Order(ships, order, label) => {
                self.apply(Input::Order(ships.into(), order), label.clone())?;
                self.reply.notices.report = Some(label);
            }
            Request::Intervene(change, words) => {
                let ships = flight.selection();
                let whom =
                    if let [ship] = ships[..] { ship.to_string() } else { format!("{} ships", ships.len()) };
                self.apply(Input::Intervene(ships.into(), change), format!("{words} {whom}"))?;
            }
            Request::Rest | Request::Start(..) | Request::Load(_) => {}
        }
        Ok(())
    }

    fn start(&mut self) {
        let Some((name, seed)) = &self.scenario else { return };
        let (files, mut options) = (self.present.files(), Options::default());
        options.seed = *seed;
        let lay_out = || -> Result<Arena, Box<dyn std::error::Error>> {
            let file = files.get(name).ok_or_else(|| format!("there is no scenario `{name}`"))?;
            Ok(Arena::new(&Scenario::read(file)?, &files, &options)?)
        };
        let (arena, ship) = (lay_out(), self.flight.take().and_then(|flight| flight.ship));
        self.trouble = arena.as_ref().err().map(ToString::to_string);
        self.flight = arena.ok().map(|arena| Flight::begin(arena, ship));
        (self.reply.has_begun, self.reply.has_stopped) = (true, false);
    }

    fn load(&mut self, files: Sources) {
        let name = self.scenario.as_ref().map(|(name, _)| name.as_str());
        let is_scenario_new = name.is_some_and(|name| files.get(name) != self.present.files().get(name));
        let mut report = self.present.load(files);
        let Some(flight) = &mut self.flight else { return self.start() };
        let mut parts = Vec::new();
        if flight.is_in_past() && !report.changed.is_empty() {
            parts.push(format!(
                "changed {}: go on to fly it from here",
                std::mem::take(&mut report.changed).join(", ")
            ));
        } else if !flight.is_in_past() {
            let flown = flight.keep_up(self.present.trees(), self.present.breakpoints()).unwrap_or_default();
            (report.went_on, report.halted) = (flown.went_on, flown.halted);
        }
        parts.extend((!report.changed.is_empty() || !report.held.is_empty()).then(|| report.summary()));
        parts.extend(is_scenario_new.then(|| "the scenario has changed: restart to fly it".to_owned()));
        if !parts.is_empty() {
            self.reply.notices.report = Some(parts.join("; "));
        }
    }

    /// In the present, the battle has the trees and breakpoints as they are now.
    fn keep_up(&mut self) {
        let flight = self.flight.as_mut().filter(|flight| !flight.is_in_past());
        let report =
            flight.and_then(|flight| flight.keep_up(self.present.trees(), self.present.breakpoints()));
        if let Some(report) = report.as_ref().map(Report::summary) {
            self.reply.notices.report = Some(report);
        }
    }

    fn go_on(&mut self) -> Option<&mut Flight> {
        self.flight.as_mut()?.give_up_future();
        self.keep_up();
        self.flight.as_mut()
    }

    fn apply(&mut self, input: Input, label: String) -> Result<(), sortie::Error> {
        self.go_on().map_or(Ok(()), |flight| flight.apply(input, label).map(drop))
    }

    fn tell_agent(
        &mut self,
        label: String,
        input: impl FnOnce(AgentId) -> Input,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let agent = self.flight.as_ref().and_then(Flight::agent).ok_or("no ship is selected")?;
        Ok(self.apply(input(agent), label)?)
    }

    fn advance(&mut self, steps: u64, within: Duration, is_replay: bool) {
        if !is_replay {
            self.go_on();
        }
        let (Some(flight), reply, began) = (&mut self.flight, &mut self.reply, Instant::now()) else {
            return;
        };
        for _ in 0..steps {
            reply.has_stopped |= is_replay && !flight.is_in_past();
            if reply.has_stopped || began.elapsed() > within {
                break;
            }
            if let Some(trace) = flight.step() {
                reply.notices.tell_of_hit(&trace, &flight.overview().title.unwrap_or_default());
                reply.has_stopped = true;
            }
            reply.has_stopped |= !is_replay && flight.arena.steps() == flight.arena.total_steps();
        }
    }
}

fn select_among(flight: &mut Flight, ships: Vec<BodyId>) {
    let ship = flight.ship.filter(|ship| ships.contains(ship)).or(ships.first().copied());
    flight.select(ship.or(flight.ship), ships);
}

/// Within the group, if there is one.
fn neighbour(flight: &Flight, is_next: bool) -> Option<BodyId> {
    let is_in_group = |ship: &BodyId| flight.group.is_empty() || flight.group.binary_search(ship).is_ok();
    let ships = flight.flown_ships().filter(is_in_group);
    let neighbour = match is_next {
        true => ships.clone().find(|&ship| Some(ship) > flight.ship).or(ships.min()),
        false => ships.clone().rfind(|&ship| Some(ship) < flight.ship).or(ships.max()),
    };
    neighbour.or(flight.ship)
}
