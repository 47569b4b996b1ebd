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
    /// Those of the editor's `texts` that are news to the game.
    pub(super) fn news_among(&mut self, texts: &Sources) -> Sources {
        let is_news = |source: &&Source| {
            let known = self.sent.get(source.name()).or(self.original.get(source.name()));
            source.is_readable() && known.map(Source::text) != Some(source.text())
        };
        let news: Sources = texts.trees().filter(is_news).cloned().collect();
        self.sent.extend(news.iter().cloned());
        news
    }

    /// Takes note of trees that the game has reloaded by itself. If there are any, returns all its
    /// trees as they are without the editor's edits.
    pub(super) fn follow(&mut self, trees: &Sources) -> Option<Sources> {
        let is_news = |tree: &&Source| {
            self.sent.get(tree.name()).is_none() && self.original.get(tree.name()) != Some(tree)
        };
        let news: Vec<Source> = trees.iter().filter(is_news).cloned().collect();
        (!news.is_empty()).then(|| {
            self.original.extend(news);
            self.original.clone()
        })
    }

    /// The edits to send again to a game that starts with `trees`. Where its files have changed
    /// since, they are newer than the edit, and stand.
    pub(super) fn restart_with(&mut self, trees: &Sources) -> Sources {
        let earlier = std::mem::replace(&mut self.original, trees.clone());
        let is_due = |edit: &Source| {
            let now = trees.get(edit.name());
            now == earlier.get(edit.name()) && now.map(Source::text) != Some(edit.text())
        };
        self.sent = self.sent.iter().filter(|edit| is_due(edit)).cloned().collect();
        self.sent.clone()
    }
}
