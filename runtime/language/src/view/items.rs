//! The items between a pair of brackets, with their commas and comments.
//!
//! Arguments, lists and maps are all treated alike. The syntax tree does not attach comments to values, so the gaps
//! between items are tokenised again on demand. An item owns the comments directly above it, and the comments at
//! the end of its last line.

use crate::syntax::{Expr, ExprKind, Span, TokenKind, tokens};

/// The items of one value. Nothing is copied, so it is cheap to make for a long list.
///
/// A method that takes an item's index panics unless the index is below [`len`](Self::len).
#[derive(Clone, Copy)]
pub struct Items<'t> {
    /// The text of the whole file.
    pub text: &'t str,
    holder: &'t Expr,
    /// The span from the opening to the closing bracket, both included.
    pub brackets: Span,
}

/// The full extent of an item, with its comments and its comma.
pub struct Extent {
    /// The comments directly above the item.
    pub above: Vec<Span>,
    /// The comments after the item that belong to it.
    pub beside: Vec<Span>,
    /// The byte offset of the comma after the item.
    pub comma: Option<usize>,
    /// The byte offset where the item or its first comment starts.
    pub start: usize,
    /// The byte offset just past the item, its comma and its comments.
    pub end: usize,
}

/// The comma and comments between two items, split by which item owns them.
#[derive(Default)]
struct Gap {
    comma: Option<usize>,
    of_previous: Vec<Span>,
    of_next: Vec<Span>,
}

impl<'t> Items<'t> {
    /// Returns the items of `holder`, a value that was parsed from `text`, or `None` if it has no brackets.
    pub fn of(text: &'t str, holder: &'t Expr) -> Option<Self> {
        let brackets = match &holder.kind {
            ExprKind::Call(call) => call.parens?,
            ExprKind::List(_) | ExprKind::Map(_) => holder.span,
            _ => return None,
        };
        Some(Self { text, holder, brackets })
    }

    /// Returns the number of items.
    pub fn len(&self) -> usize {
        match &self.holder.kind {
            ExprKind::Call(call) => call.args.len(),
            ExprKind::List(values) => values.len(),
            ExprKind::Map(entries) => entries.len(),
            _ => 0,
        }
    }

    /// Returns true if there is no item between the brackets.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the text and place of an item's name or key, and its value.
    pub fn item(&self, index: usize) -> (Option<(&'t str, Span)>, &'t Expr) {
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

    /// Returns an item's value.
    pub fn value(&self, index: usize) -> &'t Expr {
        self.item(index).1
    }

    /// Returns the first item with this name or key.
    pub fn named(&self, name: &str) -> Option<usize> {
        (0..self.len()).find(|&index| self.item(index).0.is_some_and(|(given, _)| given == name))
    }

    /// Returns the span from the item's name or key to the end of its value.
    pub fn span(&self, index: usize) -> Span {
        let (name, value) = self.item(index);
        Span::new(name.map_or(value.span.start, |(_, span)| span.start), value.span.end)
    }

    /// Returns the gap before item `next`, which may be one past the last.
    fn gap(&self, next: usize) -> Gap {
        let text = self.text;
        let start = next.checked_sub(1).map_or(self.brackets.start + 1, |previous| self.span(previous).end);
        let is_last = next == self.len();
        let end = if is_last { self.brackets.end - 1 } else { self.span(next).start };
        // In a half-typed file there may be no closing bracket, and the last item reaches to the end.
        let end = text.floor_char_boundary(end).max(start);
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

    /// Returns the place of an item with its comments and its comma.
    pub fn extent(&self, index: usize) -> Extent {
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
}
