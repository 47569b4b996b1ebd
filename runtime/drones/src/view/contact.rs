//! What anyone can see of a body.

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie::{EntityId, Symbol};

use crate::geometry::Frame;

/// The game's name for a body. Ties between bodies break by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(pub u64);

impl From<EntityId> for BodyId {
    fn from(EntityId(id): EntityId) -> Self {
        Self(id)
    }
}

impl From<BodyId> for EntityId {
    fn from(BodyId(id): BodyId) -> Self {
        Self(id)
    }
}

impl fmt::Display for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A side. Every other side is its enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Team(pub u16);

/// The sorts of body that pilots tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// A small ship, shaped as a sphere.
    Drone,
    /// A ship with a hull of boxes.
    BigShip,
    /// A part of a big ship that can be destroyed by itself. Its heading points out of the hull.
    HardPoint,
    /// A sphere that belongs to nobody.
    Asteroid,
}

/// A body as others see it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// Which body this is.
    pub id: BodyId,
    /// Its sort.
    pub kind: Kind,
    /// Its side, if it has one.
    pub team: Option<Team>,
    /// The name of its class, for target weights.
    pub class: Symbol,
    /// Its centre, in metres.
    pub at: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// The unit vector along its nose.
    pub heading: Vec3,
    /// The unit vector out of its roof, square to the heading.
    pub up: Vec3,
    /// In metres. A big ship lies wholly within it.
    pub radius: f32,
    /// Whether it drifts and holds fire for now.
    pub disabled: bool,
    /// Whether somebody flies it, and so can be expected to do half of a dodge.
    pub piloted: bool,
}

impl Contact {
    /// A body of no team at rest at the origin, heading along x.
    pub fn new(id: BodyId, kind: Kind, radius: f32) -> Self {
        Self {
            id,
            kind,
            team: None,
            class: Symbol::default(),
            at: Vec3::ZERO,
            velocity: Vec3::ZERO,
            heading: Vec3::X,
            up: Vec3::Y,
            radius,
            disabled: false,
            piloted: false,
        }
    }

    /// Moves it.
    pub fn at(&mut self, at: impl Into<Vec3>) -> &mut Self {
        self.at = at.into();
        self
    }

    /// Turns its nose along `heading`, with its roof as nearly up as can be.
    pub fn facing(&mut self, heading: impl Into<Vec3>) -> &mut Self {
        let frame = Frame::level(self.at, heading.into().normalize_or(self.heading));
        (self.heading, self.up) = (frame.forward, frame.up);
        self
    }

    /// Sets it flying nose first.
    pub fn flying(&mut self, velocity: impl Into<Vec3>) -> &mut Self {
        self.velocity = velocity.into();
        self.facing(self.velocity)
    }

    /// Its own axes.
    #[inline]
    pub fn frame(&self) -> Frame {
        Frame { origin: self.at, forward: self.heading, up: self.up }
    }

    /// Whether both have a side, and not the same.
    #[inline]
    pub fn is_enemy_of(&self, other: &Contact) -> bool {
        matches!((self.team, other.team), (Some(ours), Some(theirs)) if ours != theirs)
    }

    /// Whether they are two bodies of one side.
    #[inline]
    pub fn is_friend_of(&self, other: &Contact) -> bool {
        self.team.is_some() && self.team == other.team && self.id != other.id
    }

    /// Whether it is dodged as a sphere. Hard points count as part of their hull.
    #[inline]
    pub fn is_sphere(&self) -> bool {
        matches!(self.kind, Kind::Drone | Kind::Asteroid)
    }
}
