//! Maps a place in a string's value back to the string as it is written.

use super::Span;
use super::literal::unquote;

/// Maps the span `inner` of a string's value to a span of `text`, allowing for escapes. `literal` is the span of
/// the whole string literal in `text`.
pub fn span_within(text: &str, literal: Span, inner: Span) -> Span {
    let written = &text[literal.range()];
    let opening = written.find('"').map_or(0, |quote| quote + 1);
    let offset = |wanted: usize| {
        let (mut at, mut value) = (opening, 0);
        while value < wanted
            && let Some(next) = written[at..].chars().next()
        {
            let length =
                if next == '\\' && opening == 1 { escape_length(&written[at..]) } else { next.len_utf8() };
            let unescaped =
                || unquote(&format!("\"{}\"", &written[at..at + length])).map_or(1, |text| text.len());
            value += if length > 1 && next == '\\' { unescaped() } else { length };
            at += length;
        }
        literal.start + at
    };
    Span::new(offset(inner.start), offset(inner.end))
}

/// Returns the length in bytes of the escape sequence that `rest` starts with.
fn escape_length(rest: &str) -> usize {
    let length = match rest.as_bytes().get(1) {
        Some(b'u') => rest.find('}').map_or(2, |end| end + 1),
        Some(b'x') => 4,
        _ => 2,
    };
    rest.ceil_char_boundary(length)
}
