//! Works out the fixes for syntax errors that need a look at more than one token.

use super::diagnose::CURLY_QUOTES;
use super::{Span, Token, TokenKind, tokens, tokens_from};
use crate::fix::{Fix, TextEdit, closing_after};

/// Returns a fix for each place where a missing closing bracket may belong, between `open` and the byte `end`.
///
/// The parser pairs each closing bracket with the innermost open bracket. So the bracket that is really unclosed
/// may be `open`, or any bracket of the same kind inside it. An unclosed bracket of another kind would have stopped
/// the parser earlier.
pub(super) fn closings(text: &str, open: Span, end: usize) -> Vec<Fix> {
    let Some(pair) = ["()", "[]", "{}"].into_iter().find(|pair| pair.starts_with(&text[open.range()])) else {
        return Vec::new();
    };
    let closing = char::from(pair.as_bytes()[1]);
    let within: Vec<Token> =
        tokens_from(&text[..end], open.start).filter(|token| token.kind != TokenKind::Comment).collect();
    let (mut others_open, mut places) = (0, Vec::new());
    for (nth, token) in within.iter().enumerate() {
        match token.kind {
            // Inserting the bracket after one of these marks would mean the same as inserting it before the mark.
            TokenKind::Mark(mark) if mark == closing || mark == ',' || mark == ':' => continue,
            TokenKind::Mark(mark @ ('(' | '[' | '{')) if !pair.contains(mark) => others_open += 1,
            TokenKind::Mark(')' | ']' | '}') => others_open -= 1,
            _ => {}
        }
        let ends_item = within
            .get(nth + 1)
            .is_none_or(|next| matches!(next.kind, TokenKind::Mark(',' | ')' | ']' | '}')));
        places.extend((others_open == 0 && ends_item).then_some(token.span));
    }
    let mut fixes = closing_after(text, &places, closing);
    // A file that ends with a comma and a line break has lost its last line.
    let lost_last_line = end == text.len()
        && text.ends_with('\n')
        && within.last().is_some_and(|last| last.kind == TokenKind::Mark(','));
    if let Some(last) = fixes.first_mut().filter(|_| lost_last_line) {
        let line = format!("{closing}{}", if text.ends_with("\r\n") { "\r\n" } else { "\n" });
        *last = Fix::replacing(format!("Add `{closing}` at the end"), Span::new(end, end), line)
            .sure_if(last.is_preferred);
    }
    fixes
}

/// Returns the fixes that separate the token at `found` from the previous token.
pub(super) fn separators(text: &str, found: Span) -> Vec<Fix> {
    let Some(last) = tokens(&text[..found.start]).filter(|token| token.kind != TokenKind::Comment).last()
    else {
        return Vec::new();
    };
    let (after, word) = (Span::new(last.span.end, last.span.end), &text[found.range()]);
    let other = match last.kind {
        TokenKind::Name => Some(Fix::replacing("Add a colon", after, ":")),
        // The space may separate thousands, as in `10 000`.
        TokenKind::Number if is_group_of_three(word) && &text[after.start..found.start] == " " => {
            Some(Fix::replacing("Join the digits", Span::new(after.start, found.start), ""))
        }
        _ => None,
    };
    [Fix::replacing("Add a comma", after, ",")].into_iter().chain(other).map(Fix::sure).collect()
}

/// Returns whether `digits` could follow a thousands separator.
pub(super) fn is_group_of_three(digits: &str) -> bool {
    digits
        .split('.')
        .next()
        .is_some_and(|whole| whole.len() == 3 && whole.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Returns a fix that gives straight double quotes to the string at `start`, and to each later string with wrong
/// quotes. A word processor curls all the quotes in a file, so they are fixed together.
pub(super) fn requoted(text: &str, start: usize) -> Option<Fix> {
    let (mut edits, mut at) = (Vec::new(), start);
    let is_misquoted =
        |token: &Token| text[token.span.start..].starts_with(|c| c == '\'' || CURLY_QUOTES.contains(&c));
    // Finding an unclosed quote reads the rest of the file, so the first string without an end stops the search.
    while let Some(opening) = tokens_from(text, at).find(is_misquoted)
        && let Some(edit) = requoted_string(text, opening.span.start)
    {
        at = edit.span.end;
        edits.push(edit);
    }
    (!edits.is_empty()).then(|| Fix {
        title: "Use straight double quotes".into(),
        edits,
        is_preferred: true,
        file: None,
    })
}

/// Returns the edit that gives straight double quotes to the string that opens at `start`. The string ends at the
/// first quote of the same kind that is followed by a separator, and is outside any brackets or quotes within the
/// string.
pub(super) fn requoted_string(text: &str, start: usize) -> Option<TextEdit> {
    let is_single = |quote: char| "'‘’‚".contains(quote);
    let opening = text[start..].chars().next()?;
    let rest = &text[start + opening.len_utf8()..];
    let (mut depth, mut ends) = (0, Vec::new());
    for (at, c) in rest.char_indices().take_while(|&(_, c)| c != '\n') {
        let is_own_kind =
            (c == '"' || c == '\'' || CURLY_QUOTES.contains(&c)) && is_single(c) == is_single(opening);
        let is_separated = || {
            let after = rest[at + c.len_utf8()..].trim_start_matches([' ', '\t']);
            after.chars().next().is_none_or(|next| ",:)]}/\r\n".contains(next))
        };
        if is_own_kind && is_separated() {
            ends.push((at, c));
            if depth <= 0 {
                ends.drain(..ends.len() - 1);
                break;
            }
        }
        match (opening, c) {
            (_, '(') | ('“', '“') => depth += 1,
            (_, ')') | ('“', '”') => depth -= 1,
            _ => {}
        }
    }
    // If the string's brackets never close, as in `“sorry :(”`, accept an end only if there is a single candidate.
    let [(end, closing)] = ends[..] else { return None };
    let inside = rest[..end].replace("\\\"", "\"").replace('"', "\\\"");
    let span = Span::new(start, start + opening.len_utf8() + end + closing.len_utf8());
    Some(TextEdit { span, text: format!("\"{inside}\"") })
}
