//! `compare`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use sortie::Sources;
use sortie_language::folder::TreeFolder;
use sortie_language::wording::count;

use super::BuiltIn;
use super::console::{
    CommandResult, Failure, print_json, print_lines, tell, tell_findings, tell_problems, with_progress,
};
use super::folder::Folder;
use super::scenario::{Chosen, ScenarioFlags};
use super::table::print_table;
use crate::{AnyGame, Comparison, Json, Launch, Versions};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Compare {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// The tree folder before the change, or a project that holds it [default: the game's own, or its stock files]
    #[arg(long, value_name = "DIR")]
    before: Option<PathBuf>,
    /// The team that gets the change [default: the scenario's first]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// A metric to compare by. It may be given several times [default: the game's choice]
    #[arg(long, value_name = "NAME")]
    metric: Vec<String>,
    /// How many seeds to run, each with and without the change
    #[arg(long, value_name = "N", default_value_t = 40)]
    runs: u64,
    /// Print one JSON object, which also has each seed
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub(super) fn run(self, built_in: &BuiltIn) -> CommandResult {
        let Chosen { game, launch: after, folder, .. } = self.scenario.choose(built_in)?;
        tell_problems(&game.start(&after).map_err(|error| folder.refuse(error))?.warnings);
        let old = match (&self.before, game.folder()) {
            (Some(given), _) => read_old_files(given, &folder, &game)?,
            (None, Some(own)) => TreeFolder::open(own)?.read_all()?,
            (None, None) => Sources::new(),
        };
        let old = self.scenario.trees.finder(built_in).folder(built_in.manifest(), old);
        let scenario = old.scenario(after.scenario.name()).filter(|old| old.kind() == Some("Scenario"));
        let scenario = scenario.unwrap_or(&after.scenario).clone();
        let versions = Versions {
            before: Launch { scenario, trees: old.sources, ..after.clone() },
            after,
            side: self.team,
        };
        let compare =
            |progress: &_| game.compare(&versions, &self.metric, self.scenario.batch(self.runs), progress);
        let comparison = with_progress("runs", compare).map_err(|error| match folder.refuse(error) {
            Failure::Input(message)
                if message.ends_with("has changed") && matches!(built_in, BuiltIn::Own(_)) =>
            {
                let note = "keep a copy of the tree folder before an edit, and give that as `--before DIR`";
                Failure::Noted(message, note.to_owned())
            }
            other => other,
        })?;
        tell_findings(&comparison.faults, comparison.divergence.as_ref());
        if self.json { print_json(&as_json(&game, &comparison)) } else { print(&comparison) }
    }
}

/// Reads the old tree folder, which is `given` or lies below it. It is the one whose files have names that `present`
/// has too, as files are compared by name.
fn read_old_files(given: &Path, present: &Folder, game: &AnyGame) -> CommandResult<Sources> {
    let files = TreeFolder::open(given)?.read_all()?;
    let is_known = |name: &str| present.own.get(name).or(present.sources.get(name)).is_some();
    if files.iter().any(|file| is_known(file.name())) {
        return Ok(files);
    }
    let mut folders = BTreeSet::new();
    for name in files.iter().map(|file| file.name()) {
        let slash = name.match_indices('/').map(|(at, _)| at).find(|at| is_known(&name[at + 1..]));
        folders.extend(slash.map(|at| given.join(&name[..at])));
    }
    match Vec::from_iter(folders).as_slice() {
        [only] => {
            tell(format_args!("note: the old tree folder is {}", only.display()));
            Ok(TreeFolder::open(only)?.read_all()?)
        }
        // The old version may have replaced none of the built-in files.
        [] if game.info().files.iter().next().is_some() => Ok(files),
        [] => Err(Failure::Noted(
            format!("no file in {} has the name of one in the tree folder", given.display()),
            present.origin.clone(),
        )),
        several => {
            let paths = Vec::from_iter(several.iter().map(|path| path.display().to_string())).join(", ");
            let given = given.display();
            Err(Failure::Input(format!(
                "{given} holds several tree folders; give `--before` one of: {paths}"
            )))
        }
    }
}

fn as_json(game: &AnyGame, comparison: &Comparison) -> Json {
    let of_seed = |run: u64| {
        let metrics = comparison.chosen().map(|metric| {
            (
                metric.name.clone(),
                json!(metric.values.each_ref().map(|values| metric.kind.json(values[run as usize]))),
            )
        });
        json!({ "seed": comparison.seed.wrapping_add(run), "metrics": Json::from_iter(metrics) })
    };
    let metrics = comparison.chosen().map(|metric| (metric.name.clone(), json!(metric.difference)));
    let mut all = game.formats().map(|own| own.comparison(comparison)).unwrap_or_default();
    all.entry("seeds").or_insert_with(|| Value::from_iter((0..comparison.runs).map(of_seed)));
    all.insert("team".into(), json!(comparison.side()));
    all.insert("distinct".into(), json!(comparison.distinct));
    all.insert("metrics".into(), Json::from_iter(metrics).into());
    all
}

fn print(comparison: &Comparison) -> CommandResult {
    let (name, seeds) = (comparison.launches[1].scenario.name(), count(comparison.runs as usize, "seed"));
    let changed = Vec::from_iter(comparison.changed_files().map(|[_, new]| new.name())).join(", ");
    let whose = comparison.side().map(|side| format!(", for {side}")).unwrap_or_default();
    print_lines([
        format!("{name}, {seeds} from {}, with 95 % confidence intervals", comparison.seed),
        format!("changed{whose}: {changed}"),
        String::new(),
    ])?;
    let rows = comparison.chosen().map(|metric| {
        [
            metric.name.clone(),
            metric.difference.before.show(metric.kind),
            metric.difference.after.show(metric.kind),
        ]
    });
    print_table(["metric", "before", "after"], rows)?;
    let verdicts = comparison.chosen().map(|metric| metric.verdict());
    print_lines(verdicts.chain(Comparison::note_on_repeats(comparison.distinct, comparison.runs)))
}
