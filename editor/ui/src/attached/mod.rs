//! Somebody's running game, reached through the debug link.
//!
//! While the game records, the panels show its recording: see `past`. A large crowd does not record until it
//! is asked to, and they then show only what `recent` has kept of one agent.

mod connection;
mod edits;
mod list;
mod past;
mod recent;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use sortie::tools::link::{GameState, LiveRecording, Request, Update, Watched};
use sortie::tools::{AgentInput, follow_breakpoints};
use sortie::{AgentId, Manifest, Sources};

use self::connection::LinkEvent;
use self::edits::Edits;
use self::past::Past;
use self::recent::Recent;
use crate::live::game::{GameRequest, LiveGame, Notices, Overview};
use crate::simulated::SimulatedGame;

const POLL_EVERY: Duration = Duration::from_millis(40);
/// Counting visits and recording slow each tick, so in a larger crowd they wait to be asked for.
const MOST_AGENTS_UNASKED: usize = 500;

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
    /// The game's recording. It stays when the game has gone, until the next one is attached.
    past: Option<Past>,
    /// The temporary recording that the last game left when it died. It is named until the next one attaches.
    left_behind: Option<PathBuf>,
    edits: Edits,
    is_counting: bool,
    /// Whether the recording was shown at an earlier moment than its last, on the previous frame.
    was_in_past: bool,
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
            past: None,
            left_behind: None,
            edits,
            is_counting: false,
            was_in_past: false,
            is_stale: false,
            overview,
            notices,
        }
    }

    fn ask(&self, request: Request) {
        // The thread outlives this, unless it could not start, which `link` then says.
        let _ = self.requests.send(request);
    }

    /// Returns the player of the game's recording, once that has something to show.
    fn player(&self) -> Option<&SimulatedGame> {
        self.past.as_ref().filter(|past| past.is_shown()).map(|past| &past.player)
    }

    fn player_mut(&mut self) -> Option<&mut SimulatedGame> {
        self.past.as_mut().filter(|past| past.is_shown()).map(|past| &mut past.player)
    }

    fn follow_recording(&mut self, recording: Option<LiveRecording>) {
        match (&mut self.past, recording) {
            // A recording that is begun again at the same path counts its frames from the start.
            (Some(past), Some(now))
                if past.recording.path == now.path && past.recording.frame <= now.frame =>
            {
                past.recording = now;
            }
            (past, now) => *past = now.map(Past::open),
        }
    }

    /// Moves the recording's player on, and takes over what it has for the shell.
    fn keep_past_up(&mut self, ctx: &egui::Context) {
        let Some(past) = &mut self.past else { return };
        self.is_stale |= past.frame(ctx, self.recent.agent);
        let notices = std::mem::take(past.player.notices());
        if !past.is_shown() {
            return;
        }
        self.notices.report = notices.report.or(self.notices.report.take());
        self.notices.focus = notices.focus.or(self.notices.focus.take());
        self.notices.chosen_agent = notices.chosen_agent.or(self.notices.chosen_agent);
        if self.is_stale {
            past.add_present(&self.overview, self.present.as_ref());
        }
        // The player is paused whenever it does not replay, even while the game runs.
        past.player.overview_mut().is_paused &= self.overview.is_paused || !self.overview.is_running;
        // The lists of agents go back in time without an order, and that pauses the game as the timeline
        // does.
        let is_in_past = past.player.overview().is_in_past();
        if !std::mem::replace(&mut self.was_in_past, is_in_past) && is_in_past && !self.overview.is_paused {
            self.ask(Request::Pause);
        }
    }

    /// Carries out an order on time or on the selection, in a game whose recording is shown. Returns the
    /// order if the link must have it too.
    fn order_past(&mut self, order: GameRequest) -> Option<GameRequest> {
        let has_game = self.overview.is_running;
        let Some(player) = self.player_mut() else { return Some(order) };
        let (own, for_link) = match order {
            GameRequest::Toggle(_)
            | GameRequest::Tell(_)
            | GameRequest::SetFact(..)
            | GameRequest::Load(_) => return Some(order),
            _ if !has_game => (order, None),
            GameRequest::Pause | GameRequest::Seek(_) => (order, Some(GameRequest::Pause)),
            GameRequest::Play => (GameRequest::Seek(u64::MAX), Some(order)),
            GameRequest::Step if !player.overview().is_in_past() => return Some(order),
            GameRequest::SelectAt(place) => {
                (GameRequest::SelectAt(place.clone()), Some(GameRequest::SelectAt(place)))
            }
            GameRequest::Step | GameRequest::Replay | GameRequest::SelectNeighbour { .. } => (order, None),
        };
        player.order(own);
        for_link
    }

    fn take(&mut self, event: LinkEvent) {
        (self.polled, self.is_stale) = (None, true);
        match event {
            LinkEvent::Update(update) => self.take_update(*update),
            LinkEvent::Connected(name, manifest) => {
                (self.link, self.manifest, self.past) = (Ok(name), manifest, None);
            }
            LinkEvent::Waiting(reason) => {
                if let Ok(name) = std::mem::replace(&mut self.link, Err(reason)) {
                    let temporary =
                        self.past.iter().map(|past| &past.recording).find(|own| own.is_for_editor);
                    self.left_behind = temporary.map(|own| own.path.clone());
                    self.report_link(format!("lost the link to {name}"));
                }
                (self.state, self.present, self.recent) = Default::default();
                // The breakpoints wait for the game to come back.
                let Overview { trees, breakpoints, .. } = std::mem::take(&mut self.overview);
                self.overview = Overview { trees, breakpoints, ..Overview::default() };
            }
        }
    }

    /// Reports a change of the link. A game that ends in good order deletes its temporary recording, so a file
    /// that is still there shows a crash, and the user is told where it is.
    fn report_link(&mut self, change: String) {
        self.notices.report = Some(match self.left_behind.as_ref().filter(|path| path.exists()) {
            Some(path) => format!("{change}; the last run's recording stays for a day at {}", path.display()),
            None => change,
        });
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
        self.follow_recording(state.recording.clone());
        self.past.iter_mut().for_each(|past| past.look_for_hit(&traces));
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
        // The game must watch the selected agent, for its reasons and for its vars as they are now.
        let selected = self.past.as_ref().filter(|past| past.is_shown()).and_then(Past::agent);
        if let Some(agent) = selected.filter(|&agent| Some(agent) != sent) {
            self.ask(Request::Watch(agent));
        }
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
        if let Ok(name) = &self.link {
            self.report_link(format!("attached to {name}"));
        }
        self.left_behind = None;

        trees.extend(edits.iter().cloned());
        self.load(edits);
        let Overview { breakpoints, trees: old_trees, .. } = &self.overview;
        for breakpoint in follow_breakpoints(breakpoints, old_trees, &trees, &self.manifest) {
            self.ask(Request::Toggle(breakpoint));
        }
        self.is_counting = state.list_length <= MOST_AGENTS_UNASKED;
        self.ask(Request::Profile(self.is_counting));
        self.ask(Request::Record(state.list_length <= MOST_AGENTS_UNASKED));
    }

    fn load(&self, texts: Sources) {
        if texts.iter().next().is_some() {
            self.ask(Request::Load(texts));
        }
    }

    fn selected(&self) -> Option<AgentId> {
        match self.player() {
            Some(player) => player.overview().watched.as_ref().map(|watched| watched.agent),
            None => self.recent.agent,
        }
    }

    /// Does something to the selected agent, and marks that on the timeline.
    fn tell_agent(&mut self, input: AgentInput) {
        let Some(agent) = self.selected() else { return };
        self.overview.inputs.push((self.recent.last(), input.to_string().into()));
        self.ask(Request::Tell(agent, input));
    }

    /// Selects an agent on the user's behalf.
    fn choose(&mut self, agent: AgentId) {
        self.notices.chosen_agent = Some(agent);
        match self.player_mut() {
            Some(player) => player.select_agent(agent),
            None => self.ask(Request::Watch(agent)),
        }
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
        self.keep_past_up(ctx);
        if self.is_stale {
            self.recent.show(self.present.as_ref(), self.state.watched_name.as_deref(), &mut self.overview);
        }
        std::mem::take(&mut self.is_stale)
    }

    fn order(&mut self, order: GameRequest) {
        self.is_stale = true;
        let Some(order) = self.order_past(order) else { return };
        match order {
            GameRequest::Pause => self.ask(Request::Pause),
            GameRequest::Play | GameRequest::Replay => {
                self.recent.cursor = None;
                self.ask(Request::Resume);
            }
            GameRequest::Step if self.overview().is_in_past() => {
                self.recent.cursor = Some(self.overview.now + 1)
            }
            GameRequest::Step => {
                self.recent.cursor = None;
                self.ask(Request::Step);
            }
            GameRequest::Seek(tick) => {
                self.recent.cursor = Some(tick);
                self.ask(Request::Pause);
            }
            GameRequest::SelectNeighbour { is_next } => self.select_neighbour(is_next),
            GameRequest::SelectAt(place) => self.ask(Request::Narrow(Some(place))),
            GameRequest::Toggle(breakpoint) if self.link.is_ok() => self.ask(Request::Toggle(breakpoint)),
            GameRequest::Toggle(breakpoint) => self.overview.breakpoints.retain(|set| *set != breakpoint),
            GameRequest::Tell(input) => self.tell_agent(input),
            GameRequest::SetFact(..) => {}
            GameRequest::Load(texts) => {
                let changed = self.edits.changed_among(&texts);
                self.load(changed);
            }
        }
    }

    fn overview(&self) -> &Overview {
        self.player().map_or(&self.overview, |player| player.overview())
    }

    fn notices(&mut self) -> &mut Notices {
        &mut self.notices
    }

    fn view_ui(&mut self, ui: &mut egui::Ui) {
        self.pane_ui(ui);
    }

    fn roster_title(&self) -> Option<&'static str> {
        self.player()?.roster_title()
    }

    fn roster_ui(&mut self, ui: &mut egui::Ui) {
        self.player_mut().into_iter().for_each(|player| player.roster_ui(ui));
    }

    fn stuck_ui(&mut self, ui: &mut egui::Ui) {
        match self.player_mut() {
            Some(player) => player.stuck_ui(ui),
            None => _ = ui.weak("Stuck agents are found while the game records. Tick Record, above."),
        }
    }

    fn stuck_count(&self) -> usize {
        self.player().map_or(0, |player| player.stuck_count())
    }

    fn is_waiting(&self) -> bool {
        self.player().is_some_and(|player| player.is_waiting())
    }
}
