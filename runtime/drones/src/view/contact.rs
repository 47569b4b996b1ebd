//! What anyone can see of a body.

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie::{EntityId, Symbol};

use crate::geometry::Frame;

/// The game's id for a body. Ties between bodies are broken by id.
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

/// A team. Every other team is its enemy, unless the two share a [`Contact::alliance`].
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

/// A body as others see it. A body is any ship, hard point or asteroid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
// Leaves copy a contact and read it at once. That stalls the processor unless each vector lies within one of the
// 16-byte pieces of the copy, so the order of the fields is fixed.
#[repr(C)]
pub struct Contact {
    /// The position of the centre, in metres.
    pub at: Vec3,
    /// The radius, in metres. A big ship lies wholly within it.
    pub radius: f32,
    /// The velocity, in metres a second.
    pub velocity: Vec3,
    /// The body's team, if it has a team.
    pub team: Option<Team>,
    /// The unit vector along the nose.
    pub heading: Vec3,
    /// The team that stands for the body's alliance, if it is in one. Give all allies the same, such as the first
    /// of their teams.
    #[serde(default)]
    pub alliance: Option<Team>,
    /// The unit vector of the body's up axis, perpendicular to the heading.
    pub up: Vec3,
    /// The kind of body.
    pub kind: Kind,
    /// Whether the body is disabled for now, so that it drifts and cannot fire.
    pub disabled: bool,
    /// Whether the body has a pilot, and so can be expected to do half of a dodge.
    pub piloted: bool,
    /// The game's id for the body.
    pub id: BodyId,
    /// The name of the body's class, for target weights.
    pub class: Symbol,
}

impl Contact {
    /// Creates a body with no team, at rest at the origin and heading along x.
    pub fn new(id: BodyId, kind: Kind, radius: f32) -> Self {
        Self {
            id,
            kind,
            team: None,
            alliance: None,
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

    /// Sets the position.
    pub fn at(&mut self, at: impl Into<Vec3>) -> &mut Self {
        self.at = at.into();
        self
    }

    /// Turns the nose along `heading`, and rolls the body as level as possible.
    pub fn facing(&mut self, heading: impl Into<Vec3>) -> &mut Self {
        let frame = Frame::level(self.at, heading.into().normalize_or(self.heading));
        (self.heading, self.up) = (frame.forward, frame.up);
        self
    }

    /// Sets the velocity, and turns the nose along it.
    pub fn flying(&mut self, velocity: impl Into<Vec3>) -> &mut Self {
        self.velocity = velocity.into();
        self.facing(self.velocity)
    }

    /// Returns the body's local coordinate frame.
    #[inline]
    pub fn frame(&self) -> Frame {
        Frame { origin: self.at, forward: self.heading, up: self.up }
    }

    /// Returns the side that the body fights on: its alliance, or else its team.
    #[inline]
    pub fn side(&self) -> Option<Team> {
        self.alliance.or(self.team)
    }

    /// Returns whether both bodies have a side, and the sides differ.
    #[inline]
    pub fn is_enemy_of(&self, other: &Contact) -> bool {
        matches!((self.side(), other.side()), (Some(ours), Some(theirs)) if ours != theirs)
    }

    /// Returns whether `other` is a different body of the same side.
    #[inline]
    pub fn is_friend_of(&self, other: &Contact) -> bool {
        self.side().is_some() && self.side() == other.side() && self.id != other.id
    }

    /// Returns whether the body is dodged as a sphere. Hard points are not, as they count as part of their hull.
    #[inline]
    pub fn is_sphere(&self) -> bool {
        matches!(self.kind, Kind::Drone | Kind::Asteroid)
    }
}
