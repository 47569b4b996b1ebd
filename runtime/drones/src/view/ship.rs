//! What a pilot knows of its own ship.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{BodyId, Contact, Kind, Team};
use crate::geometry::{roll_towards, turn_towards};
use crate::{Controls, Seat, Station};

/// How fast a ship rolls level, in radians a second. A squadron rolls with its leader.
const LEVELLING_RATE: f32 = 0.1;
/// How fast a ship rolls to the up direction that its pilot asks for, in radians a second.
const ROLLING_RATE: f32 = 0.5;
/// A ship rolls at the full [`ROLLING_RATE`] until it is within `1 / ROLL_GAIN` radians of that direction.
const ROLL_GAIN: f32 = 10.0;

/// What a ship can do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Specs {
    /// The usual speed, in metres a second.
    pub cruise: f32,
    /// The greatest speed, in metres a second.
    pub top_speed: f32,
    /// How fast the velocity can change in any direction, in metres a second each second.
    pub acceleration: f32,
    /// How fast the heading can change, in radians a second.
    pub turn_rate: f32,
    /// How far the ship sees, in metres.
    pub sight: f32,
    /// How far shots carry, in metres.
    pub gun_range: f32,
    /// The speed of a shot relative to the ship, in metres a second.
    pub shot_speed: f32,
}

impl Specs {
    /// The specs of the stock fighter.
    pub const FIGHTER: Self = Self {
        cruise: 60.0,
        top_speed: 100.0,
        acceleration: 100.0,
        turn_rate: std::f32::consts::FRAC_PI_2,
        sight: 1000.0,
        gun_range: 600.0,
        shot_speed: 600.0,
    };
}

/// How ready a ship is to leave its way for a fight. Every leaf that picks or attacks a target heeds it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, sortie::Setting, sortie::VarValue,
)]
#[non_exhaustive]
pub enum Stance {
    /// Fights whatever it sees.
    #[default]
    Aggressive,
    /// Fights, but stays within 800 m of where it should be.
    Defensive,
    /// Never leaves its way, and breaks off a fight at once.
    Passive,
}

/// A hit that a ship took from an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Blow")]
pub struct Hit {
    /// Who fired.
    pub by: BodyId,
    /// How long ago the hit struck, in seconds.
    pub ago: f32,
}

/// A ship's instruments and orders. The game writes them, and leaves only read them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ship {
    /// What others see of the ship.
    pub body: Contact,
    /// What the ship can do.
    pub specs: Specs,
    /// The share of a full tank that is left, from 0 to 1.
    pub fuel: f32,
    /// The ship's health, from 0 to 1.
    pub structure: f32,
    /// Rounds left.
    pub ammo: u32,
    /// Missiles left.
    pub missiles: u32,
    /// Whether the gun has reloaded.
    pub gun_ready: bool,
    /// Whether the launcher has reloaded.
    pub launcher_ready: bool,
    /// The point that the ship was ordered to fly to.
    pub goal: Option<Vec3>,
    /// The enemy that the ship was sent to attack, or the friend to escort.
    pub mission: Option<BodyId>,
    /// The ship's place in a [`Squadron`](crate::Squadron). With `None` the ship is its own leader.
    pub station: Option<Station>,
    /// How many ships are ahead of this ship in its [`LandingQueue`](crate::LandingQueue).
    pub queue_place: u32,
    /// How ready the ship is to fight.
    #[serde(default)]
    pub stance: Stance,
    /// Whether the ship was ordered to go home and land.
    #[serde(default)]
    pub recalled: bool,
    /// The ship's commander, even out of formation. See [`Squadron::leaders`](crate::Squadron::leaders).
    #[serde(default)]
    pub leader: Option<BodyId>,
    /// The last hit that the ship took from an enemy.
    #[serde(default)]
    pub struck: Option<Hit>,
    /// A recent hit on the ship or its squadron from beyond sight. While this is set, the shooter counts as seen.
    #[serde(default)]
    pub sniped: Option<Hit>,
    /// The ship's numbers in its flight and squadron, if it is in one. See [`Squadron::seats`](crate::Squadron::seats).
    #[serde(default)]
    pub seat: Option<Seat>,
    /// Whether the ship is built without a gun, so that it is not out of rounds when it has none.
    #[serde(default)]
    pub lacks_gun: bool,
    /// Whether the ship is built without a launcher, so that it is not out of missiles when it has none.
    #[serde(default)]
    pub lacks_launcher: bool,
}

impl Ship {
    /// Creates an undamaged and fuelled ship with no rounds, missiles or orders.
    pub fn new(body: Contact, specs: Specs) -> Self {
        Self {
            body,
            specs,
            fuel: 1.0,
            structure: 1.0,
            ammo: 0,
            missiles: 0,
            gun_ready: true,
            launcher_ready: true,
            goal: None,
            mission: None,
            station: None,
            queue_place: 0,
            stance: Stance::Aggressive,
            recalled: false,
            leader: None,
            struck: None,
            sniped: None,
            seat: None,
            lacks_gun: false,
            lacks_launcher: false,
        }
    }

    /// Creates an armed stock fighter with id 0 and team 0, at rest at the origin and heading along x.
    pub fn fighter() -> Self {
        let body =
            Contact { team: Some(Team(0)), piloted: true, ..Contact::new(BodyId(0), Kind::Drone, 4.0) };
        Self { ammo: 200, missiles: 2, ..Self::new(body, Specs::FIGHTER) }
    }

    /// Returns whether the ship has a hull of boxes, and so the right of way over small ships.
    #[inline]
    pub(crate) fn is_big(&self) -> bool {
        self.body.kind == Kind::BigShip
    }

    /// Returns whether the ship avoids `other` as a sphere. Small ships avoid hulls box by box instead.
    #[inline]
    pub(crate) fn gives_way_to(&self, other: &Contact) -> bool {
        let is_obstacle = match self.is_big() {
            true => matches!(other.kind, Kind::BigShip | Kind::Asteroid),
            false => other.is_sphere(),
        };
        is_obstacle && other.id != self.body.id
    }

    /// Moves the ship for `dt` seconds, obeying the controls as far as its specs allow. A disabled
    /// ship drifts. A game with its own physics need not call this.
    #[inline]
    pub fn fly(&mut self, controls: &Controls, dt: f32) {
        let (body, specs) = (&mut self.body, &self.specs);
        if !body.disabled {
            if let Some(wanted) = controls.velocity.filter(|wanted| wanted.is_finite()) {
                let wanted = wanted.clamp_length_max(specs.top_speed);
                body.velocity = body.velocity.move_towards(wanted, specs.acceleration * dt);
            }
            if let Some(wanted) = controls.heading.and_then(Vec3::try_normalize) {
                let rate = controls.turn_rate.map_or(specs.turn_rate, |rate| rate.min(specs.turn_rate));
                let (wanted_up, rolling) = match controls.up.filter(|up| up.is_finite()) {
                    Some(up) => (up * ROLL_GAIN, ROLLING_RATE.min(rate)),
                    None => (Vec3::Y, LEVELLING_RATE.min(0.5 * rate)),
                };
                body.heading = turn_towards(body.heading, body.up, wanted, rate * dt);
                body.up = roll_towards(body.heading, body.up, wanted_up, rolling * dt);
            }
        }
        body.at += body.velocity * dt;
    }
}
