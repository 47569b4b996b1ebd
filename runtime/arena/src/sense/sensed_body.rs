//! A compact copy of the fields of a body that the spatial index needs.

use glam::Vec3;
use sortie_drones::Kind;

use super::grid::ROUNDING;
use crate::world::Body;

/// Covers the rounding of a closest approach near the origin, in metres.
const MIN_DEVIATION: f32 = 0.01;
/// Covers the swing of a hard point on a turning ship, in metres.
const SWING: f32 = 1.0;

/// A body at the start of the step. The default value stands for a body that is not in the game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SensedBody {
    pub(super) at: Vec3,
    pub(super) velocity: Vec3,
    pub(super) speed: f32,
    pub(super) radius: f32,
    /// How far the body can be from its straight path by the end of the step, in metres, rounding included.
    pub(super) deviation: f32,
    /// The number of the body's side, or -1 for none. It is a float so that SIMD code can compare it.
    pub(super) side: f32,
    /// The id of the body's target.
    pub(super) target: Option<u32>,
    pub(super) kind: Option<Kind>,
}

impl SensedBody {
    #[inline]
    pub(crate) fn of(body: &Body, dt: f32) -> Self {
        if !body.is_alive() {
            return Self::default();
        }
        let (contact, specs) = (body.contact(), &body.ship.specs);
        let speed = contact.velocity.length();
        let steering = match (body.agent, contact.kind) {
            (Some(_), _) => (specs.acceleration * dt).min(speed + specs.top_speed) * dt,
            (None, Kind::HardPoint) => SWING,
            (None, _) => 0.0,
        };
        Self {
            at: contact.at,
            velocity: contact.velocity,
            speed,
            radius: contact.radius,
            deviation: steering + MIN_DEVIATION + (contact.at.abs().element_sum() + 4.0 * speed) * ROUNDING,
            side: contact.side().map_or(-1.0, |side| side.0.into()),
            target: body.target.and_then(|id| id.0.try_into().ok()),
            kind: Some(contact.kind),
        }
    }

    #[inline]
    pub(super) fn is_sphere(&self) -> bool {
        matches!(self.kind, Some(Kind::Drone | Kind::Asteroid))
    }

    /// Returns how far any part of the body can get from its current centre within `seconds`.
    #[inline]
    pub(super) fn extent(&self, seconds: f32) -> f32 {
        self.radius + self.deviation + self.speed * seconds
    }

    /// Returns whether the two bodies could touch in a step of `dt` seconds, however they steer.
    #[inline]
    pub(super) fn could_touch(&self, other: &Self, dt: f32) -> bool {
        let reach = self.radius + other.radius + self.deviation + other.deviation;
        self.at.distance(other.at) <= reach + self.velocity.distance(other.velocity) * dt
    }
}
