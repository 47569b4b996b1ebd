//! What happens in a step, and what can be made to happen.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_drones::{BodyId, Ship};

/// Something that happened in a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// What.
    #[serde(rename = "event")]
    pub kind: EventKind,
    /// Who fired or collided; for the other kinds, the ship that it happened to.
    pub by: BodyId,
    /// Who was aimed at, hit or collided with; the carrier in a landing or a launch.
    pub target: Option<BodyId>,
    /// Where.
    pub at: Vec3,
    /// What a hit was with, or what destroyed a ship.
    #[serde(default)]
    pub cause: Option<Cause>,
    /// What a hit was for, in points.
    #[serde(default)]
    pub damage: Option<f32>,
    /// Who destroyed a ship, or what it crashed into.
    #[serde(default)]
    pub killer: Option<BodyId>,
}

impl Event {
    pub(super) fn new(kind: EventKind, by: BodyId, target: Option<BodyId>, at: Vec3) -> Self {
        Self { kind, by, target, at, cause: None, damage: None, killer: None }
    }
}

/// What hurt a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// A gun's shot.
    Shot,
    /// A missile.
    Missile,
    /// A collision.
    Collision,
    /// The loss of the ship that it was on or in.
    ShipLost,
    /// A cue, or an [`Intervention`].
    Script,
}

/// The sorts of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EventKind {
    /// A gun fired.
    Shot,
    /// A missile was launched.
    Missile,
    /// A shot or missile struck a ship or hard point.
    Hit,
    /// Two bodies came into contact. There is one event for the pair.
    Collision,
    /// A working ship was disabled.
    Disabled,
    /// A ship or hard point was destroyed.
    Destroyed,
    /// The gear came down.
    Gear,
    /// The last braking of a landing began.
    Touchdown,
    /// A ship was taken aboard.
    Recovered,
    /// A ship that was taken aboard set out again.
    Launched,
}

/// A change made to a ship from outside, by a scenario's script or by a person.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Intervention {
    /// Sets its fuel, from 0 to 1.
    Fuel(f32),
    /// Sets its structure, from 0 to 1. At 0 it is destroyed in the next step.
    Structure(f32),
    /// Sets its rounds.
    Ammo(u32),
    /// Sets its missiles.
    Missiles(u32),
    /// Gives it an [`Order::Goal`](crate::Order::Goal), but not the rest of its squadron.
    Goal(Vec3),
}

impl Intervention {
    /// Says whether the change made sense. A goal is no change of this sort.
    pub(crate) fn apply(self, ship: &mut Ship) -> bool {
        match self {
            Self::Fuel(fuel) if (0.0..=1.0).contains(&fuel) => ship.fuel = fuel,
            Self::Structure(structure) if (0.0..=1.0).contains(&structure) => ship.structure = structure,
            Self::Ammo(ammo) => ship.ammo = ammo,
            Self::Missiles(missiles) => ship.missiles = missiles,
            _ => return false,
        }
        true
    }
}
