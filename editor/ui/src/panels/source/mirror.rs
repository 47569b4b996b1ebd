//! A file's text as the text box holds it: with no byte-order mark, and bare line feeds.
//!
//! Typing is carried back as one splice, so the rest of the file keeps its bytes.

use sortie::Source;
use sortie_ide::edit::{Difference, indent_at, line_break};

pub(super) struct Mirror {
    pub(super) source: Source,
    pub(super) shown: String,
    /// The bytes of the file that are not shown, in order.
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

    /// From a byte of the file to a byte of what is shown.
    pub(super) fn to_shown(&self, offset: usize) -> usize {
        self.shown.floor_char_boundary(offset - self.hidden.partition_point(|&hidden| hidden < offset))
    }

    /// The other way. The end of a line is before its carriage return.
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

    /// The file's text once the box holds `typed`.
    pub(super) fn carry_back(&self, typed: &str) -> String {
        let (text, Difference { old, new }) = (self.source.text(), Difference::between(&self.shown, typed));
        let added = typed[new].replace("\r\n", "\n").replace('\n', line_break(text));
        [&text[..self.to_file(old.start)], &added, &text[self.to_file(old.end)..]].concat()
    }
}

/// The indent for a line that Enter has just begun at `cursor`.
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
        assert_eq!(mirror.carry_back("xé\nb\nc\n"), "\u{feff}xé\r\nb\nc\r\n");
        assert_eq!(mirror.carry_back("éx\nb\nc\n"), "\u{feff}éx\r\nb\nc\r\n");
        assert_eq!(mirror.carry_back("éb\nc\n"), "\u{feff}éb\nc\r\n");
        assert_eq!(mirror.carry_back("é\nb\nc\nd\n"), "\u{feff}é\r\nb\nc\r\nd\r\n");
        assert_eq!(mirror.carry_back(""), "\u{feff}");
    }
}
