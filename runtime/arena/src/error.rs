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
        /// The option's name.
        name: &'static str,
        /// The value that was given.
        value: f64,
        /// The smallest allowed value.
        min: f64,
        /// The largest allowed value.
        max: f64,
    },
    /// The named option cannot be changed when a battle is resumed.
    #[error("{0} cannot change once a battle has begun")]
    TooLate(&'static str),
    /// A snapshot cannot be restored.
    #[error("{0}")]
    Snapshot(#[from] SnapshotError),
    /// The system would not start the threads.
    #[error("could not start the threads: {0}")]
    Threads(String),
}
