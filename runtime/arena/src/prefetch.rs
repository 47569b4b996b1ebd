//! When a step prefetches.
//!
//! A large fleet does not fit in the caches. A ship and its pilot span some twenty cache lines, which the code that
//! reads them would wait for one after another.

use sortie_drones::Pilot;
pub(crate) use sortie_language::columns::prefetch;

use crate::world::{Body, StepContext, World, WorldSlice};

/// A smaller fleet than this stays in the caches, so prefetching would only slow it.
const MIN_BODIES: usize = 512;
/// How many bodies further on a pass over them loads.
const DISTANCE: usize = 8;

impl World {
    pub(crate) fn outgrows_caches(&self) -> bool {
        self.bodies.len() >= MIN_BODIES
    }
}

impl WorldSlice<'_> {
    /// Returns what a pass that is at `index` should prefetch, if anything.
    #[inline(always)]
    pub(crate) fn ahead_of(&self, index: usize, context: StepContext) -> Option<(&Body, &Pilot)> {
        self.bodies
            .get(index + DISTANCE)
            .zip(self.pilots.get(index + DISTANCE))
            .filter(|_| context.prefetches)
    }
}
