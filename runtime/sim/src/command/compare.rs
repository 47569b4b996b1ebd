//! `sortie compare`

use std::path::PathBuf;

use clap::Args;
use sortie::Sources;
use sortie_arena::{Options, Scenario};
use sortie_editor::trial::{Trial, teams};
use sortie_language::folder::TreeFolder;

use super::{files, progress_bar, summary};
use crate::console::{Failure, Outcome, print_json, print_lines, tell_problems};
use crate::flags::TreesFlag;
use crate::folder::Folder;
use crate::stock;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Compare {
    /// A scenario, by path or by name [default: skirmish]
    scenario: Option<PathBuf>,
    /// The tree folder as it was before the change [default: the stock files]
    #[arg(long, value_name = "DIR")]
    before: Option<PathBuf>,
    #[command(flatten)]
    trees: TreesFlag,
    /// The team that gets the change [default: the scenario's first]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// How many seeds to fly, each with and without the change
    #[arg(long, value_name = "N", default_value_t = 40)]
    runs: u64,
    /// The first seed [default: the scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Replaces the scenario's length
    #[arg(long, value_name = "S", value_parser = crate::arguments::seconds)]
    seconds: Option<f64>,
    /// How many threads to use. It never changes the result [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Print one JSON object, which also has each seed
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub(crate) fn run(self) -> Outcome {
        let (file, after, _) = files(self.scenario.as_deref(), &self.trees)?;
        tell_problems(Scenario::read(&file)?.warnings());
        let old = self.before.as_deref().map(|folder| TreeFolder::open(folder)?.read_all()).transpose()?;
        let before = Folder::new(stock::manifest(), Vec::new(), old.unwrap_or_else(Sources::new));
        let old_file = before.scenario(file.name()).filter(|old| Scenario::is_scenario(old)).unwrap_or(&file);
        let team = self.team.as_deref().or(teams(&file).first().copied()).unwrap_or_default();
        let trial =
            Trial::new([old_file, &file], &before.sources, &after.sources, team).map_err(Failure::Input)?;
        let mut options = Options::default();
        (options.seed, options.seconds, options.threads) = (self.seed, self.seconds, self.threads);
        let bar = progress_bar(self.runs.saturating_mul(2), "battles");
        let flown = trial.fly(&options, self.runs, |has_ended| {
            if has_ended {
                bar.inc(1);
            }
            true
        });
        bar.finish_and_clear();
        let comparison = flown.map_err(|error| after.refuse(error))?.expect("nothing stops it");
        tell_problems(&comparison.faults);
        if self.json {
            print_json(&comparison)
        } else {
            print_lines(summary::of_comparison(file.name(), &comparison).lines())
        }
    }
}
