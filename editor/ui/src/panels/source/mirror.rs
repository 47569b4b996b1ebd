//! A file's text as the text box holds it: without a byte-order mark, and with bare line feeds.
//!
//! Writing that text back whole would change the file's line endings. So typing is applied as one splice, and the
//! rest of the file keeps its bytes.

use sortie::Source;
use sortie_ide::edit::{Difference, indent_at, line_break};

pub(super) struct Mirror {
    pub(super) source: Source,
    pub(super) shown: String,
    /// The offsets of the file's bytes that are not shown, in ascending order.
    hidden: Vec<usize>,
}

impl Mirror {
    pub(super) fn of(source: &Source) -> Self {
        let text = source.text();
        let body = text.strip_prefix('\u{feff}').unwrap_or(text);
        let hidden =
            (0..text.len() - body.len()).chain(text.match_indices("\r\n").map(|(at, _)| at)).collect();
        Self { source: source.clone(), shown: body.replace("\r\n", "\n"), hidden }
    }

    /// Converts a byte offset in the file to an offset in the shown text.
    pub(super) fn to_shown(&self, offset: usize) -> usize {
        self.shown.floor_char_boundary(offset - self.hidden.partition_point(|&hidden| hidden < offset))
    }

    /// Converts a byte offset in the shown text to an offset in the file. A line's end maps to before its carriage
    /// return.
    pub(super) fn to_file(&self, shown: usize) -> usize {
        let is_before = |&(count, &at): &(usize, &usize)| {
            at - count < shown || self.source.text().as_bytes()[at] != b'\r'
        };
        shown + self.hidden.iter().enumerate().take_while(is_before).count()
    }

    pub(super) fn characters_before(&self, offset: usize) -> usize {
        self.shown[..self.to_shown(offset)].chars().count()
    }

    pub(super) fn offset_of_character(&self, index: usize) -> usize {
        self.to_file(self.shown.char_indices().nth(index).map_or(self.shown.len(), |(at, _)| at))
    }

    /// Returns the file's new text, given that the box now holds `typed`.
    pub(super) fn to_file_text(&self, typed: &str) -> String {
        let (text, Difference { old, new }) = (self.source.text(), Difference::between(&self.shown, typed));
        let added = typed[new].replace("\r\n", "\n").replace('\n', line_break(text));
        [&text[..self.to_file(old.start)], &added, &text[self.to_file(old.end)..]].concat()
    }
}

/// Returns the indent for a line that Enter has just started at `cursor`.
pub(super) fn indent_after_enter(typed: &str, cursor: usize) -> Option<&str> {
    typed[..cursor].ends_with('\n').then(|| indent_at(typed, cursor - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_keeps_the_mark_and_each_line_ending() {
        let mirror = Mirror::of(&Source::new("", "\u{feff}é\r\nb\nc\r\n"));
        assert_eq!(mirror.shown, "é\nb\nc\n");
        assert_eq!(mirror.to_file_text("xé\nb\nc\n"), "\u{feff}xé\r\nb\nc\r\n");
        assert_eq!(mirror.to_file_text("éx\nb\nc\n"), "\u{feff}éx\r\nb\nc\r\n");
        assert_eq!(mirror.to_file_text("éb\nc\n"), "\u{feff}éb\nc\r\n");
        assert_eq!(mirror.to_file_text("é\nb\nc\nd\n"), "\u{feff}é\r\nb\nc\r\nd\r\n");
        assert_eq!(mirror.to_file_text(""), "\u{feff}");
    }
}
