//! A value lifted out of its file, with its comments.

use super::layout::{Layout, indent_at};
use super::{Edited, Refusal};
use sortie_language::Source;
use sortie_language::syntax::ExprKind;
use sortie_language::view::Items;

/// A piece of RON with its comments, in a neutral layout, ready to be inserted in any file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fragment {
    /// The comments above the value.
    pub(super) above: Vec<String>,
    /// The value's text, in the neutral layout of [`Layout::lift`].
    pub(super) body: String,
    /// The comments after the value, on its last line.
    pub(super) beside: Vec<String>,
}

impl Fragment {
    /// Creates a fragment with no comments. `body` must use one tab for each level of indentation.
    pub fn new(body: impl Into<String>) -> Self {
        Self { body: body.into(), ..Self::default() }
    }

    /// Copies the value of the item at `index` with its comments, but without its name or key.
    pub(super) fn of(items: &Items, index: usize, layout: &Layout) -> Self {
        let (text, extent, value) = (items.text, items.extent(index), items.value(index).span);
        let copy = |spans: &[sortie_language::Span]| {
            spans.iter().map(|span| text[span.range()].to_owned()).collect()
        };
        Self {
            above: copy(&extent.above),
            body: layout.lift(&text[value.range()], indent_at(text, value.start)),
            beside: copy(&extent.beside),
        }
    }

    /// Parses pasted text, which may be one node, several nodes separated by commas, or a whole tree.
    pub fn from_clipboard(pasted: &str) -> Edited<Vec<Self>> {
        let source = Source::new("", format!("[\n{}\n]", pasted.trim_start_matches('\u{feff}')));
        let syntax =
            source.syntax().map_err(|problem| Refusal(format!("That is not RON: {}.", problem.message)))?;
        let no_nodes = || Refusal::from("The clipboard holds no nodes.");
        let ExprKind::List(values) = &syntax.root.kind else { return Err(no_nodes()) };
        let names: Option<Vec<&str>> = values.iter().map(|value| value.as_call()?.name()).collect();
        let (holder, only) = match names.as_deref() {
            None | Some([]) => return Err(no_nodes()),
            Some(["Tree"]) => (&values[0], Some("root")),
            Some(_) => (&syntax.root, None),
        };
        let items = Items::of(source.text(), holder).ok_or_else(no_nodes)?;
        let indices = match only {
            Some(field) => vec![items.named(field).ok_or_else(no_nodes)?],
            None => (0..items.len()).collect(),
        };
        let lift = |index: usize| {
            let value = items.value(index).span;
            // The paste may be indented as a whole, so remove its first line's indent before detecting the indent unit.
            let outer = indent_at(source.text(), value.start);
            let flush =
                Layout { line_break: "\n", unit: "\t".into() }.lift(&source.text()[value.range()], outer);
            Self::of(&items, index, &Layout::of(&flush))
        };
        Ok(indices.into_iter().map(lift).collect())
    }

    /// Formats `fragments` for the clipboard. The text can also be pasted by hand into a list of children.
    pub fn to_clipboard(fragments: &[Self]) -> String {
        let layout = Layout::of("");
        let comma = if fragments.len() > 1 { "," } else { "" };
        fragments.iter().map(|fragment| fragment.lines(&layout, "", comma)).collect::<Vec<_>>().join("\n")
    }

    /// Puts `name: ` before the value, to make it a named argument.
    pub(super) fn named(self, name: &str) -> Self {
        Self { body: format!("{name}: {}", self.body), ..self }
    }

    pub(super) fn has_comments(&self) -> bool {
        !self.above.is_empty() || !self.beside.is_empty()
    }

    /// Moves the trailing comments above the value, for a position where other text follows on the same line.
    pub(super) fn with_comments_above(mut self) -> Self {
        self.above.append(&mut self.beside);
        self
    }

    /// Formats the value and its comments on their own lines, without the first indent or the last line break.
    pub(super) fn lines(&self, layout: &Layout, indent: &str, comma: &str) -> String {
        let next_line = format!("{}{indent}", layout.line_break);
        let mut lines = String::new();
        for comment in &self.above {
            lines += comment;
            lines += &next_line;
        }
        lines += &layout.lay(&self.body, indent);
        lines += comma;
        let mut separator = " ";
        for comment in &self.beside {
            lines += separator;
            lines += comment;
            separator = if comment.starts_with("//") { &next_line } else { " " };
        }
        lines
    }
}
