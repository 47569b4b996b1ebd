//! The folder's tree tests, run again after each edit on a thread of their own.

mod pane;
mod results;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::Context;
use sortie::{Manifest, Sources};

use self::results::Results;
pub(crate) use self::results::Untested;
use crate::project::Project;

struct Job {
    number: u64,
    manifest: Manifest,
    /// The folder's own files, and where their names are looked up.
    files: Sources,
    resolved: Sources,
    has_battles: bool,
}

/// Takes jobs, and gives their results by number.
type Worker = (Sender<Job>, Receiver<(u64, Results)>);

#[derive(Default)]
pub(crate) struct Testing {
    worker: Option<Worker>,
    /// The number of the only job that is still wanted.
    wanted: Arc<AtomicU64>,
    /// The revision that was last sent to be tested.
    sent: Option<u64>,
    /// Battles take seconds each, so they are flown only when asked for.
    wants_battles: bool,
    is_busy: bool,
    results: Results,
}

impl Testing {
    /// Call once a frame.
    pub(crate) fn keep_up(&mut self, project: &mut Project, ctx: &Context) {
        let has_battles = std::mem::take(&mut self.wants_battles);
        if self.sent.replace(project.revision()) != Some(project.revision()) || has_battles {
            let number = self.wanted.fetch_add(1, Ordering::Relaxed) + 1;
            if project.sources().iter().any(results::is_tests) {
                let job = Job {
                    number,
                    manifest: project.manifest().clone(),
                    files: project
                        .sources()
                        .iter()
                        .filter(|file| project.inner_folder_of(file.name()).is_none())
                        .cloned()
                        .collect(),
                    resolved: project.resolved().clone(),
                    has_battles,
                };
                let (jobs, _) =
                    self.worker.get_or_insert_with(|| spawn(Arc::clone(&self.wanted), ctx.clone()));
                self.is_busy = jobs.send(job).is_ok();
                // A worker that has died is replaced at the next edit.
                self.worker.take_if(|_| !self.is_busy);
            } else {
                self.take(Results::default(), project);
            }
        }
        let wanted = self.wanted.load(Ordering::Relaxed);
        let latest = self
            .worker
            .iter()
            .flat_map(|(_, results)| results.try_iter())
            .find(|(number, _)| *number == wanted);
        if let Some((_, results)) = latest {
            self.take(results, project);
            ctx.request_repaint();
        }
    }

    fn take(&mut self, results: Results, project: &mut Project) {
        project.set_test_problems(results.problems.clone());
        (self.results, self.is_busy) = (results, false);
    }

    pub(crate) fn untested(&self) -> Untested {
        self.results.untested.clone()
    }
}

impl Drop for Testing {
    fn drop(&mut self) {
        self.wanted.fetch_add(1, Ordering::Relaxed);
    }
}

/// The thread ends when these are dropped.
fn spawn(wanted: Arc<AtomicU64>, ctx: Context) -> Worker {
    let ((order, jobs), (tell, replies)) = (channel::<Job>(), channel());
    let work = move || {
        for Job { number, manifest, files, resolved, has_battles } in jobs {
            let goes_on = || wanted.load(Ordering::Relaxed) == number;
            if let Some(results) = Results::of(&manifest, &files, &resolved, has_battles, &goes_on) {
                // The editor has gone if this fails.
                _ = tell.send((number, results));
                ctx.request_repaint();
            }
        }
    };
    // If it cannot start, the channels close.
    _ = std::thread::Builder::new().name("sortie tests".to_owned()).stack_size(8 << 20).spawn(work);
    (order, replies)
}
