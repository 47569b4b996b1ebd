//! Shows an expression with the values that it reads.
//!
//! A recorded agent explains its expressions on every tick. So all that depends only on the text is done once: the
//! text is put on one line, and each part whose value is needed is compiled.

use std::fmt::{self, Write};

use super::code::Code;
use super::functions::Body;
use super::term::{Op, Term};
use super::{Inputs, lower, tokens};
use crate::wording::printable;
use crate::{Span, Value};

#[derive(Debug)]
pub(super) struct Explainer {
    /// The expression's text on one line, with single spaces.
    line: String,
    root: Part,
}

/// A part of the expression.
#[derive(Debug)]
struct Part {
    /// Present if the value is shown, or decides which other parts are reached.
    code: Option<Code>,
    /// The part's place in the line, if its value is shown.
    shown: Option<Span>,
    reaches: Reaches,
    args: Vec<Part>,
}

/// Says which arguments of an operation are evaluated, as `&&`, `||` and `?:` skip some.
#[derive(Clone, Copy, Debug)]
enum Reaches {
    All,
    /// The arguments are evaluated in order, until one does not have this value.
    While(bool),
    /// The arguments are pairs of a condition and a result, and then a last result.
    Choice,
}

impl Explainer {
    pub(super) fn new(text: &str, term: &Term) -> Self {
        // Each token's place in the text and in the line.
        let (mut line, mut places) = (String::new(), Vec::<(Span, Span)>::new());
        for token in tokens(text) {
            if places.last().is_some_and(|(before, _)| token.span.start > before.end) {
                line.push(' ');
            }
            let start = line.len();
            line += &printable(&text[token.span.range()]);
            places.push((token.span, Span::new(start, line.len())));
        }
        Self { root: Part::new(term, false, &places), line }
    }

    pub(super) fn explain(&self, inputs: &impl Inputs) -> String {
        let mut seen = Vec::new();
        self.root.collect_values(inputs, &mut seen);
        seen.sort_by_key(|(place, _)| place.end);
        // A value in brackets, inside or after the brackets of a call, is hard to tell from an argument.
        if seen.iter().any(|(place, _)| self.line[place.range()].ends_with([')', ']'])) {
            return self.with_values_after(&seen);
        }
        let (mut text, mut copied) = (String::with_capacity(self.line.len() + 12 * seen.len()), 0);
        for (place, value) in seen {
            text += &self.line[copied..place.end];
            copied = place.end;
            // Writing to a `String` cannot fail.
            _ = write!(text, " ({})", ShortValue(value));
        }
        text + &self.line[copied..]
    }

    /// Writes the line whole, and then each distinct value: `distance_to(foe) < 20, where foe = ..`.
    fn with_values_after(&self, seen: &[(Span, Option<Value>)]) -> String {
        let mut text = self.line.clone();
        for (index, &(place, value)) in seen.iter().enumerate() {
            let part = &self.line[place.range()];
            if seen[..index].iter().all(|(earlier, _)| self.line[earlier.range()] != *part) {
                let joint = if index == 0 { ", where" } else { "," };
                _ = match value {
                    Some(Value::Vector(_)) => write!(text, "{joint} {part} = ({})", ShortValue(value)),
                    _ => write!(text, "{joint} {part} = {}", ShortValue(value)),
                };
            }
        }
        text
    }
}

impl Part {
    fn new(term: &Term, is_condition: bool, places: &[(Span, Span)]) -> Self {
        let (reaches, args) = match &term.op {
            Op::All | Op::Any => (Reaches::While(term.op == Op::All), &term.args),
            Op::Choice => (Reaches::Choice, &term.args),
            // `post.x (1)` says more than `post (1, 2, 3).x`.
            Op::Part(_) if is_shown(&term.args[0]) => (Reaches::All, &term.args[0].args),
            _ => (Reaches::All, &term.args),
        };
        let decides = |nth: usize| match reaches {
            Reaches::All => false,
            Reaches::While(_) => nth + 1 < args.len(),
            Reaches::Choice => nth.is_multiple_of(2) && nth + 1 < args.len(),
        };
        let first = places.binary_search_by_key(&term.span.start, |(in_text, _)| in_text.start).ok();
        let last = places.binary_search_by_key(&term.span.end, |(in_text, _)| in_text.end).ok();
        let shown = first.zip(last).filter(|_| is_shown(term));
        let shown = shown.map(|(first, last)| Span::new(places[first].1.start, places[last].1.end));
        Self {
            code: (is_condition || shown.is_some()).then(|| lower::code(term)),
            shown,
            reaches,
            args: args.iter().enumerate().map(|(nth, arg)| Self::new(arg, decides(nth), places)).collect(),
        }
    }

    /// Collects the values to show from the parts that evaluation reaches, each with its place in the line. Returns
    /// this part's own value, if that is needed. A value is `None` if evaluating it faults.
    fn collect_values(&self, inputs: &impl Inputs, seen: &mut Vec<(Span, Option<Value>)>) -> Option<Value> {
        let mut args = self.args.iter();
        while let Some(arg) = args.next() {
            match (self.reaches, arg.collect_values(inputs, seen)) {
                (Reaches::All, _) => {}
                (Reaches::While(wanted), Some(Value::Bool(value))) if value == wanted => {}
                (Reaches::Choice, Some(Value::Bool(holds))) => {
                    if let Some(result) = args.next().filter(|_| holds) {
                        result.collect_values(inputs, seen);
                        break;
                    }
                }
                _ => break,
            }
        }
        let value = inputs.fault().finish(self.code.as_ref()?.raw(inputs)).ok();
        seen.extend(self.shown.map(|place| (place, value)));
        value
    }
}

/// Returns whether the term's value is worth showing, because a reader could not easily work it out from the rest.
fn is_shown(term: &Term) -> bool {
    match &term.op {
        Op::Param(_) | Op::Var(_) | Op::Fact(_) | Op::Time | Op::Part(_) => true,
        Op::Item | Op::Count | Op::Contains | Op::Claims => true,
        Op::Call(function, body) => {
            matches!(function.bodies[*body], Body::Measure(_) | Body::Distance | Body::Length)
        }
        _ => false,
    }
}

/// Displays a value as an explanation shows it, with few digits. `None` stands for a fault, and is shown as `?`.
#[derive(Clone, Copy, Debug)]
pub struct ShortValue(pub Option<Value>);

impl fmt::Display for ShortValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            None => f.write_str("?"),
            Some(Value::Number(number)) => write_short_number(f, number),
            Some(Value::Vector(parts)) => {
                let [x, y, z] = parts.map(|part| Self(Some(Value::Number(part.into()))));
                write!(f, "{x}, {y}, {z}")
            }
            Some(Value::Symbol(symbol)) => write!(f, "'{}'", printable(symbol.as_str())),
            Some(value) => write!(f, "{value}"),
        }
    }
}

/// Writes a number with four significant digits, or with all its digits before the point if there are more.
fn write_short_number(f: &mut fmt::Formatter<'_>, number: f64) -> fmt::Result {
    match number.abs() {
        size if size < 1e16 && (size >= 1e3 || size.fract() == 0.0) => {
            write!(f, "{}", number.round_ties_even() as i64)
        }
        size @ 1e-4..1e3 => {
            let scale = libm::pow(10.0, 3.0 - libm::log10(size).floor());
            write!(f, "{}", (number * scale).round_ties_even() / scale)
        }
        _ => write!(f, "{:e}", format!("{number:.3e}").parse().unwrap_or(number)),
    }
}
