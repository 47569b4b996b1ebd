//! Where a ship means to go.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Ship;
use crate::geometry::{Dimensions, arrive};

/// A point to come to rest on, and how to get there. Fly it with [`Pilot::fly`](crate::Pilot::fly).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub(crate) at: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) speed: f32,
    pub(crate) facing: Option<Vec3>,
    /// Whether the ship flies to its destination whichever way the nose points.
    #[serde(default)]
    pub(crate) slides: bool,
    pub(crate) turn_rate: Option<f32>,
    /// The time at which the destination was at `at`, in seconds.
    pub(crate) since: f64,
    /// If positive, limits the speed so that the destination is always at least this many seconds away.
    /// Obstacles beyond the destination then trigger no dodge.
    #[serde(default)]
    pub(crate) easing: f32,
}

impl Course {
    /// Creates a course that stops at a fixed point, flying nose first and no faster than `speed`. To keep
    /// flying in a direction, use [`along`](Self::along).
    #[inline]
    pub fn to(at: Vec3, speed: f32) -> Self {
        Self {
            at,
            velocity: Vec3::ZERO,
            speed,
            facing: None,
            slides: false,
            turn_rate: None,
            since: 0.0,
            easing: 0.0,
        }
    }

    /// Creates a course that flies on at `velocity`, towards a point too far ahead to brake for. To stop at a
    /// point, use [`to`](Self::to).
    #[inline(always)]
    pub fn along(ship: &Ship, velocity: Vec3) -> Self {
        let speed = velocity.length();
        let seconds = 8.0 + 2.0 * speed / ship.specs.acceleration.max(1.0);
        Self::to(ship.body.at + velocity * seconds, speed)
    }

    /// Makes the destination move at `velocity`, which the ship matches as it arrives.
    #[inline]
    pub fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Points the nose along `direction`, whichever way the ship flies, so that it may slide sideways or
    /// backwards. To keep it flying where it points, use [`pointing`](Self::pointing).
    #[inline]
    pub fn facing(self, direction: Vec3) -> Self {
        Self { facing: Some(direction), slides: true, ..self }
    }

    /// Points the nose along `direction`, and follows the course only as far as that lies near the nose. In any
    /// other direction the ship creeps.
    #[inline]
    pub fn pointing(self, direction: Vec3) -> Self {
        Self { facing: Some(direction), slides: false, ..self }
    }

    /// Limits the turning of the nose to `rate` radians a second.
    #[inline]
    pub fn turning(self, rate: f32) -> Self {
        Self { turn_rate: Some(rate), ..self }
    }

    /// Returns where the moving destination is at the time `now`.
    #[inline]
    pub(crate) fn destination(&self, now: f64) -> Vec3 {
        self.at + self.velocity * (now - self.since) as f32
    }

    /// Returns the velocity that leads straight to the destination. It assumes that `at` is up to date.
    #[inline(always)]
    pub(crate) fn velocity_for(&self, ship: &Ship, dt: f32) -> Vec3 {
        let offset = self.at - ship.body.at;
        let speed =
            if self.easing > 0.0 { self.speed.min(offset.length() / self.easing) } else { self.speed };
        arrive(offset, self.velocity, speed, ship.specs.acceleration, dt)
    }

    /// Returns the course without whatever would lead out of a flat world's plane.
    #[inline]
    pub(crate) fn confined(self, dimensions: Dimensions) -> Self {
        let (at, velocity) = (dimensions.confine(self.at), dimensions.confine(self.velocity));
        Self { at, velocity, facing: self.facing.map(|facing| dimensions.confine(facing)), ..self }
    }
}
