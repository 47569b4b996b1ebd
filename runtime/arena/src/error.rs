//! Why a battle cannot begin or go on.

use sortie::Problems;

use crate::SnapshotError;

/// Why a scenario cannot be flown.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are mistakes in the scenario, or in a tree that it needs.
    #[error("{0}")]
    Files(#[from] Problems),
    /// An option is past its limit.
    #[error("{name} must be from {min} to {max}, not {value}")]
    #[non_exhaustive]
    OutOfRange {
        /// Which.
        name: &'static str,
        /// What it was.
        value: f64,
        /// The least allowed.
        min: f64,
        /// The most allowed.
        max: f64,
    },
    /// This option was given for a battle that is resumed.
    #[error("{0} cannot change once a battle has begun")]
    TooLate(&'static str),
    /// A snapshot cannot be restored.
    #[error("{0}")]
    Snapshot(#[from] SnapshotError),
    /// The system would not start the threads.
    #[error("could not start the threads: {0}")]
    Threads(String),
}
