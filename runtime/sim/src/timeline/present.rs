//! The trees and breakpoints as they are now, which a run lacks while it is in the past.

use sortie::tools::follow_breakpoints;
use sortie::{Breakpoint, Manifest, Report, Sources};

use crate::{AnyEngine, AnyGame};

pub(crate) struct Present {
    /// An engine with no agents. It keeps each tree's last good text, and moves breakpoints with their nodes.
    engine: Box<dyn AnyEngine>,
    manifest: Manifest,
    /// The files as they were last given, scenarios and broken trees too.
    files: Sources,
    /// The breakpoints in the trees of some past.
    in_past: Option<(Sources, Vec<Breakpoint>)>,
}

impl Present {
    pub(crate) fn new(game: &AnyGame) -> Self {
        Self {
            engine: game.engine(),
            manifest: game.info().manifest.clone(),
            files: Sources::new(),
            in_past: None,
        }
    }

    pub(crate) fn load(&mut self, files: Sources) -> Report {
        (self.files, self.in_past) = (files, None);
        self.engine.load(&self.files)
    }

    pub(super) fn trees(&self) -> &Sources {
        self.engine.trees()
    }

    /// Returns all files, with the last good text of each tree that has had one.
    pub(crate) fn files(&self) -> Sources {
        let last_good =
            self.trees().iter().filter(|tree| self.files.get(tree.name()).is_none_or(|file| file.is_tree()));
        self.files.iter().chain(last_good).cloned().collect()
    }

    pub(super) fn breakpoints(&self) -> &[Breakpoint] {
        self.engine.breakpoints()
    }

    /// Returns the breakpoints whose nodes are in `trees`, at their places there.
    pub(crate) fn breakpoints_in(&mut self, trees: &Sources) -> Vec<Breakpoint> {
        self.in_past.take_if(|(known, _)| known != trees);
        let moved =
            || follow_breakpoints(self.engine.breakpoints(), self.engine.trees(), trees, &self.manifest);
        self.in_past.get_or_insert_with(|| (trees.clone(), moved())).1.clone()
    }

    /// Replaces the breakpoints with some whose places are in `trees`.
    pub(crate) fn set_breakpoints(&mut self, breakpoints: &[Breakpoint], trees: &Sources) {
        self.in_past = None;
        self.engine.set_breakpoints(follow_breakpoints(breakpoints, trees, self.trees(), &self.manifest));
    }

    /// Sets or clears a breakpoint whose place is in `trees`. Returns false if its node is gone.
    pub(crate) fn toggle(&mut self, breakpoint: Breakpoint, trees: &Sources) -> bool {
        self.in_past = None;
        let moved = follow_breakpoints(&[breakpoint], trees, self.trees(), &self.manifest).pop();
        moved.map(|breakpoint| self.engine.toggle_breakpoint(breakpoint)).is_some()
    }
}
