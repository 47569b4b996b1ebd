//! Gestures that rename or remove files, or edit several files at once.

use std::collections::BTreeSet;

use sortie::Source;
use sortie_ide::edit::{self, Edited};
use sortie_ide::index::{Index, Name};
use sortie_ide::sketch::NEW_TREE;
use sortie_language::view::Section;

use super::Session;
use crate::project::Selection;

impl Session {
    /// Returns true if the first node that is added should replace the root.
    pub(crate) fn is_new_tree(&self, name: &str) -> bool {
        self.project.sources().get(name).is_some_and(|source| source.text() == NEW_TREE)
    }

    /// Returns the other files that refer to the file in the open tab.
    pub(crate) fn users_of_file(&self) -> Vec<String> {
        let index = Index::new(self.project.sources(), self.project.manifest().vocabulary());
        let uses = index.mentions(Name::Tree(&self.tab)).chain(index.mentions(Name::Scenario(&self.tab)));
        let users: BTreeSet<&str> =
            uses.map(|used| used.source.name()).filter(|user| *user != self.tab).collect();
        users.into_iter().map(str::to_owned).collect()
    }

    /// Renames the file in the open tab.
    pub(crate) fn rename_file(&mut self, name: &str) -> Edited {
        self.project.check_new_name(name, Some(&self.tab))?;
        let rewrites = edit::rename_tree(
            self.project.sources(),
            self.project.manifest().vocabulary(),
            [&self.tab, name],
        )?;
        self.project.check_harmless(&rewrites)?;
        self.select_nothing();
        self.commit("rename", None, rewrites, Selection::new(name, Vec::new()));
        self.retitle_tab(name);
        Ok(())
    }

    /// Removes the file in the open tab. The next save deletes it from disk.
    pub(crate) fn delete_file(&mut self) {
        if self.project.sources().get(&self.tab).is_some_and(Source::is_readable) {
            self.select_nothing();
            self.commit("delete file", None, vec![(self.tab.clone(), None)], self.selection.clone());
        }
    }

    /// Moves the selected nodes to a new tree.
    pub(crate) fn extract(&mut self, name: &str) -> Edited {
        self.project.check_new_name(name, None)?;
        let caller = self.selection.tree.clone();
        let mut draft = self.project.draft(&caller)?;
        let (path, new) = edit::extract(&mut draft, &self.selection.paths, name, self.project.sources())?;
        let rewrites = vec![(caller.clone(), Some(draft.finish())), (name.to_owned(), Some(new))];
        self.project.check_harmless(&rewrites)?;
        self.commit("extract subtree", None, rewrites, Selection::new(&caller, vec![path]));
        Ok(())
    }

    /// Renames a param, a var or a shared var of the selected tree.
    pub(crate) fn rename_entry(&mut self, section: Section, old: &str, new: &str) {
        let Some(tree) = self.tree() else { return };
        let rewrites = edit::rename_entry(self.project.sources(), tree, section, [old, new])
            .and_then(|rewrites| self.project.check_harmless(&rewrites).map(|()| rewrites));
        if let Some(rewrites) = self.report(rewrites) {
            self.commit(&format!("rename {}", section.noun()), None, rewrites, self.selection.clone());
        }
    }
}
