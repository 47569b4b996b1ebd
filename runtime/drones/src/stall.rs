//! Getting out of a dead end, such as the pocket between asteroids that touch.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Ship;
use crate::geometry::own_side;

/// A dodge has stalled when it makes less than this share of the wanted speed for [`PATIENCE`] seconds.
const HEADWAY: f32 = 0.15;
const PATIENCE: f32 = 1.5;
/// The length of the first escape, in seconds. Each further one is this much longer, up to [`TRIES`] times.
const ESCAPE: f64 = 1.5;
/// Escapes to one side before the next side is tried.
const TRIES: u32 = 4;
/// Seconds after an escape in which a new stall counts as the same dead end.
const MEMORY: f64 = 20.0;

/// How a dodge is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stall {
    seconds: f32,
    escapes: u32,
    escaping_until: f64,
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
            let escapes = if now < self.escaping_until + MEMORY { self.escapes.wrapping_add(1) } else { 1 };
            *self = Self {
                seconds: 0.0,
                escapes,
                escaping_until: now + ESCAPE * f64::from(1 + escapes.wrapping_sub(1) % TRIES),
            };
        }
        let (ahead, speed) = wanted.normalize_and_length();
        let side =
            own_side(ship.body.id).cross(ahead).try_normalize().unwrap_or(ahead.any_orthonormal_vector());
        let side = side.rotate_axis(ahead, 2.4 * (self.escapes.wrapping_sub(1) / TRIES) as f32);
        Some((side - 0.4 * ahead).normalize() * speed)
    }

    /// The dodge is over, though the dead end may lie just ahead again.
    pub(crate) fn release(&mut self) {
        self.seconds = 0.0;
    }
}
