//! Turns what a problem's help says into edits.
//!
//! Helps are worded alike throughout, by the nodes and the other kinds of file too, so a new
//! "did you mean `x`?" or "write `x`" has its fix with no code here. The edits are guesses, to be tried in turn.

use super::{Fix, TextEdit};
use crate::syntax::diagnose::CURLY_QUOTES;
use crate::syntax::{TokenKind, quote, tokens};
use crate::view::each_value;
use crate::{Problem, Span};

/// What comes before the text that a help proposes.
const PROPOSALS: [&str; 6] =
    ["did you mean `", "write `", "write just `", "read it with `", "put it in quotes: `", "type `"];

pub(super) fn guesses(problem: &Problem) -> Vec<Fix> {
    let (text, span, message) = (problem.source.text(), problem.span, problem.message.as_str());
    let (found, help) = (&text[span.range()], problem.help.as_deref().unwrap_or_default());
    let at = |at: usize| Span::new(at, at);
    let blank_before = text[..span.start].trim_end().len();
    match help {
        _ if message.starts_with("unused") || message.starts_with("unreachable") => Vec::new(),
        _ if message.starts_with("curly quote `") || message.starts_with("single quotes") => {
            requoted(text, span.start).into_iter().collect()
        }
        _ if message.starts_with("a unit") && found != "%" => {
            vec![Fix::replacing(format!("Delete `{found}`"), Span::new(blank_before, span.end), "")]
        }
        _ if message.starts_with("the file ends before this") => {
            let last = tokens(text).filter(|token| token.kind != TokenKind::Comment).last();
            last.and_then(|last| closing(found, at(last.span.end))).into_iter().collect()
        }
        _ if help.ends_with("is still open") => closing(&help[5..6], at(blank_before)).into_iter().collect(),
        "a comment starts with `//`" => vec![Fix::replacing("Write `//`", span, "//")],
        "items are separated by `,`" => vec![Fix::replacing("Write `,`", span, ",")],
        "a setting is written `name: value`" => {
            vec![Fix::replacing("Write `:`", Span::new(blank_before, span.end), ":")]
        }
        "delete it" => vec![Fix::replacing("Delete it", span, "")],
        "type an ordinary space instead" => vec![Fix::replacing("Use an ordinary space", span, " ")],
        "leave out the quotes" => vec![Fix::replacing("Leave out the quotes", span, found.trim_matches('"'))],
        "is a comma missing before it?" => {
            let last = tokens(&text[..span.start]).filter(|token| token.kind != TokenKind::Comment).last();
            last.map(|last| Fix::replacing("Add a comma", at(last.span.end), ",")).into_iter().collect()
        }
        "add a `)`" | "add a `]`" => {
            let string = tokens(text)
                .find(|token| token.kind == TokenKind::Text && token.span.range().contains(&span.start));
            let end = string.and_then(|string| text[..string.span.end].rfind('"'));
            end.map(|end| Fix::replacing(format!("Add {}", &help[6..]), at(end), &help[7..8]))
                .into_iter()
                .collect()
        }
        _ => proposal(help).map(|new| placed(problem, new)).unwrap_or_default(),
    }
}

/// Closes the bracket `open`.
fn closing(open: &str, at: Span) -> Option<Fix> {
    let close = [")", "]", "}"].get("([{".find(open)?)?;
    Some(Fix::replacing(format!("Add `{close}`"), at, *close))
}

/// The text that `help` proposes, unless that is a pattern or has been cut short.
fn proposal(help: &str) -> Option<&str> {
    let (new, _) = PROPOSALS.iter().find_map(|words| help.split_once(words))?.1.split_once('`')?;
    (!new.contains("..") && !new.contains('…') && !new.contains("its name")).then_some(new)
}

/// `new` in each place that it could be meant for.
fn placed(problem: &Problem, new: &str) -> Vec<Fix> {
    let (text, span) = (problem.source.text(), problem.span);
    let fix = |span: Span, written: &str| Fix::replacing(format!("Write `{new}`"), span, written);
    let is_form = new.contains(['(', '"']);
    let mut fixes = Vec::new();
    each_value(&problem.source.recovered_syntax().root, &mut |value| {
        let is_in_reference = |form| value.unwrap_call(form).is_some_and(|name| name.span == span);
        if is_form && ["Var", "Param"].into_iter().any(is_in_reference) {
            fixes.push(fix(value.span, new));
        }
    });
    if text[span.range()].starts_with('"') && !is_form {
        fixes.push(fix(span, &quote(new)));
    }
    // Without the checker, there is no telling a pattern from a proposal.
    if !problem.source.is_tree() && problem.source.syntax().is_ok() && new.contains([' ', '(']) {
        return fixes;
    }
    fixes.push(fix(span, new));
    // It may repeat what stands around the place, as `a < b && b < c` does for the second `<`.
    let cuts = || (0..=new.len()).filter(|&cut| new.is_char_boundary(cut));
    let before = cuts().rfind(|&cut| text[..span.start].ends_with(&new[..cut])).unwrap_or(0);
    let after =
        cuts().find(|&cut| cut >= before && text[span.end..].starts_with(&new[cut..])).unwrap_or(new.len());
    fixes.push(fix(span, &new[before..after]));
    fixes
}

/// Straight double quotes for the pair that starts at `start`.
fn requoted(text: &str, start: usize) -> Option<Fix> {
    let line = text[start..].lines().next()?;
    let mut quotes =
        line.match_indices(|c| c == '\'' || c == '"' || CURLY_QUOTES.contains(&c)).map(|(at, mark)| {
            TextEdit { span: Span::new(start + at, start + at + mark.len()), text: "\"".into() }
        });
    Some(Fix { title: "Use straight double quotes".into(), edits: vec![quotes.next()?, quotes.next()?] })
}
