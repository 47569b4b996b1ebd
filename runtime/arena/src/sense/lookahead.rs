//! Chooses the clearance that the index checks for all ships at once.
//!
//! The trees decide what clearance to ask for, so no fixed value would suit every battle. The lookahead starts at
//! one step, counts the queries that it did not cover, and widens when there are many. It never narrows.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use sortie_drones::geometry::Clearance;

/// The widest lookahead. Beyond it, so many ships have something in the way that the shared pass saves nothing.
const WIDEST: Clearance = Clearance { horizon: 3.0, margin: 30.0 };
/// The lookahead widens when a step has more than one uncovered query for this many bodies.
const BODIES_PER_MISS: usize = 8;

/// The clearance that the trees usually ask for, learnt from their queries. A wider query runs its own search and
/// gets the same answer, so this affects only speed.
#[derive(Debug)]
pub(super) struct Lookahead {
    pub(super) clearance: Clearance,
    /// The number of uncovered queries, and the `f32` bits of their largest horizon and largest margin.
    missed: [AtomicU32; 3],
}

impl Lookahead {
    pub(super) fn new(dt: f32) -> Self {
        Self { clearance: Clearance { horizon: dt, margin: 0.0 }, missed: Default::default() }
    }

    /// Returns whether the lookahead covers `asked`. If not, records the miss for [`adapt`](Self::adapt).
    #[inline]
    pub(super) fn covers(&self, asked: Clearance) -> bool {
        let is_covered = is_within(asked, self.clearance);
        if !is_covered && is_within(asked, WIDEST) {
            let [count, horizon, margin] = &self.missed;
            count.fetch_add(1, Relaxed);
            // Positive floats sort in the same order as their bits.
            horizon.fetch_max(asked.horizon.abs().to_bits(), Relaxed);
            margin.fetch_max(asked.margin.abs().to_bits(), Relaxed);
        }
        is_covered
    }

    /// Widens the lookahead if many queries were not covered since the last call.
    pub(super) fn adapt(&mut self, bodies: usize) {
        let [count, horizon, margin] = std::mem::take(&mut self.missed).map(AtomicU32::into_inner);
        if count as usize > bodies / BODIES_PER_MISS {
            self.clearance.horizon = self.clearance.horizon.max(f32::from_bits(horizon));
            self.clearance.margin = self.clearance.margin.max(f32::from_bits(margin));
        }
    }
}

#[inline]
fn is_within(inner: Clearance, outer: Clearance) -> bool {
    (0.0..=outer.horizon).contains(&inner.horizon) && (0.0..=outer.margin).contains(&inner.margin)
}
