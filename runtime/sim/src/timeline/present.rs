//! The trees and breakpoints as they are now, which the arena lacks while it is in the past.

use sortie::tools::follow_breakpoints;
use sortie::tools::link::toggle_breakpoint;
use sortie::{Breakpoint, Engine, Report, Sources};
use sortie_arena::ArenaHost;

pub(super) struct Present {
    /// It has no agents. It keeps each tree's last good text, and moves breakpoints with their nodes.
    engine: Engine<ArenaHost>,
    /// As last given, scenarios and broken trees too.
    files: Sources,
    /// The breakpoints in the trees of some past.
    in_past: Option<(Sources, Vec<Breakpoint>)>,
}

impl Present {
    pub(super) fn new() -> Self {
        Self { engine: Engine::new(sortie_drones::leaves()), files: Sources::new(), in_past: None }
    }

    pub(super) fn load(&mut self, files: Sources) -> Report {
        (self.files, self.in_past) = (files, None);
        self.engine.load(&self.files)
    }

    pub(super) fn trees(&self) -> &Sources {
        self.engine.trees()
    }

    /// All files, with the last good text of each tree that has had one.
    pub(super) fn files(&self) -> Sources {
        self.files.iter().chain(self.trees().iter()).cloned().collect()
    }

    pub(super) fn breakpoints(&self) -> &[Breakpoint] {
        self.engine.breakpoints()
    }

    /// Those whose nodes are in `trees`, at their places there.
    pub(super) fn breakpoints_in(&mut self, trees: &Sources) -> Vec<Breakpoint> {
        self.in_past.take_if(|(known, _)| known != trees);
        let manifest = self.engine.leaves().manifest();
        let moved = || {
            (
                trees.clone(),
                follow_breakpoints(self.engine.breakpoints(), self.engine.trees(), trees, manifest),
            )
        };
        self.in_past.get_or_insert_with(moved).1.clone()
    }

    /// Sets or clears a breakpoint whose place is in `trees`. False if its node is no more.
    pub(super) fn toggle(&mut self, breakpoint: Breakpoint, trees: &Sources) -> bool {
        self.in_past = None;
        let moved =
            follow_breakpoints(&[breakpoint], trees, self.trees(), self.engine.leaves().manifest()).pop();
        moved.map(|breakpoint| toggle_breakpoint(&mut self.engine, breakpoint)).is_some()
    }
}
