//! The lines that differ between two texts.

use std::ops::Range;

use diffy::DiffOptions;
use sortie_ide::edit::Difference;

/// The most lines between the first change and the last that are diffed. The time can grow with their square.
const MAX_LINES_COMPARED: usize = 5_000;

/// Hunks of changed lines, each with a line of context on either side. `None` if there are too many lines to
/// compare.
pub(crate) type Diff = Option<Vec<Vec<DiffLine>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineChange {
    Kept,
    Removed,
    Added,
}

pub(crate) struct DiffLine {
    pub(crate) change: LineChange,
    /// The line number, from 1. A removed line is numbered in the old text, and other lines in the new text.
    pub(crate) number: usize,
    pub(crate) text: String,
    /// The bytes that differ from the line that this one replaces, or is replaced by.
    pub(crate) changed: Option<Range<usize>>,
}

/// Returns the runs of changed lines, each with `context` unchanged lines on either side.
pub(crate) fn hunks(old: &str, new: &str, context: usize) -> Vec<Vec<DiffLine>> {
    let patch = DiffOptions::new().set_context_len(context).create_patch(old, new);
    let lines = |hunk: &diffy::Hunk<str>| {
        let (mut in_old, mut in_new) = (hunk.old_range().start(), hunk.new_range().start());
        let line = |line: &diffy::Line<str>| {
            let (change, number, text) = match line {
                diffy::Line::Context(text) => (LineChange::Kept, in_new, text),
                diffy::Line::Delete(text) => (LineChange::Removed, in_old, text),
                diffy::Line::Insert(text) => (LineChange::Added, in_new, text),
            };
            in_old += usize::from(change != LineChange::Added);
            in_new += usize::from(change != LineChange::Removed);
            DiffLine { change, number, text: text.trim_end_matches(['\r', '\n']).to_owned(), changed: None }
        };
        let mut lines: Vec<DiffLine> = hunk.lines().iter().map(line).collect();
        lines.split_mut(|line| line.change == LineChange::Kept).for_each(find_changed_parts);
        lines
    };
    patch.hunks().iter().map(lines).collect()
}

/// Returns the hunks with a line of context, unless there are too many lines to compare.
pub(crate) fn diff(old: &str, new: &str) -> Diff {
    let stretch = Difference::between(old, new);
    if old[stretch.old].lines().count().max(new[stretch.new].lines().count()) > MAX_LINES_COMPARED {
        return None;
    }
    Some(hunks(old, new, 1))
}

/// Compares each removed line of a run of changed lines with the added line in the same position.
fn find_changed_parts(run: &mut [DiffLine]) {
    let (removed, added): (Vec<_>, Vec<_>) =
        run.iter_mut().partition(|line| line.change == LineChange::Removed);
    for (old, new) in removed.into_iter().zip(added) {
        let difference = Difference::between(&old.text, &new.text);
        (old.changed, new.changed) = (Some(difference.old), Some(difference.new));
    }
}

/// Returns the text before, in and after `changed`. A long part is cut to the `context` characters at each end that
/// touches the change, so that the change itself is always shown.
pub(crate) fn excerpt(text: &str, changed: Range<usize>, context: usize) -> [String; 3] {
    let shorten = |part: &str, head: usize, tail: usize| match part.chars().count() {
        length if length <= head + tail + context => part.to_owned(),
        length => part.chars().take(head).chain(['…']).chain(part.chars().skip(length - tail)).collect(),
    };
    [
        shorten(&text[..changed.start], 0, context),
        shorten(&text[changed.clone()], 2 * context, context),
        shorten(&text[changed.end..], context, 0),
    ]
}
