//! What a run starts from: as a tool asks for it, and as the game is given it.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use sortie::{Engine, Host, Leaves, Problem, Problems, Source, Sources};
use sortie_language::BEFORE_PREFIX;

/// All that decides a run. Two runs of one launch go alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Launch {
    /// The scenario's file.
    pub scenario: Source,
    /// The trees.
    pub trees: Sources,
    /// Replaces the scenario's seed.
    pub seed: Option<u64>,
    /// Replaces the scenario's length, in seconds.
    pub seconds: Option<f64>,
    /// The threads that the game may use; by default one for each core.
    pub threads: Option<usize>,
    /// The only side that runs the edited trees. See [`Versions`](crate::Versions).
    pub(crate) edited_side: Option<String>,
}

impl Launch {
    /// Creates a launch of `scenario`. With `None`, each of the scenario's fields has its default.
    pub fn new(scenario: Option<&Source>, trees: Sources) -> Self {
        let scenario = scenario.cloned().unwrap_or_else(|| Source::new("default", "Scenario()"));
        Self { scenario, trees, seed: None, seconds: None, threads: None, edited_side: None }
    }

    /// Sets the [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets the [`seconds`](Self::seconds).
    #[must_use]
    pub fn with_seconds(self, seconds: f64) -> Self {
        Self { seconds: Some(seconds), ..self }
    }

    /// Returns the only side that runs the edited trees, if the others run the old ones.
    pub fn edited_side(&self) -> Option<&str> {
        self.edited_side.as_deref()
    }
}

pub(crate) type MakeLeaves<H> = Arc<dyn Fn() -> Leaves<H> + Send + Sync>;

/// What [`Simulation::start`](crate::Simulation::start) needs besides the scenario. Clone it to keep it.
pub struct Setup<H: Host> {
    pub(crate) launch: Launch,
    pub(crate) leaves: MakeLeaves<H>,
    pub(crate) seed: u64,
    pub(crate) seconds: f64,
    pub(crate) warnings: Arc<Mutex<Vec<Problem>>>,
}

impl<H: Host> Setup<H> {
    /// Returns a new engine with the game's leaves, the run's seed and the trees loaded.
    ///
    /// A tree with errors is reported by `spawn`, so return that error from `start`.
    pub fn engine(&self) -> Engine<H> {
        let mut engine = Engine::new(self.leaves()).with_seed(self.seed);
        _ = engine.load(&self.launch.trees);
        engine
    }

    /// Returns the run's seed. All the game's own chance must come from it.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Returns the name under which an agent of `side` gets `tree`. While one side tries an edit, the other sides get
    /// the tree as it was.
    pub fn tree_for(&self, side: &str, tree: &str) -> String {
        let old = format!("{BEFORE_PREFIX}{tree}");
        let is_old = self.launch.edited_side().is_some_and(|edited| edited != side);
        if is_old && self.launch.trees.get(&old).is_some() { old } else { tree.to_owned() }
    }

    /// Returns the length of the run, in seconds.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Returns the threads that the game may use, or `None` for one a core. It is 1 while many runs share the cores.
    pub fn threads(&self) -> Option<usize> {
        self.launch.threads
    }

    /// Returns the game's leaves, for a game that builds its engine in its own way.
    pub fn leaves(&self) -> Leaves<H> {
        (self.leaves)()
    }

    /// Returns the trees, for a game that builds its engine in its own way.
    pub fn trees(&self) -> &Sources {
        &self.launch.trees
    }

    /// Returns the scenario's file, to report a mistake at its place.
    pub fn file(&self) -> &Source {
        &self.launch.scenario
    }

    /// Has `run` print warnings about the scenario.
    pub fn warn(&self, warnings: &Problems) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).extend(warnings.iter().cloned());
    }
}

impl<H: Host> Clone for Setup<H> {
    fn clone(&self) -> Self {
        let (leaves, warnings) = (Arc::clone(&self.leaves), Arc::clone(&self.warnings));
        Self { launch: self.launch.clone(), leaves, warnings, ..*self }
    }
}

impl<H: Host> fmt::Debug for Setup<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup").field("seed", &self.seed).finish_non_exhaustive()
    }
}
