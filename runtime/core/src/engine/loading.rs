//! Loading trees, for the first time or under running agents.

use std::sync::Arc;

use super::Engine;
use crate::reload::{Reload, follow_places};
use crate::{Fault, Host, Problems, Report, Sources};

impl<H: Host> Engine<H> {
    /// Loads `sources`, each in place of any earlier file of its name. Agents keep their places.
    ///
    /// A tree with errors is left out, or stays as it last was without them, and so do the trees
    /// that call it; all others load. The report says which, and why. Tasks that the new trees
    /// no longer have are halted first thing in their agent's next tick.
    pub fn load(&mut self, sources: &Sources) -> Report {
        let reload = Reload::prepare(
            &self.leaves,
            &self.library,
            &self.roster.programs().cloned().collect::<Vec<_>>(),
            sources,
        );
        self.apply(reload)
    }

    /// Loads the trees in `folder`, as [`load`](Self::load) does, and from then on reads, checks
    /// and compiles its changes on another thread. [`update`](Self::update) puts them to use.
    /// It replaces any earlier watch.
    ///
    /// # Errors
    /// If `folder` cannot be listed, or no thread can be started.
    #[cfg(feature = "watch")]
    pub fn watch(&mut self, folder: impl AsRef<std::path::Path>) -> Result<Report, crate::Error> {
        // The files keep their paths, which must stay valid if the working directory changes.
        let folder = std::path::absolute(folder)?;
        let sources = Sources::read(&folder)?;
        let watcher = crate::reload::Watcher::start(&folder, sources.clone(), Arc::clone(&self.leaves))?;
        self.watcher = Some(watcher);
        Ok(self.load(&sources))
    }

    /// Call this once a frame, between ticks. It puts changed files of a watched folder to use,
    /// serves an attached editor, and returns a report if there is anything to tell, such as a new [`Fault`].
    #[must_use = "the report has the mistakes in the trees; print it"]
    pub fn update(&mut self) -> Option<Report> {
        // Before a reload can outdate them.
        let faults = self.faults.report(&self.library.accepted);
        let mut report = self.take_watched_changes();
        if let Some(mut debugger) = self.debugger.take() {
            debugger.serve(self, &mut report);
            self.debugger = Some(debugger);
        }
        if !self.requests.refusals.is_empty() {
            let refused =
                self.take_refused_switches(|_, _| true).into_iter().map(|(id, _, error)| (id, error));
            report.get_or_insert_default().refused_switches = refused.collect();
        }
        if !faults.is_empty() {
            report.get_or_insert_default().faults.splice(..0, faults);
        }
        report
    }

    /// The faults that agents have met in the trees as they now are, one for each place, with its count so far.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().filter(|fault| self.trees().get(&fault.place.tree) == Some(&fault.source))
    }

    #[cfg(feature = "watch")]
    fn take_watched_changes(&mut self) -> Option<Report> {
        let change = self.watcher.as_ref()?.take();
        let is_news = change.as_ref().is_some_and(|change| !self.library.has_seen(&change.sources));
        let report = change.map(|change| {
            let prepared = change.prepared.filter(|(base, _)| Arc::ptr_eq(&base.library, &self.library));
            let reload = prepared.and_then(|(base, reload)| match base.revision == self.revision {
                true => Some(reload),
                false => reload.caught_up(&self.leaves, self.roster.programs()),
            });
            match reload {
                Some(reload) => self.apply(reload),
                // The files are parsed already, so what is left is to check them.
                None => self.load(&change.sources),
            }
        });
        self.watcher
            .as_mut()?
            .keep_informed(self.revision, &self.library, || self.roster.programs().cloned().collect());
        report.filter(|_| is_news)
    }

    #[cfg(not(feature = "watch"))]
    fn take_watched_changes(&mut self) -> Option<Report> {
        None
    }

    /// The trees in use: each as it last was without errors.
    pub fn trees(&self) -> &Sources {
        &self.library.accepted
    }

    /// What is wrong with the files as they were last given.
    pub fn problems(&self) -> &Problems {
        &self.library.problems
    }

    fn apply(&mut self, Reload { library, plans, mut report, .. }: Reload<H>) -> Report {
        self.revision += 1;
        self.refused.clear();
        self.roster.crowds.retain(|_, crowd| !crowd.pages.is_empty());
        if !self.observer.breakpoints.is_empty() {
            let moved = follow_places(
                &self.leaves,
                &self.library,
                &library,
                &plans,
                self.observer.breakpoints.iter().map(|breakpoint| &breakpoint.place),
            );
            let mut moved = moved.into_iter();
            self.observer.breakpoints.retain_mut(|breakpoint| {
                moved.next().flatten().map(|place| breakpoint.place = place).is_some()
            });
        }
        for plan in &plans {
            let Some(crowd) = self.roster.crowds.get_mut(plan.new.call()) else { continue };
            crowd.program = Arc::clone(&plan.new);
            for &page in &crowd.pages {
                plan.migrate(&mut self.roster.pages[page], &mut report);
            }
            if let Some(profiles) = &mut self.observer.profiles {
                profiles.remove(plan.new.call());
            }
        }
        self.roster.follow(&plans, |_, _| ());
        self.library = Arc::new(library);
        report.faults = self.faults.report(&self.library.accepted);
        self.faults.forget_outdated(&self.library.accepted);
        report
    }
}
