//! Makes the editor see the files as `sortie check` and a game do.
//!
//! The editor lists one file for each name, which is too simple in two cases. A user's file that is not a tree does
//! not hide the stock tree of the same name, so both must be kept. And a nested tree folder has its own manifest
//! and names, so checking its files here would report false problems.

use std::path::{Path, PathBuf};

use sortie::{Problem, Severity, Source, Sources};
use sortie_language::folder::lay_over;

use super::Project;

/// The suffix for a user's file whose name is taken by a stock tree.
const SET_ASIDE: &str = " (yours)";

impl Project {
    /// Returns the files to check and run. A scenario that has a stock tree's name is renamed here, so both exist.
    pub(crate) fn resolved(&self) -> &Sources {
        &self.resolved
    }

    pub(super) fn resolve(&self, sources: &Sources) -> Sources {
        let stock = self.built_in.iter().filter(|file| sources.get(file.name()).is_some());
        let mut resolved = lay_over(stock.cloned().collect(), sources);
        for file in sources.iter() {
            if resolved.get(file.name()) != Some(file) {
                resolved.insert(file.with_name(format!("{}{SET_ASIDE}", file.name())));
            }
        }
        resolved
    }

    /// Returns the name that a file has among the [resolved](Self::resolved) files.
    pub(crate) fn resolved_name(&self, name: &str) -> String {
        let aside = format!("{name}{SET_ASIDE}");
        if self.resolved.get(&aside).is_some() { aside } else { name.to_owned() }
    }

    /// Returns the edited file for a resolved name. This is the inverse of [`resolved_name`](Self::resolved_name).
    pub(crate) fn file_behind(&self, resolved: &str) -> Option<&Source> {
        self.sources.get(resolved).or_else(|| self.sources.get(resolved.strip_suffix(SET_ASIDE)?))
    }

    /// Returns the nested tree folder that a file belongs to, if any.
    pub(crate) fn inner_folder_of(&self, name: &str) -> Option<&Path> {
        let path = self.on_disk.get(name)?.path()?;
        self.inner_folders.iter().filter(|folder| path.starts_with(folder)).max().map(PathBuf::as_path)
    }

    /// Drops the problems in nested tree folders, except errors in files that this folder's trees call. Problems in
    /// renamed files get their original names back.
    pub(super) fn own_problems(&self, problems: impl Iterator<Item = Problem>) -> Vec<Problem> {
        let is_own = |name: &str| self.inner_folder_of(name).is_none();
        let own_trees = self.sources.trees().map(Source::name).filter(|name| is_own(name));
        let needed = self.calls.called_from(own_trees.filter(|_| !self.inner_folders.is_empty()));
        let own = problems.filter(|problem| {
            let name = problem.source.name();
            is_own(name) || (problem.severity == Severity::Error && needed.contains(name))
        });
        let named = |mut problem: Problem| {
            let file = problem.source.name().strip_suffix(SET_ASIDE).and_then(|name| self.sources.get(name));
            problem.source = file.cloned().unwrap_or(problem.source);
            problem
        };
        own.map(named).collect()
    }
}
