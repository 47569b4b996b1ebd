//! `run`

mod interrupt;
mod output;
mod outputs;
mod recording;
mod summary;
mod watch;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::ProgressBar;
use sortie::{Source, Sources};
use sortie_language::folder::TreeFolder;

use self::interrupt::Interrupt;
use self::outputs::{OutputFlags, Outputs};
pub use self::recording::RecordingOutput;
use self::watch::WatchState;
use super::BuiltIn;
use super::console::{
    CommandResult, Failure, progress_bar, tell, tell_failure, tell_findings, tell_problems, tell_styled,
    with_progress,
};
use super::scenario::{Chosen, ScenarioFlags};
use crate::formats::AnyFormats;
use crate::{AnyGame, Run};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct RunCommand {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// Run in real time, hot-reload the tree folder, and start again when the scenario changes
    #[arg(long)]
    watch: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// Run N seeds, and print each metric's mean
    #[arg(long, value_name = "N", conflicts_with_all = ["watch", "log", "picture", "record", "save_at", "resume"])]
    runs: Option<u64>,
    /// Go on from a snapshot to its scenario's end, with its own trees unless --trees is given
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenario", "seed"])]
    resume: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputFlags,
}

/// A run that is ready for its next step, and where it came from.
struct Ready {
    run: Run,
    title: String,
    /// The tree folder, unless all is built in.
    folder: Option<PathBuf>,
    /// The scenario's file. A resumed run has none.
    scenario: Option<Source>,
    /// The trees and other files that were read for it.
    files: Sources,
}

/// Returns the game's own formats, which `flag` needs.
fn formats_for<'g>(game: &'g AnyGame, flag: &str) -> CommandResult<&'g dyn AnyFormats> {
    let missing =
        || format!("{flag} needs a file format of the game's own, and {} has none", game.info().name);
    game.formats().ok_or_else(|| Failure::Usage(missing()))
}

impl RunCommand {
    pub(super) fn run(self, built_in: &BuiltIn) -> CommandResult {
        if let Some(runs) = self.runs {
            let (Chosen { game, launch, folder, .. }, _) = self.start(built_in)?;
            let runs =
                with_progress("runs", |progress| game.runs(&launch, self.scenario.batch(runs), progress));
            let runs = runs.map_err(|error| folder.refuse(error))?;
            tell_findings(&runs.faults, runs.divergence.as_ref());
            return summary::print_runs(&game, &runs, launch.scenario.name(), self.json);
        }
        let mut next = Some(self.prepare(built_in)?);
        let interrupt = Interrupt::catch()?;
        while let Some(ready) = next {
            next = self.finish(ready, built_in, &interrupt)?;
        }
        Ok(interrupt.pass_on()?)
    }

    /// Reads the files, and checks that the outputs would harm none. It writes nothing yet.
    fn prepare(&self, built_in: &BuiltIn) -> CommandResult<Ready> {
        let mut ready = match &self.resume {
            Some(file) => self.resume(file, built_in)?,
            None => {
                let (Chosen { launch, located, .. }, run) = self.start(built_in)?;
                let (title, folder) =
                    (launch.scenario.name().to_owned(), located.map(|folder| folder.path().to_owned()));
                Ready { run, title, folder, scenario: Some(launch.scenario), files: launch.trees }
            }
        };
        if self.watch {
            watch::watch_trees(&mut ready)?;
        }
        let inputs: Vec<&Source> = ready.files.iter().chain(&ready.scenario).collect();
        self.outputs.check(&ready.run, &inputs, ready.folder.as_deref(), self.resume.as_deref())?;
        Ok(ready)
    }

    fn resume(&self, file: &Path, built_in: &BuiltIn) -> CommandResult<Ready> {
        let (formats, flags) = (formats_for(built_in.needed_game()?, "--resume")?, &self.scenario);
        let folder = flags.trees.trees.clone();
        let files =
            folder.as_ref().map(|folder| TreeFolder::at(folder).read_all()).transpose()?.unwrap_or_default();
        let (run, report) = formats.resume(file, &files, flags.seconds, flags.threads)?;
        if report != sortie::Report::default() {
            tell_styled(report);
        }
        Ok(Ready { run, title: file.display().to_string(), folder, scenario: None, files })
    }

    fn start(&self, built_in: &BuiltIn) -> CommandResult<(Chosen, Run)> {
        let chosen = self.scenario.choose(built_in)?;
        let mut run = chosen.game.start(&chosen.launch).map_err(|error| chosen.folder.refuse(error))?;
        tell_problems(&run.warnings);
        tell_problems(run.engine().problems());
        Ok((chosen, run))
    }

    /// Takes `ready` to its end. If an edit of a watched scenario cuts it short, returns the run to take next.
    fn finish(
        &self,
        mut ready: Ready,
        built_in: &BuiltIn,
        interrupt: &Interrupt,
    ) -> CommandResult<Option<Ready>> {
        let game = built_in.needed_game()?;
        let mut outputs = Outputs::open(&self.outputs, game, &mut ready.run, self.watch)?;
        let mut watch = self.watch.then(|| WatchState::new(&ready));
        let bar = if self.watch { ProgressBar::hidden() } else { progress_bar(ready.run.last_step, "steps") };
        let (mut stepping, mut failure) = (Duration::ZERO, None);
        while !ready.run.is_over() && !interrupt.has_come() {
            if let Some(watch) = &mut watch {
                outputs.flush()?;
                if let Some(next) = watch.wait_for_step(&mut ready, interrupt, || self.prepare(built_in)) {
                    return Ok(Some(next));
                }
            }
            let began = Instant::now();
            failure = interrupt.step(&mut ready.run).err();
            stepping += began.elapsed();
            if failure.is_some() {
                break;
            }
            outputs.record(&mut ready.run)?;
            bar.set_position(ready.run.steps);
        }
        drop(bar);
        let Ready { run, title, .. } = &mut ready;
        tell_problems(&run.faults().into_iter().map(|(_, problem)| problem).collect());
        if let Some(failure) = failure {
            outputs.keep_recording(run).unwrap_or_else(|lost| tell_failure(&lost));
            return Err(failure.into());
        }
        if !run.is_over() {
            tell(format_args!("stopped at {:.2} s", run.time()));
        }
        outputs.finish(run, title, |run| summary::print_run(game, run, title, stepping, self.json))?;
        Ok(None)
    }
}
