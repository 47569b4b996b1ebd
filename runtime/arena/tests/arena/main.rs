//! The arena through its public API.

mod snapshots;
