//! What each side of a conflict has changed, and a text with the changes of both.

use diffy::DiffOptions;
use sortie::Source;
use sortie_ide::edit::{Difference, line_break};

use super::{Project, Step};

/// Comparing takes up to the square of the lines between the first change and the last.
const MOST_LINES_COMPARED: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Kept,
    Removed,
    Added,
}

pub(crate) struct Line {
    pub(crate) change: Change,
    /// From 1: in the old text if it is removed, and else in the new.
    pub(crate) number: usize,
    pub(crate) text: String,
}

/// Runs of changed lines, each with a line or two around it. `None` if there are too many to compare.
pub(crate) type Diff = Option<Vec<Vec<Line>>>;

pub(crate) enum Changes {
    /// From the text that both began as.
    Apart { edits: Diff, on_disk: Diff },
    /// From the disk's text to the edited one, as they have no text in common.
    Between(Diff),
    /// The file is removed on one side, or cannot be read.
    Whole,
}

pub(crate) struct Comparison {
    /// The edited file and the one on disk, as they were compared.
    sides: [Option<Source>; 2],
    pub(crate) changes: Changes,
    /// The text with both sides' changes, if those are to different lines and still parse together.
    pub(crate) merged: Option<Source>,
}

impl Project {
    fn sides(&self, name: &str) -> [Option<Source>; 2] {
        [self.sources.get(name).cloned(), self.saved(name).cloned()]
    }

    /// Compares the sides of a conflict. `last` is used again if neither has changed since.
    pub(crate) fn compare(&self, name: &str, last: Option<Comparison>) -> Comparison {
        let sides = self.sides(name);
        if let Some(last) = last.filter(|last| last.sides == sides) {
            return last;
        }
        let (changes, merged) = match &sides {
            [Some(edited), Some(on_disk)] if on_disk.is_readable() => {
                compare(self.conflicts.get(name).and_then(Option::as_deref), edited, on_disk)
            }
            _ => (Changes::Whole, None),
        };
        Comparison { sides, changes, merged }
    }

    /// Settles a conflict with a [merged](Comparison::merged) text. Undo brings back the edits alone.
    pub(crate) fn take_merged(&mut self, merged: Source) {
        let name = merged.name().to_owned();
        self.keep_edits(&name);
        let step = Step { label: "merge".into(), tab: name.clone(), ..Step::default() };
        self.commit(step, vec![(name, Some(merged))]);
    }
}

fn compare(ancestor: Option<&str>, edited: &Source, on_disk: &Source) -> (Changes, Option<Source>) {
    // A checkout can change the end of every line, which is no edit to them.
    let theirs = on_disk.text();
    let like_theirs = |text: &str| match (line_break(text), line_break(theirs)) {
        (old, new) if old == new => text.to_owned(),
        (_, new) => text.replace("\r\n", "\n").replace('\n', new),
    };
    let ours = like_theirs(edited.text());
    let Some(ancestor) = ancestor.map(like_theirs) else {
        return (Changes::Between(diff(theirs, &ours)), None);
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
    (Changes::Apart { edits, on_disk: changes_on_disk }, merged)
}

fn diff(old: &str, new: &str) -> Diff {
    let stretch = Difference::between(old, new);
    if old[stretch.old].lines().count().max(new[stretch.new].lines().count()) > MOST_LINES_COMPARED {
        return None;
    }
    let patch = DiffOptions::new().set_context_len(1).create_patch(old, new);
    let lines = |hunk: &diffy::Hunk<str>| {
        let (mut in_old, mut in_new) = (hunk.old_range().start(), hunk.new_range().start());
        let line = |line: &diffy::Line<str>| {
            let (change, number, text) = match line {
                diffy::Line::Context(text) => (Change::Kept, in_new, text),
                diffy::Line::Delete(text) => (Change::Removed, in_old, text),
                diffy::Line::Insert(text) => (Change::Added, in_new, text),
            };
            in_old += usize::from(change != Change::Added);
            in_new += usize::from(change != Change::Removed);
            Line { change, number, text: text.trim_end_matches(['\r', '\n']).to_owned() }
        };
        hunk.lines().iter().map(line).collect()
    };
    Some(patch.hunks().iter().map(lines).collect())
}
