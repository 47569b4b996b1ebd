//! A snapshot as it is taken: a copy of the pages. Going back to it under the same trees is a copy too, and
//! only saving it, or a restore after a reload, puts it in the stored form.

use std::any::Any;
use std::sync::Arc;

use super::losses::Losses;
use super::{State, save};
use crate::engine::Roster;
use crate::reload::Library;
use crate::run::{FrozenPage, Page};
use crate::storage::Rows;
use crate::{Engine, Host, Leaves, Report, Sources};

pub(super) struct Checkpoint<H: Host> {
    leaves: Arc<Leaves<H>>,
    library: Arc<Library>,
    roster: Roster<H, FrozenPage<H>>,
}

/// A [`Checkpoint`] of any game.
pub(super) trait AnyCheckpoint: Any + Send + Sync {
    fn trees(&self) -> &Sources;

    fn state(&self) -> State;
}

impl<H: Host> AnyCheckpoint for Checkpoint<H> {
    fn trees(&self) -> &Sources {
        &self.library.accepted
    }

    fn state(&self) -> State {
        save::state(&self.roster.map(FrozenPage::thaw), self.trees(), self.leaves.manifest())
    }
}

impl<H: Host> Checkpoint<H> {
    pub(super) fn of(engine: &Engine<H>) -> Self {
        let (leaves, library) = (Arc::clone(&engine.leaves), Arc::clone(&engine.library));
        Self { leaves, library, roster: engine.roster.map(Page::freeze) }
    }
}

impl<H: Host> Engine<H> {
    /// `None` unless the checkpoint is of these very trees and nodes.
    pub(super) fn roll_back(&mut self, checkpoint: &dyn AnyCheckpoint) -> Option<Report> {
        let Checkpoint::<H> { leaves, library, roster } = (checkpoint as &dyn Any).downcast_ref()?;
        if !Arc::ptr_eq(leaves, &self.leaves) || !Arc::ptr_eq(library, &self.library) {
            return None;
        }
        self.adopt(Arc::clone(library), roster.map(FrozenPage::thaw));
        let (mut report, mut losses) = (Report::default(), Losses::default());
        for page in self
            .roster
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
        report.losses = losses.into_list();
        Some(report)
    }
}
