//! Somebody's running game, reached through the debug link.

mod connection;
mod edits;
mod list;
mod recent;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use sortie::tools::link::{GameState, Request, Update, Watched};
use sortie::tools::{AgentInput, follow_breakpoints};
use sortie::{AgentId, Manifest, Sources};

use self::connection::LinkEvent;
use self::edits::Edits;
use self::recent::Recent;
use crate::live::game::{LiveGame, Notices, Order, Overview};

const POLL_EVERY: Duration = Duration::from_millis(40);
/// Counting visits slows each tick, so in a larger crowd it waits to be asked for.
const MOST_COUNTED_UNASKED: usize = 500;

/// Which running game to attach to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attach {
    /// The one that started last.
    #[default]
    Latest,
    /// The one that gave this name to `Engine::listen`.
    Named(String),
}

pub(crate) struct AttachedGame {
    requests: Sender<Request>,
    events: Receiver<LinkEvent>,
    /// The game's name, or why there is none.
    link: Result<String, String>,
    manifest: Manifest,
    /// When the poll that has yet to be answered was sent.
    polled: Option<Instant>,
    state: GameState,
    present: Option<Watched>,
    recent: Recent,
    /// The agent that the user has chosen, until the game has sent it.
    chosen: Option<AgentId>,
    edits: Edits,
    is_counting: bool,
    is_stale: bool,
    overview: Overview,
    notices: Notices,
}

impl AttachedGame {
    pub(crate) fn new(attach: Attach, state_folder: Option<PathBuf>) -> Self {
        let (requests, events) = connection::connect(attach, state_folder);
        let (manifest, polled, state, present, recent, edits, overview, notices) = Default::default();
        Self {
            requests,
            events,
            link: Err("Looking for a game".to_owned()),
            manifest,
            polled,
            state,
            present,
            recent,
            chosen: None,
            edits,
            is_counting: false,
            is_stale: false,
            overview,
            notices,
        }
    }

    fn ask(&self, request: Request) {
        // The thread outlives this, unless it could not start, which `link` then says.
        let _ = self.requests.send(request);
    }

    fn take(&mut self, event: LinkEvent) {
        (self.polled, self.is_stale) = (None, true);
        match event {
            LinkEvent::Update(update) => self.take_update(*update),
            LinkEvent::Connected(name, manifest) => (self.link, self.manifest) = (Ok(name), manifest),
            LinkEvent::Waiting(reason) => {
                if let Ok(name) = std::mem::replace(&mut self.link, Err(reason)) {
                    self.notices.report = Some(format!("lost the link to {name}"));
                }
                (self.state, self.present, self.recent) = Default::default();
                // The breakpoints wait for the game to come back.
                let Overview { trees, breakpoints, .. } = std::mem::take(&mut self.overview);
                self.overview = Overview { trees, breakpoints, ..Overview::default() };
            }
        }
    }

    fn take_update(&mut self, Update { mut state, watched, traces }: Update) {
        if !self.overview.is_running {
            self.greet(&state);
        } else if let Some(trees) = state.trees.as_ref().and_then(|trees| self.edits.follow(trees)) {
            self.notices.remote_trees = Some((self.manifest.clone(), trees));
        }
        if state.calls.is_some() {
            self.notices.remote_calls = state.calls.take();
        }
        if let Some(errors) = state.errors.take() {
            let placed = errors.into_iter().filter_map(|(file, span, cause)| {
                Some(sortie::Problem::error(file.iter().next()?, span, cause))
            });
            self.notices.remote_errors = Some(placed.collect());
        }
        for trace in traces {
            self.notices.tell_of_hit(&trace, state.watched_name.as_deref().unwrap_or_default());
            let is_hit = !trace.hits.is_empty();
            self.recent.push(trace, &mut self.overview);
            // A game with a fixed step may tick again before it comes to pause.
            self.recent.cursor = self.recent.cursor.or(is_hit.then(|| self.recent.last()));
        }
        self.recent.cursor = self.recent.cursor.filter(|&cursor| cursor < self.recent.last());
        match (&watched, state.agents.first()) {
            (Some(watched), _) => self.recent.follow(watched.agent, &mut self.overview),
            (None, Some(first)) if self.recent.agent.is_none() => self.ask(Request::Watch(first.id)),
            _ => {}
        }
        let sent = watched.as_ref().map(|watched| watched.agent);
        self.notices.has_chosen_agent |= self.chosen.take_if(|chosen| Some(*chosen) == sent).is_some();
        if let Some(report) = state.report.take() {
            self.overview.inputs.push((self.recent.last(), report.as_str().into()));
            self.notices.report = Some(report);
        }
        let overview = &mut self.overview;
        overview.trees = state.trees.take().unwrap_or_else(|| overview.trees.clone());
        overview.faults = state.faults.drain(..).filter_map(|fault| fault.resolve(&overview.trees)).collect();
        overview.census = std::mem::take(&mut state.census);
        overview.breakpoints = std::mem::take(&mut state.breakpoints);
        (overview.is_running, overview.is_paused) = (true, state.is_paused);
        (self.state, self.present) = (state, watched);
    }

    /// Hands the shell the game's trees, and gives a restarted game its edits and breakpoints again.
    fn greet(&mut self, state: &GameState) {
        let mut trees = state.trees.clone().unwrap_or_default();
        let (unedited, edits) = self.edits.begin_again(&trees);
        self.notices.remote_trees = Some((self.manifest.clone(), unedited));
        self.notices.report = self.link.as_ref().ok().map(|name| format!("attached to {name}"));

        trees.extend(edits.iter().cloned());
        self.load(edits);
        let Overview { breakpoints, trees: old_trees, .. } = &self.overview;
        for breakpoint in follow_breakpoints(breakpoints, old_trees, &trees, &self.manifest) {
            self.ask(Request::Toggle(breakpoint));
        }
        self.is_counting = state.list_length <= MOST_COUNTED_UNASKED;
        self.ask(Request::Profile(self.is_counting));
    }

    fn load(&self, texts: Sources) {
        if texts.iter().next().is_some() {
            self.ask(Request::Load(texts));
        }
    }

    /// Does something to the selected agent, and marks that on the timeline.
    fn tell_agent(&mut self, input: AgentInput) {
        let Some(agent) = self.recent.agent else { return };
        self.overview.inputs.push((self.recent.last(), input.to_string().into()));
        self.ask(Request::Tell(agent, input));
    }

    /// Selects an agent on the user's behalf.
    fn choose(&mut self, agent: AgentId) {
        self.chosen = Some(agent);
        self.ask(Request::Watch(agent));
    }

    fn select_neighbour(&mut self, is_next: bool) {
        let agents = &self.state.agents;
        let index = agents.iter().position(|line| Some(line.id) == self.recent.agent);
        let index =
            index.map_or(0, |index| (index + if is_next { 1 } else { agents.len() - 1 }) % agents.len());
        if let Some(line) = agents.get(index) {
            self.choose(line.id);
        }
    }
}

impl LiveGame for AttachedGame {
    fn frame(&mut self, ctx: &egui::Context) -> bool {
        while let Ok(event) = self.events.try_recv() {
            self.take(event);
        }
        if self.link.is_ok() && self.polled.is_none() {
            self.polled = Some(Instant::now());
            self.ask(Request::Poll);
        }
        // egui takes its guess at a frame's length off the delay.
        let frame = Duration::from_secs_f32(ctx.input(|input| input.predicted_dt));
        ctx.request_repaint_after(frame + if self.link.is_ok() { POLL_EVERY } else { 5 * POLL_EVERY });
        if self.is_stale {
            self.recent.show(self.present.as_ref(), self.state.watched_name.as_deref(), &mut self.overview);
        }
        std::mem::take(&mut self.is_stale)
    }

    fn order(&mut self, order: Order) {
        self.is_stale = true;
        match order {
            Order::Pause => self.ask(Request::Pause),
            Order::Play | Order::Replay => {
                self.recent.cursor = None;
                self.ask(Request::Resume);
            }
            Order::Step if self.overview.is_in_past() => self.recent.cursor = Some(self.overview.now + 1),
            Order::Step => {
                self.recent.cursor = None;
                self.ask(Request::Step);
            }
            Order::Seek(tick) => {
                self.recent.cursor = Some(tick);
                self.ask(Request::Pause);
            }
            Order::SelectNeighbour { is_next } => self.select_neighbour(is_next),
            Order::SelectAt(place) => self.ask(Request::Narrow(Some(place))),
            Order::Toggle(breakpoint) if self.link.is_ok() => self.ask(Request::Toggle(breakpoint)),
            Order::Toggle(breakpoint) => self.overview.breakpoints.retain(|set| *set != breakpoint),
            Order::Tell(input) => self.tell_agent(input),
            Order::Load(texts) => {
                let changed = self.edits.changed_among(&texts);
                self.load(changed);
            }
        }
    }

    fn overview(&self) -> &Overview {
        &self.overview
    }

    fn notices(&mut self) -> &mut Notices {
        &mut self.notices
    }

    fn view_ui(&mut self, ui: &mut egui::Ui) {
        egui::Frame::new().inner_margin(8).show(ui, |ui| self.list_ui(ui));
    }
}
