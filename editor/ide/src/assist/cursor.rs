//! Finds what a cursor is inside: the open brackets around it, and the word or string under it.
//!
//! The text is usually half-typed, and a parse could be misled by a mistake after the cursor. So this scans only
//! the tokens before the cursor, and keeps a stack of the brackets that are still open.

use unicode_ident::is_xid_continue;

use sortie_language::syntax::{Span, Token, TokenKind, forgiving_tokens, tokens, tokens_from};

/// A bracket that is open at the cursor, with the state of the item that the cursor is in.
#[derive(Clone, Copy, Default)]
pub(super) struct Open<'t> {
    pub(super) bracket: char,
    /// The byte offset of the bracket.
    pub(super) at: usize,
    /// The name before a parenthesis.
    pub(super) name: Option<&'t str>,
    /// The item's name or key, once it has its colon.
    pub(super) label: Option<&'t str>,
    pub(super) is_first: bool,
}

pub(super) struct Cursor<'t> {
    /// The brackets that are open at the cursor, outermost first.
    pub(super) open: Vec<Open<'t>>,
    /// The word at the cursor, or the contents of the string at the cursor.
    pub(super) span: Span,
    pub(super) within: Within,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Word,
    String { is_closed: bool },
}

impl<'t> Cursor<'t> {
    /// Describes the cursor at byte `offset`. Returns `None` in a comment or a number, and after a complete value.
    pub(super) fn at(text: &'t str, offset: usize) -> Option<Self> {
        let mut before = tokens_before(text, offset);
        let touching =
            before.pop_if(|last| last.span.end >= offset && !matches!(last.kind, TokenKind::Mark(_)));
        let (span, within) = match touching {
            None => (Span::new(offset, word_end(text, offset)), Within::Word),
            Some(Token { kind: TokenKind::Name, span, .. }) => {
                (Span::new(span.start, word_end(text, offset)), Within::Word)
            }
            Some(Token { kind, span, .. }) if kind == TokenKind::Unclosed || span.end > offset => {
                string_at(text, span.start, offset)?
            }
            Some(_) => return None,
        };
        let (mut open, mut value) = (Vec::<Open>::new(), None::<Token>);
        for token in before.into_iter().filter(|token| token.kind != TokenKind::Comment) {
            let previous = value.take();
            let spelling = previous.map(|token| &text[token.span.range()]);
            match (token.kind, open.last_mut()) {
                (TokenKind::Mark(bracket @ ('(' | '[' | '{')), _) => {
                    let is_named =
                        bracket == '(' && previous.is_some_and(|name| name.kind == TokenKind::Name);
                    let name = spelling.filter(|_| is_named);
                    open.push(Open { bracket, at: token.span.start, name, label: None, is_first: true });
                }
                (TokenKind::Mark(')' | ']' | '}'), _) => (_, value) = (open.pop(), Some(token)),
                (TokenKind::Mark(':'), Some(inner)) => {
                    inner.label = spelling.map(|label| label.trim_start_matches("r#").trim_matches('"'))
                }
                (TokenKind::Mark(','), Some(inner)) => (inner.label, inner.is_first) = (None, false),
                (_, inner) => {
                    // Two values in a row mean that a comma is missing, so a new item starts here.
                    if let Some(inner) = inner.filter(|_| previous.is_some()) {
                        (inner.label, inner.is_first) = (None, false);
                    }
                    value = Some(token);
                }
            }
        }
        if let (Some(value), Some(inner)) = (value, open.last_mut()) {
            if !text[value.span.end..span.start].contains('\n') {
                return None;
            }
            (inner.label, inner.is_first) = (None, false);
        }
        Some(Self { open, span, within })
    }
}

/// Returns the tokens before `offset`. The cursor's line is read only up to the cursor, because a quote that was
/// just typed there is not closed yet.
fn tokens_before(text: &str, offset: usize) -> Vec<Token> {
    let line = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let mut tokens: Vec<Token> = forgiving_tokens(text).take_while(|token| token.span.start < line).collect();
    let read = tokens.last().map_or(0, |last| last.span.end);
    if read <= offset {
        tokens.extend(tokens_from(&text[..offset], read));
    }
    tokens
}

pub(super) fn word_end(text: &str, offset: usize) -> usize {
    text[offset..].find(|c| !is_xid_continue(c)).map_or(text.len(), |length| offset + length)
}

/// Returns the span of the contents of the string that starts at `start`, or `None` for any other token.
fn string_at(text: &str, start: usize, offset: usize) -> Option<(Span, Within)> {
    let opening = start + text[start..offset].find('"')?;
    if !text[start..opening].chars().all(|c| c == 'r' || c == '#') {
        return None;
    }
    // A closing quote is followed by a separator. The opening quote of a later string is followed by its contents.
    let is_separated =
        |end: usize| text[end..].chars().next().is_none_or(|c| c.is_whitespace() || ",:)]}/".contains(c));
    let whole = tokens_from(text, start)
        .next()
        .filter(|token| token.kind == TokenKind::Text && is_separated(token.span.end));
    let closing = whole.and_then(|token| text[..token.span.end].rfind('"')).filter(|&closing| {
        // A quote opens another string if it is on a later line, or leaves an unclosed string on the rest of its line.
        let line = text[offset..].split(['\n', '\r']).next().unwrap_or_default();
        let rest = closing.checked_sub(offset).and_then(|length| line.get(length + 1..));
        rest.is_some_and(|rest| {
            !tokens(rest)
                .any(|token| token.kind == TokenKind::Unclosed && rest[token.span.range()].starts_with('"'))
        })
    });
    let span = Span::new(opening + 1, closing.unwrap_or_else(|| word_end(text, offset)));
    Some((span, Within::String { is_closed: closing.is_some() }))
}
