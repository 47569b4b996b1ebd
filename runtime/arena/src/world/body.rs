//! One ship, asteroid or hard point.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie::{AgentId, GroupId};
use sortie_drones::{BodyId, Contact, Kind, Ship};

use super::Cause;

/// Whether a body is in the game, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fate {
    /// It appears later.
    Expected,
    /// It is in the game.
    Alive,
    /// It was shot down, or crashed.
    Destroyed,
    /// It landed. If its carrier rearms it, it will be back.
    Recovered,
}

/// A ship, asteroid or hard point. One that has left the game keeps its last state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub(crate) ship: Ship,
    pub(crate) fate: Fate,
    pub(crate) agent: Option<AgentId>,
    /// An index into the world's classes. Asteroids and hard points have none.
    pub(crate) class: Option<usize>,
    pub(crate) name: Option<String>,
    /// Squadron and flight.
    pub(crate) seat: Option<(u32, u32)>,
    pub(crate) mount: Option<Mount>,
    /// The damage that takes it from full structure to none.
    pub(crate) strength: f32,
    /// These three count steps.
    pub(crate) disabled_until: u64,
    pub(crate) gun_ready_at: u64,
    pub(crate) launcher_ready_at: u64,
    /// The last step in which it was hurt by a collision.
    pub(crate) crashed_at: Option<u64>,
    pub(crate) gear_down: bool,
    pub(crate) touched_down: bool,
    /// Its pilot's target as the last step ended, for others to read while pilots think.
    #[serde(default)]
    pub(crate) target: Option<BodyId>,
    /// How far down the chain of command its goal and its mission came from: see [`Unit`](super::Unit).
    #[serde(default)]
    pub(crate) goal_rank: u8,
    #[serde(default)]
    pub(crate) mission_rank: u8,
    /// The scramblers' hits that still tell, as of a step.
    #[serde(default)]
    pub(crate) charge: (f32, u64),
    /// What took the last of its structure.
    #[serde(default)]
    pub(crate) death_blow: Option<(Cause, BodyId)>,
}

impl Body {
    pub(crate) fn new(ship: Ship, class: Option<usize>, strength: f32) -> Self {
        Self {
            ship,
            fate: Fate::Alive,
            agent: None,
            class,
            name: None,
            seat: None,
            mount: None,
            strength,
            disabled_until: 0,
            gun_ready_at: 0,
            launcher_ready_at: 0,
            crashed_at: None,
            gear_down: false,
            touched_down: false,
            target: None,
            goal_rank: 0,
            mission_rank: 0,
            charge: (0.0, 0),
            death_blow: None,
        }
    }

    /// Its id, which is its place in [`Arena::bodies`](crate::Arena::bodies).
    #[inline]
    pub fn id(&self) -> BodyId {
        self.ship.body.id
    }

    /// Its kind, class, team, place and motion.
    #[inline]
    pub fn contact(&self) -> &Contact {
        &self.ship.body
    }

    /// Its fuel, ammo, structure and orders. Only the structure means anything for a hard point, and nothing for an asteroid.
    pub fn ship(&self) -> &Ship {
        &self.ship
    }

    /// Whether it is in the game, and if not, why.
    pub fn fate(&self) -> Fate {
        self.fate
    }

    /// Whether it is in the game.
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.fate == Fate::Alive
    }

    /// Whether it is a drone or a big ship.
    pub fn is_ship(&self) -> bool {
        self.class.is_some()
    }

    /// Its agent in the engine, until it leaves the game for good. A ship without a tree has none.
    pub fn agent(&self) -> Option<AgentId> {
        self.agent
    }

    /// The group of its team, whose ships have the same shared vars and claims, and hear each other's `Send`.
    ///
    /// The numbers count down from `u64::MAX`, which leaves the small ones for groups of your own.
    pub fn group(&self) -> GroupId {
        self.contact().team.map_or(GroupId::COMMON, |team| GroupId::new(u64::MAX - u64::from(team.0)))
    }

    /// The name that the scenario gave it. A squadron's name goes to its first ship.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The numbers of its squadron, and of its flight within that.
    pub fn squadron_and_flight(&self) -> Option<(u32, u32)> {
        self.seat
    }

    /// The ship that a hard point is on.
    pub fn mounted_on(&self) -> Option<BodyId> {
        self.mount.map(|mount| mount.on)
    }

    pub(crate) fn hurt(&mut self, damage: f32, cause: Cause, by: BodyId) {
        if self.ship.body.kind != Kind::Asteroid {
            // Whole 1024ths of a point, so that hits which add up to a threshold land on it and not beside it.
            let left = ((self.ship.structure * self.strength - damage) * 1024.0).round() / 1024.0;
            self.ship.structure = (left / self.strength).clamp(0.0, self.ship.structure);
            if self.ship.structure <= 0.0 {
                self.death_blow.get_or_insert((cause, by));
            }
        }
    }
}

/// Where a hard point sits, in its ship's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mount {
    pub(crate) on: BodyId,
    pub(crate) at: Vec3,
    pub(crate) outward: Vec3,
}

impl Mount {
    pub(crate) fn carry(&self, point: &mut Contact, owner: &Contact) {
        let frame = owner.frame();
        point.at(frame.to_world(self.at)).facing(frame.direction_to_world(self.outward));
        point.velocity = owner.velocity;
    }
}
