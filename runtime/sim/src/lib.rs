//! Rewind, a map, compare, tuning and tests, for any game that uses Sortie. It has no window.
//!
//! Implement [`Simulation`] for your game, and call [`main`] in a binary of its own. That binary then has the
//! commands `run`, `compare`, `tune`, `test`, `verify`, `why`, `check`, `manifest` and `edit`.
//!
//! ```no_run
//! use sortie::{AgentId, Engine, Host, Leaves};
//! use sortie_sim::{GameResult, Metric, Setup, Simulation};
//!
//! struct Mill { engine: Engine<Mill>, miller: AgentId, sacks: u32 }
//!
//! impl Host for Mill {
//!     type Agent<'a> = &'a mut u32;
//!     type World<'w> = ();
//!     type Command = ();
//! }
//!
//! impl Simulation for Mill {
//!     type Host = Self;
//!     type Scenario = ();
//!
//!     fn leaves() -> Leaves<Self> {
//!         Leaves::new()
//!     }
//!
//!     fn start((): &(), setup: &Setup<Self>) -> GameResult<Self> {
//!         let mut engine = setup.engine();
//!         Ok(Self { miller: engine.spawn("miller")?, engine, sacks: 0 })
//!     }
//!
//!     fn step(&mut self, dt: f32) -> GameResult {
//!         self.engine.tick(self.miller, &mut self.sacks, &(), dt);
//!         Ok(())
//!     }
//!
//!     fn engine(&mut self) -> &mut Engine<Self> {
//!         &mut self.engine
//!     }
//!
//!     fn metrics(&self) -> Vec<Metric> {
//!         vec![Metric::higher("sacks", self.sacks)]
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     sortie_sim::main::<Mill>("assets/trees")
//! }
//! ```
//!
//! A game that is no simulation can still run its tree tests from `cargo test`, with [`run_tests`].

// The modules go from the trait that a game implements up to the commands.
mod error;

mod metric;

mod statistics;

mod controls;

mod save;

mod setup;

mod simulation;

mod any_engine;

mod run;

mod game;

mod try_out;
mod verify;

mod batch;

mod compare;

mod tune;

mod formats;

mod picture;

#[allow(missing_docs, reason = "its plain data is for the editor, and no part of the API")]
pub mod tree_tests;

#[allow(missing_docs, reason = "its plain data is for the editor, and no part of the API")]
pub mod timeline;

#[allow(missing_docs, reason = "its plain data is for the editor, and no part of the API")]
pub mod session;

#[allow(missing_docs, reason = "clap turns doc comments into help, and this is no part of the API")]
pub mod command;

pub use any_engine::AnyEngine;
pub use batch::{Batch, Progress, Runs, Values};
pub use command::main;
pub use compare::{Comparison, MetricComparison, Versions};
pub use controls::{Aim, Assignment, FieldKey, Gauge, Gauges, MenuItem, Orders, ScenarioEdit};
pub use error::{Error, GameResult};
pub use formats::{Formats, Json, Resume, Resumed};
pub use game::{AnyGame, Game, GameInfo, ScenarioTools};
pub use metric::{Amount, Better, Metric, MetricKind};
pub use run::Run;
pub use save::Save;
pub use setup::{Launch, Setup};
pub use simulation::{Description, Side, Simulation};
pub use statistics::{Difference, Interval};
pub use tree_tests::{run_tests, run_tests_with_nodes};
#[doc(hidden)]
pub use try_out::TryOut;
pub use tune::{Knob, Sweep, Tried, Tuning};
pub use verify::{Divergence, DivergenceCause};
