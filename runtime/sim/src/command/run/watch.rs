//! `run --watch`: keeps a run to real time, reloads its trees, and restarts it when its scenario changes.

use std::path::Path;
use std::time::{Duration, Instant};

use sortie::{Report, Source};

use super::Ready;
use super::interrupt::Interrupt;
use crate::command::console::{CommandResult, Failure, tell, tell_failure, tell_styled};

/// How often reloads are taken while the run waits for its next step.
const FRAME: Duration = Duration::from_millis(10);
/// How often the scenario is read. A new text counts once it is read twice, so that a save in progress does not.
const SCENARIO_POLL: Duration = Duration::from_millis(100);

/// Has the run's engine watch the tree folder.
pub(super) fn watch_trees(ready: &mut Ready) -> CommandResult {
    let needs_folder =
        || Failure::Usage("--watch needs a folder: give --trees DIR, which `sortie init DIR` makes".into());
    tell_of_changes(ready.run.engine().watch(ready.folder.as_ref().ok_or_else(needs_folder)?)?);
    Ok(())
}

fn tell_of_changes(report: Report) {
    if !report.changed.is_empty() || !report.held.is_empty() {
        tell_styled(report);
    }
}

/// The state of the watch during one run.
pub(super) struct WatchState {
    /// When the last step was due.
    due: Instant,
    scenario: Option<ScenarioFile>,
    /// The changed scenario could not start. A change of a tree may cure that, so each is worth another try.
    is_restart_held: bool,
}

impl WatchState {
    pub(super) fn new(ready: &Ready) -> Self {
        let folder = ready.folder.as_deref().unwrap_or(Path::new("."));
        let scenario = ready.scenario.as_ref().map(|file| ScenarioFile::new(file, folder));
        tell(format_args!("watching {}", folder.display()));
        Self { due: Instant::now(), scenario, is_restart_held: false }
    }

    /// Reloads trees until the next step is due. If the scenario changes, returns the run that `prepare` makes.
    pub(super) fn wait_for_step(
        &mut self,
        ready: &mut Ready,
        interrupt: &Interrupt,
        prepare: impl Fn() -> CommandResult<Ready>,
    ) -> Option<Ready> {
        // After a stall, such as a suspended process, the run goes on without racing to catch up.
        self.due = (self.due + Duration::from_secs_f64(ready.run.step_seconds)).max(Instant::now());
        while !interrupt.has_come() {
            let has_new_trees = reload_trees(ready);
            let has_new_scenario = self.scenario.as_mut().is_some_and(ScenarioFile::has_changed);
            if has_new_scenario || (has_new_trees && self.is_restart_held) {
                match prepare() {
                    Ok(next) => {
                        tell(format_args!("{} has changed, so the run starts again", next.title));
                        return Some(next);
                    }
                    Err(failure) => {
                        tell_failure(&failure);
                        tell(format_args!("held back {}: the run goes on as it was", ready.title));
                        self.is_restart_held = true;
                    }
                }
            }
            std::thread::sleep(self.due.checked_duration_since(Instant::now())?.min(FRAME));
        }
        None
    }
}

/// Takes any changes in the tree folder, and returns true if a tree changed.
fn reload_trees(ready: &mut Ready) -> bool {
    ready
        .run
        .engine()
        .update()
        .inspect(|report| tell_styled(report))
        .is_some_and(|report| !report.changed.is_empty())
}

/// The scenario's file is polled on its own, as it need not lie in the tree folder.
struct ScenarioFile {
    /// The text that was last run or tried.
    known: Source,
    last_read: Source,
    read_at: Instant,
}

impl ScenarioFile {
    /// A stock scenario is watched at the path in `folder` where a file would replace it.
    fn new(scenario: &Source, folder: &Path) -> Self {
        let known = match scenario.path() {
            Some(_) => scenario.clone(),
            None => Source::from_file(scenario.name(), folder.join(format!("{}.ron", scenario.name()))),
        };
        Self { last_read: known.clone(), known, read_at: Instant::now() }
    }

    fn has_changed(&mut self) -> bool {
        let Some(path) = self.known.path().filter(|_| self.read_at.elapsed() >= SCENARIO_POLL) else {
            return false;
        };
        let now = Source::from_file(self.known.name(), path);
        let has_changed = now != self.known && now == self.last_read;
        if has_changed {
            self.known = now.clone();
        }
        (self.last_read, self.read_at) = (now, Instant::now());
        has_changed
    }
}
