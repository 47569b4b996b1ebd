//! Guesses at what a broken file was meant to be: where an unclosed string ends, and which brackets are missing.
//!
//! None of this is used on a file that parses.

use super::lexer::tokens_from;
use super::{Span, Token, TokenKind};

/// The most unclosed strings that are cut short. Finding each may take a scan of the whole file.
const MAX_CUTS: usize = 32;

/// Returns the tokens like `tokens`, but ends a string with no closing quote within its own line, as an `Unclosed`.
pub fn forgiving_tokens(text: &str) -> impl Iterator<Item = Token> {
    let (mut tokens, mut cuts) = (tokens_from(text, 0), 0);
    std::iter::from_fn(move || {
        let token = tokens.next()?;
        let Some(end) = (cuts < MAX_CUTS).then(|| runaway_end(text, token)).flatten() else {
            return Some(token);
        };
        (tokens, cuts) = (tokens_from(text, end), cuts + 1);
        Some(Token { kind: TokenKind::Unclosed, span: Span::new(token.span.start, end) })
    })
}

/// Returns where `token` was meant to end, if it is a string that ran on to the next quote or to the end of the file.
fn runaway_end(text: &str, Token { kind, span }: Token) -> Option<usize> {
    let (literal, after) = (&text[span.range()], &text[span.end..]);
    if !matches!(kind, TokenKind::Text | TokenKind::OtherLiteral | TokenKind::Unclosed)
        || literal.starts_with('/')
    {
        return None;
    }
    let line = literal.lines().next()?;
    // A quote that really closes a string has a separator after it, or at least a space on the same line.
    let is_separated = after.trim_start().chars().next().is_none_or(|c| ",:)]}/".contains(c));
    let is_spaced = line == literal && after.starts_with(char::is_whitespace);
    if kind != TokenKind::Unclosed && (is_separated || is_spaced) {
        return None;
    }
    // A comma or closing bracket outside the string's own brackets most likely belongs to the file.
    let mut depth = 0_usize;
    let end = line.find(|c| {
        let is_outside = depth == 0 && matches!(c, ',' | ')' | ']' | '}');
        depth = (depth + usize::from("([{".contains(c))).saturating_sub(usize::from(")]}".contains(c)));
        is_outside
    });
    end.or((line != literal).then_some(line.len())).map(|length| span.start + length)
}

/// The number of opening minus closing brackets, for each kind. The parser updates the counts as it repairs brackets.
#[derive(Default, PartialEq)]
pub(super) struct Balance([isize; 3]);

impl Balance {
    pub(super) fn of(text: &str) -> Self {
        let mut balance = Self::default();
        for token in forgiving_tokens(text) {
            match token.kind {
                TokenKind::Mark(bracket @ ('(' | '[' | '{')) => balance.0[kind(bracket)] += 1,
                TokenKind::Mark(bracket @ (')' | ']' | '}')) => balance.0[kind(bracket)] -= 1,
                _ => {}
            }
        }
        balance
    }

    pub(super) fn is_even(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn lacks(&self, closing: char) -> bool {
        self.0[kind(closing)] > 0
    }

    pub(super) fn has_spare(&self, closing: char) -> bool {
        self.0[kind(closing)] < 0
    }

    pub(super) fn insert(&mut self, closing: char) {
        self.0[kind(closing)] -= 1;
    }

    pub(super) fn remove(&mut self, closing: char) {
        self.0[kind(closing)] += 1;
    }
}

fn kind(bracket: char) -> usize {
    match bracket {
        '(' | ')' => 0,
        '[' | ']' => 1,
        _ => 2,
    }
}

/// Returns the indentation of the next line, if `rest` has at most a comma before its first line break.
pub(super) fn next_indent(rest: &str) -> Option<usize> {
    let rest = rest.strip_prefix(',').unwrap_or(rest);
    let space = &rest[..rest.len() - rest.trim_start().len()];
    space.rsplit_once('\n').map(|(_, indent)| indent.len())
}
