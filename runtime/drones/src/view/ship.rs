//! What a pilot knows of its own ship.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{BodyId, Contact, Kind, Team};
use crate::geometry::{roll_towards, turn_towards};
use crate::{Controls, Station};

/// How fast a ship rolls its roof back to y, in radians a second. A squadron rolls with its leader.
const LEVELLING_RATE: f32 = 0.1;
/// How fast it rolls to a roof that its pilot asks for.
const ROLLING_RATE: f32 = 0.5;
/// It rolls at that full rate until it is within one part in this many of a radian.
const FIRMNESS: f32 = 10.0;

/// What a ship can do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Specs {
    /// Its usual speed, in metres a second.
    pub cruise: f32,
    /// In metres a second.
    pub top_speed: f32,
    /// How fast its velocity can change in any direction, in metres a second each second.
    pub acceleration: f32,
    /// How fast its heading can change, in radians a second.
    pub turn_rate: f32,
    /// How far it sees, in metres.
    pub sight: f32,
    /// How far its shots carry, in metres.
    pub gun_range: f32,
    /// How fast its shots leave it, in metres a second.
    pub shot_speed: f32,
}

impl Specs {
    /// The stock fighter's.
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

/// An enemy's hit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    /// Who fired.
    pub by: BodyId,
    /// How long ago it struck, in seconds.
    pub ago: f32,
}

/// A ship's instruments and orders. The game writes them, and leaves only read them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ship {
    /// What others see of it.
    pub body: Contact,
    /// What it can do.
    pub specs: Specs,
    /// From 0 to 1.
    pub fuel: f32,
    /// From 0 to 1.
    pub structure: f32,
    /// Rounds left.
    pub ammo: u32,
    /// Missiles left.
    pub missiles: u32,
    /// Whether the gun has reloaded.
    pub gun_ready: bool,
    /// Whether the launcher has reloaded.
    pub launcher_ready: bool,
    /// Where it was sent.
    pub goal: Option<Vec3>,
    /// The enemy that it was sent to attack, or the friend to escort.
    pub mission: Option<BodyId>,
    /// Its place in a [`Squadron`](crate::Squadron). Without one it is its own leader.
    pub station: Option<Station>,
    /// How many ships are ahead of it in its [`LandingQueue`](crate::LandingQueue).
    pub queue_place: u32,
    /// How ready it is to fight.
    #[serde(default)]
    pub stance: Stance,
    /// Whether it was told to go home and land.
    #[serde(default)]
    pub recalled: bool,
    /// The ship that it answers to, in formation or not: see [`Squadron::leaders`](crate::Squadron::leaders).
    #[serde(default)]
    pub leader: Option<BodyId>,
    /// The last hit that it took from an enemy.
    #[serde(default)]
    pub struck: Option<Blow>,
    /// A recent hit on it or its squadron from beyond sight. While it is set, the shooter counts as seen.
    #[serde(default)]
    pub sniped: Option<Blow>,
}

impl Ship {
    /// A sound, fuelled and unarmed ship with no orders.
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
        }
    }

    /// An armed stock fighter with id 0 and team 0, at rest at the origin, heading along x.
    pub fn fighter() -> Self {
        let body =
            Contact { team: Some(Team(0)), piloted: true, ..Contact::new(BodyId(0), Kind::Drone, 4.0) };
        Self { ammo: 200, missiles: 2, ..Self::new(body, Specs::FIGHTER) }
    }

    /// Whether it has a hull of boxes, and so the right of way over small ships.
    #[inline]
    pub(crate) fn is_big(&self) -> bool {
        self.body.kind == Kind::BigShip
    }

    /// Whether it steers round `other`, taken as a sphere. Small ships take hulls box by box instead.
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
                let (roof, rolling) = match controls.up.filter(|up| up.is_finite()) {
                    Some(up) => (up * FIRMNESS, ROLLING_RATE.min(rate)),
                    None => (Vec3::Y, LEVELLING_RATE.min(0.5 * rate)),
                };
                body.heading = turn_towards(body.heading, body.up, wanted, rate * dt);
                body.up = roll_towards(body.heading, body.up, roof, rolling * dt);
            }
        }
        body.at += body.velocity * dt;
    }
}
