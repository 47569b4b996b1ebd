//! Work that takes too long for a frame: tests, a comparison or tuning.

use serde::{Deserialize, Serialize};
use sortie::{Manifest, Sources};

use super::{Channel, Message};
use crate::tree_tests::{Results, TestFolder};
use crate::{AnyGame, Batch, Comparison, Error, Launch, Progress, Sweep, Tuning, Versions};

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    /// Runs the tests among `files`. Their names are looked up in `resolved`.
    Test {
        /// A game's own program uses its own manifest.
        #[serde(skip)]
        manifest: Option<Manifest>,
        files: Sources,
        resolved: Sources,
        /// Whether to run scenario tests too, which take seconds each.
        has_scenarios: bool,
    },
    Compare {
        versions: Versions,
        metrics: Vec<String>,
        batch: Batch,
    },
    Tune {
        present: Launch,
        sweep: Sweep,
        batch: Batch,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum JobResult {
    Tested(Results),
    Compared(Comparison),
    Tuned(Tuning),
}

impl Job {
    pub(super) fn run(self, game: Option<&AnyGame>, progress: &Progress) -> Result<JobResult, Error> {
        let needed = || game.ok_or_else(|| Error::Refused("there is no game to run".to_owned()));
        match self {
            Self::Test { manifest, files, resolved, has_scenarios } => {
                let manifest = manifest.or(game.map(|game| game.info().manifest.clone())).unwrap_or_default();
                let folder = TestFolder::new(manifest.with_sketches(&files), resolved, files, game);
                let results = Results::of(&folder, has_scenarios, &|| progress.check().is_ok());
                results.map(JobResult::Tested).ok_or(Error::Cancelled)
            }
            Self::Compare { versions, metrics, batch } => {
                needed()?.compare(&versions, &metrics, batch, progress).map(JobResult::Compared)
            }
            Self::Tune { present, sweep, batch } => {
                needed()?.tune(&present, &sweep, batch, progress).map(JobResult::Tuned)
            }
        }
    }
}

/// A job in progress. Dropping it stops the job.
pub struct JobHandle {
    pub(super) channel: Channel,
    /// The units that are done, and the number of all, as last heard.
    pub progress: (u64, u64),
}

impl JobHandle {
    /// Returns the result once the job has ended, or the game's program has. It does not wait.
    pub fn poll(&mut self) -> Option<Result<JobResult, Error>> {
        loop {
            match self.channel.try_receive() {
                Ok(None) => return None,
                Ok(Some(Message::Progress(done, all))) => self.progress = (done, all),
                Ok(Some(Message::Done(result))) => return Some(*result),
                Ok(Some(_)) => {}
                Err(reason) => return Some(Err(Error::Game(reason))),
            }
        }
    }
}
