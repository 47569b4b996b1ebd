//! How far ahead the index looks for all ships at once.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use sortie_drones::geometry::Clearance;

/// Past this, so many ships have something in the way that looking for all at once saves nothing.
const WIDEST: Clearance = Clearance { horizon: 3.0, margin: 30.0 };
/// It widens when one in this many bodies asked for more in a step.
const QUORUM: usize = 8;

/// The clearance that the trees mostly ask for, learnt from their questions. Any other question
/// takes a search of its own, and gets the same answer: this only ever changes the time taken.
#[derive(Debug)]
pub(super) struct Outlook {
    pub(super) clearance: Clearance,
    /// How many questions it did not cover, and the bits of their greatest horizon and margin.
    missed: [AtomicU32; 3],
}

impl Outlook {
    pub(super) fn new(dt: f32) -> Self {
        Self { clearance: Clearance { horizon: dt, margin: 0.0 }, missed: Default::default() }
    }

    /// Whether it looks as far and as wide as `asked`.
    #[inline]
    pub(super) fn covers(&self, asked: Clearance) -> bool {
        let is_covered = is_within(asked, self.clearance);
        if !is_covered && is_within(asked, WIDEST) {
            let [count, horizon, margin] = &self.missed;
            count.fetch_add(1, Relaxed);
            // Positive floats are in the order of their bits.
            horizon.fetch_max(asked.horizon.abs().to_bits(), Relaxed);
            margin.fetch_max(asked.margin.abs().to_bits(), Relaxed);
        }
        is_covered
    }

    /// Learns from the questions since the last call.
    pub(super) fn adapt(&mut self, bodies: usize) {
        let [count, horizon, margin] = std::mem::take(&mut self.missed).map(AtomicU32::into_inner);
        if count as usize > bodies / QUORUM {
            self.clearance.horizon = self.clearance.horizon.max(f32::from_bits(horizon));
            self.clearance.margin = self.clearance.margin.max(f32::from_bits(margin));
        }
    }
}

#[inline]
fn is_within(inner: Clearance, outer: Clearance) -> bool {
    (0.0..=outer.horizon).contains(&inner.horizon) && (0.0..=outer.margin).contains(&inner.margin)
}
