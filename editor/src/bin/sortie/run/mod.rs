//! `sortie run`

mod outputs;
mod summary;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use sortie::{Source, Sources};
use sortie_arena::{Arena, Options, Runs, Scenario, Snapshot};

use self::outputs::{OutputFlags, Outputs};
use crate::console::{Failure, Outcome, print, print_json, progress_bar, tell, tell_problems};
use crate::folder::{Folder, default_folder, unknown};

/// How often a watched run looks for reloads while it waits for the next step.
const FRAME: Duration = Duration::from_millis(10);

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Run {
    /// A scenario, by path or by name [default: skirmish]
    scenario: Option<PathBuf>,
    /// The tree folder [default: the scenario file's, else ./trees if there is one]
    #[arg(long, value_name = "DIR")]
    trees: Option<PathBuf>,
    /// Replaces the scenario's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Replaces the scenario's length
    #[arg(long, value_name = "S", value_parser = crate::arguments::seconds)]
    seconds: Option<f64>,
    /// How many threads to use. It never changes the result [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Run in real time, and hot-reload the tree folder
    #[arg(long)]
    watch: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// Fly N seeds, and print win rates, losses and collisions
    #[arg(long, value_name = "N", conflicts_with_all = ["watch", "log", "picture", "save_at", "resume"])]
    runs: Option<u64>,
    /// Go on from a snapshot to its scenario's end, with its own trees unless --trees is given
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenario", "seed"])]
    resume: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputFlags,
}

impl Run {
    pub(crate) fn run(self) -> Outcome {
        let mut options = Options::default();
        (options.seed, options.seconds, options.threads) = (self.seed, self.seconds, self.threads);
        if let Some(file) = &self.resume {
            let snapshot = Snapshot::open(file).map_err(|cause| Failure::Input(cause.to_string()))?;
            let trees = self.trees.as_ref().map(Sources::read).transpose()?.unwrap_or_default();
            let (arena, report) = Arena::resume(&snapshot, &trees, &options)?;
            if report != sortie::Report::default() {
                tell(report);
            }
            return self.fly(arena, &file.display().to_string(), self.trees.as_deref());
        }
        let (scenario, sources, folder) = self.files()?;
        let (name, scenario) = (scenario.name(), Scenario::read(&scenario)?);
        if let Some(runs) = self.runs {
            tell_problems(Arena::new(&scenario, &sources, &options)?.tree_problems());
            let bar = progress_bar(runs, "runs");
            let runs = Runs::fly(&scenario, &sources, &options, runs, |_| bar.inc(1))?;
            bar.finish_and_clear();
            return if self.json { print_json(&runs) } else { print(summary::of_runs(name, &runs)) };
        }
        let arena = Arena::new(&scenario, &sources, &options)?;
        tell_problems(arena.tree_problems());
        self.fly(arena, name, folder.as_deref())
    }

    /// The scenario, the trees, and the folder that those came from.
    fn files(&self) -> Outcome<(Source, Sources, Option<PathBuf>)> {
        let given = self.scenario.as_deref().unwrap_or(sortie_trees::DEFAULT_SCENARIO.as_ref());
        let is_file = given.is_file() || given.extension().is_some();
        let mut sources = sortie_trees::sources();
        if is_file && self.trees.is_none() {
            let Folder { sources, mut named, .. } = Folder::around(given, sources);
            return Ok((
                named.remove(0),
                sources,
                Some(Path::new(".").join(given.parent().unwrap_or(given))),
            ));
        }
        let folder = self.trees.clone().or_else(default_folder);
        sources.extend(folder.as_ref().map(Sources::read).transpose()?.into_iter().flatten());
        let name = given.to_string_lossy();
        let scenario = match sources.get(&name) {
            _ if is_file => Source::from_file(given.file_stem().unwrap_or_default().to_string_lossy(), given),
            Some(tree) if tree.kind() == Some("Tree") => {
                return Err(Failure::Input(format!(
                    "`{name}` is a tree, not a scenario; `sortie trace` runs a tree alone"
                )));
            }
            Some(scenario) => scenario.clone(),
            None => {
                return Err(unknown(
                    "scenario",
                    &name,
                    sources.iter().filter(|file| Scenario::is_scenario(file)),
                ));
            }
        };
        Ok((scenario, sources, folder))
    }

    fn fly(&self, mut arena: Arena, name: &str, folder: Option<&Path>) -> Outcome {
        if self.watch {
            let needs_folder = || {
                Failure::Usage(
                    "--watch needs a folder: give --trees DIR, which `sortie init DIR` makes".into(),
                )
            };
            let folder = folder.ok_or_else(needs_folder)?;
            let report = arena.engine_mut().watch(folder)?;
            if !report.changed.is_empty() || !report.held.is_empty() {
                tell(report);
            }
            tell(format_args!("watching {}", folder.display()));
        }
        let mut outputs = Outputs::open(&self.outputs, &arena)?;
        let bar = if self.watch {
            indicatif::ProgressBar::hidden()
        } else {
            progress_bar(arena.total_steps(), "steps")
        };
        let mut due = Instant::now();
        while !arena.is_over() {
            if self.watch {
                // After a stall, such as a suspended process, the battle goes on without racing to catch up.
                due = (due + Duration::from_secs_f64(arena.step_seconds())).max(Instant::now());
                outputs.flush()?;
                reload_until(due, &mut arena);
            }
            arena.step();
            outputs.record(&arena)?;
            bar.set_position(arena.steps());
        }
        bar.finish_and_clear();
        outputs.finish(&arena, name)?;
        if self.json {
            print_json(&arena.summary())
        } else {
            print(summary::of_battle(name, &arena.summary()))
        }
    }
}

fn reload_until(due: Instant, arena: &mut Arena) {
    loop {
        if let Some(report) = arena.engine_mut().update() {
            tell(report);
        }
        match due.checked_duration_since(Instant::now()) {
            Some(left) => std::thread::sleep(left.min(FRAME)),
            None => return,
        }
    }
}
