//! The limits of the slowest ship of a formation.

use serde::{Deserialize, Serialize};

use crate::Ship;

/// A big ship keeps its place at up to this many times its cruising speed.
const BIG_SHIP_SPEED_FACTOR: f32 = 3.0;

/// The limits that a leader keeps to. Units are those of [`Specs`](crate::Specs).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub(crate) cruise: f32,
    pub(crate) top_speed: f32,
    pub(crate) acceleration: f32,
    pub(crate) turn_rate: f32,
}

impl Pace {
    #[inline]
    pub(crate) fn of_leader(ship: &Ship) -> Self {
        let crate::Specs { cruise, top_speed, acceleration, turn_rate, .. } = ship.specs;
        Self { cruise, top_speed, acceleration, turn_rate }
    }

    #[inline]
    pub(super) fn of_follower(ship: &Ship) -> Self {
        Self { top_speed: chasing_speed(ship), ..Self::of_leader(ship) }
    }

    #[inline]
    pub(super) fn slowest(self, other: Self) -> Self {
        Self {
            cruise: self.cruise.min(other.cruise),
            top_speed: self.top_speed.min(other.top_speed),
            acceleration: self.acceleration.min(other.acceleration),
            turn_rate: self.turn_rate.min(other.turn_rate),
        }
    }
}

/// Returns the greatest speed at which a ship flies to keep its place.
#[inline]
pub(crate) fn chasing_speed(ship: &Ship) -> f32 {
    let specs = &ship.specs;
    if ship.is_big() { specs.top_speed.min(BIG_SHIP_SPEED_FACTOR * specs.cruise) } else { specs.top_speed }
}
