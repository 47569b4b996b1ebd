//! The limits that no single setting's range can state.

/// Counts ships, asteroids and hard points together.
pub(crate) const MAX_BODIES: usize = 250_000;
pub(crate) const MAX_TEAMS: usize = 256;
pub(crate) const MAX_CLASSES: usize = 256;
/// Applies separately to a class's hull boxes, landing zones and hard points.
pub(crate) const MAX_PARTS: usize = 64;
pub(crate) const MAX_WINGS: usize = 10_000;
/// The most direct members that a wing may have.
pub(crate) const MAX_MEMBERS: usize = 64;
/// The most levels of nested wings.
pub(crate) const MAX_DEPTH: u8 = 16;
pub(crate) const MAX_ROUTE: usize = 1000;
pub(crate) const MAX_STEPS: u64 = 100_000_000;
/// The most bodies that may start in one cube of [`CROWD_CUBE`] metres, as each is tested against all the others.
pub(crate) const MAX_CROWD: usize = 1000;
pub(crate) const CROWD_CUBE: f32 = 100.0;
/// This limit and the next two are in seconds. They repeat the ranges of a scenario's fields, for options that
/// override those fields.
pub(crate) const MAX_SECONDS: f64 = 1_000_000.0;
pub(crate) const MIN_STEP: f64 = 0.001;
pub(crate) const MAX_STEP: f64 = 10.0;
pub(crate) const MAX_THREADS: usize = 256;
/// How long a shot may fly, which bounds how many are in flight.
pub(crate) const MAX_SHOT_SECONDS: f32 = 60.0;
