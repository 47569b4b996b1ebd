//! Reports on a battle: summaries, logs, pictures, and statistics over many seeds.

mod comparison;
mod log;
mod overlay;
mod runs;
mod summary;
mod svg;
mod tracks;

pub use comparison::{Comparison, Difference, SeedPair};
pub use log::FlightLog;
pub use overlay::Overlay;
pub use runs::{Interval, Runs, TeamRuns};
pub use summary::{Summary, TeamSummary};
pub use tracks::Tracks;
