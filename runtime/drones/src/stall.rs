//! Gets a dodging ship out of a dead end, such as the pocket between asteroids that touch.
//!
//! A dodge picks the safe velocity that is nearest to the wanted velocity. In a pocket that is close to zero,
//! so the ship would stay there for ever. This module notices the lack of progress, and sends the ship
//! sideways and a little back for a while. Each escape from the same dead end lasts longer than the last, and
//! after several the ship tries another side.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Ship;
use crate::geometry::Dimensions;

/// A dodge has stalled when it makes less than this share of the wanted speed for [`STALL_TIME`] seconds.
const MIN_PROGRESS: f32 = 0.15;
const STALL_TIME: f32 = 1.5;
/// The length of the first escape, in seconds. Each further escape is this much longer.
const ESCAPE_TIME: f64 = 2.0;
/// How many escapes go to one side before the ship tries the side that is 135° further round.
const ESCAPES_PER_SIDE: u32 = 6;
/// Seconds after an escape in which a new stall counts as the same dead end.
const DEAD_END_MEMORY: f64 = 20.0;

/// Tracks whether a dodge has stalled, and any escape in progress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stall {
    /// How long the ship has made too little progress.
    seconds: f32,
    escapes: u32,
    escaping_until: f64,
    direction: Vec3,
}

impl Stall {
    /// Updates the stall timer. During an escape, returns the velocity to use instead of `wanted`.
    ///
    /// Progress is measured against a destination that moves at `drift`. Two ships of a formation that block each
    /// other's way to their places are stalled, however fast the formation flies.
    pub(crate) fn escape(
        &mut self,
        ship: &Ship,
        wanted: Vec3,
        drift: Vec3,
        now: f64,
        dt: f32,
        dimensions: Dimensions,
    ) -> Option<Vec3> {
        let (wanted, velocity) = (wanted - drift, ship.body.velocity - drift);
        if now >= self.escaping_until {
            let has_far_to_go = wanted.length() > 0.5 * ship.specs.cruise;
            let is_stuck = has_far_to_go && velocity.dot(wanted) < MIN_PROGRESS * wanted.length_squared();
            self.seconds = if is_stuck { self.seconds + dt } else { 0.0 };
            if self.seconds < STALL_TIME {
                return None;
            }
            self.begin_escape(ship, wanted.normalize(), now, dimensions);
        }
        Some(drift + self.direction * wanted.length().max(0.5 * ship.specs.cruise))
    }

    fn begin_escape(&mut self, ship: &Ship, ahead: Vec3, now: f64, dimensions: Dimensions) {
        let is_same_dead_end = self.escapes > 0 && now < self.escaping_until + DEAD_END_MEMORY;
        let (side, before) = match (is_same_dead_end, self.escapes < ESCAPES_PER_SIDE) {
            (true, true) => (self.direction, self.escapes),
            (true, false) => (ahead.cross(self.direction) - self.direction, 0),
            (false, _) => (dimensions.direction_from_id(ship.body.id), 0),
        };
        let side = dimensions.across(ahead, side);
        *self = Self {
            seconds: 0.0,
            escapes: before + 1,
            escaping_until: now + ESCAPE_TIME * f64::from(before + 1),
            direction: (side - 0.4 * ahead).normalize_or(side),
        };
    }

    /// Resets the stall timer when a dodge ends. The escape count is kept, as the ship may meet the same dead
    /// end again.
    pub(crate) fn release(&mut self) {
        self.seconds = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a ship that flies at `velocity` for two seconds begins an escape.
    fn escapes(velocity: Vec3, wanted: Vec3, drift: Vec3) -> bool {
        let (mut stall, mut ship) = (Stall::default(), Ship::fighter());
        ship.body.velocity = velocity;
        (0..20).any(|step| {
            stall.escape(&ship, wanted, drift, f64::from(step) * 0.1, 0.1, Dimensions::Three).is_some()
        })
    }

    #[test]
    fn progress_is_measured_against_a_moving_formation() {
        let cruise = Ship::fighter().specs.cruise;
        let (formation, to_place) = (Vec3::X * cruise, Vec3::Z * cruise);
        assert!(escapes(formation, formation + to_place, formation));
        assert!(!escapes(formation + to_place, formation + to_place, formation));
        assert!(!escapes(formation, formation + to_place, Vec3::ZERO));
    }
}
