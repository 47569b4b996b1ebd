//! `sortie run`

mod compare;
mod interrupt;
mod output;
mod outputs;
mod summary;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use sortie::{Source, Sources};
use sortie_arena::{Arena, Options, Runs, Scenario, Snapshot};
use sortie_language::folder::TreeFolder;

pub(crate) use self::compare::Compare;
use self::interrupt::Interrupt;
use self::outputs::{OutputFlags, Outputs};
use crate::console::{Failure, Outcome, print_json, print_lines, tell, tell_problems, tell_styled};
use crate::flags::TreesFlag;
use crate::folder::{Folder, unknown};
use crate::stock;

/// How often a watched run looks for reloads while it waits for the next step.
const FRAME: Duration = Duration::from_millis(10);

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

/// Where a battle came from.
struct Origin<'o> {
    title: &'o str,
    /// The tree folder, unless all is built in.
    folder: Option<&'o Path>,
    /// The files that were read for it.
    files: Vec<&'o Source>,
    /// The trees that were found beside the scenario, under other names than the folder gives them.
    beside: Vec<&'o Source>,
}

impl Run {
    pub(crate) fn run(self) -> Outcome {
        let mut options = Options::default();
        (options.seed, options.seconds, options.threads) = (self.seed, self.seconds, self.threads);
        match &self.resume {
            Some(file) => self.resume(file, &options),
            None => self.start(&options),
        }
    }

    fn resume(&self, file: &Path, options: &Options) -> Outcome {
        let snapshot = Snapshot::open(file).map_err(|cause| Failure::Input(cause.to_string()))?;
        let folder = self.trees.given();
        let trees = folder.map(|folder| TreeFolder::at(folder).read_all()).transpose()?.unwrap_or_default();
        let (arena, report) = Arena::resume(&snapshot, &trees, options)?;
        if report != sortie::Report::default() {
            tell_styled(report);
        }
        let title = &file.display().to_string();
        self.fly(arena, &Origin { title, folder, files: trees.iter().collect(), beside: Vec::new() })
    }

    fn start(&self, options: &Options) -> Outcome {
        let (file, folder, located) = files(self.scenario.as_deref(), &self.trees)?;
        let (title, scenario) = (file.name(), Scenario::read(&file)?);
        let flown: Vec<&str> = scenario.trees().collect();
        let wider = folder.with_files_beside(&file, &flown);
        let trees = &wider.as_ref().unwrap_or(&folder).sources;
        if self.trees.given().is_none() {
            wider.as_ref().unwrap_or(&folder).warn_of_trees_passed_over(&file, &flown);
        }
        let arena = Arena::new(&scenario, trees, options).map_err(|error| folder.refuse(error))?;
        tell_problems(scenario.warnings());
        tell_problems(arena.tree_problems());
        if let Some(runs) = self.runs {
            let bar = progress_bar(runs, "runs");
            let runs = Runs::fly(&scenario, trees, options, runs, |_| bar.inc(1))?;
            bar.finish_and_clear();
            return if self.json {
                print_json(&runs)
            } else {
                print_lines(summary::of_runs(title, &runs).lines())
            };
        }
        let origin = Origin {
            title,
            folder: located.as_ref().map(TreeFolder::path),
            files: trees.iter().chain([&file]).collect(),
            beside: trees.trees().filter(|tree| folder.sources.get(tree.name()).is_none()).collect(),
        };
        self.fly(arena, &origin)
    }

    fn fly(&self, mut arena: Arena, origin: &Origin) -> Outcome {
        let watched = self.watch.then(|| watch(&mut arena, origin)).transpose()?;
        self.outputs.check(&arena, &origin.files, origin.folder, self.resume.as_deref())?;
        let interrupt = Interrupt::catch()?;
        let mut outputs = Outputs::open(&self.outputs, &arena, self.watch)?;
        if let Some(folder) = watched {
            tell(format_args!("watching {}", folder.display()));
        }
        let bar = if self.watch { ProgressBar::hidden() } else { progress_bar(arena.total_steps(), "steps") };
        let mut due = Instant::now();
        while !arena.is_over() && !interrupt.has_come() {
            if self.watch {
                // After a stall, such as a suspended process, the battle goes on without racing to catch up.
                due = (due + Duration::from_secs_f64(arena.step_seconds())).max(Instant::now());
                outputs.flush()?;
                reload_until(due, &mut arena, origin, &interrupt);
            }
            arena.step();
            outputs.record(&arena)?;
            bar.set_position(arena.steps());
        }
        bar.finish_and_clear();
        if !arena.is_over() {
            tell(format_args!("stopped at {:.2} s", arena.time()));
        }
        outputs.finish(&arena, origin.title, || match self.json {
            true => print_json(&arena.summary()),
            false => print_lines(summary::of_battle(origin.title, &arena.summary()).lines()),
        })?;
        Ok(interrupt.pass_on()?)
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

/// Starts to watch the tree folder, and returns it.
fn watch<'o>(arena: &mut Arena, origin: &Origin<'o>) -> Outcome<&'o Path> {
    let needs_folder =
        || Failure::Usage("--watch needs a folder: give --trees DIR, which `sortie init DIR` makes".into());
    let folder = origin.folder.ok_or_else(needs_folder)?;
    tell_of_changes(arena.engine_mut().watch(folder)?);
    Ok(folder)
}

fn tell_of_changes(report: sortie::Report) {
    if !report.changed.is_empty() || !report.held.is_empty() {
        tell_styled(report);
    }
}

fn reload_until(due: Instant, arena: &mut Arena, origin: &Origin, interrupt: &Interrupt) {
    while !interrupt.has_come() {
        if let Some(report) = arena.engine_mut().update() {
            tell_styled(report);
            let reread = |tree: &&Source| Some(Source::from_file(tree.name(), tree.path()?));
            if !origin.beside.is_empty() {
                tell_of_changes(
                    arena.engine_mut().load(&origin.beside.iter().filter_map(reread).collect::<Sources>()),
                );
            }
        }
        match due.checked_duration_since(Instant::now()) {
            Some(left) => std::thread::sleep(left.min(FRAME)),
            None => return,
        }
    }
}

/// A bar that shows only on a terminal, and clears itself when dropped.
fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left"));
    ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
