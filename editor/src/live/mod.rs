//! A running battle or an attached game, and the panels that show it.
//!
//! Both are a [`Subject`]: it takes orders and keeps a [`Sight`](subject::Sight) up to date, and
//! the panels know nothing else of it.

mod battle;
mod game;
mod history;
mod overlay;
mod panels;
mod subject;

use sortie::{Manifest, Place, Sources, TreeCall};

pub use game::Attach;
pub(crate) use overlay::{Marks, NodeStatus, Overlay};

use self::subject::{Order, Subject};

/// All that the shell knows of what is running.
pub(crate) struct Live {
    subject: Box<dyn Subject>,
    overlay: Overlay,
    /// The node that is selected on the canvas.
    node: Option<Place>,
    agent: panels::AgentPanel,
    timeline: panels::Timeline,
}

impl Live {
    /// Flies a scenario among `sources`: the user's own before a built-in one, then the default first.
    pub(crate) fn battle(sources: &Sources) -> Self {
        Self::of(battle::Battle::new(sources))
    }

    /// Waits for a game, and attaches to it whenever it runs.
    pub(crate) fn attach(attach: Attach, state_folder: Option<std::path::PathBuf>) -> Self {
        Self::of(game::Game::new(attach, state_folder))
    }

    fn of(subject: impl Subject + 'static) -> Self {
        let (overlay, node, agent, timeline) = Default::default();
        Self { subject: Box::new(subject), overlay, node, agent, timeline }
    }

    /// Call once a frame, before any panel. It asks for the repaints that it needs.
    pub(crate) fn frame(&mut self, ctx: &egui::Context) {
        if let Some(order) = panels::shortcut(ctx, self.subject.sight()) {
            self.subject.order(order);
        }
        if self.subject.frame(ctx) {
            self.overlay = Overlay::of(self.subject.sight());
        }
    }

    /// Hot-reloads the documents' current texts, broken or not. Call it when any has changed.
    pub(crate) fn load(&mut self, sources: &Sources) {
        self.subject.order(Order::Load(sources.clone()));
    }

    /// A line for the status bar.
    pub(crate) fn take_report(&mut self) -> Option<String> {
        self.subject.notices().report.take()
    }

    /// A game's nodes and trees, on each connection and when it reloads a file by itself.
    pub(crate) fn take_remote_trees(&mut self) -> Option<(Manifest, Sources)> {
        self.subject.notices().remote_trees.take()
    }

    /// The overrides with which a game calls its trees, whenever those change.
    pub(crate) fn take_remote_calls(&mut self) -> Option<Vec<TreeCall>> {
        self.subject.notices().remote_calls.take()
    }

    /// A node that the canvas should show: a breakpoint was hit, or a line of "why" clicked.
    pub(crate) fn take_focus(&mut self) -> Option<Place> {
        self.subject.notices().focus.take()
    }

    /// The 3D view with its controls, or a game's agents. It fills `ui`, from 380 by 240 points.
    pub(crate) fn view_ui(&mut self, ui: &mut egui::Ui) {
        self.subject.view_ui(ui);
    }

    /// The selected agent, "why" and the breakpoints. It fills `ui`, and scrolls.
    pub(crate) fn agent_ui(&mut self, ui: &mut egui::Ui) {
        self.agent.ui(ui, &mut *self.subject, self.node.as_ref());
    }

    /// The timeline. It takes the width of `ui`, and 92 points of its height.
    pub(crate) fn timeline_ui(&mut self, ui: &mut egui::Ui) {
        for order in self.timeline.ui(ui, self.subject.sight(), self.node.as_ref()) {
            self.subject.order(order);
        }
    }

    pub(crate) fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    /// The tree of the selected agent.
    pub(crate) fn selected_tree(&self) -> Option<&str> {
        Some(self.subject.sight().outline()?.call.tree())
    }

    /// Tells "why" which node is selected on the canvas. It may be called on every frame.
    pub(crate) fn select_node(&mut self, place: Option<Place>) {
        self.node = place;
    }

    /// Selects the agents in which a node is running.
    pub(crate) fn select_agents_at(&mut self, place: &Place) {
        self.subject.order(Order::SelectAt(place.clone()));
    }

    /// The entries for a node's context menu.
    pub(crate) fn breakpoint_menu(&mut self, ui: &mut egui::Ui, place: &Place) {
        if let Some(breakpoint) = panels::breakpoint_menu(ui, self.subject.sight(), place) {
            self.subject.order(Order::Toggle(breakpoint));
        }
    }
}
