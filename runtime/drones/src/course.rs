//! Where a ship means to go.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Ship;
use crate::geometry::{arrive, turn_towards};

/// Below this speed, in metres a second, a ship does not turn its nose to follow its velocity.
const STEERAGE: f32 = 2.0;

/// A point to come to rest on, and how to get there. Fly it with [`Pilot::fly`](crate::Pilot::fly).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub(crate) at: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) speed: f32,
    pub(crate) facing: Option<Vec3>,
    pub(crate) turn_rate: Option<f32>,
    /// When the point was at `at`.
    pub(crate) since: f64,
    /// The point is never nearer than this many seconds at the asked speed, so that what lies beyond it sets off no dodge.
    #[serde(default)]
    pub(crate) easing: f32,
}

impl Course {
    /// To a fixed point, nose first, no faster than `speed`.
    #[inline]
    pub fn to(at: Vec3, speed: f32) -> Self {
        Self { at, velocity: Vec3::ZERO, speed, facing: None, turn_rate: None, since: 0.0, easing: 0.0 }
    }

    /// On from the ship's place at `velocity`, with no end in view.
    #[inline]
    pub fn along(ship: &Ship, velocity: Vec3) -> Self {
        let speed = velocity.length();
        let seconds = 8.0 + 2.0 * speed / ship.specs.acceleration.max(1.0);
        Self::to(ship.body.at + velocity * seconds, speed)
    }

    /// The point moves.
    #[inline]
    pub fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// The nose points along `direction`, whichever way the ship flies.
    #[inline]
    pub fn facing(self, direction: Vec3) -> Self {
        Self { facing: Some(direction), ..self }
    }

    /// The nose turns no faster than `rate` radians a second.
    #[inline]
    pub fn turning(self, rate: f32) -> Self {
        Self { turn_rate: Some(rate), ..self }
    }

    /// Where the point should be by now.
    #[inline]
    pub(crate) fn destination(&self, now: f64) -> Vec3 {
        self.at + self.velocity * (now - self.since) as f32
    }

    /// The velocity to ask for, when the course is fresh.
    #[inline]
    pub(crate) fn velocity_for(&self, ship: &Ship, dt: f32) -> Vec3 {
        let offset = self.at - ship.body.at;
        let speed =
            if self.easing > 0.0 { self.speed.min(offset.length() / self.easing) } else { self.speed };
        arrive(offset, self.velocity, speed, ship.specs.acceleration, dt)
    }

    /// The unit heading to ask for while flying at `velocity`.
    #[inline]
    pub(crate) fn heading(&self, ship: &Ship, velocity: Vec3, dt: f32) -> Option<Vec3> {
        let wanted = self.facing.or((velocity.length_squared() > STEERAGE * STEERAGE).then_some(velocity))?;
        let (body, wanted) = (&ship.body, wanted.try_normalize()?);
        Some(self.turn_rate.map_or(wanted, |rate| turn_towards(body.heading, body.up, wanted, rate * dt)))
    }
}
