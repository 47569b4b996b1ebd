//! Getting out of a dead end, such as the pocket between asteroids that touch.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Ship;
use crate::geometry::own_side;

/// A dodge has stalled when it makes less than this share of the wanted speed for [`PATIENCE`] seconds.
const HEADWAY: f32 = 0.15;
const PATIENCE: f32 = 1.5;
/// The length of the first escape, in seconds. Each further one is this much longer.
const ESCAPE: f64 = 2.0;
/// Escapes to one side before the next side is tried.
const TRIES: u32 = 6;
/// Seconds after an escape in which a new stall counts as the same dead end.
const MEMORY: f64 = 20.0;

/// How a dodge is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stall {
    seconds: f32,
    escapes: u32,
    escaping_until: f64,
    direction: Vec3,
}

impl Stall {
    /// While the ship is escaping, the velocity to want instead of `wanted`: sideways and a little back.
    pub(crate) fn escape(&mut self, ship: &Ship, wanted: Vec3, now: f64, dt: f32) -> Option<Vec3> {
        if now >= self.escaping_until {
            let has_far_to_go = wanted.length() > 0.5 * ship.specs.cruise;
            let is_stuck =
                has_far_to_go && ship.body.velocity.dot(wanted) < HEADWAY * wanted.length_squared();
            self.seconds = if is_stuck { self.seconds + dt } else { 0.0 };
            if self.seconds < PATIENCE {
                return None;
            }
            self.begin_escape(ship, wanted.normalize(), now);
        }
        Some(self.direction * wanted.length().max(0.5 * ship.specs.cruise))
    }

    fn begin_escape(&mut self, ship: &Ship, ahead: Vec3, now: f64) {
        let is_same_dead_end = self.escapes > 0 && now < self.escaping_until + MEMORY;
        let (side, before) = match (is_same_dead_end, self.escapes < TRIES) {
            (true, true) => (self.direction, self.escapes),
            (true, false) => (self.direction.rotate_axis(ahead, 2.4), 0),
            (false, _) => (own_side(ship.body.id), 0),
        };
        let side =
            side.reject_from_normalized(ahead).try_normalize().unwrap_or(ahead.any_orthonormal_vector());
        *self = Self {
            seconds: 0.0,
            escapes: before + 1,
            escaping_until: now + ESCAPE * f64::from(before + 1),
            direction: (side - 0.4 * ahead).normalize_or(side),
        };
    }

    /// The dodge is over, though the dead end may lie just ahead again.
    pub(crate) fn release(&mut self) {
        self.seconds = 0.0;
    }
}
