//! Turns a course into controls, so that a ship flies where it points.
//!
//! A ship's thrust acts in any direction, which a dodge relies on. But a pilot that simply asked for the velocity
//! that its course wants would have it long before the nose came round, and would fly sideways or backwards. So the
//! helm asks only for the part of that velocity which lies along the nose, and a little to the side. It keeps some
//! speed through a turn, so that the ship flies an arc. It also slows the nose when the velocity cannot keep up.

use glam::Vec3;

use crate::geometry::turn_towards;
use crate::{Controls, Course, Ship};

/// Below this speed, in metres a second, a ship does not turn its nose to follow its velocity.
const MIN_TURNING_SPEED: f32 = 2.0;
/// A ship may move in any direction at this share of its cruising speed, up to [`MAX_CREEP`] metres a second.
const CREEP_SHARE: f32 = 0.25;
const MAX_CREEP: f32 = 15.0;
/// The sideways speed of a ship whose nose has come round, as a share of its forward speed. This is 24°.
const MAX_SLIP: f32 = 0.45;
/// The share of its speed that a ship keeps through a hard turn.
const TURNING_SPEED_SHARE: f32 = 0.6;
/// The radius of the widest turn, as a share of the distance to the destination. A wider turn could become an orbit.
const TURNING_RADIUS_SHARE: f32 = 0.25;
/// The cosines of the angles by which the nose leads the velocity when it begins to slow (35°), and when it would
/// stop (50°).
const NOSE_LEAD: [f32; 2] = [0.82, 0.64];
/// A ship skids when it moves off its nose at more than this many times its creep. It may creep aside and astern at
/// once.
const SKID: f32 = 1.5;
/// The share of its turn rate that a nose keeps, however far it leads the velocity.
const MIN_TURN_SHARE: f32 = 0.1;

/// Returns the speed at which a ship may move in any direction, as it does to settle on a point.
#[inline]
pub(crate) fn creep_speed(ship: &Ship) -> f32 {
    (CREEP_SHARE * ship.specs.cruise).min(MAX_CREEP)
}

impl Course {
    /// Returns the velocity to ask for while the nose comes round. The course wants `wanted`.
    #[inline(always)]
    pub(crate) fn along_nose(&self, ship: &Ship, wanted: Vec3) -> Vec3 {
        let (heading, creep) = (ship.body.heading, creep_speed(ship));
        let ahead = wanted.dot(heading);
        let side = wanted - heading * ahead;
        if self.slides || ahead >= -creep && side.length_squared() <= creep * creep {
            return wanted;
        }
        let (direction, speed) = wanted.normalize_and_length();
        let nose = self.facing.map_or(direction, |facing| facing.normalize_or(heading));
        let least_ahead = if nose.dot(direction) > NOSE_LEAD[0] {
            let radius = TURNING_RADIUS_SHARE * self.at.distance(ship.body.at);
            let turning_speed = (TURNING_SPEED_SHARE * speed).min(radius * self.turn_rate_of(ship));
            turning_speed.min(ship.body.velocity.length())
        } else {
            -creep
        };
        // The allowance for slip fades quickly as the nose leaves its mark, or the ship would crab through turns.
        let lined_up = sharpen(nose.dot(heading));
        let most_aside = (MAX_SLIP * ahead * lined_up).max(creep);
        heading * ahead.max(least_ahead) + side.clamp_length_max(most_aside)
    }

    /// Sets the controls that turn the nose: to where the course faces, or else along `velocity`.
    #[inline(always)]
    pub(crate) fn turn(&self, ship: &Ship, velocity: Vec3, dt: f32, controls: &mut Controls) {
        let is_moving = velocity.length_squared() > MIN_TURNING_SPEED * MIN_TURNING_SPEED;
        let nose = self.facing.or(is_moving.then_some(velocity)).and_then(Vec3::try_normalize);
        let (body, share) = (&ship.body, nose.map_or(1.0, |nose| self.turn_share(ship, nose)));
        controls.turn_rate = if share < 1.0 { Some(share * self.turn_rate_of(ship)) } else { self.turn_rate };
        controls.heading = nose.map(|nose| {
            self.turn_rate.map_or(nose, |rate| turn_towards(body.heading, body.up, nose, rate * dt))
        });
    }

    /// Returns the share of its turn rate at which the ship may turn to `nose` without skidding.
    #[inline]
    fn turn_share(&self, ship: &Ship, nose: Vec3) -> f32 {
        let (velocity, [slows, stops]) = (ship.body.velocity, NOSE_LEAD);
        let (speed, ahead) = (velocity.length(), velocity.dot(ship.body.heading));
        if ahead >= slows * speed || velocity.dot(nose) >= ahead || self.slides {
            return 1.0;
        }
        // A creep is no skid. The velocity would never catch up with a nose that waited for it.
        if velocity.distance(ship.body.heading * ahead.max(0.0)) <= SKID * creep_speed(ship) {
            return 1.0;
        }
        ((ahead / speed - stops) / (slows - stops)).max(MIN_TURN_SHARE)
    }

    #[inline]
    fn turn_rate_of(&self, ship: &Ship) -> f32 {
        self.turn_rate.map_or(ship.specs.turn_rate, |rate| rate.min(ship.specs.turn_rate))
    }
}

/// Turns the cosine of an angle into a weight that is 1 dead ahead, a half at 23°, and next to nothing beyond 50°.
#[inline]
pub(crate) fn sharpen(cosine: f32) -> f32 {
    (0..3).fold(cosine.max(0.0), |weight, _| weight * weight)
}
