//! A small deterministic space battle, flown by Sortie trees.
//!
//! A step is sense, think, act. Every ship decides from the same frozen picture and writes only its
//! own pilot; then the world moves. So a seed gives the same battle on any number of threads.
//!
//! ```
//! use sortie_arena::{Arena, Options, Scenario};
//!
//! let files = sortie_trees::sources();
//! let scenario = Scenario::read(files.get("skirmish").unwrap())?;
//! let mut arena = Arena::new(&scenario, &files, &Options::default().with_seconds(5.0))?;
//! while !arena.is_over() {
//!     arena.step();
//! }
//! assert_eq!(arena.summary().steps, 100);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the default feature `simulation`, `game()` gives the arena to the editor and to the commands `run`,
//! `compare`, `tune` and `test`.

mod arena;
mod class;
mod error;
mod limits;
mod options;
mod prefetch;
mod report;
mod scenario;
mod sense;
#[cfg(feature = "simulation")]
mod simulation;
mod snapshot;
mod stepping;
mod world;

pub use arena::{Arena, ArenaHost};
pub use error::Error;
pub use options::Options;
pub use report::{FlightLog, Overlay, Summary, TeamSummary};
pub use scenario::{Scenario, ScenarioFile};
pub use sense::Picture;
#[cfg(feature = "simulation")]
pub use simulation::{Battle, game};
pub use snapshot::{Snapshot, SnapshotError};
pub use sortie_drones::{BodyId, Kind, Stance, Team, Vec3};
pub use world::{Body, Cause, Event, EventKind, Fate, Intervention, Order, Projectile};
