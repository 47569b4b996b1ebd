//! Writes a test as a person would lay it out.

use sortie::Value;
use sortie_language::check::Contents;
use sortie_language::syntax::quote;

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
