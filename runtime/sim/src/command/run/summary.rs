//! What `run` prints at the end.

use std::time::Duration;

use serde_json::json;
use sortie_language::wording::count;

use crate::command::console::{CommandResult, print_json, print_lines, printable};
use crate::command::table::print_table;
use crate::{AnyGame, Comparison, Json, Run, Runs};

/// `stepping` is the time that the steps took.
pub(super) fn print_run(
    game: &AnyGame,
    run: &mut Run,
    title: &str,
    stepping: Duration,
    is_json: bool,
) -> CommandResult {
    let (metrics, own) =
        (run.final_metrics()?, game.formats().map(|own| own.summary(run, &printable(title))));
    let (seed, steps, seconds) = (run.seed, run.steps, run.time());
    let ms_per_step = stepping.as_secs_f64() * 1e3 / steps.max(1) as f64;
    if is_json {
        let metrics = metrics.iter().map(|metric| (metric.name.clone(), metric.kind.json(metric.value)));
        let mut all = own.map(|(_, keys)| keys).unwrap_or_default();
        for (key, value) in [("seed", json!(seed)), ("steps", json!(steps)), ("seconds", json!(seconds))] {
            all.insert(key.into(), value);
        }
        all.entry("ms_per_step").or_insert(json!(ms_per_step));
        all.insert("metrics".into(), Json::from_iter(metrics).into());
        return print_json(&all);
    }
    if let Some((text, _)) = own {
        return print_lines(text.lines());
    }
    print_lines([
        format!("{title}, seed {seed}: {seconds} s in {steps} steps of {ms_per_step:.2} ms"),
        String::new(),
    ])?;
    print_table(
        ["metric", "value"],
        metrics.into_iter().map(|metric| [metric.name, metric.kind.show(metric.value)]),
    )
}

pub(super) fn print_runs(game: &AnyGame, runs: &Runs, title: &str, is_json: bool) -> CommandResult {
    if is_json {
        let metrics = runs.metrics.iter().map(|metric| (metric.name.clone(), json!(metric.interval)));
        let mut all = game.formats().map(|own| own.runs(runs)).unwrap_or_default();
        for (key, value) in [("runs", runs.runs), ("distinct", runs.distinct), ("seed", runs.seed)] {
            all.insert(key.into(), value.into());
        }
        all.insert("metrics".into(), Json::from_iter(metrics).into());
        return print_json(&all);
    }
    let count = count(runs.runs as usize, "run");
    print_lines([
        format!("{title}, {count} from seed {}, with 95 % confidence intervals", runs.seed),
        String::new(),
    ])?;
    let rows = runs.metrics.iter().map(|metric| [metric.name.clone(), metric.interval.show(metric.kind)]);
    print_table(["metric", "mean"], rows)?;
    print_lines(Comparison::note_on_repeats(runs.distinct, runs.runs))
}
