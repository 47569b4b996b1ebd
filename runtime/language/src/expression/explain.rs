//! Shows an expression with the values that it reads.

use super::functions::Body;
use super::term::{Op, Term};
use super::{Inputs, lower, tokens};
use crate::Value;
use crate::wording::printable;

pub(super) fn explain(text: &str, term: &Term, inputs: &impl Inputs) -> String {
    let mut seen = Vec::new();
    collect_values(term, inputs, &mut seen);
    seen.sort_by_key(|&(end, _)| end);
    let (mut seen, mut line, mut end) = (seen.into_iter().peekable(), String::new(), 0);
    for token in tokens(text) {
        if token.span.start > end && !line.is_empty() {
            line.push(' ');
        }
        end = token.span.end;
        line += &text[token.span.range()];
        while let Some((_, value)) = seen.next_if(|&(after, _)| after == end) {
            line += &format!(" ({})", value.map_or("?".to_owned(), short));
        }
    }
    printable(&line)
}

/// Collects the values to show from the parts of `term` that evaluation reaches. Each comes with the byte offset to
/// insert it at, and is `None` if evaluating it faults.
fn collect_values(term: &Term, inputs: &impl Inputs, seen: &mut Vec<(usize, Option<Value>)>) {
    let value = |term: &Term| inputs.fault().finish(lower::code(term).raw(inputs)).ok();
    match &term.op {
        Op::All | Op::Any => {
            for arg in &term.args {
                collect_values(arg, inputs, seen);
                if value(arg) != Some(Value::Bool(term.op == Op::All)) {
                    break;
                }
            }
        }
        Op::Choice => {
            for branch in term.args.chunks(2) {
                collect_values(&branch[0], inputs, seen);
                let [condition, result] = branch else { break };
                match value(condition) {
                    Some(Value::Bool(true)) => return collect_values(result, inputs, seen),
                    Some(_) => {}
                    None => break,
                }
            }
        }
        // `post.x (1)` says more than `post (1, 2, 3).x`.
        Op::Part(_) if is_shown(&term.args[0]) => {
            term.args[0].args.iter().for_each(|arg| collect_values(arg, inputs, seen))
        }
        _ => term.args.iter().for_each(|arg| collect_values(arg, inputs, seen)),
    }
    if is_shown(term) {
        seen.push((term.span.end, value(term)));
    }
}

/// Returns whether the term's value is worth showing, because a reader could not easily work it out from the rest.
fn is_shown(term: &Term) -> bool {
    match &term.op {
        Op::Param(_) | Op::Var(_) | Op::Fact(_) | Op::Time | Op::Part(_) => true,
        Op::Item(_) | Op::Count(_) | Op::Contains(_) => true,
        Op::Call(function, body) => matches!(function.bodies[*body], Body::Measure(_) | Body::Length),
        _ => false,
    }
}

fn short(value: Value) -> String {
    match value {
        Value::Number(number) => short_number(number),
        Value::Vector(parts) => parts.map(|part| short_number(part.into())).join(", "),
        Value::Symbol(symbol) => format!("'{symbol}'"),
        _ => value.to_string(),
    }
}

/// Formats a number with four significant digits, or with all its digits before the point if there are more.
fn short_number(number: f64) -> String {
    let rounded: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    match number.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e3 => rounded.to_string(),
        1e3..1e16 => format!("{number:.0}"),
        _ => format!("{rounded:e}"),
    }
}
