//! Between bytes and the client's lines and columns.

use gen_lsp_types::{Position, Range, TextEdit};
use line_index::{LineCol, LineIndex, TextSize, WideEncoding, WideLineCol};
use sortie::Span;

/// What a column counts.
#[derive(Clone, Copy, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|encoding| encoding.name() == name)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    pub(super) fn lines(self, text: &str) -> Lines<'_> {
        let wide = match self {
            Self::Utf8 => None,
            Self::Utf16 => Some(WideEncoding::Utf16),
            Self::Utf32 => Some(WideEncoding::Utf32),
        };
        // The protocol ends a line at a lone CR too. Each byte keeps its place.
        let breaks = text.replace("\r\n", " \n").replace('\r', "\n");
        Lines { text, index: LineIndex::new(&breaks), wide }
    }
}

/// The lines of one text. A place that is out of range is taken for the nearest that is not.
pub(super) struct Lines<'t> {
    text: &'t str,
    index: LineIndex,
    wide: Option<WideEncoding>,
}

impl Lines<'_> {
    pub(super) fn offset(&self, position: Position) -> usize {
        let Some(line) = self.index.line(position.line) else { return self.text.len() };
        let line = std::ops::Range::<usize>::from(line);
        let length = self.text[line.clone()].trim_end_matches(['\r', '\n']).len();
        let wide = WideLineCol { line: position.line, col: position.character.min(length as u32) };
        let column = self.wide.and_then(|unit| self.index.to_utf8(unit, wide)).map_or(wide.col, |at| at.col);
        self.text.floor_char_boundary(line.start + length.min(column as usize))
    }

    pub(super) fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    fn position(&self, offset: usize) -> Position {
        let at: LineCol = self.index.line_col(TextSize::new(self.text.floor_char_boundary(offset) as u32));
        let character = self.wide.and_then(|unit| self.index.to_wide(unit, at)).map_or(at.col, |at| at.col);
        Position { line: at.line, character }
    }

    pub(super) fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    pub(super) fn edit(&self, span: Span, text: &str) -> TextEdit {
        TextEdit { range: self.range(span), new_text: text.to_owned() }
    }
}
