//! A game's own output from the commands: its summary, more JSON keys, a log and snapshot files.

use std::io::{self, Write};
use std::path::Path;

use sortie::{Host, Leaves, Report, Sources};

use crate::error::guard;
use crate::setup::MakeLeaves;
use crate::{Comparison, Error, GameResult, Run, Runs, Simulation};

/// The keys of a JSON object.
pub type Json = serde_json::Map<String, serde_json::Value>;

/// Output that only the game can write. Few games need it: without it, the commands print the metrics, and have no
/// `--log`, `--save-at` or `--resume`. Give it to [`Game::with_formats`](crate::Game::with_formats).
pub trait Formats<S: Simulation>: Send + Sync + 'static {
    /// Returns what `run` prints for people, and the keys that it adds to `--json`. `title` names the scenario.
    fn summary(&self, game: &S, title: &str) -> (String, Json);

    /// Returns the keys to add to `run --runs N --json`.
    fn runs(&self, runs: &Runs) -> Json;

    /// Returns the keys to add to `compare --json`.
    fn comparison(&self, comparison: &Comparison) -> Json;

    /// Returns a hash of the whole state, which the editor shows while it is paused, or `None` if that is too slow.
    fn hash(&self, game: &S) -> Option<u64>;

    /// Writes the start of `--log`.
    fn log_header(&self, game: &S, out: &mut dyn Write) -> io::Result<()>;

    /// Writes the last step to `--log`.
    fn log_step(&self, game: &S, out: &mut dyn Write) -> io::Result<()>;

    /// Returns the bytes of a file for `--save-at`.
    fn snapshot(&self, game: &S) -> Vec<u8>;

    /// Goes on from a file that [`snapshot`](Self::snapshot) gave, for `--resume`.
    fn resume(&self, request: Resume<S::Host>) -> GameResult<Resumed<S>>;
}

/// What `run --resume` asks for.
#[non_exhaustive]
pub struct Resume<'r, H: Host> {
    /// The snapshot.
    pub file: &'r Path,
    /// The game's leaves.
    pub leaves: Leaves<H>,
    /// Trees that replace the snapshot's.
    pub trees: &'r Sources,
    /// Replaces the whole length of the run, in seconds.
    pub seconds: Option<f64>,
    /// The threads that the game may use.
    pub threads: Option<usize>,
}

/// A game that goes on from a snapshot, and its clock.
#[derive(Debug)]
pub struct Resumed<S> {
    /// The game.
    pub game: S,
    /// What became of its agents and trees.
    pub report: Report,
    /// The seed that it started with.
    pub seed: u64,
    /// The steps that it has taken.
    pub steps: u64,
    /// The steps in the whole run.
    pub last_step: u64,
    /// The length of a step, in seconds.
    pub step_seconds: f64,
}

/// [`Formats`] without its types. Each `run` must be of the game that the formats were given to.
pub(crate) trait AnyFormats: Send + Sync {
    fn summary(&self, run: &Run, title: &str) -> (String, Json);
    fn runs(&self, runs: &Runs) -> Json;
    fn comparison(&self, comparison: &Comparison) -> Json;
    fn hash(&self, run: &Run) -> Option<u64>;
    fn log_header(&self, run: &Run, out: &mut dyn Write) -> io::Result<()>;
    fn log_step(&self, run: &Run, out: &mut dyn Write) -> io::Result<()>;
    fn snapshot(&self, run: &Run) -> Vec<u8>;
    fn resume(
        &self,
        file: &Path,
        trees: &Sources,
        seconds: Option<f64>,
        threads: Option<usize>,
    ) -> Result<(Run, Report), Error>;
}

pub(crate) struct TypedFormats<S: Simulation> {
    pub(crate) formats: Box<dyn Formats<S>>,
    pub(crate) leaves: MakeLeaves<S::Host>,
}

fn typed<S: Simulation>(run: &Run) -> &S {
    run.game().expect("a game's formats are only given its own runs")
}

impl<S: Simulation> AnyFormats for TypedFormats<S> {
    fn summary(&self, run: &Run, title: &str) -> (String, Json) {
        self.formats.summary(typed(run), title)
    }

    fn runs(&self, runs: &Runs) -> Json {
        self.formats.runs(runs)
    }

    fn comparison(&self, comparison: &Comparison) -> Json {
        self.formats.comparison(comparison)
    }

    fn hash(&self, run: &Run) -> Option<u64> {
        self.formats.hash(typed(run))
    }

    fn log_header(&self, run: &Run, out: &mut dyn Write) -> io::Result<()> {
        self.formats.log_header(typed(run), out)
    }

    fn log_step(&self, run: &Run, out: &mut dyn Write) -> io::Result<()> {
        self.formats.log_step(typed(run), out)
    }

    fn snapshot(&self, run: &Run) -> Vec<u8> {
        self.formats.snapshot(typed(run))
    }

    fn resume(
        &self,
        file: &Path,
        trees: &Sources,
        seconds: Option<f64>,
        threads: Option<usize>,
    ) -> Result<(Run, Report), Error> {
        let resume =
            || self.formats.resume(Resume { file, leaves: (self.leaves)(), trees, seconds, threads });
        let Resumed { game, report, seed, steps, last_step, step_seconds } =
            guard(|| "to resume".to_owned(), resume)?;
        let (has_ended, warnings) = (game.is_over(), Default::default());
        Ok((Run { game: Box::new(game), seed, steps, last_step, step_seconds, has_ended, warnings }, report))
    }
}
