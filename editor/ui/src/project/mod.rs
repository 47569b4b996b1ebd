//! The files being edited: their texts, undo history, problems and saved state. There is no UI here.
//!
//! A project has three layers of text: the built-in files, the folder as it was last read or written, and the
//! current texts. A file is unsaved when its current text differs from the layers below. So there is no dirty
//! flag, and undoing back to the saved text makes a file saved again. Every change of text goes through
//! `apply`, which checks the files again.

mod conflict;
mod disk;
mod folder;
mod history;
mod line_diff;
mod names;
mod recovery;
mod saving;
mod scenarios;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sortie::{Manifest, Problem, Problems, Source, Sources, TreeCall};
use sortie_ide::edit::{self, Draft, Edited, Refusal, Rewrites};
use sortie_language::check::{CallGraph, survey};
use sortie_language::sketches;
use sortie_language::view::Tree;
use sortie_sim::AnyGame;

pub(crate) use self::conflict::{ConflictComparison, ConflictDiff};
use self::history::History;
pub(crate) use self::history::{Direction, Selection, UndoStep};
pub(crate) use self::line_diff::{Diff, DiffLine, LineChange, diff, excerpt, hunks};
pub(crate) use self::recovery::{Recovered, Recovery};
pub(crate) use self::saving::SaveReport;
pub(crate) use self::scenarios::is_scenario;

/// Every file of one tree folder.
pub(crate) struct Project {
    /// The game's manifest, with the folder's sketches.
    manifest: Manifest,
    /// `None` until built-in trees have been saved somewhere.
    folder: Option<PathBuf>,
    /// The game's own files. A file in the folder replaces the built-in file of the same name.
    built_in: Sources,
    /// The folder as it was last read or written.
    on_disk: Sources,
    /// Files whose built-in text does not count as saved, because they belong in the folder but are absent.
    /// These are files that a save has removed, or that the new folder lacks after a move.
    missing: BTreeSet<String>,
    /// The current texts, including unsaved edits.
    sources: Sources,
    /// See [`resolved`](Self::resolved).
    resolved: Sources,
    /// Separate tree folders nested inside `folder`.
    inner_folders: Vec<PathBuf>,
    /// The files whose text differs from the [saved](Self::saved) text.
    unsaved: BTreeSet<String>,
    /// Unsaved files that have also changed on disk, each with the common ancestor of the two texts.
    conflicts: BTreeMap<String, Option<String>>,
    /// The last valid text of each tree that has stopped parsing.
    last_parsed: BTreeMap<String, Source>,
    history: History,
    /// The game in this process, which may have its own tools for scenarios.
    game: Option<AnyGame>,
    /// The problems that the checks found, without the faults.
    checked: Vec<Problem>,
    /// Run-time faults that agents have met. Each is listed only while its file's text is unchanged.
    faults: Vec<Problem>,
    /// `checked` and `faults` together.
    problems: Problems,
    /// The problems from the last run of the tree tests.
    test_problems: Vec<Problem>,
    calls: CallGraph,
    /// An attached game's calls that have overrides, which the trees must keep accepting.
    game_calls: Vec<TreeCall>,
    /// Errors that an attached game reported. Each is listed only while its file's text is unchanged.
    game_errors: Vec<sortie::Problem>,
    revision: u64,
}

impl Project {
    pub(crate) fn new(manifest: Manifest, built_in: Sources, folder: Option<(PathBuf, Sources)>) -> Self {
        let (folder, on_disk) =
            folder.map_or((None, Sources::new()), |(folder, files)| (Some(folder), files));
        let mut project = Self {
            manifest,
            folder,
            sources: built_in.iter().chain(on_disk.iter()).cloned().collect(),
            resolved: Sources::new(),
            inner_folders: Vec::new(),
            built_in,
            on_disk,
            missing: BTreeSet::new(),
            unsaved: BTreeSet::new(),
            conflicts: BTreeMap::new(),
            last_parsed: BTreeMap::new(),
            history: History::default(),
            game: None,
            checked: Vec::new(),
            faults: Vec::new(),
            problems: Problems::default(),
            test_problems: Vec::new(),
            calls: CallGraph::default(),
            game_calls: Vec::new(),
            game_errors: Vec::new(),
            revision: 0,
        };
        project.check();
        project
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Returns the folder's own manifest, if it has one.
    pub(crate) fn manifest_file(&self) -> Option<&Source> {
        self.sources.iter().find(|file| !file.name().contains('/') && file.kind() == Some("Manifest"))
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Returns the key under which this project's state is stored: the folder's path, or `owner` if there is
    /// no folder.
    pub(crate) fn subject(&self, owner: &str) -> String {
        let in_full =
            |folder: &Path| folder.canonicalize().as_deref().unwrap_or(folder).display().to_string();
        self.folder().map_or_else(|| owner.to_owned(), in_full)
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn built_in(&self) -> &Sources {
        &self.built_in
    }

    pub(crate) fn on_disk(&self) -> &Sources {
        &self.on_disk
    }

    pub(crate) fn calls(&self) -> &CallGraph {
        &self.calls
    }

    pub(crate) fn problems(&self) -> &Problems {
        &self.problems
    }

    /// Returns a counter that increases whenever a text or the manifest changes.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn unsaved(&self) -> &BTreeSet<String> {
        &self.unsaved
    }

    pub(crate) fn conflicts(&self) -> impl Iterator<Item = &str> {
        self.conflicts.keys().map(String::as_str)
    }

    /// Returns a file's saved text: the text on disk, or else the built-in text.
    pub(crate) fn saved(&self, name: &str) -> Option<&Source> {
        self.on_disk.get(name).or_else(|| self.built_in.get(name).filter(|_| !self.missing.contains(name)))
    }

    /// Returns the tree if its current text parses. For display, use [`tree_to_show`](Self::tree_to_show).
    pub(crate) fn tree(&self, name: &str) -> Option<Tree<'_>> {
        Tree::of(self.sources.get(name)?, self.manifest.vocabulary())
    }

    /// Returns the tree, or its last valid version while its text does not parse.
    pub(crate) fn tree_to_show(&self, name: &str) -> Option<Tree<'_>> {
        self.tree(name).or_else(|| Tree::of(self.last_parsed.get(name)?, self.manifest.vocabulary()))
    }

    pub(crate) fn draft(&self, name: &str) -> Edited<Draft<'_>> {
        let source = self.sources.get(name).ok_or_else(|| Refusal(format!("There is no {name}.ron.")))?;
        Draft::new(source, self.manifest.vocabulary())
    }

    /// Refuses rewrites that would add an error to the trees. Use this for refactorings, such as a rename.
    pub(crate) fn check_harmless(&self, rewrites: &Rewrites) -> Edited {
        let after = self.resolve(&edit::rewritten(&self.sources, rewrites));
        edit::check_harmless(&self.resolve(&self.sources), &after, self.manifest.vocabulary())
    }

    /// Makes an edit that can be undone.
    pub(crate) fn commit(&mut self, step: UndoStep, mut rewrites: Rewrites) {
        rewrites.retain(|(name, new)| self.sources.get(name) != new.as_ref());
        if !rewrites.is_empty() {
            self.history.record(step, &rewrites, &self.sources);
            self.apply(rewrites);
        }
    }

    /// Makes the next edit start a new undo step, whatever its gesture.
    pub(crate) fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    /// Returns the step that an undo or a redo in `tab` would take.
    pub(crate) fn next_step(&self, direction: Direction, tab: &str) -> Option<&UndoStep> {
        self.history.peek(direction, tab, &self.sources)
    }

    /// Undoes or redoes, and returns what was selected at that point.
    pub(crate) fn undo_or_redo(&mut self, direction: Direction, tab: &str) -> Edited<Selection> {
        let (rewrites, selection) = self.history.undo_or_redo(direction, tab, &self.sources)?;
        self.apply(rewrites);
        Ok(selection)
    }

    fn apply(&mut self, rewrites: Rewrites) {
        for (name, new) in rewrites {
            let old = self.sources.remove(&name);
            if new.as_ref().is_none_or(|new| Tree::of(new, self.manifest.vocabulary()).is_some()) {
                self.last_parsed.remove(&name);
            } else if let Some(old) = old.filter(|old| Tree::of(old, self.manifest.vocabulary()).is_some()) {
                self.last_parsed.insert(name.clone(), old);
            }
            self.sources.extend(new);
            self.compare_with_saved(&name);
        }
        self.check();
    }

    fn compare_with_saved(&mut self, name: &str) {
        let is_unsaved = match self.sources.get(name) {
            // An unreadable file's text is not its real content, so it must never be written.
            Some(source) => source.is_readable() && Some(source) != self.saved(name),
            None => self.on_disk.get(name).is_some(),
        };
        if is_unsaved {
            self.unsaved.insert(name.to_owned());
        } else {
            self.unsaved.remove(name);
            self.conflicts.remove(name);
        }
    }

    pub(crate) fn set_game(&mut self, game: Option<AnyGame>) {
        self.game = game;
        self.find_problems();
    }

    pub(crate) fn set_inner_folders(&mut self, folders: Vec<PathBuf>) {
        if std::mem::replace(&mut self.inner_folders, folders) != self.inner_folders {
            self.find_problems();
        }
    }

    pub(crate) fn set_game_calls(&mut self, calls: Vec<TreeCall>) {
        self.game_calls = calls;
        self.find_problems();
    }

    pub(crate) fn set_game_errors(&mut self, errors: Vec<sortie::Problem>) {
        self.game_errors = errors;
        self.find_problems();
    }

    pub(crate) fn set_test_problems(&mut self, problems: Vec<Problem>) {
        if self.test_problems != problems {
            self.test_problems = problems;
            self.find_problems();
        }
    }

    fn check(&mut self) {
        // While a file of sketches is half typed, the trees keep the sketches that they had.
        if sketches::files_in(&self.sources).all(|file| file.syntax().is_ok()) {
            self.manifest = self.manifest.with_sketches(&self.sources);
        }
        self.find_problems();
        self.revision += 1;
    }

    fn find_problems(&mut self) {
        self.resolved = self.resolve(&self.sources);
        let of_game = self.scenario_problems();
        let of_others =
            self.sources.iter().filter(|source| !source.is_tree()).flat_map(|source| match source.kind() {
                Some("Manifest") => Vec::from_iter(Manifest::from_ron(source).err().unwrap_or_default()),
                _ => source.syntax_problems(),
            });
        let of_sketches = self.manifest.vocabulary().with_sketches(&self.sources).1;
        let of_tests =
            self.test_problems.iter().filter(|old| self.sources.get(old.source.name()) == Some(&old.source));
        let of_trees;
        (of_trees, self.calls) = survey(&self.resolved, self.manifest.vocabulary(), &self.game_calls);
        let mut problems = self.own_problems(
            of_trees.into_iter().chain(of_game).chain(of_others).chain(of_sketches).chain(of_tests.cloned()),
        );
        for error in &self.game_errors {
            let file =
                self.sources.get(error.source.name()).filter(|file| file.text() == error.source.text());
            let is_new = |file: &&Source| {
                problems.iter().all(|known| known.source.name() != file.name() || known.span != error.span)
            };
            let placed =
                file.filter(is_new).map(|file| sortie::Problem::error(file, error.span, &error.message));
            problems.extend(placed);
        }
        self.checked = problems;
        self.list_problems();
    }

    /// Sets the run-time faults. This runs no check, so it is cheap enough for counts that change on every
    /// frame.
    pub(crate) fn set_faults(&mut self, faults: Vec<Problem>) {
        if self.faults != faults {
            self.faults = faults;
            self.list_problems();
        }
    }

    fn list_problems(&mut self) {
        let faults = self.faults.iter().cloned().filter_map(|mut problem| {
            let name = problem.source.name();
            problem.source =
                self.sources.get(name).filter(|file| file.text() == problem.source.text())?.clone();
            Some(problem)
        });
        self.problems = self.checked.iter().cloned().chain(faults).collect();
    }

    /// Takes the nodes and trees that a game has sent. Files that are edited or on disk stay as they are.
    pub(crate) fn replace_built_in(&mut self, manifest: Manifest, built_in: Sources) {
        let old = std::mem::replace(&mut self.built_in, built_in);
        let names: BTreeSet<String> =
            old.iter().chain(self.built_in.iter()).map(|source| source.name().to_owned()).collect();
        let is_untouched =
            |name: &&String| self.on_disk.get(name).is_none() && self.sources.get(name) == old.get(name);
        let rewrites = names
            .iter()
            .filter(is_untouched)
            .map(|name| (name.clone(), self.built_in.get(name).cloned()))
            .collect();
        self.manifest = manifest;
        self.apply(rewrites);
    }
}
