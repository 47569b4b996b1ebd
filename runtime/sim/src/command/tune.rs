//! `tune`

use clap::Args;
use serde_json::json;
use sortie_language::wording::count;

use super::BuiltIn;
use super::console::{CommandResult, print_json, print_lines, tell_findings, with_progress};
use super::flags::number;
use super::folder::unknown;
use super::scenario::{Chosen, ScenarioFlags};
use super::table::print_table;
use crate::{Better, Knob, Launch, Sweep, Tuning};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Tune {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// A tree's param or var, or a field of the scenario, and the range to try
    #[arg(long, value_name = "TREE:NAME=FROM..TO", value_parser = param)]
    param: Param,
    /// The metric to judge by
    #[arg(long, value_name = "NAME")]
    metric: String,
    /// The team that gets each value [default: the scenario's first]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// How many values to try, evenly spaced
    #[arg(long, value_name = "N", default_value_t = 7)]
    steps: u64,
    /// How many seeds to run with each value
    #[arg(long, value_name = "N", default_value_t = 20)]
    runs: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
struct Param {
    file: String,
    name: String,
    range: [f64; 2],
}

fn param(text: &str) -> Result<Param, String> {
    let parts = || {
        let (place, range) = text.rsplit_once('=')?;
        Some((place.rsplit_once(':')?, range.split_once("..")?))
    };
    let ((file, name), (from, to)) =
        parts().ok_or("expected TREE:NAME=FROM..TO, such as guard:patience=1..9")?;
    let range = [number(from.trim(), "a number before `..`")?, number(to.trim(), "a number after `..`")?];
    Ok(Param { file: file.trim_end_matches(".ron").to_owned(), name: name.to_owned(), range })
}

impl Tune {
    pub(super) fn run(self, built_in: &BuiltIn) -> CommandResult {
        let Chosen { game, launch, folder, .. } = self.scenario.choose(built_in)?;
        let Param { file, name, range: [from, to] } = &self.param;
        let files = folder.sources.trees().chain([&launch.scenario]);
        let found = files.clone().find(|known| known.name() == file);
        let knob = Knob::named(found.ok_or_else(|| unknown("tree", file, files, &folder))?, name)?;
        let (metric, side) = (self.metric.clone(), self.team.clone());
        let sweep = Sweep { knob, from: *from, to: *to, steps: self.steps, metric, side };
        let tune = |progress: &_| game.tune(&launch, &sweep, self.scenario.batch(self.runs), progress);
        let tuning = with_progress("runs", tune).map_err(|error| folder.refuse(error))?;
        tell_findings(&tuning.faults, tuning.divergence.as_ref());
        if self.json { print_json(&as_json(&tuning, &sweep)) } else { self.print(&tuning, &sweep, &launch) }
    }

    fn print(&self, tuning: &Tuning, sweep: &Sweep, launch: &Launch) -> CommandResult {
        let (name, seeds) = (launch.scenario.name(), count(self.runs as usize, "seed"));
        let way = if tuning.better == Better::Higher { "higher" } else { "lower" };
        let title =
            format!("{name}, {seeds} for each value, with 95 % confidence intervals; {way} is better");
        print_lines([title, String::new()])?;
        let decimals_of =
            |value: f64| value.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
        let decimals = tuning.tried.iter().map(|tried| decimals_of(tried.value)).fold(0, usize::max);
        let best = tuning.has_effect().then_some(tuning.best);
        let rows = tuning.tried.iter().map(|tried| {
            let marks = [(Some(tried.value) == best, "best"), (tried.value == sweep.knob.value(), "present")];
            let marks = Vec::from_iter(marks.into_iter().filter_map(|(is_so, mark)| is_so.then_some(mark)));
            [format!("{:.decimals$}", tried.value), tried.interval.show(tuning.kind), marks.join(", ")]
        });
        print_table([&self.param.name, &self.metric, ""], rows)?;
        print_lines(tuning.verdict(sweep.knob.value()).lines())
    }
}

fn as_json(tuning: &Tuning, sweep: &Sweep) -> serde_json::Value {
    let tried = tuning.tried.iter().map(|tried| {
        let crate::Interval { mean, low, high } = tried.interval;
        json!({ "value": tried.value, "mean": mean, "low": low, "high": high })
    });
    let confirmation = tuning.confirmation.iter().flat_map(|comparison| comparison.chosen()).next();
    json!({
        "metric": sweep.metric,
        "present": sweep.knob.value(),
        "tried": Vec::from_iter(tried),
        "best": tuning.best,
        "confirmed": tuning.is_confirmed(),
        "confirmation": confirmation.map(|metric| metric.difference),
    })
}
