//! Reports on a battle: its summary, its log, and a pilot's intentions.

pub(crate) mod log;
mod overlay;
mod summary;

pub use log::FlightLog;
pub use overlay::Overlay;
pub use summary::{Summary, TeamSummary};
