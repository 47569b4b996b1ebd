//! Adds new files to a library by checking only those.
//!
//! A reload copies the library and checks every tree, so a game that loaded its files one by one would pay by the
//! square of their number. But a new file can affect the others in only two ways: a tree may be waiting for it, or it
//! may disagree with one on a shared var or an event. If it does neither, its own check says all that a reload would.

use std::collections::BTreeSet;

use sortie_language::check::Checker;
use sortie_language::folder::strings;
use sortie_language::view::{Section, Tree};
use sortie_language::wording::abridge;

use super::{Library, Report};
use crate::{Manifest, Problem, Source, Sources};

impl Library {
    /// Adds `files`. Returns `None`, and changes nothing, if they need a reload.
    pub(super) fn add(&mut self, files: &Sources, manifest: &Manifest) -> Option<Report> {
        let shared = || files.trees().flat_map(|file| shared_names(file, manifest));
        let is_new = |file: &Source| file.is_readable() && self.latest.get(file.name()).is_none();
        // A tree that waits for a file has a problem that names it, and so do trees that disagree on a shared var.
        let is_awaited = |name: &str| {
            let quoted = format!("`{}`", abridge(name));
            // An accented name may be spelt in two ways.
            self.problems.iter().any(|problem| !name.is_ascii() || problem.message.contains(&quoted))
        };
        let is_independent = files.iter().all(is_new)
            && !files.iter().map(Source::name).chain(shared().map(|(_, name)| name)).any(is_awaited)
            && self.layers.is_none()
            && !self.depends_on_use();
        if !is_independent || files.iter().next().is_none() {
            return None;
        }
        let sharers: BTreeSet<&String> =
            shared().filter_map(|(section, name)| self.sharers.get(&(section, name.to_owned()))).collect();
        self.accepted.extend(files.trees().cloned());
        let mut checker = Checker::new(&self.accepted, manifest.vocabulary());
        let passed: Sources = files.trees().filter(|file| checker.tree(file).is_some()).cloned().collect();
        sharers.iter().filter_map(|name| self.accepted.get(name)).for_each(|tree| _ = checker.tree(tree));
        let (found, graph) = checker.finish();
        files.trees().for_each(|file| _ = self.accepted.remove(file.name()));

        let (own, elsewhere): (Vec<Problem>, Vec<Problem>) =
            found.into_iter().partition(|problem| files.get(problem.source.name()).is_some());
        let is_held = |name: &str| self.latest.get(name) != self.accepted.get(name);
        // The graph lacks the calls in disabled nodes, which are checked too.
        let names_held = files.trees().flat_map(strings).any(|(name, _)| is_held(&name));
        let reached = graph.called_from(files.iter().map(Source::name));
        if names_held
            || elsewhere.iter().any(|problem| !self.problems.contains(problem))
            || reached.into_iter().chain(sharers.into_iter().map(String::as_str)).any(is_held)
        {
            return None;
        }
        let mut added = Self::unchecked(files.clone(), passed);
        (added.problems, added.graph) = (own.into_iter().collect(), graph);
        let report = Report::of_change(&Self::default(), &added);
        self.note_sharers(files, manifest);
        self.events.take();
        self.graph.merge(&added.graph);
        self.latest.extend(added.latest);
        self.accepted.extend(added.accepted);
        if !added.problems.is_empty() {
            self.problems = std::mem::take(&mut self.problems).into_iter().chain(added.problems).collect();
        }
        Some(report)
    }

    /// Notes each of `files` as the tree that stands for its shared vars and events, unless another does.
    pub(super) fn note_sharers(&mut self, files: &Sources, manifest: &Manifest) {
        for file in files.trees() {
            for (section, name) in shared_names(file, manifest) {
                self.sharers.entry((section, name.to_owned())).or_insert_with(|| file.name().to_owned());
            }
        }
    }
}

/// Returns the names that a tree declares for other trees too.
fn shared_names<'s>(file: &'s Source, manifest: &'s Manifest) -> impl Iterator<Item = (Section, &'s str)> {
    Tree::of(file, manifest.vocabulary()).into_iter().flat_map(|tree| {
        let names = move |section| tree.declared(section).map(move |(name, _)| (section, name));
        [Section::Shared, Section::Events].into_iter().flat_map(names)
    })
}
