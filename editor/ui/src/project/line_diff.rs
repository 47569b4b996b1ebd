//! The lines that differ between two texts.

use diffy::DiffOptions;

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
            DiffLine { change, number, text: text.trim_end_matches(['\r', '\n']).to_owned() }
        };
        hunk.lines().iter().map(line).collect()
    };
    patch.hunks().iter().map(lines).collect()
}
