//! `sortie run`

mod compare;
mod interrupt;
mod output;
mod outputs;
mod summary;
mod watch;

use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use sortie::{Fault, Source, Sources};
use sortie_arena::{Arena, Options, Runs, Scenario, Snapshot};
use sortie_language::folder::TreeFolder;

pub(crate) use self::compare::Compare;
use self::interrupt::Interrupt;
use self::outputs::{OutputFlags, Outputs};
use self::watch::Watch;
use crate::console::{Failure, Outcome, print_json, print_lines, tell, tell_problems, tell_styled};
use crate::flags::TreesFlag;
use crate::folder::{Folder, unknown};
use crate::stock;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Run {
    /// A scenario, by path or by name [default: skirmish]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    trees: TreesFlag,
    /// Replaces the scenario's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Replaces the scenario's length
    #[arg(long, value_name = "S", value_parser = crate::arguments::seconds)]
    seconds: Option<f64>,
    /// How many threads to use. It never changes the result [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Run in real time, hot-reload the tree folder, and start again when the scenario changes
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

/// A battle that is ready to fly, and where it came from.
struct Battle {
    arena: Arena,
    title: String,
    /// The tree folder, unless all is built in.
    folder: Option<PathBuf>,
    /// The scenario's file. A resumed battle has none.
    scenario: Option<Source>,
    /// The trees and other files that were read for it.
    files: Sources,
    /// The trees that were found beside the scenario, under other names than the folder gives them.
    beside: Sources,
}

impl Run {
    pub(crate) fn run(self) -> Outcome {
        if let Some(runs) = self.runs {
            return self.fly_many(runs);
        }
        let mut next = Some(self.prepare()?);
        let interrupt = Interrupt::catch()?;
        while let Some(battle) = next {
            next = self.fly(battle, &interrupt)?;
        }
        Ok(interrupt.pass_on()?)
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        (options.seed, options.seconds, options.threads) = (self.seed, self.seconds, self.threads);
        options
    }

    /// Reads the files, and checks that the outputs would harm none. It writes nothing yet.
    fn prepare(&self) -> Outcome<Battle> {
        let mut battle = match &self.resume {
            Some(file) => self.resume(file)?,
            None => self.start()?.0,
        };
        if self.watch {
            watch::watch_trees(&mut battle)?;
        }
        let inputs: Vec<&Source> = battle.files.iter().chain(&battle.scenario).collect();
        self.outputs.check(&battle.arena, &inputs, battle.folder.as_deref(), self.resume.as_deref())?;
        Ok(battle)
    }

    fn resume(&self, file: &Path) -> Outcome<Battle> {
        let snapshot = Snapshot::open(file).map_err(|cause| Failure::Input(cause.to_string()))?;
        let folder = self.trees.given().map(Path::to_owned);
        let files =
            folder.as_ref().map(|folder| TreeFolder::at(folder).read_all()).transpose()?.unwrap_or_default();
        let (arena, report) = Arena::resume(&snapshot, &files, &self.options())?;
        if report != sortie::Report::default() {
            tell_styled(report);
        }
        Ok(Battle {
            arena,
            title: file.display().to_string(),
            folder,
            scenario: None,
            files,
            beside: Sources::new(),
        })
    }

    fn start(&self) -> Outcome<(Battle, Scenario)> {
        let (file, folder, located) = files(self.scenario.as_deref(), &self.trees)?;
        let scenario = Scenario::read(&file)?;
        let flown: Vec<&str> = scenario.trees().collect();
        let wider = folder.with_files_beside(&file, &flown);
        let trees = &wider.as_ref().unwrap_or(&folder).sources;
        if self.trees.given().is_none() {
            wider.as_ref().unwrap_or(&folder).warn_of_trees_passed_over(&file, &flown);
        }
        let arena = Arena::new(&scenario, trees, &self.options()).map_err(|error| folder.refuse(error))?;
        tell_problems(scenario.warnings());
        tell_problems(arena.tree_problems());
        let battle = Battle {
            arena,
            title: file.name().to_owned(),
            folder: located.map(|located| located.path().to_owned()),
            scenario: Some(file),
            files: trees.clone(),
            beside: trees.trees().filter(|tree| folder.sources.get(tree.name()).is_none()).cloned().collect(),
        };
        Ok((battle, scenario))
    }

    fn fly_many(&self, runs: u64) -> Outcome {
        let (Battle { title, files, .. }, scenario) = self.start()?;
        let bar = progress_bar(runs, "runs");
        let runs = Runs::fly(&scenario, &files, &self.options(), runs, |_| bar.inc(1))?;
        bar.finish_and_clear();
        tell_problems(&runs.faults);
        if self.json { print_json(&runs) } else { print_lines(summary::of_runs(&title, &runs).lines()) }
    }

    /// Flies `battle` to its end. If an edit of a watched scenario cuts it short, returns the battle to fly next.
    fn fly(&self, mut battle: Battle, interrupt: &Interrupt) -> Outcome<Option<Battle>> {
        let mut outputs = Outputs::open(&self.outputs, &battle.arena, self.watch)?;
        let mut watch = self.watch.then(|| Watch::new(&battle));
        let bar = if self.watch {
            ProgressBar::hidden()
        } else {
            progress_bar(battle.arena.total_steps(), "steps")
        };
        while !battle.arena.is_over() && !interrupt.has_come() {
            if let Some(watch) = &mut watch {
                outputs.flush()?;
                if let Some(next) = watch.wait_for_step(&mut battle, interrupt, || self.prepare()) {
                    return Ok(Some(next));
                }
            }
            battle.arena.step();
            outputs.record(&battle.arena)?;
            bar.set_position(battle.arena.steps());
        }
        bar.finish_and_clear();
        let Battle { arena, title, .. } = &battle;
        tell_problems(&arena.engine().faults().map(Fault::problem).collect());
        if !arena.is_over() {
            tell(format_args!("stopped at {:.2} s", arena.time()));
        }
        outputs.finish(arena, title, || match self.json {
            true => print_json(&arena.summary()),
            false => print_lines(summary::of_battle(title, &arena.summary()).lines()),
        })?;
        Ok(None)
    }
}

/// The scenario, the trees, and the folder that those came from.
fn files(scenario: Option<&Path>, trees: &TreesFlag) -> Outcome<(Source, Folder, Option<TreeFolder>)> {
    let given = scenario.unwrap_or(sortie_trees::DEFAULT_SCENARIO.as_ref());
    if given.is_file() || (given.extension().is_some() && !given.is_dir()) {
        let located = TreeFolder::of(given, trees.given())?;
        let folder = Folder::read(&located, stock::manifest(), &[]).with_origin(trees.reason(Some(&located)));
        return Ok((folder.named[0].clone(), folder, Some(located)));
    }
    let located = trees.or_default()?;
    let stock = sortie_trees::sources();
    let mut here =
        stock.iter().map(|file| format!("{}.ron", file.name())).filter(|file| Path::new(file).is_file());
    if located.is_none()
        && let Some(file) = here.next()
    {
        tell(format_args!(
            "warning: the stock files fly, and not those here, such as {file}; for these, add `--trees .`"
        ));
    }
    let own = located.as_ref().map(TreeFolder::read_all).transpose()?.unwrap_or_default();
    let (name, folder) = (given.to_string_lossy(), Folder::new(stock::manifest(), Vec::new(), own));
    let folder = folder.with_origin(trees.reason(located.as_ref()));
    match folder.scenario(&name) {
        Some(tree) if tree.kind() == Some("Tree") => Err(Failure::Input(format!(
            "`{name}` is a tree, not a scenario; `sortie trace` runs a tree alone"
        ))),
        Some(scenario) => Ok((scenario.clone(), folder, located)),
        None => Err(unknown(
            "scenario",
            &name,
            folder.sources.iter().filter(|file| Scenario::is_scenario(file)),
            &folder,
        )),
    }
}

/// A bar that shows only on a terminal, and clears itself when dropped.
fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left"));
    ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
