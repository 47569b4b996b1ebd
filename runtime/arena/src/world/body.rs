//! One ship, asteroid or hard point.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie::{AgentId, GroupId};
use sortie_drones::{BodyId, Contact, Kind, Ship};

use super::Cause;
use crate::limits::MAX_TEAMS;

/// Whether a body is in the game, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fate {
    /// The body has yet to appear.
    Expected,
    /// The body is in the game.
    Alive,
    /// The body was shot down, or crashed.
    Destroyed,
    /// The ship has landed. It returns to the game if it is rearmed.
    Recovered,
}

/// A ship, asteroid or hard point. A body that has left the game keeps its last state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub(crate) ship: Ship,
    pub(crate) fate: Fate,
    pub(crate) agent: Option<AgentId>,
    /// An index into the world's classes. Asteroids and hard points have none.
    pub(crate) class: Option<usize>,
    pub(crate) name: Option<String>,
    /// The index of the ship's squadron, and of its flight within the squadron.
    pub(crate) seat: Option<(u32, u32)>,
    pub(crate) mount: Option<Mount>,
    /// The damage that takes the body from full structure to none.
    pub(crate) strength: f32,
    /// This field and the next two are step numbers.
    pub(crate) disabled_until: u64,
    pub(crate) gun_ready_at: u64,
    pub(crate) launcher_ready_at: u64,
    /// The last step in which a collision damaged the body.
    pub(crate) crashed_at: Option<u64>,
    pub(crate) gear_down: bool,
    pub(crate) touched_down: bool,
    /// A copy of the pilot's target at the end of the last step. Other ships read this while pilots are being
    /// changed.
    #[serde(default)]
    pub(crate) target: Option<BodyId>,
    /// The ranks of the orders that set the goal and the mission: see [`Unit`](super::Unit).
    #[serde(default)]
    pub(crate) goal_rank: u8,
    #[serde(default)]
    pub(crate) mission_rank: u8,
    /// The scrambler hits that have built up and not yet faded, and the step at which that amount was computed.
    #[serde(default)]
    pub(crate) charge: (f32, u64),
    /// The cause and the attacker of the damage that destroyed the body.
    #[serde(default)]
    pub(crate) death_blow: Option<(Cause, BodyId)>,
    /// The number of the ship's squadron, swarm or lone self among the scenario's records, if each is a group.
    #[serde(default)]
    pub(crate) own_group: Option<u32>,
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
            own_group: None,
        }
    }

    /// Returns the body's id, which is its index in [`Arena::bodies`](crate::Arena::bodies).
    #[inline]
    pub fn id(&self) -> BodyId {
        self.ship.body.id
    }

    /// Returns the body's kind, class, team, position and motion.
    #[inline]
    pub fn contact(&self) -> &Contact {
        &self.ship.body
    }

    /// Returns the body's fuel, ammo, structure and orders. For a hard point only the structure is meaningful, and
    /// for an asteroid none of these are.
    pub fn ship(&self) -> &Ship {
        &self.ship
    }

    /// Returns whether the body is in the game, and if not, why.
    pub fn fate(&self) -> Fate {
        self.fate
    }

    /// Returns whether the body is in the game.
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.fate == Fate::Alive
    }

    /// Returns whether the body is a drone or a big ship.
    pub fn is_ship(&self) -> bool {
        self.class.is_some()
    }

    /// Returns the ship's agent in the engine, or `None` if the ship has no tree or has left the game for good.
    pub fn agent(&self) -> Option<AgentId> {
        self.agent
    }

    /// Returns the body's engine group: its team's, or with `groups: Squadron` its squadron's. The ships of a group
    /// share vars and claims, and receive each other's `Send`.
    ///
    /// These groups count down from `u64::MAX`, which leaves the small ids for your own groups.
    pub fn group(&self) -> GroupId {
        let own = self.own_group.map(|index| MAX_TEAMS as u64 + u64::from(index));
        let number = own.or(self.contact().team.map(|team| team.0.into()));
        number.map_or(GroupId::COMMON, |number| GroupId::new(u64::MAX - number))
    }

    /// Returns the name that the scenario gave the ship. A squadron's name goes to its first ship.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Returns the index of the ship's squadron, and of its flight within the squadron.
    pub fn squadron_and_flight(&self) -> Option<(u32, u32)> {
        self.seat
    }

    /// Returns the ship that a hard point is mounted on.
    pub fn mounted_on(&self) -> Option<BodyId> {
        self.mount.map(|mount| mount.on)
    }

    pub(crate) fn hurt(&mut self, damage: f32, cause: Cause, by: BodyId) {
        if self.ship.body.kind != Kind::Asteroid {
            // Rounding to 1/1024 of a point makes hits that add up to a threshold reach it exactly.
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
