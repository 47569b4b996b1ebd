//! Which texts a game still needs, also after it has restarted.

use sortie::{Source, Sources};

#[derive(Default)]
pub(super) struct Edits {
    /// The game's trees without the editor's edits.
    original: Sources,
    /// The last text sent of each tree.
    sent: Sources,
}

impl Edits {
    /// Those of the editor's `texts` that the game does not have.
    pub(super) fn changed_among(&mut self, texts: &Sources) -> Sources {
        let is_changed = |source: &&Source| {
            let known = self.sent.get(source.name()).or(self.original.get(source.name()));
            source.is_readable() && known.map(Source::text) != Some(source.text())
        };
        let changed: Sources = texts.trees().filter(is_changed).cloned().collect();
        self.sent.extend(changed.iter().cloned());
        changed
    }

    /// Takes note of trees that the game has reloaded by itself. If there are any, returns all its
    /// trees as they are without the editor's edits.
    pub(super) fn follow(&mut self, trees: &Sources) -> Option<Sources> {
        let is_changed = |tree: &&Source| {
            self.sent.get(tree.name()).is_none() && self.original.get(tree.name()) != Some(tree)
        };
        let changed: Vec<Source> = trees.iter().filter(is_changed).cloned().collect();
        (!changed.is_empty()).then(|| {
            self.original.extend(changed);
            self.original.clone()
        })
    }

    /// For a game that has `trees` on connecting: those without the editor's edits, which it has
    /// already if it was only the link that broke, and the edits that it lacks.
    pub(super) fn begin_again(&mut self, trees: &Sources) -> (Sources, Sources) {
        let is_in = |files: &Sources, tree: &Source| files.get(tree.name()) == Some(tree);
        let unedited = trees.iter().map(|tree| {
            self.original.get(tree.name()).filter(|_| is_in(&self.sent, tree)).unwrap_or(tree).clone()
        });
        self.original = unedited.collect();
        let lacking = self.sent.iter().filter(|edit| !is_in(trees, edit)).cloned().collect();
        (self.original.clone(), lacking)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edit_stays_an_edit_through_broken_links_restarts_and_the_games_own_reloads() {
        let trees = |a: &str, b: &str| Sources::new().with("a", a).with("b", b);
        let (mut edits, edit) = (Edits::default(), Sources::new().with("a", "edited"));
        edits.begin_again(&trees("first", "first"));
        assert_eq!(edits.changed_among(&trees("edited", "first")), edit);
        assert_eq!(edits.follow(&trees("edited", "first")), None);
        assert_eq!(edits.follow(&trees("edited", "second")), Some(trees("first", "second")));
        assert_eq!(edits.begin_again(&trees("edited", "second")), (trees("first", "second"), Sources::new()));
        assert_eq!(edits.begin_again(&trees("saved", "second")), (trees("saved", "second"), edit));
    }
}
