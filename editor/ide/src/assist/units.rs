//! The fix for a number with a unit, such as `2 min`: it converts the number to the unit of its setting or fact.

use super::cursor::{Cursor, Within};
use super::wanted::{Expected, Typed};
use super::{Assistant, Fix};
use sortie_language::expression::tokens;
use sortie_language::view::Tree;
use sortie_language::{Problem, Source, Span};

/// Each unit's spellings, its base unit, and its size in that base unit.
const UNITS: [(&[&str], &str, f64); 11] = [
    (&["s", "sec", "secs", "second", "seconds"], "s", 1.0),
    (&["ms"], "s", 0.001),
    (&["min", "mins", "minute", "minutes"], "s", 60.0),
    (&["h", "hour", "hours"], "s", 3600.0),
    (&["m", "meter", "meters", "metre", "metres"], "m", 1.0),
    (&["mm"], "m", 0.001),
    (&["cm"], "m", 0.01),
    (&["km"], "m", 1000.0),
    (&["m/s"], "m/s", 1.0),
    (&["km/h"], "m/s", 1.0 / 3.6),
    (&["°", "deg", "degree", "degrees"], "°", 1.0),
];

pub(super) fn fix(assistant: &Assistant, problem: &Problem) -> Option<Fix> {
    if !problem.message.starts_with("a unit") && !problem.message.ends_with("is not a number") {
        return None;
    }
    let (span, digits, unit) = quantity_at(problem.source.text(), problem.span.start)?;
    let kind = |unit: &str| UNITS.iter().find(|(spellings, ..)| spellings.contains(&unit));
    let Some(wanted) = unit_at(assistant, &problem.source, span) else {
        // With no declared unit, assume a base unit: drop `s` or `m`, and offer nothing for `ms` or `km`.
        return kind(unit)
            .filter(|(spellings, base, _)| spellings.contains(base))
            .map(|_| Fix::writing(span, digits));
    };
    if unit == wanted {
        return Some(Fix::writing(span, digits).sure());
    }
    let ((_, base, size), (_, wanted_base, wanted_size)) = (kind(unit)?, kind(&wanted)?);
    let converted =
        digits.replace('_', "").parse::<f64>().ok().filter(|_| base == wanted_base)? * size / wanted_size;
    // Rounding to twelve digits keeps `1.1 km` from becoming 1100.0000000000002.
    let rounded: f64 = format!("{converted:.11e}").parse().ok()?;
    Some(Fix::writing(span, rounded.to_string()).sure())
}

/// Returns the span, digits and unit of the quantity whose number or unit starts at byte `at`.
fn quantity_at(text: &str, at: usize) -> Option<(Span, &str, &str)> {
    let is_digit = |c: char| c.is_ascii_digit() || c == '.' || c == '_';
    let unit_start =
        text.len() - text[at..].trim_start_matches(['-', '+']).trim_start_matches(is_digit).len();
    let number = text[..unit_start].trim_end_matches(' ');
    let before = number.trim_end_matches(is_digit);
    let rest = text[unit_start..].trim_start_matches(|c: char| c.is_alphabetic() || "°/²".contains(c));
    let unit = text[unit_start..text.len() - rest.len()].split("//").next()?.trim_end_matches('/');
    // The digits may be only the end of a number, as in `1e-3`.
    let is_whole_number = !before.strip_suffix(['-', '+']).unwrap_or(before).ends_with(char::is_alphanumeric);
    let span = Span::new(before.len(), unit_start + unit.len());
    (is_whole_number && before.len() < number.len()).then_some((span, &number[before.len()..], unit))
}

/// Returns the declared unit of the setting that is given `quantity`, or of the fact that `quantity` is compared with.
fn unit_at(assistant: &Assistant, source: &Source, quantity: Span) -> Option<String> {
    let (text, vocabulary) = (source.text(), assistant.vocabulary);
    let offset = text[..quantity.start].trim_end_matches(['-', '+']).len();
    let (cursor, tree) = (Cursor::at(text, offset)?, Tree::recovered(source, vocabulary));
    let (before, after) = (&text[cursor.span.start.min(offset)..offset], text[quantity.end..].trim_start());
    if cursor.within == Within::Word || before.trim().is_empty() && after.starts_with('"') {
        let contents = Typed { assistant: *assistant, source, offset, tree }.contents(&cursor.open);
        let (Expected::Value(setting) | Expected::Expression(setting)) = contents.value(cursor.open.last()?)
        else {
            return None;
        };
        return setting.unit;
    }
    let name = compared_name(before).filter(|_| !after.starts_with(['+', '-', '*', '/', '%']))?;
    match vocabulary.fact(name) {
        _ if tree?.section_of(name).is_some() => None,
        Some((_, fact)) => fact.unit.clone(),
        None => (name == "time").then(|| "s".to_owned()),
    }
}

/// Returns `name` if the expression `so_far` ends with `name <` or `name(..) <`, for any comparison operator, and
/// that is the whole left side of the comparison.
fn compared_name(so_far: &str) -> Option<&str> {
    let mut words: Vec<&str> = tokens(so_far).map(|token| &so_far[token.span.range()]).collect();
    words.pop().filter(|last| ["<", "<=", ">", ">=", "==", "!="].contains(last))?;
    let mut depth = 0;
    while depth > 0 || words.last() == Some(&")") {
        depth += match words.pop()? {
            ")" => 1,
            "(" => -1,
            _ => 0,
        };
    }
    words.pop().filter(|_| words.last().is_none_or(|last| ["&&", "||", "(", "?", ":"].contains(last)))
}
