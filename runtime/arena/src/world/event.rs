//! The events of a step, and the changes that can be made to a ship from outside.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_drones::{BodyId, Ship};

/// Something that happened in a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The kind of event.
    #[serde(rename = "event")]
    pub kind: EventKind,
    /// The body that fired or collided. For the other kinds of event, the ship that it happened to.
    pub by: BodyId,
    /// The body that was aimed at, hit or collided with. For a landing or a launch, the carrier.
    pub target: Option<BodyId>,
    /// The position of the event.
    pub at: Vec3,
    /// The weapon of a hit, or the cause of a ship's destruction.
    #[serde(default)]
    pub cause: Option<Cause>,
    /// The damage of a hit, in points.
    #[serde(default)]
    pub damage: Option<f32>,
    /// The body that destroyed a ship, or that the ship crashed into.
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
    /// The loss of the ship that the body was mounted on or aboard.
    ShipLost,
    /// A cue, or an [`Intervention`].
    Script,
}

/// The kinds of [`Event`].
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
    /// Sets the ship's fuel, from 0 to 1.
    Fuel(f32),
    /// Sets the ship's structure, from 0 to 1. At 0 the ship is destroyed in the next step.
    Structure(f32),
    /// Sets the ship's gun ammunition.
    Ammo(u32),
    /// Sets the ship's number of missiles.
    Missiles(u32),
    /// Gives an [`Order::Goal`](crate::Order::Goal) to this ship alone, and not to the rest of its squadron.
    Goal(Vec3),
}

impl Intervention {
    /// Applies the change. Returns `false` for a value out of range, and for `Goal`, which the caller must give as
    /// an order.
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
