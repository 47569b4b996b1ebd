//! Expecting every event of a tick, as `sortie trace` prints them.

use sortie::tools::{DryTick, Script};
use sortie_language::declare::Located;
use sortie_language::wording::nearest;

use super::Miss;

pub(super) fn check_line(line: &str, scripts: &[Script]) -> Result<(), String> {
    let words = words(line);
    let Some((&("running" | "success" | "failure"), events)) = words.split_first() else {
        return Err("a line starts with `running`, `success` or `failure`".into());
    };
    let scripted = || scripts.iter().map(Script::name);
    events.chunks(2).try_for_each(|event| match *event {
        [name, ..] if scripted().all(|known| known != name) => {
            let near =
                nearest(name, scripted()).map(|near| format!("; `{near}` has one")).unwrap_or_default();
            Err(format!("`{name}` has no script in this test, and so no events{near}"))
        }
        [_, "start" | "running" | "success" | "failure" | "halt"] => Ok(()),
        _ => Err(format!("expected `start`, `running`, `success`, `failure` or `halt` after `{}`", event[0])),
    })
}

pub(super) fn difference(expected: &Located<String>, tick: &DryTick) -> Option<Miss> {
    let actual = tick.to_string();
    (words(&actual) != words(expected)).then(|| Miss {
        span: expected.span,
        summary: format!("tick {} differs", tick.tick),
        details: side_by_side(expected, &actual),
    })
}

fn words(line: &str) -> Vec<&str> {
    line.split([':', ',']).flat_map(str::split_whitespace).collect()
}

/// The events of a tick and then its result, with the first difference marked.
fn side_by_side(expected: &str, actual: &str) -> Vec<String> {
    let column = |heading: &str, line: &str| {
        let words = words(line);
        let events = words[1..].chunks(2).map(|event| event.join(" "));
        std::iter::once(heading.to_owned())
            .chain(events)
            .chain([format!("result: {}", words[0])])
            .collect::<Vec<String>>()
    };
    let (left, right) = (column("expected", expected), column("actual", actual));
    let first = (1..).find(|&row| left.get(row) != right.get(row));
    let width = left.iter().map(|cell| cell.chars().count()).fold(0, usize::max).min(60);
    let cell = |column: &[String], row: usize| column.get(row).cloned().unwrap_or_default();
    let row = |row: usize| {
        format!(
            "{} {:width$}  | {}",
            if Some(row) == first { '>' } else { ' ' },
            cell(&left, row),
            cell(&right, row)
        )
    };
    (0..left.len().max(right.len())).map(row).collect()
}
