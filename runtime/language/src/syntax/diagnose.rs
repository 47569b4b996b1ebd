//! Explains the real cause of a syntax error, such as a word processor's quotes, a merge or another language's habit.
//!
//! The token where parsing stops is often far from the cause. So `parse` first looks for a cause that affects the
//! whole file, then for an earlier unclosed string, and only then uses the error for the unexpected token.

use super::repairs::{closings, is_group_of_three, requoted, requoted_string, separators};
use super::{Span, SyntaxError, Token, TokenKind, tokens};
use crate::fix::Fix;
use crate::wording::abridge;

/// Looks for a cause that breaks the whole file: merge-conflict marks, lone CR line endings, or no content.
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

/// Looks for a string that lacks its closing quote. Such a string runs on to the next quote, so parsing fails later.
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
                .with_help("end it with a straight `\"`")
                .with_fixes(straightened(text, span.start)),
        )
    })
}

/// Returns the fix for a string that opens with a straight quote at `start`, if it is closed with a curly one.
fn straightened(text: &str, start: usize) -> Option<Fix> {
    let edit = requoted_string(text, start).filter(|edit| text[edit.span.range()].ends_with(CURLY_QUOTES))?;
    Some(Fix::replacing("Use a straight quote", edit.span, edit.text).sure())
}

pub(crate) const CURLY_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '‚', '«', '»'];

/// Returns the error for finding `found`, or the end of the file, where `expected` belongs.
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
            )
            .with_fixes(closings(text, open, text.len())),
            None => SyntaxError::new(Span::new(end, end), format!("expected {expected}, but the file ends")),
        };
    };
    let found = &text[span.range()];
    let plain = SyntaxError::new(span, format!("expected {expected}, found `{}`", abridge(found)));
    let named = |message: String, help: &str| SyntaxError::new(span, message).with_help(help);
    let write = |new: &str| [Fix::writing(span, new).sure()];
    let delete = || Fix::replacing("Delete it", span, "").sure();
    match kind {
        TokenKind::OtherLiteral | TokenKind::Unclosed if found.starts_with('\'') => {
            named("single quotes do not make a string".into(), "use double quotes: `\"`")
                .with_fixes(requoted(text, span.start))
        }
        TokenKind::Unclosed => {
            let what = if found.starts_with('/') { "comment" } else { "string" };
            let curly = if found.contains(CURLY_QUOTES) { " (a curly quote does not close it)" } else { "" };
            SyntaxError::new(
                Span::new(span.start, span.start + 1),
                format!("this {what} is never closed{curly}"),
            )
            .with_fixes(found.starts_with('"').then(|| straightened(text, span.start)).flatten())
        }
        TokenKind::Mark(c) if CURLY_QUOTES.contains(&c) => {
            named(format!("curly quote `{c}` where a straight quote belongs"), "type `\"` instead")
                .with_fixes(requoted(text, span.start))
        }
        TokenKind::Mark(c @ ('−' | '–' | '—')) => {
            named(format!("typographic dash `{c}` where a minus sign belongs"), "type `-` instead")
                .with_fixes(write("-"))
        }
        TokenKind::Mark(c @ '！'..='～') => {
            let ordinary = char::from(b'!' + (u32::from(c) - u32::from('！')) as u8);
            named(format!("full-width character `{c}`"), "type it again in the ordinary width")
                .with_fixes(write(&ordinary.to_string()))
        }
        TokenKind::Mark('\u{feff}') => {
            named("a byte-order mark inside the file".into(), "delete it").with_fixes([delete()])
        }
        TokenKind::Mark(c @ ('\u{a0}' | '\u{202f}')) => {
            named(format!("non-breaking space (U+{:04X})", u32::from(c)), "type an ordinary space instead")
                .with_fixes([Fix::replacing("Use an ordinary space", span, " ").sure()])
        }
        TokenKind::Mark(c)
            if c.is_control()
                || c.is_whitespace()
                || ('\u{200b}'..='\u{2060}').contains(&c) && c.escape_debug().len() > 1 =>
        {
            named(format!("invisible character U+{:04X}", u32::from(c)), "delete it").with_fixes([delete()])
        }
        TokenKind::Mark(')' | ']' | '}')
            if let Some(open) = open
                && !["()", "[]", "{}"].contains(&format!("{}{found}", &text[open.range()]).as_str()) =>
        {
            let line = text[..open.start].matches('\n').count() + 1;
            plain
                .with_help(format!("the `{}` on line {line} is still open", &text[open.range()]))
                .with_fixes(closings(text, open, span.start))
        }
        TokenKind::Mark('#') => {
            // Without a space, as in `#ff0000`, it may be a value.
            let fix = Fix::writing(span, "//").sure_if(text[span.end..].starts_with(' '));
            plain.with_help("a comment starts with `//`").with_fixes([fix])
        }
        TokenKind::Mark('<' | '>' | '!' | '&' | '|' | '*' | '+') => plain.with_help(IN_QUOTES),
        TokenKind::Mark('=') if text[span.end..].starts_with('=') => plain.with_help(IN_QUOTES),
        TokenKind::Name if text[..span.start].ends_with('"') && text[span.end..].starts_with('"') => {
            let quoted = Span::new(span.start - 1, span.end + 1);
            let fixes = [format!("'{found}'"), format!("\\\"{found}\\\"")]
                .map(|new| Fix::writing(quoted, new).sure());
            SyntaxError::new(quoted, "a `\"` inside a string ends it")
                .with_help(format!(
                    "in an expression a symbol has single quotes: write `'{}'`",
                    abridge(found)
                ))
                .with_fixes(fixes)
        }
        TokenKind::Mark('=') => {
            let with_space = Span::new(text[..span.start].trim_end_matches(' ').len(), span.end);
            plain
                .with_help("a setting is written `name: value`")
                .with_fixes([Fix::writing(with_space, ":").sure()])
        }
        TokenKind::Mark(';') => plain.with_help("items are separated by `,`").with_fixes(if open.is_some() {
            write(",")
        } else {
            [delete()]
        }),
        TokenKind::Mark('%') => plain.with_help("write a share as a fraction: 0.1 for 10 %"),
        TokenKind::Name | TokenKind::Mark('°') if expected.starts_with("`,`") && is_unit(text, span) => {
            named(format!("a unit, `{}`, after a number", abridge(found)), NO_UNITS)
        }
        TokenKind::Name | TokenKind::Text | TokenKind::Number if expected.starts_with("`,`") => {
            plain.with_help("is a comma missing before it?").with_fixes(separators(text, span))
        }
        _ => plain,
    }
}

const IN_QUOTES: &str = "an expression goes in quotes, as in `If(\"fuel < 0.5\")`";
const NO_UNITS: &str =
    "convert it to the setting's unit, and write only the number, like `3`, `0.5` or `1e3`";

/// Returns whether the word at `span` follows a number on its line, and does not begin a setting or a node.
fn is_unit(text: &str, span: Span) -> bool {
    let (before, after) = (text[..span.start].trim_end_matches(' '), text[span.end..].trim_start());
    let follows_number = tokens(before).last().is_some_and(|last| last.kind == TokenKind::Number);
    follows_number && !before.ends_with(char::is_whitespace) && !after.starts_with([':', '('])
}

/// Returns the error for `1,5` or `1,000`, if `fraction` is what follows the comma of such a number.
pub(crate) fn decimal_comma(text: &str, fraction: Span) -> Option<SyntaxError> {
    let before = text[..fraction.start].strip_suffix(',')?;
    let start = before.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let (whole, digits) = (&before[start..], &text[fraction.range()]);
    if whole.is_empty() || !digits.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let leads = whole.len() <= 3 && !whole.starts_with('0') && !before[..start].ends_with('.');
    let (is_grouped, mut span) = (leads && is_group_of_three(digits), Span::new(start, fraction.end));
    while is_grouped
        && let Some(rest) = text[span.end..].strip_prefix(',')
        && let Some(group) = rest
            .split(|c: char| !c.is_ascii_digit() && c != '.')
            .next()
            .filter(|group| is_group_of_three(group))
    {
        span.end += 1 + group.len();
    }
    let written = &text[span.range()];
    let is_decimal = !is_grouped || span.end == fraction.end && digits != "000" && !digits.contains('.');
    let (shown, [decimal, thousands]) = (abridge(written), [".", ""].map(|mark| written.replace(',', mark)));
    let (message, help) = match (is_decimal, is_grouped) {
        (true, true) => {
            ("decimal comma", format!("write `{decimal}`, or `{thousands}` if it marks thousands"))
        }
        (true, false) => ("decimal comma", format!("write `{}`", abridge(&decimal))),
        (false, _) => ("comma between thousands", format!("write `{}`", abridge(&thousands))),
    };
    let readings = [is_grouped.then_some(thousands), is_decimal.then_some(decimal)];
    let fixes = readings.into_iter().flatten().map(|number| Fix::writing(span, number).sure());
    Some(SyntaxError::new(span, format!("{message} in `{shown}`")).with_help(help).with_fixes(fixes))
}

pub(super) fn unnamed_among_named(text: &str, value: Span) -> SyntaxError {
    decimal_comma(text, value).unwrap_or_else(|| {
        SyntaxError::new(value, "this value needs a name, as the others in its parentheses have one")
            .with_help(match tokens(text).any(|token| &text[token.span.range()] == "root") {
                true => "write `child: ..`, `children: [..]` or the setting's name before it",
                false => "move it into the list that it belongs in, or write a field's name before it",
            })
    })
}

pub(super) fn left_open(text: &str, bracket: Span) -> SyntaxError {
    SyntaxError::new(bracket, format!("this `{}` is never closed", &text[bracket.range()]))
}

pub(super) fn bad_number(text: &str, span: Span) -> SyntaxError {
    SyntaxError::new(span, format!("`{}` is not a number", abridge(&text[span.range()]))).with_help(NO_UNITS)
}
