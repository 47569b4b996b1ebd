//! The trait that a game implements.

use sortie::draw::{Drawing, Subject};
use sortie::{Engine, Host, Leaves, Setting};

use crate::{Assignment, GameResult, Gauges, Metric, Orders, Save, Setup};

/// A game that can run without its window, in steps of one length.
///
/// **A run must repeat.** The same scenario, trees and seed must give the same run, so no decision may depend on the
/// wall clock, a global random generator or the order of a `HashMap`. The tools check this, and name the first step
/// and agent that differ.
///
/// The first four methods are required. Each of the others adds one thing. The [crate's page](crate) has an example.
pub trait Simulation: Sized + 'static {
    /// The game's [`Host`]. It is `Self` only if the simulation is its own host.
    type Host: Host;

    /// The fields of the game's scenario files, which are written as `Scenario(..)`. Derive [`Setting`] for a struct,
    /// and the editor checks, completes and shows them. Use `()` for a game with no scenarios.
    type Scenario: Setting;

    /// Returns the game's leaves.
    fn leaves() -> Leaves<Self::Host>;

    /// Builds the world as it is before the first step. Get the engine from [`Setup::engine`].
    fn start(scenario: &Self::Scenario, setup: &Setup<Self::Host>) -> GameResult<Self>;

    /// Ticks the agents and moves the world on by `dt` seconds.
    fn step(&mut self, dt: f32) -> GameResult;

    /// Returns the engine, through which the tools observe agents and reload trees.
    fn engine(&mut self) -> &mut Engine<Self::Host>;

    /// Returns a scenario's seed, length, step and sides. The default is seed 0 and 60 s in steps of 0.05 s.
    fn describe(_scenario: &Self::Scenario) -> Description {
        Description::default()
    }

    /// Returns true if the run has ended before its time is up. The editor pauses there, but can play on.
    fn is_over(&self) -> bool {
        false
    }

    /// Returns the numbers by which a run is judged, as they are now. Give the same names in every run.
    fn metrics(&self) -> Vec<Metric> {
        Vec::new()
    }

    /// Describes the world, for the editor's view and for pictures.
    fn draw(&self, _drawing: &mut Drawing) {}

    /// Saves all that a step can change, usually with [`Save::new`]. Without a save, a rewind replays from the start.
    fn save(&self) -> Option<Save> {
        None
    }

    /// Goes back to what [`save`](Self::save) returned. It is called on a game that has just been
    /// [started](Self::start), so whatever never changes need not be saved.
    fn restore(&mut self, _save: &Save) -> GameResult {
        Err("it has `save`, but no `restore`".into())
    }

    /// Adds the orders that a right click in the editor's view offers.
    fn orders(&self, _orders: &mut Orders<Self>) {}

    /// Adds readings of the selected agent.
    fn gauges(&self, _gauges: &mut Gauges<Self>) {}

    /// Returns the ways to edit the scenario so that `subject`, or a group that it is in, runs `tree`.
    fn assignments(&self, _subject: Subject, _tree: &str) -> Vec<Assignment> {
        Vec::new()
    }

    /// Adds those of the game's decorators and composites that work with any host. Tree tests then run their real
    /// code, and need no script for them. [`leaves`](Self::leaves) must add them too.
    fn control_nodes<H: Host>(leaves: Leaves<H>) -> Leaves<H> {
        leaves
    }
}

/// What the tools need to know of a scenario before it starts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Description {
    /// The seed to use if none is asked for.
    pub seed: u64,
    /// The length of a run, in seconds.
    pub seconds: f64,
    /// The length of a step, in seconds.
    pub step: f64,
    /// The sides. The first gets an edit unless another is asked for.
    pub sides: Vec<Side>,
}

/// One of the parties that play against each other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Side {
    /// Its name.
    pub name: String,
    /// The trees that its agents are given, if those are known in advance.
    pub trees: Option<Vec<String>>,
}

impl Default for Description {
    fn default() -> Self {
        Self { seed: 0, seconds: 60.0, step: 0.05, sides: Vec::new() }
    }
}

impl Description {
    /// Sets the [`seed`](Self::seed).
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the [`seconds`](Self::seconds).
    pub fn with_seconds(self, seconds: impl Into<f64>) -> Self {
        Self { seconds: seconds.into(), ..self }
    }

    /// Sets the [`step`](Self::step).
    pub fn with_step(self, seconds: f64) -> Self {
        Self { step: seconds, ..self }
    }

    /// Adds a side. `compare` and `tune` then give an edit to one side only, as an edit that all sides got would
    /// prove nothing. Spawn each agent on the tree that [`Setup::tree_for`] returns.
    pub fn with_side(mut self, name: impl Into<String>) -> Self {
        self.sides.push(Side { name: name.into(), trees: None });
        self
    }

    /// Adds a side whose agents are only ever given `trees`. If all sides say so, commands read no other trees.
    pub fn with_side_on(mut self, name: impl Into<String>, trees: Vec<String>) -> Self {
        self.sides.push(Side { name: name.into(), trees: Some(trees) });
        self
    }

    /// Returns the trees that agents are given, if all are known in advance.
    pub(crate) fn trees(&self) -> Option<Vec<&str>> {
        let of_sides: Option<Vec<_>> = self.sides.iter().map(|side| side.trees.as_ref()).collect();
        Some(of_sides.filter(|all| !all.is_empty())?.into_iter().flatten().map(String::as_str).collect())
    }
}
