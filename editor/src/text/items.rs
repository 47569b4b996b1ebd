//! What stands between a pair of brackets, and the splices that add to it and take from it.
//!
//! Arguments, lists and maps are all treated alike. An item owns the comments directly above it,
//! and those that end its last line.

use std::ops::Range;

use sortie_language::syntax::{Expr, ExprKind, Span, TokenKind, tokens};

use super::Fragment;
use super::layout::{BLANK, Layout, indent_at, line_end, line_start, starts_line};

/// Bytes to replace, and their replacement.
pub(super) type Splice = (Range<usize>, String);

fn insertion(at: usize, text: impl Into<String>) -> Splice {
    (at..at, text.into())
}

/// The items of one value. Nothing is copied, so it is cheap to make for a long list.
#[derive(Clone, Copy)]
pub(super) struct Items<'t> {
    pub(super) text: &'t str,
    holder: &'t Expr,
    /// Both brackets included.
    brackets: Span,
}

/// An item with all that belongs to it.
pub(super) struct Extent {
    pub(super) above: Vec<Span>,
    pub(super) beside: Vec<Span>,
    pub(super) comma: Option<usize>,
    pub(super) start: usize,
    pub(super) end: usize,
}

/// What lies between two items, sorted by owner.
#[derive(Default)]
struct Gap {
    comma: Option<usize>,
    of_previous: Vec<Span>,
    of_next: Vec<Span>,
}

impl<'t> Items<'t> {
    pub(super) fn of(text: &'t str, holder: &'t Expr) -> Option<Self> {
        let brackets = match &holder.kind {
            ExprKind::Call(call) => call.parens?,
            ExprKind::List(_) | ExprKind::Map(_) => holder.span,
            _ => return None,
        };
        Some(Self { text, holder, brackets })
    }

    pub(super) fn len(&self) -> usize {
        match &self.holder.kind {
            ExprKind::Call(call) => call.args.len(),
            ExprKind::List(values) => values.len(),
            ExprKind::Map(entries) => entries.len(),
            _ => 0,
        }
    }

    /// The text and place of an item's name or key, and its value.
    pub(super) fn item(&self, index: usize) -> (Option<(&'t str, Span)>, &'t Expr) {
        match &self.holder.kind {
            ExprKind::Call(call) => {
                let arg = &call.args[index];
                (arg.name.as_ref().map(|name| (name.text.as_str(), name.span)), &arg.value)
            }
            ExprKind::Map(entries) => {
                let (key, value) = &entries[index];
                (Some((key.as_text().unwrap_or_default(), key.span)), value)
            }
            ExprKind::List(values) => (None, &values[index]),
            _ => (None, self.holder),
        }
    }

    pub(super) fn value(&self, index: usize) -> &'t Expr {
        self.item(index).1
    }

    /// The first item with this name or key.
    pub(super) fn named(&self, name: &str) -> Option<usize> {
        (0..self.len()).find(|&index| self.item(index).0.is_some_and(|(given, _)| given == name))
    }

    /// From its name to the end of its value.
    pub(super) fn span(&self, index: usize) -> Span {
        let (name, value) = self.item(index);
        Span::new(name.map_or(value.span.start, |(_, span)| span.start), value.span.end)
    }

    /// The gap before item `next`, which may be one past the last.
    fn gap(&self, next: usize) -> Gap {
        let text = self.text;
        let start = next.checked_sub(1).map_or(self.brackets.start + 1, |previous| self.span(previous).end);
        let is_last = next == self.len();
        let end = if is_last { self.brackets.end - 1 } else { self.span(next).start };
        let (mut gap, mut comments) = (Gap::default(), Vec::new());
        for token in tokens(&text[start..end]) {
            let span = Span::new(start + token.span.start, start + token.span.end);
            if token.kind == TokenKind::Comment {
                comments.push(span);
            } else {
                gap.comma = Some(span.start);
                gap.of_previous.append(&mut comments);
            }
        }
        let after = gap.comma.map_or(start, |comma| comma + 1);
        let on_first_line =
            comments.iter().take_while(|comment| !text[after..comment.start].contains('\n')).count();
        let ends_line = on_first_line > 0 && text[comments[on_first_line - 1].end..end].contains('\n');
        if ends_line || is_last {
            gap.of_previous.extend(comments.drain(..on_first_line));
        }
        let mut top = end;
        while let Some(comment) =
            comments.pop().filter(|comment| text[comment.end..top].matches('\n').count() < 2)
        {
            top = comment.start;
            gap.of_next.push(comment);
        }
        gap.of_next.reverse();
        gap
    }

    pub(super) fn extent(&self, index: usize) -> Extent {
        let (span, above, after) = (self.span(index), self.gap(index).of_next, self.gap(index + 1));
        let last_comment = after.of_previous.last().map_or(0, |comment| comment.end);
        Extent {
            start: above.first().map_or(span.start, |comment| comment.start),
            end: span.end.max(after.comma.map_or(0, |comma| comma + 1)).max(last_comment),
            above,
            beside: after.of_previous,
            comma: after.comma,
        }
    }

    /// True if the item, with its comments, is the first thing on its line.
    pub(super) fn starts_line(&self, index: usize) -> bool {
        starts_line(self.text, self.extent(index).start)
    }

    /// Puts each item, and the closing bracket, at the start of a line.
    pub(super) fn spread(&self, layout: &Layout) -> Vec<Splice> {
        let text = self.text;
        let outer = indent_at(text, self.brackets.start);
        let inner = match (0..self.len()).find(|&index| self.starts_line(index)) {
            Some(index) => indent_at(text, self.extent(index).start).to_owned(),
            None => format!("{outer}{}", layout.unit),
        };
        let break_before = |at: usize, indent: &str| -> Splice {
            (text[..at].trim_end_matches(BLANK).len()..at, format!("{}{indent}", layout.line_break))
        };
        let mut splices = Vec::new();
        for index in (0..self.len()).filter(|&index| !self.starts_line(index)) {
            let span = self.span(index);
            let lifted = layout.lift(&text[span.range()], indent_at(text, span.start));
            splices.push(break_before(self.extent(index).start, &inner));
            splices.push((span.range(), layout.lay(&lifted, &inner)));
        }
        let close = self.brackets.end - 1;
        if !starts_line(text, close) {
            let last = self.len().checked_sub(1).filter(|&last| self.extent(last).comma.is_none());
            splices.extend(last.map(|last| insertion(self.span(last).end, ",")));
            splices.push(break_before(close, outer));
        }
        splices
    }

    /// True if a new item at `index` would get lines of its own, as its neighbour has.
    pub(super) fn has_line_for(&self, index: usize) -> bool {
        match self.len() {
            0 => starts_line(self.text, self.brackets.end - 1),
            length => self.starts_line(index.min(length - 1)),
        }
    }

    /// Adds an item before `index`. One with comments needs [a line](Self::has_line_for).
    pub(super) fn insert(&self, index: usize, item: &Fragment, layout: &Layout) -> Vec<Splice> {
        let (text, line_break, close) = (self.text, layout.line_break, self.brackets.end - 1);
        let has_line = self.has_line_for(index);
        let inline = |at: usize| layout.lay(&item.body, indent_at(text, at));
        if self.len() == 0 {
            let indent = format!("{}{}", indent_at(text, close), layout.unit);
            let own_line = format!("{indent}{}{line_break}", item.lines(layout, &indent, ","));
            return vec![if has_line {
                insertion(line_start(text, close), own_line)
            } else {
                insertion(close, inline(close))
            }];
        }
        let neighbour = index.min(self.len() - 1);
        let (extent, end) = (self.extent(neighbour), self.span(neighbour).end);
        let indent = indent_at(text, extent.start);
        match (index < self.len(), has_line) {
            (true, false) => vec![insertion(extent.start, format!("{}, ", inline(extent.start)))],
            (false, false) => vec![insertion(end, format!(", {}", inline(end)))],
            (true, true) => {
                vec![insertion(
                    extent.start,
                    format!("{}{line_break}{indent}", item.lines(layout, indent, ",")),
                )]
            }
            (false, true) => {
                let comma = if extent.comma.is_some() { "," } else { "" };
                let (at, lines) = match line_end(text, extent.end) {
                    Some(at) => (at, item.lines(layout, indent, comma)),
                    None => (extent.end, item.clone().with_comments_above().lines(layout, indent, comma)),
                };
                let missing_comma = extent.comma.is_none().then(|| insertion(end, ","));
                missing_comma
                    .into_iter()
                    .chain([insertion(at, format!("{line_break}{indent}{lines}"))])
                    .collect()
            }
        }
    }

    /// Takes out an item with its comments and its comma.
    pub(super) fn remove(&self, index: usize) -> Vec<Splice> {
        let (text, extent) = (self.text, self.extent(index));
        let (before, after) =
            (text[..extent.start].trim_end_matches(BLANK), text[extent.end..].trim_start_matches(BLANK));
        let range = match (starts_line(text, extent.start), line_end(text, extent.end)) {
            (true, Some(_)) => {
                before.len()..text.len() - after.split_once('\n').map_or(0, |(_, rest)| rest.len())
            }
            (false, Some(_)) => before.len()..extent.end,
            (false, None) if index + 1 == self.len() => before.len()..extent.end,
            (_, None) => extent.start..text.len() - after.len(),
        };
        // A list that had no comma after its last item still has none.
        let spare_comma = (extent.comma.is_none() && index > 0).then(|| self.gap(index).comma).flatten();
        spare_comma
            .map(|comma| comma..comma + 1)
            .into_iter()
            .chain([range])
            .map(|range| (range, String::new()))
            .collect()
    }
}
