//! What has changed since the last save or the last git commit: a list for the Changes pane, and marks for the canvas.

mod git;
mod pane;
mod wording;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use egui::{Color32, Context};
use sortie::Source;
use sortie_ide::changes::{TreeChange, changes};
use sortie_language::view::Tree;

pub(crate) use self::git::Commit;
use self::git::CommitWatch;
use crate::icons::Icon;
use crate::project::{Diff, Project, diff};
use crate::theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChangeKind {
    Added,
    Removed,
    Moved,
    Edited,
}

impl ChangeKind {
    pub(crate) fn colour(self) -> Color32 {
        match self {
            Self::Added => theme::succeeded(),
            Self::Removed => theme::failed(),
            Self::Moved => theme::halted(),
            Self::Edited => theme::accent(),
        }
    }

    pub(crate) fn icon(self) -> Icon {
        match self {
            Self::Added => Icon::PLUS,
            Self::Removed => Icon::MINUS,
            Self::Moved => Icon::UP_AND_DOWN,
            Self::Edited => Icon::PENCIL,
        }
    }
}

/// A change to a tree, with its description.
pub(crate) struct ListedChange {
    pub(crate) change: TreeChange,
    pub(crate) kind: ChangeKind,
    /// The title of the node, or the name of the tree.
    pub(crate) subject: String,
    /// What happened to the subject, such as "seconds: 3 (was 2)".
    pub(crate) words: String,
}

pub(crate) struct ChangedFile {
    /// The text that is compared with, or `None` for a new file.
    pub(crate) old: Option<Source>,
    /// The current text, or `None` for a deleted file.
    pub(crate) new: Option<Source>,
    /// The changes to its nodes, if both texts are trees.
    pub(crate) changes: Vec<ListedChange>,
    /// The changed lines, if no node has changed.
    lines: Diff,
}

impl ChangedFile {
    fn new([old, new]: [Option<&Source>; 2], project: &Project) -> Self {
        let mut file = Self { old: old.cloned(), new: new.cloned(), changes: Vec::new(), lines: None };
        let (before, vocabulary) = (file.old_or_empty(), project.manifest().vocabulary());
        if let Some((old, new)) =
            Tree::of(&before, vocabulary).zip(new.and_then(|new| Tree::of(new, vocabulary)))
        {
            file.changes =
                changes(old, new).into_iter().map(|change| wording::list(change, old, new)).collect();
        }
        file.lines = match old.zip(new).filter(|_| file.changes.is_empty()) {
            Some((old, new)) => diff(&old.text().replace('\r', ""), &new.text().replace('\r', "")),
            None => Some(Vec::new()),
        };
        file
    }

    /// Returns the text that is compared with. A new file is compared with an empty tree.
    pub(crate) fn old_or_empty(&self) -> Source {
        self.old.clone().unwrap_or_else(|| Source::new("", "Tree()"))
    }
}

/// The files that differ from an older version, by name.
pub(crate) type ChangedFiles = BTreeMap<String, ChangedFile>;

/// Returns the old and the current text of each file that differs from `commit`, or else from what is saved.
fn differing<'p>(
    project: &'p Project,
    commit: Option<&'p Commit>,
) -> Vec<(&'p str, [Option<&'p Source>; 2])> {
    let older = commit.map_or(project.on_disk(), |commit| &commit.files);
    let names: BTreeSet<&str> = project.sources().iter().chain(older.iter()).map(Source::name).collect();
    let old = |name| match commit {
        Some(commit) if !commit.links.contains(name) => {
            commit.files.get(name).or(project.built_in().get(name))
        }
        _ => project.saved(name),
    };
    // A checkout can change every line ending.
    let is_same = |old: &Source, new: &Source| old == new || old.text().lines().eq(new.text().lines());
    let differs = |texts: &[Option<&Source>; 2]| match *texts {
        [Some(old), Some(new)] => new.is_readable() && !is_same(old, new),
        [old, new] => old.or(new).is_some_and(Source::is_readable),
    };
    names
        .into_iter()
        .map(|name| (name, [old(name), project.sources().get(name)]))
        .filter(|file| differs(&file.1))
        .collect()
}

/// Compares the project's files with `commit`, or else with what is saved.
pub(crate) fn changed_files(project: &Project, commit: Option<&Commit>) -> ChangedFiles {
    let files = differing(project, commit).into_iter();
    files.map(|(name, texts)| (name.to_owned(), ChangedFile::new(texts, project))).collect()
}

#[derive(Default)]
pub(crate) struct Review {
    /// True if the user has asked to compare with the last commit, and not with the last save.
    wants_commit: bool,
    watch: CommitWatch,
    files: Arc<ChangedFiles>,
    /// The project's revision when `files` was made.
    revision: u64,
}

impl Review {
    fn commit(&self) -> Option<&Commit> {
        self.watch.commit().ok().filter(|_| self.wants_commit)
    }

    /// Returns what the files are compared with, to follow the word "since".
    pub(crate) fn baseline(&self) -> &'static str {
        if self.commit().is_some() { "the last commit" } else { "the last save" }
    }

    /// Returns the changed files. The result is the same allocation for as long as nothing differs.
    pub(crate) fn files(&mut self, project: &Project, ctx: &Context) -> Arc<ChangedFiles> {
        self.watch.update(project.folder(), ctx);
        let known = self.files.values().map(|file| [file.old.as_ref(), file.new.as_ref()]);
        let is_current = known.eq(differing(project, self.commit()).into_iter().map(|(_, texts)| texts));
        if !is_current || self.revision != project.revision() {
            (self.files, self.revision) =
                (Arc::new(changed_files(project, self.commit())), project.revision());
        }
        Arc::clone(&self.files)
    }
}
