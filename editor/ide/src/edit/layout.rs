//! Lines, indents and line breaks.

use std::ops::Range;

use sortie_language::syntax::{Expr, tokens};
use sortie_language::view::Tree;

/// White space within a line.
pub(super) const BLANK: [char; 2] = [' ', '\t'];

/// Returns the line break of the text's first line.
pub fn line_break(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" }
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Returns the indent of the line that `at` is on.
pub fn indent_at(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..at];
    &line[..line.len() - line.trim_start_matches(BLANK).len()]
}

/// Returns true if only an indent comes before `at` on its line.
pub(super) fn starts_line(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches(BLANK).ends_with('\n')
}

/// Returns the offset of the next line break, if only spaces and tabs lie between `at` and it.
pub(super) fn line_end(text: &str, at: usize) -> Option<usize> {
    let rest = text[at..].trim_start_matches(BLANK);
    (rest.starts_with('\n') || rest.starts_with("\r\n")).then(|| text.len() - rest.len())
}

/// How a text is laid out, so that what is added to it looks the same.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) line_break: &'static str,
    /// One level of indent.
    pub(super) unit: String,
}

impl Layout {
    pub(super) fn of(text: &str) -> Self {
        let starts = tokens(text).map(|token| token.span.start).filter(|&at| starts_line(text, at));
        let unit = starts.map(|at| indent_at(text, at)).find(|indent| !indent.is_empty()).unwrap_or("    ");
        Self {
            line_break: line_break(text),
            unit: if unit.starts_with('\t') { "\t" } else { unit }.to_owned(),
        }
    }

    /// Converts `ron` to the neutral layout: without `indent`, with one tab for each level, and with LF line breaks.
    pub(super) fn lift(&self, ron: &str, indent: &str) -> String {
        rewrite_indents(ron, "\n", |old| {
            let shared = std::iter::zip(old.bytes(), indent.bytes()).take_while(|(a, b)| a == b).count();
            old[shared..].replace(&self.unit, "\t")
        })
    }

    /// Converts text from the neutral layout of [`lift`](Self::lift) to this layout. The first line is not
    /// indented.
    pub(super) fn lay(&self, lifted: &str, indent: &str) -> String {
        rewrite_indents(lifted, self.line_break, |old| format!("{indent}{}", old.replace('\t', &self.unit)))
    }
}

/// Returns the text of a value of `tree` in the neutral layout, ready to be inserted in another file.
pub(super) fn lifted(tree: Tree, value: &Expr) -> String {
    let text = tree.source.text();
    Layout::of(text).lift(tree.text_of(value), indent_at(text, value.span.start))
}

/// Rewrites the line breaks and indents between tokens. White space inside strings and comments is left alone.
fn rewrite_indents(ron: &str, line_break: &str, reindent: impl Fn(&str) -> String) -> String {
    let (mut rewritten, mut done) = (String::new(), 0);
    for token in tokens(ron) {
        let gap = &ron[done..token.span.start];
        match gap.rsplit_once('\n') {
            Some((_, indent)) => {
                rewritten += &line_break.repeat(gap.matches('\n').count());
                rewritten += &reindent(indent);
            }
            None => rewritten += gap,
        }
        rewritten += &ron[token.span.range()];
        done = token.span.end;
    }
    rewritten
}

/// The single range outside which two texts are the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The range in the old text.
    pub old: Range<usize>,
    /// The range in the new text.
    pub new: Range<usize>,
}

impl Difference {
    /// Finds the range that is left when the texts' common prefix and suffix are removed.
    pub fn between(old: &str, new: &str) -> Self {
        fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
            a.zip(b).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
        }
        let start = shared(old.chars(), new.chars());
        let tail = shared(old[start..].chars().rev(), new[start..].chars().rev());
        Self { old: start..old.len() - tail, new: start..new.len() - tail }
    }
}
