//! Diffs and merges a conflict: a file that has changed on disk while it has unsaved edits.
//!
//! Both sides are compared with their common ancestor, line by line. Line endings are first converted to the
//! disk's, or a checkout that changed them would conflict with every edit. A merge of separate lines can
//! still break the syntax, so a merge that does so is not offered.

use sortie::Source;
use sortie_ide::edit::line_break;

use super::line_diff::{Diff, diff};
use super::{Project, UndoStep};

pub(crate) enum ConflictDiff {
    /// Each side's changes from the common ancestor.
    ThreeWay { edits: Diff, on_disk: Diff },
    /// The changes from the disk's text to the edited text, when there is no common ancestor.
    TwoWay(Diff),
    /// There is no diff, because the file is removed on one side or cannot be read.
    Unavailable,
}

/// The two sides of a conflict, compared.
pub(crate) struct ConflictComparison {
    /// The edited file and the one on disk, as they were compared.
    sides: [Option<Source>; 2],
    pub(crate) changes: ConflictDiff,
    /// The text with both sides' changes, if those are to different lines and still parse together.
    pub(crate) merged: Option<Source>,
}

impl Project {
    fn sides(&self, name: &str) -> [Option<Source>; 2] {
        [self.sources.get(name).cloned(), self.saved(name).cloned()]
    }

    /// Compares the sides of a conflict. Returns `last` if neither side has changed since it was made.
    pub(crate) fn compare(&self, name: &str, last: Option<ConflictComparison>) -> ConflictComparison {
        let sides = self.sides(name);
        if let Some(last) = last.filter(|last| last.sides == sides) {
            return last;
        }
        let (changes, merged) = match &sides {
            [Some(edited), Some(on_disk)] if on_disk.is_readable() => {
                compare(self.conflicts.get(name).and_then(Option::as_deref), edited, on_disk)
            }
            _ => (ConflictDiff::Unavailable, None),
        };
        ConflictComparison { sides, changes, merged }
    }

    /// Resolves a conflict with a [merged](ConflictComparison::merged) text. Undo restores the edits without
    /// the disk's changes.
    pub(crate) fn take_merged(&mut self, merged: Source) {
        let name = merged.name().to_owned();
        self.keep_edits(&name);
        let step = UndoStep { label: "merge".into(), tab: name.clone(), ..UndoStep::default() };
        self.commit(step, vec![(name, Some(merged))]);
    }
}

fn compare(ancestor: Option<&str>, edited: &Source, on_disk: &Source) -> (ConflictDiff, Option<Source>) {
    // A checkout can change every line ending, which should not count as an edit.
    let theirs = on_disk.text();
    let like_theirs = |text: &str| match (line_break(text), line_break(theirs)) {
        (old, new) if old == new => text.to_owned(),
        (_, new) => text.replace("\r\n", "\n").replace('\n', new),
    };
    let ours = like_theirs(edited.text());
    let Some(ancestor) = ancestor.map(like_theirs) else {
        return (ConflictDiff::TwoWay(diff(theirs, &ours)), None);
    };
    let (edits, changes_on_disk) = (diff(&ancestor, &ours), diff(&ancestor, theirs));
    let merged = (edits.is_some() && changes_on_disk.is_some())
        .then(|| diffy::merge(&ancestor, &ours, theirs).ok())
        .flatten()
        .map(|text| edited.with_text(text))
        .filter(|merged| {
            let parses = |source: &Source| source.syntax_problems().is_empty();
            merged.is_readable() && (parses(merged) || !parses(edited) || !parses(on_disk))
        });
    (ConflictDiff::ThreeWay { edits, on_disk: changes_on_disk }, merged)
}
