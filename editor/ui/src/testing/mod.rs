//! The folder's tree tests, which run again after each edit, in the background.

mod pane;

use egui::Context;
use sortie_sim::session::{Backend, Job, JobHandle, JobResult};
use sortie_sim::tree_tests::{Results, Untested, is_tests};

use crate::project::Project;

/// How often, in seconds, the editor looks for the results of a running job.
const POLL_SECONDS: f32 = 0.03;

pub(crate) struct Testing {
    backend: Backend,
    /// The tests that are running. A new job replaces this one, which stops it.
    job: Option<JobHandle>,
    /// The revision that was last sent to be tested.
    sent: Option<u64>,
    /// Scenario tests take seconds each, so they run only when the user asks.
    wants_scenarios: bool,
    results: Results,
    /// Why the last job gave no results.
    failure: Option<String>,
}

impl Testing {
    pub(crate) fn new(backend: Backend) -> Self {
        Self {
            backend,
            job: None,
            sent: None,
            wants_scenarios: false,
            results: Results::default(),
            failure: None,
        }
    }

    /// Starts the tests if the files have changed, and takes in their results. Call it once a frame.
    pub(crate) fn keep_up(&mut self, project: &mut Project, ctx: &Context) {
        let has_scenarios = std::mem::take(&mut self.wants_scenarios);
        if self.sent.replace(project.revision()) != Some(project.revision()) || has_scenarios {
            self.start(project, has_scenarios);
        }
        let Some(job) = &mut self.job else { return };
        match job.poll() {
            None => return ctx.request_repaint_after_secs(POLL_SECONDS),
            Some(Ok(JobResult::Tested(results))) => self.finish(Ok(results), project),
            Some(Ok(_)) => {
                self.finish(Err("the game sent something other than test results".to_owned()), project)
            }
            Some(Err(error)) => self.finish(Err(error.to_string()), project),
        }
        ctx.request_repaint();
    }

    fn start(&mut self, project: &mut Project, has_scenarios: bool) {
        if !project.sources().iter().any(is_tests) {
            return self.finish(Ok(Results::default()), project);
        }
        let own = project.sources().iter().filter(|file| project.inner_folder_of(file.name()).is_none());
        self.job = Some(self.backend.start_job(Job::Test {
            manifest: Some(project.manifest().clone()),
            files: own.cloned().collect(),
            resolved: project.resolved().clone(),
            has_scenarios,
        }));
    }

    fn finish(&mut self, outcome: Result<Results, String>, project: &mut Project) {
        (self.job, self.failure) = (None, outcome.as_ref().err().cloned());
        self.results = outcome.unwrap_or_default();
        project.set_test_problems(self.results.problems.clone());
    }

    pub(crate) fn untested(&self) -> Untested {
        self.results.untested.clone()
    }
}
