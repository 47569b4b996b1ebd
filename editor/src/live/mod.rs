//! A running battle or an attached game, and the panels that show it.
#![allow(dead_code, unused_variables, unused_imports, reason = "the panels follow")]

mod overlay;

use std::path::PathBuf;

use sortie::{Manifest, Place, Sources};

pub(crate) use overlay::{Marks, NodeStatus, Overlay, Share};

/// Which running game to attach to. The default is the one that started last.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attach {
    /// The name that the game listens under.
    pub game: Option<String>,
    /// Where games announce themselves, in place of the user's own folder for that.
    pub announcements: Option<PathBuf>,
}

/// All that the shell knows of what is running.
#[derive(Default)]
pub(crate) struct Live {
    overlay: Overlay,
}

impl Live {
    /// Flies the default scenario among `sources`, which hold trees and scenarios alike.
    pub(crate) fn battle(sources: &Sources) -> Self {
        Self::default()
    }

    /// Waits for a game, and attaches to it whenever it runs.
    pub(crate) fn attach(attach: Attach) -> Self {
        Self::default()
    }

    /// Call once a frame, before any panel. It asks for the repaints that it needs.
    pub(crate) fn frame(&mut self, ctx: &egui::Context) {}

    /// Hot-reloads the documents' current texts, broken or not. Call it when any has changed.
    pub(crate) fn load(&mut self, sources: &Sources) {}

    /// A line for the status bar.
    pub(crate) fn take_report(&mut self) -> Option<String> {
        None
    }

    /// A game's nodes and trees, on each connection.
    pub(crate) fn take_remote_trees(&mut self) -> Option<(Manifest, Sources)> {
        None
    }

    /// The 3D view with its controls, or a game's agents. It fills `ui`, from 380 by 240 points.
    pub(crate) fn view_ui(&mut self, ui: &mut egui::Ui) {}

    /// The selected agent, "why" and the breakpoints. It fills `ui` and scrolls, from 280 wide.
    pub(crate) fn agent_ui(&mut self, ui: &mut egui::Ui) {}

    /// The timeline. It fills `ui`, from 600 by 110 points.
    pub(crate) fn timeline_ui(&mut self, ui: &mut egui::Ui) {}

    pub(crate) fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    /// The tree of the selected agent.
    pub(crate) fn selected_tree(&self) -> Option<&str> {
        None
    }

    /// A node that the canvas should show: a breakpoint was hit, or a line of "why" clicked.
    pub(crate) fn take_focus(&mut self) -> Option<Place> {
        None
    }

    /// Tells "why" which node is selected on the canvas. It may be called on every frame.
    pub(crate) fn select_node(&mut self, place: Option<Place>) {}

    /// Selects the agents in which a node is running.
    pub(crate) fn select_agents_at(&mut self, place: &Place) {}

    /// The entries for a node's context menu.
    pub(crate) fn breakpoint_menu(&mut self, ui: &mut egui::Ui, place: &Place) {}
}
