//! Writes a test as a person would lay it out.

use sortie::Value;
use sortie_language::check::Contents;
use sortie_language::syntax::{TokenKind, quote, tokens};

const WIDTH: usize = 100;

/// The fields of a record. An empty map or list is left out.
#[derive(Default)]
pub(super) struct Fields(Vec<String>);

fn indented(items: &[String]) -> String {
    items.iter().map(|item| format!("\n    {},", item.replace('\n', "\n    "))).collect::<String>() + "\n"
}

impl Fields {
    pub(super) fn one(&mut self, name: &str, ron: String) {
        self.0.push(format!("{name}: {ron}"));
    }

    pub(super) fn map(&mut self, name: &str, entries: impl IntoIterator<Item = (String, String)>) {
        let entries: Vec<String> =
            entries.into_iter().map(|(key, ron)| format!("{}: {ron}", quote(&key))).collect();
        match entries.join(", ") {
            line if line.is_empty() => {}
            line if line.len() < WIDTH - 30 => self.one(name, format!("{{ {line} }}")),
            _ => self.one(name, format!("{{{}}}", indented(&entries))),
        }
    }

    pub(super) fn list(&mut self, name: &str, texts: impl IntoIterator<Item = String>) {
        let items: Vec<String> = texts.into_iter().map(|text| quote(&text)).collect();
        if !items.is_empty() {
            self.one(name, format!("[{}]", items.join(", ")));
        }
    }

    /// A list with a line for each item.
    pub(super) fn lines(&mut self, name: &str, items: impl Iterator<Item = String>) {
        self.one(name, format!("[{}]", indented(&items.collect::<Vec<_>>())));
    }

    /// On one line, if that fits after `indent` columns.
    pub(super) fn call(&self, name: &str, indent: usize) -> String {
        match format!("{name}({})", self.0.join(", ")) {
            line if indent + line.len() < WIDTH && !line.contains('\n') => line,
            _ => format!("{name}({})", indented(&self.0)),
        }
    }
}

/// Files hold only finite numbers, and a game's `f32` is written as briefly as it can be.
pub(super) fn ron(contents: &Contents) -> String {
    let number = |number: f64| match if number.is_nan() { 0.0 } else { number.clamp(-3e38, 3e38) } {
        number if number.abs() > 1e16 => format!("{number:e}"),
        number if f64::from(number as f32) == number && number.fract() != 0.0 => (number as f32).to_string(),
        number => number.to_string(),
    };
    let single = |value: &Value| match value {
        Value::Number(value) => number(*value),
        Value::Vector(parts) => format!("({})", parts.map(|part| number(part.into())).join(", ")),
        other => other.to_string(),
    };
    match contents {
        Contents::Value(value) => single(value),
        Contents::List { items, .. } => {
            format!("[{}]", items.iter().map(single).collect::<Vec<_>>().join(", "))
        }
    }
}

/// Rounds each long fraction in `text` to the fewest digits, from three, with which the test `is_faithful` still.
pub(super) fn with_short_numbers(mut text: String, is_faithful: impl Fn(&str) -> bool) -> String {
    let rounded = |text: &str, only: Option<&str>, digits: usize| -> String {
        let (mut short, mut copied) = (String::new(), 0);
        for token in tokens(text).filter(|token| token.kind == TokenKind::Number) {
            let long = &text[token.span.range()];
            let new = round(long, digits).filter(|_| only.is_none_or(|only| only == long));
            short.extend([&text[copied..token.span.start], new.as_deref().unwrap_or(long)]);
            copied = token.span.end;
        }
        short + &text[copied..]
    };
    // Most often all can be rounded at once, which spares a replay for each.
    let all = rounded(&text, None, 3);
    if all == text || is_faithful(&all) {
        return all;
    }
    let numbers = tokens(&text).filter(|token| token.kind == TokenKind::Number);
    let numbers: std::collections::BTreeSet<String> =
        numbers.map(|token| text[token.span.range()].to_owned()).collect();
    for number in numbers {
        let mut tries = [3, 5, 7].into_iter().map(|digits| rounded(&text, Some(&number), digits));
        text = tries.find(|short| *short == text || is_faithful(short)).unwrap_or(text);
    }
    text
}

/// Returns a fraction with `digits` significant digits, or all those before its point, if that is shorter.
fn round(written: &str, digits: usize) -> Option<String> {
    let number: f64 = written.parse().ok().filter(|_| written.contains('.') && !written.contains('e'))?;
    let decimals = (digits as f64 - 1.0 - libm::log10(number.abs()).floor()).clamp(0.0, 17.0) as usize;
    let short = (format!("{number:.decimals$}").parse::<f64>().ok()? + 0.0).to_string();
    (short.len() < written.len()).then_some(short)
}

#[test]
fn fractions_are_as_short_as_the_test_allows() {
    let text = r#"(a: 0.33333334, b: -1234.5678, c: 0.29999123, "0.12345678": 7)"#;
    assert_eq!(
        with_short_numbers(text.to_owned(), |_| true),
        r#"(a: 0.333, b: -1235, c: 0.3, "0.12345678": 7)"#
    );
    let is_below = |text: &str| !text.contains("0.3,");
    assert_eq!(
        with_short_numbers(text.to_owned(), is_below),
        r#"(a: 0.333, b: -1235, c: 0.29999, "0.12345678": 7)"#
    );
}
