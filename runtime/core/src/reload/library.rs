//! Decides which changed files take effect.
//!
//! Checking each changed file alone is not enough, because an edit that is valid in itself can break a tree that
//! calls it, or the overrides of a call in use. Refusing the whole change would let one typo block unrelated trees.
//! So all changes are applied and checked together. Then changed trees that fail are reverted, or else the changed
//! subtrees of failing trees, and the check is repeated until nothing fails.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use super::mods::Layers;
use crate::{EventDeclaration, Manifest, Outline, Problems, Source, Sources, TreeCall};
use sortie_language::check::{CallGraph, Checker};
use sortie_language::view::Section;

#[derive(Default)]
pub(crate) struct Library {
    /// Each file as it was last given.
    pub(crate) latest: Sources,
    /// Each tree as it last took effect. Together these have no errors.
    pub(crate) accepted: Sources,
    /// The problems in the latest files.
    pub(crate) problems: Problems,
    /// The calls between the latest files.
    pub(crate) graph: CallGraph,
    /// For each shared var and each tree's own event, the name of one tree that declares it.
    pub(super) sharers: BTreeMap<(Section, String), String>,
    /// The events that the accepted trees declare, once the game has sent one that is not its own.
    pub(crate) events: OnceLock<Vec<EventDeclaration>>,
    /// Whether some file had been deleted when this library was built.
    has_had_deletion: bool,
    /// The base and the mods, if any mod is on. The other fields then describe the mods laid over the base.
    pub(super) layers: Option<Layers>,
}

/// What checking a set of trees found.
struct CheckResult {
    /// Trees with errors, their own or a subtree's, alone or as the game calls them.
    failing: BTreeSet<String>,
    problems: Problems,
    graph: CallGraph,
}

impl Library {
    /// Creates a library of these files, whose problems and calls are found by the next [`with`](Self::with).
    pub(super) fn unchecked(latest: Sources, accepted: Sources) -> Self {
        Self { latest, accepted, ..Self::default() }
    }

    /// Returns the first of the calls `in_use` that does not fit the accepted trees.
    pub(super) fn first_unfit<'o>(
        &self,
        manifest: &Manifest,
        in_use: &[&'o Outline],
    ) -> Option<&'o TreeCall> {
        let texts: Vec<Source> = in_use.iter().map(|outline| outline.call.to_source()).collect();
        let mut checker = Checker::new(&self.accepted, manifest.vocabulary());
        texts.iter().position(|text| checker.call(text).is_none()).map(|index| &in_use[index].call)
    }

    /// Whether the latest files already have exactly these texts, as when an edit arrives both by link and from disk.
    #[cfg(any(feature = "link", feature = "watch"))]
    pub(crate) fn has_seen(&self, sources: &Sources) -> bool {
        sources.iter().all(|source| self.base().latest.get(source.name()) == Some(source))
    }

    /// Whether the library could have come out differently with other calls in use: a file was deleted, or a call has
    /// errors.
    pub(super) fn depends_on_use(&self) -> bool {
        self.has_had_deletion
            || self.layers.as_ref().is_some_and(|layers| layers.base.depends_on_use())
            || self.problems.errors().any(|error| self.latest.get(error.source.name()).is_none())
    }

    /// Returns this library with `changes` applied. Changed trees are reverted until no errors remain, in the trees
    /// or in the overrides of the calls `in_use`.
    pub(super) fn with(&self, changes: &Sources, manifest: &Manifest, in_use: &[&Outline]) -> Self {
        let layers = self.layers.as_ref().map(|layers| layers.with(changes, manifest, in_use));
        let mut latest = self.latest.clone();
        // An unchanged file keeps the syntax that has been parsed for it.
        latest.extend(
            changes
                .iter()
                .filter(|source| layers.as_ref().is_none_or(|layers| layers.owner(source.name()).is_none()))
                .filter(|&source| {
                    self.latest
                        .get(source.name())
                        .is_none_or(|old| old != source || old.path() != source.path())
                })
                .cloned(),
        );
        let mut accepted = self.accepted.clone();
        accepted.extend(latest.trees().cloned());
        let calls: Vec<(&str, Source)> =
            in_use.iter().map(|outline| (outline.call.tree(), outline.call.to_source())).collect();
        let mut result = CheckResult::of(&accepted, &calls, manifest);
        let has_had_deletion = latest.iter().any(is_deleted);
        let obsolete = obsolete(&latest, &result.graph, in_use);
        if !obsolete.is_empty() {
            obsolete.iter().for_each(|name| _ = (latest.remove(name), accepted.remove(name)));
            result = CheckResult::of(&accepted, &calls, manifest);
        }
        let (problems, graph) = (std::mem::take(&mut result.problems), result.graph.clone());
        while !result.failing.is_empty() {
            let is_changed = |name: &&str| accepted.get(name) != self.accepted.get(name);
            let is_deleted = |name: &&str| latest.get(name).is_some_and(is_deleted);
            let is_unused = |name: &&str| in_use.iter().all(|outline| outline.sources.get(name).is_none());
            let failing = result.failing.iter().map(String::as_str);
            let mut culprits: Vec<&str> = failing.clone().filter(is_changed).collect();
            if culprits.is_empty() {
                // The last good text of a deleted tree that no agent runs must not block changes to its subtrees.
                let stale: Vec<&str> = failing.clone().filter(is_deleted).filter(is_unused).collect();
                if stale.iter().filter_map(|name| accepted.remove(name)).count() > 0 {
                    result = CheckResult::of(&accepted, &calls, manifest);
                    continue;
                }
                let reached = result.graph.called_from(failing).into_iter();
                culprits = reached.filter(|name| accepted.get(name) != self.accepted.get(name)).collect();
            }
            if culprits.is_empty() {
                accepted = self.accepted.clone();
                break;
            }
            for name in culprits {
                accepted.remove(name);
                accepted.extend(self.accepted.get(name).cloned());
            }
            result = CheckResult::of(&accepted, &calls, manifest);
        }
        let mut library = Self { accepted, problems, graph, has_had_deletion, layers, ..Self::default() };
        library.note_sharers(&latest, manifest);
        Self { latest, ..library }
    }
}

fn is_deleted(source: &Source) -> bool {
    !source.is_readable() && source.path().is_some_and(|path| !path.exists())
}

/// Returns the deleted trees that no agent runs and no other tree calls. These can be dropped without an error.
fn obsolete(latest: &Sources, graph: &CallGraph, in_use: &[&Outline]) -> Vec<String> {
    let (deleted, present): (Vec<&Source>, Vec<&Source>) =
        latest.iter().partition(|source| is_deleted(source));
    if deleted.is_empty() {
        return Vec::new();
    }
    // A file that does not parse may call anything.
    let is_named_in_broken =
        |name: &str| present.iter().any(|file| file.syntax().is_err() && file.text().contains(name));
    let called = graph.called_from(present.iter().map(|source| source.name()));
    let is_needed = |name: &str| {
        called.contains(name)
            || is_named_in_broken(name)
            || in_use.iter().any(|outline| outline.sources.get(name).is_some())
    };
    deleted.into_iter().map(Source::name).filter(|name| !is_needed(name)).map(str::to_owned).collect()
}

impl CheckResult {
    fn of(trees: &Sources, calls: &[(&str, Source)], manifest: &Manifest) -> Self {
        let mut checker = Checker::new(trees, manifest.vocabulary());
        let mut failing: BTreeSet<String> = trees
            .iter()
            .filter(|source| checker.tree(source).is_none())
            .map(|source| source.name().to_owned())
            .collect();
        failing.extend(
            calls.iter().filter(|(_, call)| checker.call(call).is_none()).map(|&(tree, _)| tree.to_owned()),
        );
        let (problems, graph) = checker.finish();
        Self { failing, problems, graph }
    }
}
