//! The files as `sortie check` and a game see them, where that is not simply as they are listed.

use std::path::{Path, PathBuf};

use sortie::{Problem, Severity, Source, Sources};
use sortie_language::folder::lay_over;

use super::Project;

/// Ends the name of a file that has had to leave its own to a stock tree.
const SET_ASIDE: &str = " (yours)";

impl Project {
    /// The files to check and to run. A scenario with a stock tree's name hides no tree, so here it has another.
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

    /// What the file of this name is called among the [resolved](Self::resolved) ones.
    pub(crate) fn resolved_name(&self, name: &str) -> String {
        let aside = format!("{name}{SET_ASIDE}");
        if self.resolved.get(&aside).is_some() { aside } else { name.to_owned() }
    }

    /// The opposite: the file that a resolved one stands for.
    pub(crate) fn file_behind(&self, resolved: &str) -> Option<&Source> {
        self.sources.get(resolved).or_else(|| self.sources.get(resolved.strip_suffix(SET_ASIDE)?))
    }

    /// The other tree folder, inside this one, that a file belongs to.
    pub(crate) fn inner_folder_of(&self, name: &str) -> Option<&Path> {
        let path = self.on_disk.get(name)?.path()?;
        self.inner_folders.iter().filter(|folder| path.starts_with(folder)).max().map(PathBuf::as_path)
    }

    /// Leaves out the problems of inner folders' files, which have other leaves and names there, unless
    /// they stop a tree of this folder. Gives the others their files' own names.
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
