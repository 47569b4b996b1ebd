//! Splits any text into tokens. It never fails, so it can colour a file that is being typed.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::Span;

/// A piece of text between white space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// The kind of token.
    pub kind: TokenKind,
    /// The token's place in the text.
    pub span: Span,
}

/// The kinds of token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// `// line` or `/* block */`.
    Comment,
    /// An identifier, `true` or `false`.
    Name,
    /// Anything that starts like a number.
    Number,
    /// A string in double quotes, raw or not.
    Text,
    /// A character in single quotes, or bytes.
    OtherLiteral,
    /// Any other single character, whether or not RON has a use for it.
    Mark(char),
    /// A string or block comment that is still open at the end of the file.
    Unclosed,
}

/// Returns the tokens of `text`, in order. A leading byte-order mark is skipped.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    tokens_from(text, 0)
}

/// Returns the tokens from the byte `start` on.
pub fn tokens_from(text: &str, start: usize) -> impl Iterator<Item = Token> {
    let mut rest = text.strip_prefix('\u{feff}').filter(|_| start == 0).unwrap_or(&text[start..]);
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_space);
        let start = text.len() - rest.len();
        let (kind, length) = token(rest)?;
        rest = &rest[length..];
        Some(Token { kind, span: Span::new(start, start + length) })
    })
}

fn is_space(c: char) -> bool {
    matches!(c, '\t'..='\r' | ' ' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

/// Returns the kind and length of the token that `rest` starts with.
fn token(rest: &str) -> Option<(TokenKind, usize)> {
    let first = rest.chars().next()?;
    let closed = |kind: TokenKind, length: Option<usize>| match length {
        Some(length) => (kind, length),
        None => (TokenKind::Unclosed, rest.len()),
    };
    Some(match rest.as_bytes() {
        [b'/', b'/', ..] => {
            let line = &rest[..rest.find('\n').unwrap_or(rest.len())];
            (TokenKind::Comment, line.trim_end_matches('\r').len())
        }
        [b'/', b'*', ..] => closed(TokenKind::Comment, block_comment(rest)),
        [b'"', ..] => closed(TokenKind::Text, quoted(rest, 0)),
        [b'\'', b'\'', b'\'', ..] => (TokenKind::OtherLiteral, 3),
        [b'\'', ..] => closed(TokenKind::OtherLiteral, quoted(rest, 0)),
        [b'b', b'"' | b'\'', ..] => closed(TokenKind::OtherLiteral, quoted(rest, 1)),
        [b'r', ..] if starts_raw_string(&rest[1..]) => closed(TokenKind::Text, raw_string(rest, 1)),
        [b'b', b'r', ..] if starts_raw_string(&rest[2..]) => {
            closed(TokenKind::OtherLiteral, raw_string(rest, 2))
        }
        [b'r', b'#', ..] => (TokenKind::Name, run(rest, 2, |c| is_xid_continue(c) || ".+-".contains(c))),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number(rest)),
        [b'+' | b'-', next, ..] if next.is_ascii_alphanumeric() || *next == b'.' => {
            (TokenKind::Number, number(rest))
        }
        _ if is_xid_start(first) || first == '_' => (TokenKind::Name, run(rest, 0, is_xid_continue)),
        _ => (TokenKind::Mark(first), first.len_utf8()),
    })
}

fn run(rest: &str, from: usize, belongs: impl Fn(char) -> bool) -> usize {
    rest[from..].find(|c| !belongs(c)).map_or(rest.len(), |length| from + length)
}

fn number(rest: &str) -> usize {
    let ends = |pair: &[u8]| match pair[1] {
        b'+' | b'-' => !matches!(pair[0], b'e' | b'E'),
        byte => !(byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.'),
    };
    rest.as_bytes().windows(2).position(ends).map_or(rest.len(), |last| last + 1)
}

fn block_comment(rest: &str) -> Option<usize> {
    let (mut open, mut at) = (1_usize, 2);
    while open > 0 {
        (open, at) = match rest.as_bytes().get(at..at + 2)? {
            b"/*" => (open + 1, at + 2),
            b"*/" => (open - 1, at + 2),
            _ => (open, at + 1),
        };
    }
    Some(at)
}

fn quoted(rest: &str, opening: usize) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut at = opening + 1;
    while *bytes.get(at)? != bytes[opening] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn starts_raw_string(after_prefix: &str) -> bool {
    after_prefix.trim_start_matches('#').starts_with('"')
}

fn raw_string(rest: &str, prefix: usize) -> Option<usize> {
    let opening = run(rest, prefix, |c| c == '#');
    let closing = format!("\"{}", &rest[prefix..opening]);
    Some(opening + 1 + rest[opening + 1..].find(&closing)? + closing.len())
}
