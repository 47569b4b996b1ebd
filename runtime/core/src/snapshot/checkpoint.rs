//! The in-memory form of a snapshot: a copy of the pages.
//!
//! Encoding every state would be too slow for rollback. So taking a snapshot only clones the pages, and rolling back
//! clones them again, followed by a reload if the trees have changed. The stored form is built on demand, such as for
//! a save or a restore in another engine.

use std::any::Any;
use std::sync::Arc;

use super::{State, save};
use crate::engine::Roster;
use crate::reload::{Library, Losses, Plan};
use crate::run::{FrozenPage, Page};
use crate::storage::Rows;
use crate::{Engine, Host, Leaves, Report, Source, Sources};

pub(super) struct Checkpoint<H: Host> {
    leaves: Arc<Leaves<H>>,
    library: Arc<Library>,
    roster: Roster<H, FrozenPage<H>>,
}

/// A [`Checkpoint`] of any game.
pub(super) trait AnyCheckpoint: Any + Send + Sync {
    fn trees(&self) -> &Sources;

    /// Builds the stored form, with the trees in use, `extra_trees` and their subtrees.
    fn state(&self, extra_trees: &[String]) -> State;
}

impl<H: Host> AnyCheckpoint for Checkpoint<H> {
    fn trees(&self) -> &Sources {
        &self.library.accepted
    }

    fn state(&self, extra_trees: &[String]) -> State {
        let called = self.library.graph.called_from(extra_trees.iter().map(String::as_str));
        let extra_trees = called.into_iter().filter_map(|name| self.trees().get(name).cloned()).collect();
        let mut roster = self.roster.map(FrozenPage::thaw);
        roster.deliver_mail(&mut |_| ());
        save::state(&roster, &extra_trees, &self.leaves)
    }
}

impl<H: Host> Checkpoint<H> {
    pub(super) fn of(engine: &Engine<H>) -> Self {
        let (leaves, library) = (Arc::clone(&engine.leaves), Arc::clone(&engine.library));
        Self { leaves, library, roster: engine.roster.map(Page::freeze) }
    }
}

impl<H: Host> Engine<H> {
    /// Restores a checkpoint by cloning its pages. Returns `None`, and changes nothing, if the checkpoint was taken
    /// with other `Leaves` or one of its calls no longer compiles.
    pub(super) fn roll_back(&mut self, checkpoint: &dyn AnyCheckpoint) -> Option<Report> {
        let Checkpoint::<H> { leaves, library, roster } = (checkpoint as &dyn Any).downcast_ref()?;
        if !Arc::ptr_eq(leaves, &self.leaves) {
            return None;
        }
        let (mut roster, mut plans, mut changed) = (roster.map(FrozenPage::thaw), Vec::new(), Vec::new());
        let is_reloaded = !Arc::ptr_eq(library, &self.library);
        if is_reloaded {
            roster.deliver_mail(&mut |_| ());
            let is_outdated = |source: &Source| self.trees().get(source.name()) != Some(source);
            for old in roster.programs().filter(|program| program.is_outdated(self.trees())) {
                plans.push(Plan::new(Arc::clone(old), self.compile(old.call()).ok()?));
            }
            let edited = library
                .accepted
                .iter()
                .filter(|&source| is_outdated(source) && self.trees().get(source.name()).is_some());
            changed.extend(edited.map(|source| source.name().to_owned()));
            roster.by_call.retain(|_, entry| !entry.pages.is_empty());
        }
        let (mut report, mut losses) = (Report::of_restore(changed), Losses::default());
        for page in roster
            .pages
            .iter()
            .filter(|page| page.memory.columns.iter().any(|column| !column.lost.is_empty()))
        {
            for (index, node) in page.program.nodes.iter().enumerate() {
                let Some((column, _)) = node.op.column(Rows::NONE, Rows::NONE) else { continue };
                let lost = page.memory.columns[column]
                    .lost
                    .keep(|row| page.memory.is_running(&page.program, index, row));
                report.restarted += lost.len();
                losses.add_lost_state(&page.program, index, lost.len());
            }
        }
        if is_reloaded {
            losses.migrate(&mut roster, &plans, &mut report);
        }
        self.adopt(Arc::clone(&self.library), roster);
        report.losses = losses.into_list();
        Some(report)
    }
}
