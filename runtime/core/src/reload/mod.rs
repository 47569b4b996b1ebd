//! Hot reload: moves agents from an old program to a new one, keeping their state.
//!
//! `library` and `mods` decide which files take effect, `matching` and `vars` pair old nodes and vars with new ones,
//! and the result is a [`Plan`]. None of that needs the agents, so it can run on the watching thread. The game's thread
//! only applies the plan to each page.

mod addition;
mod interface;
mod library;
mod losses;
mod matching;
mod mods;
mod plan;
mod progress;
mod report;
mod vars;
#[cfg(feature = "watch")]
mod watch;

use std::sync::Arc;

pub(crate) use library::Library;
pub(crate) use losses::Losses;
pub(crate) use plan::Plan;
pub use report::{Loss, Report};
#[cfg(feature = "watch")]
pub(crate) use watch::Watcher;

use crate::run::Program;
use crate::{Error, Host, Leaves, Manifest, Outline, Place, Problem, Sources, TreeCall};

/// The part of a reload that does not depend on the agents, and so can be prepared on another thread.
pub(crate) struct Reload<H: Host> {
    pub(crate) library: Library,
    /// One for each program in use that changes.
    pub(crate) plans: Vec<Plan<H>>,
    pub(crate) report: Report,
    /// Whether the programs in use may have affected which trees take effect.
    #[cfg(feature = "watch")]
    depends_on_use: bool,
}

impl<H: Host> Reload<H> {
    pub(crate) fn prepare(
        leaves: &Leaves<H>,
        old: &Library,
        in_use: &[Arc<Program<H>>],
        changes: &Sources,
    ) -> Self {
        Self::between(leaves, old, old.with(changes, leaves.manifest(), &outlines(in_use)), in_use)
    }

    /// Takes `library` and adds `files` to it, if they are new and affect no other tree, and nothing else holds the
    /// library. This costs no more for a large library than for a small one.
    pub(crate) fn of_addition(
        leaves: &Leaves<H>,
        library: &mut Arc<Library>,
        files: &Sources,
    ) -> Option<Self> {
        let library = Arc::get_mut(library)?;
        let report = library.add(files, leaves.manifest())?;
        Some(Self {
            library: std::mem::take(library),
            plans: Vec::new(),
            report,
            #[cfg(feature = "watch")]
            depends_on_use: false,
        })
    }

    /// Prepares a change to the mods. `change` returns the new library, and problems to add to the report.
    pub(crate) fn of_mods(
        leaves: &Leaves<H>,
        old: &Library,
        in_use: &[Arc<Program<H>>],
        change: impl FnOnce(&Manifest, &[&Outline]) -> Result<(Library, Vec<Problem>), Error>,
    ) -> Result<Self, Error> {
        let (library, problems) = change(leaves.manifest(), &outlines(in_use))?;
        let mut reload = Self::between(leaves, old, library, in_use);
        let (base, vocabulary) = (&old.base().accepted, leaves.manifest().vocabulary());
        let found = std::mem::take(&mut reload.report.problems).into_iter();
        let found = found.filter(|problem| !interface::is_kept_name(problem, base, vocabulary));
        reload.report.problems = found.chain(problems).collect();
        Ok(reload)
    }

    fn between(leaves: &Leaves<H>, old: &Library, library: Library, in_use: &[Arc<Program<H>>]) -> Self {
        let plans = in_use
            .iter()
            .filter(|program| program.is_outdated(&library.accepted))
            .filter_map(|program| plan(program, &library.accepted, leaves))
            .collect();
        Self {
            report: Report::of_change(old, &library),
            #[cfg(feature = "watch")]
            depends_on_use: library.depends_on_use(),
            library,
            plans,
        }
    }

    /// Updates the plans for the programs that are `in_use` now. Returns `None` if the reload must be prepared again.
    #[cfg(feature = "watch")]
    pub(crate) fn caught_up<'p>(
        mut self,
        leaves: &Leaves<H>,
        in_use: impl Iterator<Item = &'p Arc<Program<H>>>,
    ) -> Option<Self> {
        if self.depends_on_use {
            return None;
        }
        let mut prepared: std::collections::HashMap<_, _> =
            self.plans.drain(..).map(|plan| (Arc::as_ptr(&plan.old), plan)).collect();
        let changed = &self.report.changed;
        let is_outdated =
            |program: &&Arc<Program<H>>| changed.iter().any(|name| program.sources().get(name).is_some());
        for program in in_use.filter(is_outdated) {
            self.plans.push(
                prepared
                    .remove(&Arc::as_ptr(program))
                    .or_else(|| plan(program, &self.library.accepted, leaves))?,
            );
        }
        Some(self)
    }
}

fn outlines<H: Host>(programs: &[Arc<Program<H>>]) -> Vec<&Outline> {
    programs.iter().map(|program| &*program.outline).collect()
}

/// Plans the reload of one program. Returns `None` if its call no longer compiles against `sources`.
fn plan<H: Host>(old: &Arc<Program<H>>, sources: &Sources, leaves: &Leaves<H>) -> Option<Plan<H>> {
    Some(Plan::new(Arc::clone(old), Arc::new(leaves.compile(old.call(), sources).ok()?)))
}

/// Where the nodes at `places` are after a reload; `None` for those that are gone.
pub(crate) fn follow_places<'p, H: Host>(
    leaves: &Leaves<H>,
    old: &Library,
    new: &Library,
    plans: &[Plan<H>],
    places: impl Iterator<Item = &'p Place>,
) -> Vec<Option<Place>> {
    let follow = |place: &Place| {
        let before = old.accepted.get(&place.tree);
        if before.is_none() || before == new.accepted.get(&place.tree) {
            return Some(place.clone());
        }
        // No agent need be on the tree yet, so it may have no plan.
        plans.iter().find_map(|plan| plan.follow(place)).or_else(|| {
            let alone = leaves.compile(&TreeCall::new(&*place.tree), &old.accepted).ok()?;
            plan(&Arc::new(alone), &new.accepted, leaves)?.follow(place)
        })
    };
    places.map(follow).collect()
}
