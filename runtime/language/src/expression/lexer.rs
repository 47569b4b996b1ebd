//! Splits any text into tokens. It never fails, so it can colour an expression that is being typed.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::functions;
use crate::Span;

/// `and`, `or` and `not` are reserved only so that they can be told apart from a misspelt name.
const KEYWORDS: [&str; 6] = ["true", "false", "NoEntity", "and", "or", "not"];

/// Operators of several characters, longest first. Other languages' operators are included so that errors can quote
/// them.
const LONG_MARKS: [&str; 18] = [
    "===", "!==", "<=", ">=", "==", "!=", "&&", "||", "=<", "=>", "<>", "~=", "**", "+=", "-=", "*=", "/=",
    "//",
];

/// A piece of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// The kind of token.
    pub kind: TokenKind,
    /// The token's place in the expression.
    pub span: Span,
}

/// The kinds of token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// The name of a var, param, fact, function or vector's part.
    Name,
    /// `true`, `false`, `NoEntity`, or a reserved word.
    Keyword,
    /// `3`, `.5`, `1e3`.
    Number,
    /// `'calm'`.
    Symbol,
    /// A symbol with no closing quote.
    Unclosed,
    /// An operator, a bracket, or any other character.
    Mark,
}

/// Returns the tokens of `text`, in order.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let start = text.len() - rest.len();
        let (kind, length) = token(rest)?;
        rest = &rest[length..];
        Some(Token { kind, span: Span::new(start, start + length) })
    })
}

/// Returns whether `text` can be written as a name in an expression.
pub fn is_name(text: &str) -> bool {
    token(text) == Some((TokenKind::Name, text.len()))
}

/// Returns the names that could be a var, param or fact, even in a half-typed expression.
pub fn names_in(text: &str) -> Vec<Span> {
    let tokens: Vec<Token> = tokens(text).collect();
    let spelling = |index: usize| tokens.get(index).map_or("", |token| &text[token.span.range()]);
    let is_part = |index: usize| index > 0 && spelling(index - 1) == ".";
    let is_function =
        |index: usize| spelling(index + 1) == "(" && functions::named(spelling(index)).is_some();
    (0..tokens.len())
        .filter(|&index| tokens[index].kind == TokenKind::Name && !is_part(index) && !is_function(index))
        .map(|index| tokens[index].span)
        .collect()
}

/// Returns the span of each symbol in `text`, without its quotes.
pub fn symbols_in(text: &str) -> impl Iterator<Item = Span> {
    let symbols = tokens(text).filter(|token| token.kind == TokenKind::Symbol);
    symbols.map(|symbol| Span::new(symbol.span.start + 1, symbol.span.end - 1))
}

/// Returns the kind and length of the token that `rest` starts with.
fn token(rest: &str) -> Option<(TokenKind, usize)> {
    let first = rest.chars().next()?;
    Some(match rest.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number(rest.as_bytes())),
        [b'\'', ..] => match rest[1..].find('\'') {
            Some(length) => (TokenKind::Symbol, length + 2),
            None => (TokenKind::Unclosed, rest.len()),
        },
        _ if is_xid_start(first) || first == '_' => {
            let length = rest.find(|c| !is_xid_continue(c)).unwrap_or(rest.len());
            (if KEYWORDS.contains(&&rest[..length]) { TokenKind::Keyword } else { TokenKind::Name }, length)
        }
        _ => {
            let long = LONG_MARKS.iter().find(|mark| rest.starts_with(**mark));
            (TokenKind::Mark, long.map_or(first.len_utf8(), |mark| mark.len()))
        }
    })
}

fn number(bytes: &[u8]) -> usize {
    let digits =
        |from: usize| from + bytes[from..].iter().take_while(|b| matches!(b, b'0'..=b'9' | b'_')).count();
    let whole = digits(0);
    let end = if bytes.get(whole) == Some(&b'.') { digits(whole + 1) } else { whole };
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
        _ => end,
    }
}
