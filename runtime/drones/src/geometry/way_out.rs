//! Finds a way out for a ship that is about to be caught between bodies that cannot give way.
//!
//! A dodge passes each sphere on the side that the ship is nearer to already. Between an asteroid and a drifting
//! ship, both sides may lead into a gap that closes before the ship's thrust can take it through. So the dodge's path is
//! predicted, with the thrust that the ship has. If it comes too near, other velocities are tried,
//! whichever side they pass on.
//!
//! This is for a plane only. In space a ship can go over or under such a gap, and the working ships of a crowd rely on
//! each other to pass on the sides that they expect.

use glam::Vec3;

use super::spheres::SphereBatch;
use super::{Clearance, Dimensions};
use crate::Ship;

/// How many straight legs stand for the curved path up to the horizon.
const LEGS: u8 = 12;
/// The speeds that are tried in each direction, as shares of the ship's fastest dodge.
const SPEED_SHARES: [f32; 2] = [0.4, 1.0];
/// The metres of gap that a ship gives up to stay 1 m/s nearer to its dodge.
const GAP_PER_SPEED: f32 = 0.005;

/// The spheres around one ship, and the room that it wants from them.
pub(super) struct Corner<'a> {
    pub(super) ship: &'a Ship,
    pub(super) spheres: &'a [SphereBatch],
    pub(super) clearance: Clearance,
    pub(super) dimensions: Dimensions,
}

impl Corner<'_> {
    /// Returns the velocity that leaves the widest gap, if `dodge` would bring the ship within `least_gap` metres
    /// of one of several bodies that cannot give way. `allowed` fits a velocity to any hulls nearby.
    #[inline]
    pub(super) fn way_out(
        &self,
        dodge: Vec3,
        least_gap: f32,
        allowed: impl Fn(Vec3) -> Vec3,
    ) -> Option<Vec3> {
        if self.dimensions == Dimensions::Three {
            return None;
        }
        let unyielding: usize = self.spheres.iter().map(SphereBatch::count_unyielding).sum();
        if unyielding < 2 || self.gaps(dodge).unyielding >= least_gap {
            return None;
        }
        let fastest = if self.ship.is_big() { self.ship.specs.cruise } else { self.ship.specs.top_speed };
        let ways =
            self.dimensions.directions().flat_map(|way| SPEED_SHARES.map(|share| way * share * fastest));
        let scored = ways.chain([Vec3::ZERO]).map(allowed).chain([dodge]).map(|way| {
            let gaps = self.gaps(way);
            // A working ship will do its half of a dodge, so it needs less room.
            let gap = gaps.unyielding.min(gaps.yielding + 0.5 * self.clearance.margin);
            (gap.min(self.clearance.margin) - GAP_PER_SPEED * way.distance(dodge), way)
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, way)| way).filter(|&way| way != dodge)
    }

    /// Returns the least gaps within the horizon, if the ship makes for `wanted` and nobody else turns.
    fn gaps(&self, wanted: Vec3) -> Gaps {
        let seconds = self.clearance.horizon / f32::from(LEGS);
        let (mut at, mut velocity) = (Vec3::ZERO, self.ship.body.velocity);
        let mut least = Gaps { unyielding: f32::INFINITY, yielding: f32::INFINITY };
        for leg in 0..LEGS {
            let next = velocity.move_towards(wanted, self.ship.specs.acceleration * seconds);
            let mean = 0.5 * (velocity + next);
            // No velocity can change the gap that the ship has now, so the first leg counts only at its end.
            let times = [f32::from(leg.max(1)) * seconds, f32::from(leg + 1) * seconds];
            let start = at - mean * (f32::from(leg) * seconds);
            for batch in self.spheres {
                let [unyielding, yielding] = batch.least_gaps(start, mean, times);
                least = Gaps {
                    unyielding: least.unyielding.min(unyielding),
                    yielding: least.yielding.min(yielding),
                };
            }
            (at, velocity) = (at + mean * seconds, next);
        }
        least
    }
}

/// The least gaps in metres to the bodies that cannot give way, and to those that can.
struct Gaps {
    unyielding: f32,
    yielding: f32,
}
