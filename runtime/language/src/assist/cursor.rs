//! Where a cursor is, told from the tokens before it, so that no mistake after it can mislead.

use unicode_ident::is_xid_continue;

use crate::syntax::{Span, Token, TokenKind, forgiving_tokens, tokens, tokens_from};

/// A bracket that is open at the cursor, and the item in it that the cursor is at or within.
#[derive(Clone, Copy, Default)]
pub(super) struct Open<'t> {
    pub(super) bracket: char,
    pub(super) at: usize,
    /// The name before a parenthesis.
    pub(super) name: Option<&'t str>,
    /// The item's name or key, once it has its colon.
    pub(super) label: Option<&'t str>,
    pub(super) is_first: bool,
}

pub(super) struct Cursor<'t> {
    /// Outermost first.
    pub(super) open: Vec<Open<'t>>,
    /// The word at the cursor, or what the string there holds.
    pub(super) span: Span,
    pub(super) within: Within,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Word,
    String { is_closed: bool },
}

impl<'t> Cursor<'t> {
    /// `None` in a comment or a number, and after a whole value.
    pub(super) fn at(text: &'t str, offset: usize) -> Option<Self> {
        let mut before = tokens_before(text, offset);
        let touching =
            before.pop_if(|last| last.span.end >= offset && !matches!(last.kind, TokenKind::Mark(_)));
        let (span, within) = match touching {
            None => (Span::new(offset, word_end(text, offset)), Within::Word),
            Some(Token { kind: TokenKind::Name, span }) => {
                (Span::new(span.start, word_end(text, offset)), Within::Word)
            }
            Some(Token { kind, span }) if kind == TokenKind::Unclosed || span.end > offset => {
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
                    // A comma has been left out.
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

/// The cursor's own line is read only up to the cursor, as a quote that is typed there has no partner yet.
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

/// What the string holds that starts at `start`, unless that is another sort of token.
fn string_at(text: &str, start: usize, offset: usize) -> Option<(Span, Within)> {
    let opening = start + text[start..offset].find('"')?;
    if !text[start..opening].chars().all(|c| c == 'r' || c == '#') {
        return None;
    }
    // A later string's opening quote has its contents after it, where a closing one has a separator.
    let is_separated =
        |end: usize| text[end..].chars().next().is_none_or(|c| c.is_whitespace() || ",:)]}/".contains(c));
    let whole = tokens_from(text, start)
        .next()
        .filter(|token| token.kind == TokenKind::Text && is_separated(token.span.end));
    let closing = whole.and_then(|token| text[..token.span.end].rfind('"')).filter(|&closing| {
        // A quote on a later line, or one that leaves the rest of its line open, begins another string.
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
