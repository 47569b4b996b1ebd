//! Gestures that revert what has changed since a save or a commit. Each is an edit, which can be undone.

use sortie_language::view::Tree;

use super::Session;
use crate::project::Selection;
use crate::review::ChangedFile;

impl Session {
    /// Opens a tree with nothing selected, so that the inspector shows its params and vars.
    pub(crate) fn show_tree(&mut self, name: &str) {
        self.open(name);
        self.select_nothing();
    }

    /// Reverts one of the changes to a file. Does nothing if the file has been edited since they were listed.
    pub(crate) fn revert(&mut self, name: &str, file: &ChangedFile, index: usize) {
        if self.project.sources().get(name) != file.new.as_ref() {
            return;
        }
        if self.selection.tree != name {
            self.show_tree(name);
        }
        let (listed, old, manifest) =
            (&file.changes[index], file.old_or_empty(), self.project.manifest().clone());
        let Some(old) = Tree::of(&old, manifest.vocabulary()) else { return };
        self.edit(&format!("revert {}", listed.subject), None, |draft, _| draft.revert(old, &listed.change));
    }

    /// Gives a file its whole old text.
    pub(crate) fn revert_file(&mut self, name: &str, file: &ChangedFile) {
        let Some(old) = file.old.as_ref().filter(|old| old.is_readable()) else { return };
        let restored = file.new.as_ref().map_or_else(|| old.clone(), |new| new.with_text(old.text()));
        self.open(name);
        let rewrites = vec![(name.to_owned(), Some(restored))];
        self.commit(&format!("revert {name}.ron"), None, rewrites, Selection::new(name, Vec::new()));
    }
}
