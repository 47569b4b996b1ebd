//! A game that implements `Simulation`, as the window sees it.
//!
//! A server owns the game, on a thread or in the game's own program. This side sends it requests, and keeps
//! the last frame that came back for the panels to show. It never waits for the server. It also keeps all
//! that a new server must be told, so a game that crashes or hangs is replaced at the next restart, and no
//! work is lost.
//!
//! A try-out is a simulation whose view is a panel of controls. See `by_hand`.
//!
//! A recording has a server too, which can seek and select but takes no changes. See `recorded`.

mod by_hand;
mod clock;
mod connection;
mod controls;
mod gauges;
mod menu;
mod recorded;
mod roster;
mod stuck;
mod trouble;

use std::mem::take;
use std::time::Duration;

use sortie::draw::Subject;
use sortie::{Breakpoint, Fault, Manifest, Source, Sources};
use sortie_sim::session::{Backend, Frame, Message, Request};
use sortie_sim::timeline::{History, HistoryChange, HistoryFeed, Moment};
use sortie_sim::{Aim, Assignment, GameInfo, Gauge, Launch, MenuItem};

use self::clock::Clock;
pub(crate) use self::connection::Connection;
use self::stuck::StuckList;
use crate::live::game::{GameRequest, LiveGame, Notices, Overview, Runnable};
use crate::view::View;

/// The name that is shown for the scenario of a game that has no scenario file.
const NO_SCENARIO: &str = "the defaults";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Motion {
    Paused,
    Playing,
    Replaying,
}

pub(crate) struct SimulatedGame {
    connection: Connection,
    manifest: Manifest,
    /// The editor's open files. For a recording, these are the trees of the moment that is shown.
    files: Sources,
    /// The scenario's name, or `None` for the game's defaults.
    scenario: Option<String>,
    /// The scenario's text when the run began.
    started: Option<Source>,
    /// The seed for the next restart, or `None` for the scenario's own.
    seed: Option<u64>,
    /// The caption of a run on other files than the open ones, such as one run of a comparison.
    shown_run: Option<String>,
    /// The last known breakpoints, and the trees that their places refer to.
    breakpoints: (Sources, Vec<Breakpoint>),
    /// The tree in the editor's open tab.
    open_tree: Option<String>,
    /// What the open right-click menu is for, as the server was last told.
    aim: Option<Aim>,
    /// True if that menu was drawn since the last call of `frame`.
    was_menu_drawn: bool,
    /// True from the request for a new run until its first frame. Frames of the old run may still come.
    is_starting: bool,
    motion: Motion,
    clock: Clock,

    // These five come from the server's last frame.
    moment: Moment,
    /// Why the game cannot start.
    trouble: Option<String>,
    menu: Vec<MenuItem>,
    gauges: Vec<Gauge>,
    assignments: Vec<Assignment>,

    /// Present in a try-out.
    by_hand: Option<by_hand::ByHand>,
    feed: HistoryFeed,
    stuck: StuckList,
    view: View,
    overview: Overview,
    notices: Notices,
}

impl SimulatedGame {
    /// Starts the game on a scenario among `files`. The user's own scenarios come before the built-in ones.
    pub(crate) fn new(connection: Connection, info: &GameInfo, files: &Sources) -> Self {
        let own = files.iter().filter(|file| file.path().is_some());
        let first = info.first_scenario(own).or_else(|| info.first_scenario(files.iter()));
        let mut game = Self::paused(connection, info.manifest.clone(), files.clone());
        (game.scenario, game.motion) = (first.map(|file| file.name().to_owned()), Motion::Playing);
        game.is_starting = true;
        game.ask(Request::Load(files.clone()));
        game.ask(Request::Start { scenario: game.scenario.clone(), seed: None });
        game
    }

    /// Creates a client that has asked its server for nothing yet.
    fn paused(connection: Connection, manifest: Manifest, files: Sources) -> Self {
        Self {
            connection,
            manifest,
            files,
            scenario: None,
            started: None,
            seed: None,
            shown_run: None,
            breakpoints: Default::default(),
            open_tree: None,
            aim: None,
            was_menu_drawn: false,
            is_starting: false,
            motion: Motion::Paused,
            clock: Clock::new(),
            moment: Moment::default(),
            trouble: None,
            menu: Vec::new(),
            gauges: Vec::new(),
            assignments: Vec::new(),
            by_hand: None,
            feed: HistoryFeed::default(),
            stuck: StuckList::default(),
            view: View::default(),
            overview: Overview::default(),
            notices: Notices::default(),
        }
    }

    fn ask(&mut self, request: Request) {
        self.connection.send(request);
    }

    /// Selects what the user has clicked.
    fn choose(&mut self, subjects: Vec<Subject>) {
        let body = self.moment.drawing.bodies.iter().find(|body| subjects == [body.subject]);
        self.notices.chosen_agent = match subjects[..] {
            [Subject::Agent(agent)] => Some(agent),
            _ => body.and_then(|body| body.agent),
        };
        self.ask(Request::Select(subjects));
    }

    fn pause_for(&mut self, request: Request) {
        self.motion = Motion::Paused;
        self.ask(request);
    }

    fn scenario_name(&self) -> &str {
        let tried = self.by_hand.as_ref().map(|by_hand| by_hand.tree.as_str());
        tried.or(self.scenario.as_deref()).unwrap_or(NO_SCENARIO)
    }

    fn scenario_file(&self) -> Option<&Source> {
        self.files.get(self.scenario.as_deref()?)
    }

    /// Starts afresh on the open files. A pause stays, so that the user can step from the start, unless the
    /// pause was only for the scenario's end.
    fn restart(&mut self) {
        if self.moment.is_at_end || self.motion == Motion::Replaying {
            self.motion = Motion::Playing;
        }
        if self.shown_run.take().is_some() {
            self.ask(Request::Load(self.files.clone()));
        }
        self.start(Request::Start { scenario: self.scenario.clone(), seed: self.seed });
    }

    /// Sends a request that starts a run. If the server must be replaced, the new one is told what the old
    /// one knew.
    fn start(&mut self, request: Request) {
        self.is_starting = true;
        if !self.connection.needs_replacing() {
            return self.ask(request);
        }
        self.start_with(self.connection.backend.clone(), request);
    }

    /// Starts a run on a new server.
    fn start_with(&mut self, backend: Backend, request: Request) {
        (self.connection, self.is_starting) = (Connection::open(backend), true);
        (self.feed, self.stuck, self.overview, self.aim) = Default::default();
        self.overview.is_by_hand = self.by_hand.is_some();
        let (trees, breakpoints) = self.breakpoints.clone();
        self.ask(Request::Load(self.files.clone()));
        self.ask(Request::SetBreakpoints(trees, breakpoints));
        self.ask(Request::SetOpenTree(self.open_tree.clone()));
        self.ask(request);
        if self.moment.selected.is_some() {
            self.ask(Request::Select(self.moment.selection()));
        }
    }

    /// Takes in all that the server has sent. Returns true if there was a frame.
    fn receive(&mut self) -> bool {
        let mut has_frame = false;
        while let Some(message) = self.connection.receive() {
            match message {
                Message::Frame(frame) => {
                    self.take_frame(*frame);
                    has_frame = true;
                }
                Message::History(change) => self.change_history(change),
                Message::Stuck(found) => self.take_stuck(found),
                // A program that was built again may have other nodes.
                Message::Hello(info) if matches!(self.connection.backend, Backend::Program(_)) => {
                    self.manifest = info.manifest.clone();
                    self.notices.remote_trees = Some((info.manifest, info.files));
                }
                Message::Hello(_) | Message::Progress(..) | Message::Done(_) => {}
            }
        }
        if !self.connection.is_waiting() {
            self.notices.focus = self.stuck.take_focus().or(self.notices.focus.take());
        }
        // The last picture stays, but nothing takes orders and no more history will come.
        if self.connection.failure().is_some() && take(&mut self.overview.is_running) {
            self.feed = HistoryFeed::default();
            self.notices.report = Some("the game has stopped".to_owned());
        }
        has_frame
    }

    fn take_frame(&mut self, frame: Frame) {
        (self.menu, self.gauges, self.assignments) = (frame.menu, frame.gauges, frame.assignments);
        self.trouble = frame.trouble;
        self.notices.report = frame.report.or(self.notices.report.take());
        self.is_starting &= !frame.has_begun;
        if frame.has_stopped && !self.is_starting {
            self.motion = Motion::Paused;
        }
        let Some(mut moment) = frame.moment else {
            (self.moment, self.overview) = Default::default();
            self.overview.is_by_hand = self.by_hand.is_some();
            return;
        };
        let history = self.overview.history.split_off(&moment.first);
        self.overview = overview_of(&mut moment, history, take(&mut self.overview.ghost), frame.hash);
        self.breakpoints = (moment.trees.clone(), moment.breakpoints.clone());
        if frame.has_hit
            && let Some(trace) = self.overview.traces_now().find(|trace| !trace.hits.is_empty())
        {
            self.notices.tell_of_hit(trace, moment.title.as_deref().unwrap_or_default());
        }
        if frame.has_begun {
            (self.seed, self.started) = (Some(moment.seed), self.scenario_file().cloned());
            self.clock.hold(moment.time);
            self.view.begin(self.scenario.as_deref().unwrap_or(NO_SCENARIO), &moment);
        }
        self.moment = moment;
        self.take_given(frame.facts, frame.has_begun);
        if self.is_recording() {
            self.take_recorded_moment();
        } else if frame.has_begun {
            self.stuck.forget();
        }
    }

    fn change_history(&mut self, change: HistoryChange) {
        // A backfill may have found that the game is not deterministic, which only a frame can say.
        if matches!(change, HistoryChange::End(_)) {
            self.ask(Request::Poll);
        }
        self.feed.apply(change, [&mut self.overview.history, &mut self.overview.ghost]);
    }

    /// Asks for the steps that are due after `seconds` of real time, once the last request has been answered.
    fn play(&mut self, seconds: f64) {
        if self.motion == Motion::Paused || !self.overview.is_running {
            return self.clock.hold(self.moment.time);
        }
        let steps = self.clock.run(seconds, self.moment.time, self.moment.step_seconds);
        if steps > 0 && !self.connection.is_waiting() {
            let within = Duration::from_secs_f64(seconds.clamp(0.04, 0.25));
            self.ask(Request::Advance { steps, within, is_replay: self.motion == Motion::Replaying });
        }
    }

    fn load(&mut self, mut files: Sources) {
        files.extend(self.by_hand.as_ref().map(by_hand::ByHand::scenario));
        if files != self.files {
            (self.files, self.shown_run) = (files.clone(), None);
            self.ask(Request::Load(files));
        }
    }

    /// Fills `ui` with the world, below any warnings.
    pub(crate) fn world_ui(&mut self, ui: &mut egui::Ui, caption: Option<&str>) {
        // The scope keeps the view's id the same, however many warnings are above it.
        ui.scope(|ui| self.warnings_ui(ui));
        if let Some(trouble) = &self.trouble {
            return trouble::cannot_start_ui(ui, self.scenario_name(), trouble);
        }
        let lead = self.clock.lead(self.moment.time);
        let (response, picked) = self.view.ui(ui, &self.moment, &self.overview, lead, caption);
        if let Some(subjects) = picked {
            self.choose(subjects);
        }
        self.offer_ui(ui, response.rect);
        if let Some(aim) = self.view.aim.filter(|_| !self.is_recording()) {
            response.context_menu(|ui| self.menu_ui(ui, aim));
        }
    }

    fn toggle(&mut self, breakpoint: Breakpoint) {
        if self.connection.failure().is_none() {
            return self.ask(Request::Toggle(breakpoint));
        }
        self.overview.breakpoints.retain(|set| *set != breakpoint);
        self.breakpoints.1.retain(|set| *set != breakpoint);
    }
}

/// Returns what the panels show of `moment`. The parts that only the panels read are moved out of it.
fn overview_of(moment: &mut Moment, history: History, ghost: History, hash: Option<u64>) -> Overview {
    let named = |fault: &Fault| Some((fault.agent, moment.listed_for(fault.agent)?.name.clone()));
    let fault_names = moment.faults.iter().filter_map(named).collect();
    Overview {
        is_running: true,
        is_paused: false,
        rewinds: moment.can_rewind,
        is_recorded: false,
        is_read_only: false,
        is_by_hand: false,
        live_trace: None,
        entity_names: take(&mut moment.entity_names),
        now: moment.now,
        first: moment.first,
        last: moment.last,
        tick_seconds: Some(moment.step_seconds),
        time: moment.time,
        title: moment.title.clone(),
        watched: moment.watched.clone(),
        loss: moment.selected.and_then(|subject| moment.losses.get(&subject)).cloned(),
        traces: moment.traces.clone(),
        history,
        ghost,
        inputs: moment.inputs.clone(),
        trees: moment.trees.clone(),
        census: take(&mut moment.census),
        faults: take(&mut moment.faults),
        fault_names,
        breakpoints: moment.breakpoints.clone(),
        hash,
        memory: take(&mut moment.memory),
        gaps: moment.gaps.clone(),
        is_loading: false,
        lacks_reasons: moment.lacks_reasons,
    }
}

impl LiveGame for SimulatedGame {
    fn frame(&mut self, ctx: &egui::Context) -> bool {
        let has_changed = self.receive();
        if !take(&mut self.was_menu_drawn) && self.aim.take().is_some() {
            self.ask(Request::Aim(None));
        }
        self.keep_stuck_up(ctx);
        self.play(ctx.input(|input| input.stable_dt).into());
        let has_failed = self.connection.failure().is_some();
        self.overview.is_paused = self.motion == Motion::Paused || has_failed;
        self.overview.is_loading = self.feed.is_busy();
        let is_playing = self.overview.is_running && !self.overview.is_paused;
        if self.connection.silence().is_some() {
            ctx.request_repaint_after_secs(0.2);
        } else if is_playing || self.connection.is_waiting() || (self.feed.is_busy() && !has_failed) {
            ctx.request_repaint();
        } else if matches!(self.connection.backend, Backend::Program(_)) && !has_failed {
            // A program can also end while it is paused.
            ctx.request_repaint_after_secs(1.0);
        }
        has_changed
    }

    fn order(&mut self, order: GameRequest) {
        match order {
            GameRequest::Pause => self.pause_for(Request::Pause),
            GameRequest::Play if self.is_recording() => self.play_recording(),
            GameRequest::Toggle(_) | GameRequest::Tell(_) | GameRequest::Load(_) if self.is_recording() => {}
            GameRequest::Play => self.motion = Motion::Playing,
            GameRequest::Replay => self.motion = Motion::Replaying,
            GameRequest::Step => self.pause_for(Request::Step),
            GameRequest::Seek(step) if self.overview.rewinds => self.pause_for(Request::Seek(step)),
            GameRequest::Seek(_) => {}
            GameRequest::SelectNeighbour { is_next } => self.ask(Request::SelectNeighbour { is_next }),
            GameRequest::SelectAt(place) => self.ask(Request::SelectAt(place)),
            GameRequest::Toggle(breakpoint) => self.toggle(breakpoint),
            GameRequest::Tell(input) => self.ask(Request::Tell(input)),
            GameRequest::SetFact(label, values) => self.ask(Request::SetFact(label, values)),
            GameRequest::Load(files) => self.load(files),
        }
    }

    fn overview(&self) -> &Overview {
        &self.overview
    }

    fn notices(&mut self) -> &mut Notices {
        &mut self.notices
    }

    fn view_ui(&mut self, ui: &mut egui::Ui) {
        if self.by_hand.is_some() {
            return self.by_hand_ui(ui);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 5)).show(ui, |ui| self.bar_ui(ui));
        let caption = self.caption();
        self.world_ui(ui, caption.as_deref());
    }

    fn runnable(&self) -> Option<Runnable> {
        (!self.is_recording() && self.by_hand.is_none()).then(|| Runnable {
            backend: self.connection.backend.clone(),
            scenario: self.scenario.clone(),
            sides: self.moment.sides.clone(),
            metrics: self.moment.metrics.clone(),
        })
    }

    fn show(&mut self, launch: Launch, caption: String) {
        self.scenario = self.files.get(launch.scenario.name()).map(|file| file.name().to_owned());
        (self.motion, self.shown_run) = (Motion::Playing, Some(caption));
        self.start(Request::Show(launch));
    }

    fn gauges_ui(&mut self, ui: &mut egui::Ui) {
        if let Some(name) = gauges::ui(ui, &self.gauges, self.overview.is_running) {
            self.ask(Request::Press(name));
        }
    }

    fn roster_title(&self) -> Option<&'static str> {
        Some("Agents")
    }

    fn roster_ui(&mut self, ui: &mut egui::Ui) {
        self.agents_ui(ui);
    }

    fn stuck_ui(&mut self, ui: &mut egui::Ui) {
        self.episodes_ui(ui);
    }

    fn stuck_count(&self) -> usize {
        self.stuck.count()
    }

    fn set_open_tree(&mut self, tree: Option<&str>) {
        if self.open_tree.as_deref() != tree && !self.is_recording() {
            self.open_tree = tree.map(str::to_owned);
            self.ask(Request::SetOpenTree(self.open_tree.clone()));
        }
    }

    fn set_manifest(&mut self, manifest: &Manifest) {
        self.follow_edits(manifest);
    }

    fn start_on(&mut self, scenario: &str) {
        (self.scenario, self.seed, self.motion) = (Some(scenario.to_owned()), None, Motion::Playing);
        self.restart();
    }

    fn is_waiting(&self) -> bool {
        self.connection.is_waiting() && self.connection.silence().is_none()
    }
}
