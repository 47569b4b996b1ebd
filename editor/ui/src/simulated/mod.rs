//! A battle in the arena. It flies on its own thread; this is the window's side of it.

mod backfill;
mod clock;
mod controls;
mod crews;
mod flight;
mod losses;
mod markers;
mod menu;
mod present;
mod recording;
mod roster;
mod scene;
mod showing;
mod trails;
mod view;
mod worker;

use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::time::Duration;

use sortie::{Source, Sources};
use sortie_arena::Scenario;

use self::backfill::Backfill;
use self::clock::Clock;
use self::flight::Change;
use self::scene::Scene;
use self::view::View;
use self::worker::{Reply, Request};
use crate::live::game::{LiveGame, Notices, Order, Overview, Showing};
use crate::live::history::History;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Motion {
    Paused,
    Playing,
    Replaying,
}

pub(super) struct Battle {
    requests: Sender<Request>,
    replies: Receiver<Reply>,
    /// Requests that have yet to be answered.
    awaited: usize,
    is_worker_lost: bool,
    files: Sources,
    scenario: String,
    seed: u64,
    /// What it flies, while that is not the open files.
    showing: Option<String>,
    /// Why there is no battle.
    trouble: Option<String>,
    motion: Motion,
    clock: Clock,
    /// The scenario's text when the battle began.
    flown: Option<Source>,
    /// The tree in the editor's open tab.
    open_tree: Option<String>,
    /// What is still being found out of the selected ship, and the last step that it may tell of.
    backfill: Option<(Backfill, u64)>,
    ghost_backfill: Option<(Backfill, u64)>,
    scene: Scene,
    view: View,
    overview: Overview,
    notices: Notices,
}

impl Battle {
    /// Flies a scenario among `files`: the user's own before a built-in one, then the default first.
    pub(super) fn new(files: &Sources) -> Self {
        let (requests, replies) = worker::spawn();
        let is_built_in = |name: &str| files.get(name).is_some_and(|file| file.path().is_none());
        let first =
            scenarios(files).min_by_key(|&name| (is_built_in(name), name != sortie_trees::DEFAULT_SCENARIO));
        let mut battle = Self {
            requests,
            replies,
            awaited: 0,
            is_worker_lost: false,
            files: files.clone(),
            scenario: first.unwrap_or(sortie_trees::DEFAULT_SCENARIO).to_owned(),
            seed: 0,
            showing: None,
            trouble: None,
            motion: Motion::Playing,
            clock: Clock::new(),
            flown: None,
            open_tree: None,
            backfill: None,
            ghost_backfill: None,
            scene: Scene::default(),
            view: View::default(),
            overview: Overview::default(),
            notices: Notices::default(),
        };
        battle.ask(Request::Load(files.clone()));
        battle.start(None);
        battle
    }

    fn ask(&mut self, request: Request) {
        self.awaited += usize::from(self.requests.send(request).is_ok());
    }

    /// With `None`, by the scenario's own seed. A pause stays, to step from the start, unless it
    /// was only for the end.
    fn start(&mut self, seed: Option<u64>) {
        if self.scene.is_at_end || self.motion == Motion::Replaying {
            self.motion = Motion::Playing;
        }
        if std::mem::take(&mut self.is_worker_lost) {
            (self.requests, self.replies) = worker::spawn();
            self.ask(Request::Load(self.files.clone()));
        }
        self.end_showing();
        self.ask(Request::Start(self.scenario.clone(), seed));
    }

    fn take(&mut self, reply: Reply) {
        self.awaited -= reply.served;
        self.trouble = reply.trouble;
        self.notices.report = reply.notices.report.or(self.notices.report.take());
        self.notices.focus = reply.notices.focus.or(self.notices.focus.take());
        let (mut overview, scene, seed) = reply.flying.unwrap_or_default();
        if overview.is_running {
            (overview.history, overview.ghost) =
                (std::mem::take(&mut self.overview.history), std::mem::take(&mut self.overview.ghost));
        }
        (self.overview, self.scene) = (overview, scene);
        reply.changes.into_iter().for_each(|change| self.change_history(change));
        self.overview.history = self.overview.history.split_off(&self.overview.first);
        if reply.has_begun && self.overview.is_running {
            (self.seed, self.flown) = (seed, self.files.get(&self.scenario).cloned());
            self.clock.hold(self.scene.time);
            self.view.begin(&self.scenario, &self.scene);
        }
        if reply.has_stopped {
            self.motion = Motion::Paused;
        }
    }

    fn change_history(&mut self, change: Change) {
        match change {
            Change::TickRecord(step, record) => drop(self.overview.history.insert(step, record)),
            Change::Cut(step) => {
                self.overview.history.split_off(&(step + 1));
                self.backfill.iter_mut().for_each(|(_, last)| *last = step.min(*last));
            }
            Change::History(backfill) => {
                (self.overview.history, self.backfill) = (History::new(), Some((backfill, u64::MAX)));
            }
            Change::Ghost(backfill) => {
                (self.overview.ghost, self.ghost_backfill) = (History::new(), backfill.zip(Some(u64::MAX)));
            }
        }
    }

    /// Asks for the steps that are due, once the last have been flown.
    fn play(&mut self, frame: f64) {
        let Some(step) = self.overview.tick_seconds.filter(|_| self.motion != Motion::Paused) else {
            return self.clock.hold(self.scene.time);
        };
        let steps = self.clock.run(frame, self.scene.time, step);
        if steps > 0 && self.awaited == 0 {
            let within = Duration::from_secs_f64(frame.clamp(0.04, 0.25));
            self.ask(Request::Advance { steps, within, is_replay: self.motion == Motion::Replaying });
        }
    }

    fn pause_for(&mut self, request: Request) {
        self.motion = Motion::Paused;
        self.ask(request);
    }
}

fn scenarios(files: &Sources) -> impl Iterator<Item = &str> {
    files.iter().filter(|file| Scenario::is_scenario(file)).map(|file| file.name())
}

/// Moves the records that have come into `history`.
fn read_on(backfill: &mut Option<(Backfill, u64)>, history: &mut History) {
    while let Some((records, last)) = backfill {
        match records.try_recv() {
            Ok((step, record)) => {
                history.extend(record.filter(|_| step <= *last).map(|record| (step, record)))
            }
            Err(TryRecvError::Empty) => break,
            Err(TryRecvError::Disconnected) => *backfill = None,
        }
    }
}

impl LiveGame for Battle {
    fn frame(&mut self, ctx: &egui::Context) -> bool {
        let mut has_changed = false;
        loop {
            match self.replies.try_recv() {
                Ok(reply) => self.take(reply),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    let trouble =
                        Some("the battle has stopped by a fault of Sortie's; restart it".to_owned());
                    self.take(Reply { served: self.awaited, trouble, ..Reply::default() });
                    self.is_worker_lost = true;
                    return true;
                }
            }
            has_changed = true;
        }
        read_on(&mut self.backfill, &mut self.overview.history);
        read_on(&mut self.ghost_backfill, &mut self.overview.ghost);
        self.play(ctx.input(|input| input.stable_dt).into());
        self.overview.is_paused = self.motion == Motion::Paused;
        let is_busy = self.awaited > 0 || self.backfill.is_some() || self.ghost_backfill.is_some();
        if is_busy || (self.overview.is_running && !self.overview.is_paused) {
            ctx.request_repaint();
        }
        has_changed
    }

    fn order(&mut self, order: Order) {
        match order {
            Order::Pause => self.pause_for(Request::Rest),
            Order::Play => self.motion = Motion::Playing,
            Order::Replay => self.motion = Motion::Replaying,
            Order::Step => self.pause_for(Request::Step),
            Order::Seek(step) => self.pause_for(Request::Seek(step)),
            Order::SelectNeighbour { is_next } => self.ask(Request::SelectNeighbour { is_next }),
            Order::SelectAt(place) => self.ask(Request::SelectAt(place)),
            Order::Toggle(breakpoint) => self.ask(Request::Toggle(breakpoint)),
            Order::SetVar(name, value) => self.ask(Request::SetVar(name, value)),
            Order::SetList(name, items) => self.ask(Request::SetList(name, items)),
            Order::Send(event, value) => self.ask(Request::Send(event, value)),
            Order::Load(files) => {
                (self.files, self.showing) = (files.clone(), None);
                self.ask(Request::Load(files));
            }
        }
    }

    fn scenario(&self) -> Option<&str> {
        Some(&self.scenario)
    }

    fn show(&mut self, showing: Showing) {
        self.begin_showing(showing);
    }

    fn overview(&self) -> &Overview {
        &self.overview
    }

    fn notices(&mut self) -> &mut Notices {
        &mut self.notices
    }

    fn view_ui(&mut self, ui: &mut egui::Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 5)).show(ui, |ui| self.bar_ui(ui));
        if let Some(trouble) = &self.trouble {
            return controls::trouble_ui(ui, &self.scenario, trouble);
        }
        let (lead, caption) = (self.clock.lead(self.scene.time), self.full_caption());
        let (response, picked) = self.view.ui(ui, &self.scene, &self.overview, lead, caption.as_deref());
        if let Some(ships) = picked {
            self.ask(Request::Select(ships));
        }
        self.offer_ui(ui, response.rect);
        if let Some(aim) = self.view.aim {
            response.context_menu(|ui| self.menu_ui(ui, aim));
        }
    }

    fn instruments_ui(&mut self, ui: &mut egui::Ui) {
        if let Some(request) = controls::instruments_ui(ui, &self.scene) {
            self.ask(request);
        }
    }

    fn roster_title(&self) -> Option<&'static str> {
        Some("Ships")
    }

    fn roster_ui(&mut self, ui: &mut egui::Ui) {
        self.ships_ui(ui);
    }

    fn set_open_tree(&mut self, tree: Option<&str>) {
        self.open_tree = tree.map(str::to_owned);
    }

    fn start_on(&mut self, scenario: &str) {
        (self.scenario, self.motion) = (scenario.to_owned(), Motion::Playing);
        self.start(None);
    }
}
