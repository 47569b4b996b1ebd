//! A running game, and the panels that show it.
//!
//! A [`LiveGame`] takes orders and keeps an [`Overview`](game::Overview) up to date. The panels know
//! nothing else of it, and what is particular to one game, it draws itself.

pub(crate) mod game;
mod marker;
mod overlay;
mod panels;
mod trigger;

use sortie::{Manifest, Place, Source, Sources, TreeCall};
use sortie_ide::edit::Edited;
use sortie_sim::Launch;

use self::game::{GameRequest, LiveGame, Runnable};
pub(crate) use self::overlay::{Marks, Overlay};
pub(crate) use self::panels::HandPanel;
use crate::project::Project;

/// All that the shell knows of what is running.
pub(crate) struct Live {
    game: Box<dyn LiveGame>,
    overlay: Overlay,
    /// The node that is selected on the canvas.
    node: Option<Place>,
    agent: panels::AgentPanel,
    timeline: panels::Timeline,
}

impl Live {
    pub(crate) fn new(game: impl LiveGame + 'static) -> Self {
        Self {
            game: Box::new(game),
            overlay: Overlay::default(),
            node: None,
            agent: panels::AgentPanel::default(),
            timeline: panels::Timeline::default(),
        }
    }

    /// Call once a frame, before any panel. It asks for the repaints that it needs.
    pub(crate) fn frame(&mut self, ctx: &egui::Context) {
        if let Some(order) = panels::shortcut(ctx, self.game.overview()) {
            self.game.order(order);
        }
        self.frame_unseen(ctx);
    }

    /// Does the work of a frame for a game whose panels are not shown, and which takes no keys.
    pub(crate) fn frame_unseen(&mut self, ctx: &egui::Context) {
        if self.game.frame(ctx) {
            self.overlay = Overlay::of(self.game.overview());
        }
    }

    /// Hot-reloads the documents' current texts, broken or not. Call it when any has changed.
    pub(crate) fn load(&mut self, project: &Project) {
        self.game.order(GameRequest::Load(project.resolved().clone()));
        self.game.set_manifest(project.manifest());
    }

    /// Pauses a simulation that leaves the panels for a while. An attached game plays on.
    pub(crate) fn set_aside(&mut self) {
        if self.game.runnable().is_some() {
            self.game.order(GameRequest::Pause);
        }
    }

    /// Returns true once, after the user has closed a try-out.
    pub(crate) fn take_close(&mut self) -> bool {
        std::mem::take(&mut self.game.notices().wants_close)
    }

    /// A line for the status bar.
    pub(crate) fn take_report(&mut self) -> Option<String> {
        self.game.notices().report.take()
    }

    /// A game's nodes and trees, on each connection and when it reloads a file by itself.
    pub(crate) fn take_remote_trees(&mut self) -> Option<(Manifest, Sources)> {
        self.game.notices().remote_trees.take()
    }

    /// The overrides with which a game calls its trees, whenever those change.
    pub(crate) fn take_remote_calls(&mut self) -> Option<Vec<TreeCall>> {
        self.game.notices().remote_calls.take()
    }

    /// The errors that a game has found in its trees, after each reload.
    pub(crate) fn take_remote_errors(&mut self) -> Option<Vec<sortie::Problem>> {
        self.game.notices().remote_errors.take()
    }

    /// The faults that the game's agents have met. A fault knows only its agent's id, so the name is put in here.
    pub(crate) fn faults(&self) -> Vec<sortie::Problem> {
        let overview = self.game.overview();
        let named = |fault: &sortie::Fault| match overview.fault_names.get(&fault.agent) {
            Some(name) => fault.problem_naming(name),
            None => fault.problem(),
        };
        overview.faults.iter().map(named).collect()
    }

    /// A node that the canvas should show: a breakpoint was hit, or a line of "why" clicked.
    pub(crate) fn take_focus(&mut self) -> Option<Place> {
        self.game.notices().focus.take()
    }

    /// An edit that the user has asked for in the game's own panels, with its label.
    pub(crate) fn take_edit(&mut self) -> Option<Edited<(String, Source)>> {
        self.game.notices().edit.take()
    }

    /// Returns the recording that the user has just asked to save, once.
    pub(crate) fn take_recording_to_save(&mut self) -> Option<std::path::PathBuf> {
        self.game.notices().recording_to_save.take()
    }

    /// It may be called on every frame.
    pub(crate) fn set_open_tree(&mut self, tree: Option<&str>) {
        self.game.set_open_tree(tree);
    }

    /// Starts the game afresh on a scenario.
    pub(crate) fn start_on(&mut self, scenario: &str) {
        self.game.start_on(scenario);
    }

    /// The game's own view. It fills `ui`, from 380 by 240 points.
    pub(crate) fn view_ui(&mut self, ui: &mut egui::Ui) {
        self.game.view_ui(ui);
    }

    /// The selected agent, "why" and the breakpoints. It fills `ui`, and scrolls.
    pub(crate) fn agent_ui(&mut self, ui: &mut egui::Ui, manifest: &Manifest) {
        self.agent.ui(ui, &mut *self.game, self.node.as_ref(), manifest);
    }

    /// The timeline. It takes the width of `ui`, and 92 points of its height.
    pub(crate) fn timeline_ui(&mut self, ui: &mut egui::Ui) {
        for order in self.timeline.ui(ui, self.game.overview(), self.node.as_ref()) {
            self.game.order(order);
        }
    }

    pub(crate) fn overview(&self) -> &game::Overview {
        self.game.overview()
    }

    pub(crate) fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    /// The selected agent's last ticks, up to the one that is shown.
    pub(crate) fn recent_traces(&self) -> Vec<std::sync::Arc<sortie::Trace>> {
        self.game.overview().traces.iter().map(|(_, trace)| trace.clone()).collect()
    }

    /// Returns what a comparison needs to run the game many times, or `None` for an attached game.
    pub(crate) fn runnable(&self) -> Option<Runnable> {
        self.game.runnable()
    }

    /// Shows a run on other files than the open ones, until the next edit or restart.
    pub(crate) fn show(&mut self, launch: Launch, caption: String) {
        self.game.show(launch, caption);
    }

    /// Returns true while an answer from the game is due at any moment.
    pub(crate) fn is_waiting(&self) -> bool {
        self.game.is_waiting()
    }

    /// Returns the agent that the user has just clicked, once.
    pub(crate) fn take_chosen_agent(&mut self) -> Option<sortie::AgentId> {
        self.game.notices().chosen_agent.take()
    }

    /// The tree of the selected agent.
    pub(crate) fn selected_tree(&self) -> Option<&str> {
        Some(self.game.overview().outline()?.call.tree())
    }

    /// Tells "why" which node is selected on the canvas. It may be called on every frame.
    pub(crate) fn select_node(&mut self, place: Option<Place>) {
        self.node = place;
    }

    /// Selects the agents in which a node is running.
    pub(crate) fn select_agents_at(&mut self, place: &Place) {
        self.game.order(GameRequest::SelectAt(place.clone()));
    }

    /// The entries for a node's context menu.
    pub(crate) fn breakpoint_menu(&mut self, ui: &mut egui::Ui, place: &Place) {
        if let Some(breakpoint) = panels::breakpoint_menu(ui, self.game.overview(), place) {
            self.game.order(GameRequest::Toggle(breakpoint));
        }
        if let Some(input) = panels::force_menu(ui, self.game.overview(), place) {
            self.game.order(GameRequest::Tell(input));
        }
    }
}
