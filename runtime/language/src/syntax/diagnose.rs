//! Names the real cause of a syntax error: what a word processor, a merge or a habit left behind.

use super::{Span, SyntaxError, Token, TokenKind, tokens};
use crate::wording::abridge;

/// A cause that spoils the whole file, and so explains any error in it.
pub(super) fn whole_file(text: &str, stopped_at: Span) -> Option<SyntaxError> {
    let starts_line =
        |at: usize| text[..at].trim_start_matches('\u{feff}').is_empty() || text[..at].ends_with('\n');
    let marks = ["<<<<<<<", "=======", ">>>>>>>"].into_iter().flat_map(|mark| text.match_indices(mark));
    if let Some(at) = marks.map(|(at, _)| at).filter(|&at| at >= stopped_at.start && starts_line(at)).min() {
        let error = SyntaxError::new(Span::new(at, at + 7), "this file has merge-conflict marks");
        return Some(error.with_help("finish the merge: keep one side, and delete the marks"));
    }
    if let Some(at) = text.find('\r').filter(|_| !text.trim_end().contains('\n') && text.contains("//")) {
        let message = "lines end with a lone carriage return (CR), which does not end a `//` comment";
        let error = SyntaxError::new(Span::new(at, at + 1), message);
        return Some(error.with_help("save the file with LF or CRLF line endings"));
    }
    let is_empty = tokens(text).all(|token| token.kind == TokenKind::Comment);
    is_empty.then(|| SyntaxError::new(Span::default(), "the file is empty, or holds only comments"))
}

/// A string that lost its closing quote swallows text up to the next one, so the error comes late.
pub(super) fn runaway_string(text: &str, stopped_at: Span) -> Option<SyntaxError> {
    let strings = tokens(text).filter(|token| matches!(token.kind, TokenKind::Text | TokenKind::Unclosed));
    strings.take_while(|token| token.span.start <= stopped_at.start).find_map(|Token { span, .. }| {
        let (line, _) = text[span.range()].strip_prefix('"')?.split_once('\n')?;
        let message = if line.contains(CURLY_QUOTES) {
            "this string is closed with a curly quote"
        } else {
            "this string is not closed on its line"
        };
        Some(
            SyntaxError::new(Span::new(span.start, span.start + 1), message)
                .with_help("end it with a straight `\"`"),
        )
    })
}

pub(crate) const CURLY_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '‚', '«', '»'];

/// The error for finding `found`, or the end of the file, where `expected` belongs.
pub(super) fn unexpected(
    text: &str,
    found: Option<Token>,
    open: Option<Span>,
    expected: &str,
) -> SyntaxError {
    let Some(Token { kind, span }) = found else {
        let end = text.trim_end().len();
        return match open {
            Some(open) => SyntaxError::new(
                open,
                format!("the file ends before this `{}` is closed", &text[open.range()]),
            ),
            None => SyntaxError::new(Span::new(end, end), format!("expected {expected}, but the file ends")),
        };
    };
    let found = &text[span.range()];
    let plain = SyntaxError::new(span, format!("expected {expected}, found `{}`", abridge(found)));
    let named = |message: String, help: &str| SyntaxError::new(span, message).with_help(help);
    match kind {
        TokenKind::OtherLiteral | TokenKind::Unclosed if found.starts_with('\'') => {
            named("single quotes do not make a string".into(), "use double quotes: `\"`")
        }
        TokenKind::Unclosed => {
            let what = if found.starts_with('/') { "comment" } else { "string" };
            let curly = if found.contains(CURLY_QUOTES) { " (a curly quote does not close it)" } else { "" };
            SyntaxError::new(
                Span::new(span.start, span.start + 1),
                format!("this {what} is never closed{curly}"),
            )
        }
        TokenKind::Mark(c) if CURLY_QUOTES.contains(&c) => {
            named(format!("curly quote `{c}` where a straight quote belongs"), "type `\"` instead")
        }
        TokenKind::Mark(c @ ('−' | '–' | '—')) => {
            named(format!("typographic dash `{c}` where a minus sign belongs"), "type `-` instead")
        }
        TokenKind::Mark(c @ '！'..='～') => {
            named(format!("full-width character `{c}`"), "type it again in the ordinary width")
        }
        TokenKind::Mark('\u{feff}') => named("a byte-order mark inside the file".into(), "delete it"),
        TokenKind::Mark(c @ ('\u{a0}' | '\u{202f}')) => {
            named(format!("non-breaking space (U+{:04X})", u32::from(c)), "type an ordinary space instead")
        }
        TokenKind::Mark(c)
            if c.is_control()
                || c.is_whitespace()
                || ('\u{200b}'..='\u{2060}').contains(&c) && c.escape_debug().len() > 1 =>
        {
            named(format!("invisible character U+{:04X}", u32::from(c)), "delete it")
        }
        TokenKind::Mark(')' | ']' | '}')
            if let Some(open) = open
                && !["()", "[]", "{}"].contains(&format!("{}{found}", &text[open.range()]).as_str()) =>
        {
            let line = text[..open.start].matches('\n').count() + 1;
            plain.with_help(format!("the `{}` on line {line} is still open", &text[open.range()]))
        }
        TokenKind::Mark('#') => plain.with_help("a comment starts with `//`"),
        TokenKind::Mark('<' | '>' | '!' | '&' | '|' | '*' | '+') => plain.with_help(IN_QUOTES),
        TokenKind::Mark('=') if text[span.end..].starts_with('=') => plain.with_help(IN_QUOTES),
        TokenKind::Name if text[..span.start].ends_with('"') && text[span.end..].starts_with('"') => {
            SyntaxError::new(Span::new(span.start - 1, span.end + 1), "a `\"` inside a string ends it")
                .with_help(format!(
                    "in an expression a symbol has single quotes: write `'{}'`",
                    abridge(found)
                ))
        }
        TokenKind::Mark('=') => plain.with_help("a setting is written `name: value`"),
        TokenKind::Mark(';') => plain.with_help("items are separated by `,`"),
        TokenKind::Mark('%') => plain.with_help("write a share as a fraction: 0.1 for 10 %"),
        TokenKind::Name | TokenKind::Mark('°') if expected.starts_with("`,`") && is_unit(text, span) => {
            named(format!("a unit, `{}`, after a number", abridge(found)), NO_UNITS)
        }
        TokenKind::Name | TokenKind::Text | TokenKind::Number if expected.starts_with("`,`") => {
            plain.with_help("is a comma missing before it?")
        }
        _ => plain,
    }
}

const IN_QUOTES: &str = "an expression goes in quotes, as in `If(\"fuel < 0.5\")`";
const NO_UNITS: &str = "write numbers without units, like `3`, `0.5` or `1e3`";

/// Whether the word at `span` follows a number on its line, and does not begin a setting or a node.
fn is_unit(text: &str, span: Span) -> bool {
    let (before, after) = (text[..span.start].trim_end_matches(' '), text[span.end..].trim_start());
    let follows_number = tokens(before).last().is_some_and(|last| last.kind == TokenKind::Number);
    follows_number && !before.ends_with(char::is_whitespace) && !after.starts_with([':', '('])
}

/// The error for `1,5`, if `fraction` is the `5` of such a number.
pub(crate) fn decimal_comma(text: &str, fraction: Span) -> Option<SyntaxError> {
    let before = text[..fraction.start].strip_suffix(',')?;
    let start = before.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let (whole, digits) = (&before[start..], &text[fraction.range()]);
    (!whole.is_empty() && digits.starts_with(|c: char| c.is_ascii_digit())).then(|| {
        let (whole, digits) = (abridge(whole), abridge(digits));
        let grouped = if digits.len() == 3 {
            format!(", or `{whole}{digits}` if it marks thousands")
        } else {
            String::new()
        };
        SyntaxError::new(Span::new(start, fraction.end), format!("decimal comma in `{whole},{digits}`"))
            .with_help(format!("write `{whole}.{digits}`{grouped}"))
    })
}

pub(super) fn unnamed_among_named(text: &str, value: Span) -> SyntaxError {
    decimal_comma(text, value).unwrap_or_else(|| {
        SyntaxError::new(value, "this value needs a name, as the others in its parentheses have one")
            .with_help("write `child: ..`, `children: [..]` or the setting's name before it")
    })
}

pub(super) fn left_open(text: &str, bracket: Span) -> SyntaxError {
    SyntaxError::new(bracket, format!("this `{}` is never closed", &text[bracket.range()]))
}

pub(super) fn bad_number(text: &str, span: Span) -> SyntaxError {
    SyntaxError::new(span, format!("`{}` is not a number", abridge(&text[span.range()]))).with_help(NO_UNITS)
}
