//! Builds the splices that insert and remove items between a pair of brackets.
//!
//! The splices follow the existing style: one item a line or all on one line, with or without a trailing comma. An
//! item's comments stay with it.

use std::ops::Range;

use super::Fragment;
use super::layout::{BLANK, Layout, indent_at, line_end, line_start, starts_line};
use sortie_language::view::Items;

/// Bytes to replace, and their replacement.
pub(super) type Splice = (Range<usize>, String);

fn insertion(at: usize, text: impl Into<String>) -> Splice {
    (at..at, text.into())
}

/// Returns true if the item, with its comments, is the first thing on its line.
pub(super) fn item_starts_line(items: Items, index: usize) -> bool {
    starts_line(items.text, items.extent(index).start)
}

/// Puts each item, and the closing bracket, at the start of a line.
pub(super) fn spread(items: Items, layout: &Layout) -> Vec<Splice> {
    let text = items.text;
    let outer = indent_at(text, items.brackets.start);
    let inner = match (0..items.len()).find(|&index| item_starts_line(items, index)) {
        Some(index) => indent_at(text, items.extent(index).start).to_owned(),
        None => format!("{outer}{}", layout.unit),
    };
    let break_before = |at: usize, indent: &str| -> Splice {
        (text[..at].trim_end_matches(BLANK).len()..at, format!("{}{indent}", layout.line_break))
    };
    let mut splices = Vec::new();
    for index in (0..items.len()).filter(|&index| !item_starts_line(items, index)) {
        let span = items.span(index);
        let lifted = layout.lift(&text[span.range()], indent_at(text, span.start));
        splices.push(break_before(items.extent(index).start, &inner));
        splices.push((span.range(), layout.lay(&lifted, &inner)));
    }
    let close = items.brackets.end - 1;
    if !starts_line(text, close) {
        let last = items.len().checked_sub(1).filter(|&last| items.extent(last).comma.is_none());
        splices.extend(last.map(|last| insertion(items.span(last).end, ",")));
        splices.push(break_before(close, outer));
    }
    splices
}

/// Returns true if a new item at `index` would get lines of its own, as its neighbour has.
pub(super) fn has_line_for(items: Items, index: usize) -> bool {
    match items.len() {
        0 => starts_line(items.text, items.brackets.end - 1),
        length => item_starts_line(items, index.min(length - 1)),
    }
}

/// Inserts an item before `index`. An item with comments needs [its own line](has_line_for).
pub(super) fn insert(items: Items, index: usize, item: &Fragment, layout: &Layout) -> Vec<Splice> {
    let (text, line_break, close) = (items.text, layout.line_break, items.brackets.end - 1);
    let has_line = has_line_for(items, index);
    let inline = |at: usize| layout.lay(&item.body, indent_at(text, at));
    if items.is_empty() {
        let indent = format!("{}{}", indent_at(text, close), layout.unit);
        let own_line = format!("{indent}{}{line_break}", item.lines(layout, &indent, ","));
        return vec![if has_line {
            insertion(line_start(text, close), own_line)
        } else {
            insertion(close, inline(close))
        }];
    }
    let neighbour = index.min(items.len() - 1);
    let (extent, end) = (items.extent(neighbour), items.span(neighbour).end);
    let indent = indent_at(text, extent.start);
    match (index < items.len(), has_line) {
        (true, false) => vec![insertion(extent.start, format!("{}, ", inline(extent.start)))],
        (false, false) => vec![insertion(end, format!(", {}", inline(end)))],
        (true, true) => {
            vec![insertion(extent.start, format!("{}{line_break}{indent}", item.lines(layout, indent, ",")))]
        }
        (false, true) => {
            let comma = if extent.comma.is_some() { "," } else { "" };
            let (at, lines) = match line_end(text, extent.end) {
                Some(at) => (at, item.lines(layout, indent, comma)),
                None => (extent.end, item.clone().with_comments_above().lines(layout, indent, comma)),
            };
            let missing_comma = extent.comma.is_none().then(|| insertion(end, ","));
            missing_comma.into_iter().chain([insertion(at, format!("{line_break}{indent}{lines}"))]).collect()
        }
    }
}

/// Takes out an item with its comments and its comma.
pub(super) fn remove(items: Items, index: usize) -> Vec<Splice> {
    let (text, extent) = (items.text, items.extent(index));
    let (before, after) =
        (text[..extent.start].trim_end_matches(BLANK), text[extent.end..].trim_start_matches(BLANK));
    let range = match (starts_line(text, extent.start), line_end(text, extent.end)) {
        (true, Some(_)) => {
            before.len()..text.len() - after.split_once('\n').map_or(0, |(_, rest)| rest.len())
        }
        (false, Some(_)) => before.len()..extent.end,
        (false, None) if index + 1 == items.len() => before.len()..extent.end,
        (_, None) => extent.start..text.len() - after.len(),
    };
    // A list that had no comma after its last item still has none.
    let spare_comma = (extent.comma.is_none() && index > 0).then(|| items.extent(index - 1).comma).flatten();
    spare_comma
        .map(|comma| comma..comma + 1)
        .into_iter()
        .chain([range])
        .map(|range| (range, String::new()))
        .collect()
}
