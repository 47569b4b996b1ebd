//! Loading trees, for the first time or under running agents.

use std::sync::Arc;

use super::Engine;
use crate::reload::{Losses, Reload, follow_places};
use crate::run::Program;
use crate::{Fault, Host, Problems, Report, Sources};

impl<H: Host> Engine<H> {
    /// Loads trees, or reloads them under the agents that are running them.
    ///
    /// Each source replaces any earlier file of the same name. Agents keep their places: running nodes go on with
    /// their new settings. To reload a folder whenever its files change, use `watch`.
    ///
    /// ```
    /// # use sortie::{Engine, Leaves, Sources, Status};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # let mut engine = Engine::new(Leaves::<Game>::new());
    /// eprintln!("{}", engine.load(&Sources::new().with("rest", "Tree(root: Wait(seconds: 60))")));
    /// let agent = engine.spawn("rest")?;
    /// engine.tick(agent, (), &(), 0.0);
    /// assert_eq!(engine.tick(agent, (), &(), 3.0), Some(Status::Running));
    ///
    /// // The agent keeps the three seconds that it has waited.
    /// let report = engine.load(&Sources::new().with("rest", "Tree(root: Wait(seconds: 4))"));
    /// assert_eq!((report.went_on, report.halted), (1, 0));
    /// assert_eq!(engine.tick(agent, (), &(), 1.0), Some(Status::Success));
    /// # Ok::<(), sortie::Error>(())
    /// ```
    ///
    /// A tree with errors keeps its last good version, or is left out if it has none. The same goes for the trees
    /// that call it. All other trees load. The report says which trees were held back, and why. A task that the new
    /// trees no longer have is halted at the start of its agent's next tick.
    pub fn load(&mut self, sources: &Sources) -> Report {
        let reload = Reload::of_addition(&self.leaves, &mut self.library, sources).unwrap_or_else(|| {
            Reload::prepare(&self.leaves, &self.library, &self.programs_in_use(), sources)
        });
        self.apply(reload)
    }

    pub(super) fn programs_in_use(&self) -> Vec<Arc<Program<H>>> {
        self.roster.programs().cloned().collect()
    }

    /// Loads the trees in `folder`, and watches the folder for changes.
    ///
    /// Another thread reads, checks and compiles changed files, and [`update`](Self::update) applies them as
    /// [`load`](Self::load) would. This call replaces any earlier watch.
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

    /// Applies changes from a watched folder, and serves an attached editor. Call this once a frame, between ticks.
    ///
    /// Returns a report if there is anything to tell, such as a reload or a new [`Fault`].
    #[must_use = "the report has the mistakes in the trees; print it"]
    pub fn update(&mut self) -> Option<Report> {
        // Faults are collected first, because a reload drops those of the files that it changes.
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
        if let Some(tap) = &mut self.observer.tap {
            tap.send_if_due();
            if let Some(cause) = tap.take_failure() {
                report.get_or_insert_default().recording_error = Some(cause.into());
            }
        }
        if !faults.is_empty() {
            report.get_or_insert_default().faults.splice(..0, faults);
        }
        report
    }

    /// Returns the faults that agents have met in the current trees: one for each place, with its count so far.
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
            .publish_base(self.revision, &self.library, || self.roster.programs().cloned().collect());
        report.filter(|_| is_news)
    }

    #[cfg(not(feature = "watch"))]
    fn take_watched_changes(&mut self) -> Option<Report> {
        None
    }

    /// Returns the loaded trees, each in its last version without errors.
    pub fn trees(&self) -> &Sources {
        &self.library.accepted
    }

    /// Returns the errors and warnings in the latest version of each file.
    pub fn problems(&self) -> &Problems {
        &self.library.problems
    }

    pub(super) fn apply(&mut self, Reload { library, plans, mut report, .. }: Reload<H>) -> Report {
        self.deliver_mail();
        self.revision += 1;
        self.compile_errors.clear();
        self.roster.by_call.retain(|_, entry| !entry.pages.is_empty());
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
        for forces in self.observer.forces.values_mut() {
            let places = forces.iter().filter_map(|force| force.place.as_ref());
            let mut moved = follow_places(&self.leaves, &self.library, &library, &plans, places).into_iter();
            forces.retain_mut(|force| {
                force
                    .place
                    .as_mut()
                    .is_none_or(|place| moved.next().flatten().map(|new| *place = new).is_some())
            });
        }
        let mut losses = Losses::default();
        for plan in &plans {
            let Some(entry) = self.roster.by_call.get_mut(plan.new.call()) else { continue };
            entry.program = Arc::clone(&plan.new);
            for &page in &entry.pages {
                losses.add_vars(plan, &self.roster.pages[page], false);
                plan.migrate(&mut self.roster.pages[page], &mut report);
            }
            if let Some(profiles) = &mut self.observer.profiles {
                profiles.remove(plan.new.call());
            }
        }
        self.roster.update_shared_vars(&plans, &mut losses);
        report.losses = losses.into_list();
        if let Some(tap) = self.observer.tap.as_mut().filter(|_| !report.changed.is_empty()) {
            tap.add_note(report.summary());
        }
        self.library = Arc::new(library);
        report.faults = self.faults.report(&self.library.accepted);
        self.faults.forget_outdated(&self.library.accepted);
        report
    }
}
