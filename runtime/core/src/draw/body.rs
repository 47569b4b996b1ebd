//! The things in a drawing that keep their identity from one moment to the next.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Color, Point, point};
use crate::AgentId;

/// Whom a body or a mark stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Subject {
    /// An agent of the engine.
    Agent(AgentId),
    /// Anything else, by an id of the game's own.
    Thing(u64),
}

impl From<AgentId> for Subject {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent(agent) => agent.fmt(f),
            Self::Thing(id) => write!(f, "#{id}"),
        }
    }
}

/// How a body is painted. On a flat map each look is seen from above.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Look {
    /// A disc or a ball, with a nose if the body faces anywhere.
    #[default]
    Pawn,
    /// A flat, symmetric vehicle. The points are half of its outline, nose first, each forward and to the side in
    /// units of the body's radius.
    Craft(Cow<'static, [[f32; 2]]>),
    /// Boxes that move and turn with the body.
    Boxes(Arc<[Cuboid]>),
    /// A rough ball.
    Rock,
    /// A small light, which is seen from the side that it faces.
    Lamp,
}

/// A box in a body's own frame, in which x is forward and y is up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cuboid {
    /// The middle of the box.
    pub center: Point,
    /// Half of its size along each axis.
    pub half: Point,
}

/// An agent or another thing, at one moment. A body with an agent or a name can be selected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use = "add it to a drawing"]
pub struct Body {
    /// Its identity, which no other body in the drawing shares.
    pub subject: Subject,
    /// The agent that decides for it.
    pub agent: Option<AgentId>,
    /// Its name. The default is the agent's [name](crate::Engine::set_name).
    pub name: Option<Arc<str>>,
    /// Its position.
    pub at: Point,
    /// Its velocity in units a second, with which the view moves it smoothly between steps.
    pub velocity: Point,
    /// The direction in which it faces, or zero.
    pub facing: Point,
    /// The direction of its top, in a 3D view.
    pub up: Point,
    /// Its size.
    pub radius: f32,
    /// Its colour. Bodies of one colour are taken to be on one side.
    pub color: Color,
    /// How it is painted.
    pub look: Look,
    /// Its health, from 0 to 1.
    pub health: Option<f32>,
    /// Why it is not in the world now, such as "landed". It is then listed, but not painted.
    pub absence: Option<Cow<'static, str>>,
    /// Whether it is painted pale, as when it sleeps or is stunned.
    pub is_dimmed: bool,
}

impl Body {
    /// Creates the body of an agent: a white pawn with a radius of 0.5.
    pub fn agent<const N: usize>(agent: AgentId, at: impl Into<[f32; N]>) -> Self {
        Self { subject: agent.into(), agent: Some(agent), ..Self::thing(0, at) }
    }

    /// Creates a body that is known by the game's own `id`. Use [`run_by`](Self::run_by) if it has an agent for only
    /// a part of its life.
    pub fn thing<const N: usize>(id: u64, at: impl Into<[f32; N]>) -> Self {
        Self {
            subject: Subject::Thing(id),
            agent: None,
            name: None,
            at: point(at),
            velocity: [0.0; 3],
            facing: [0.0; 3],
            up: [0.0, 1.0, 0.0],
            radius: 0.5,
            color: Color::WHITE,
            look: Look::Pawn,
            health: None,
            absence: None,
            is_dimmed: false,
        }
    }

    /// Sets the [`agent`](#structfield.agent).
    pub fn run_by(self, agent: Option<AgentId>) -> Self {
        Self { agent, ..self }
    }

    /// Sets the [`name`](#structfield.name).
    ///
    /// ```
    /// let name = String::from("Ann");
    /// let body = sortie::draw::Body::thing(1, [0.0, 0.0]).name(&name);
    /// assert_eq!(body.name.as_deref(), Some("Ann"));
    /// ```
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self { name: Some(name.as_ref().into()), ..self }
    }

    /// Sets the [`velocity`](#structfield.velocity).
    pub fn velocity<const N: usize>(self, velocity: impl Into<[f32; N]>) -> Self {
        Self { velocity: point(velocity), ..self }
    }

    /// Sets the [`facing`](#structfield.facing).
    pub fn facing<const N: usize>(self, direction: impl Into<[f32; N]>) -> Self {
        Self { facing: point(direction), ..self }
    }

    /// Sets the direction that is [`up`](#structfield.up).
    pub fn up(self, direction: impl Into<Point>) -> Self {
        Self { up: direction.into(), ..self }
    }

    /// Sets the [`radius`](#structfield.radius).
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the [`color`](#structfield.color).
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the [`look`](#structfield.look).
    pub fn look(self, look: Look) -> Self {
        Self { look, ..self }
    }

    /// Sets the [`health`](#structfield.health).
    pub fn health(self, fraction: f32) -> Self {
        Self { health: Some(fraction), ..self }
    }

    /// Sets the [`absence`](#structfield.absence).
    pub fn absent(self, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { absence: Some(reason.into()), ..self }
    }

    /// Sets [`is_dimmed`](#structfield.is_dimmed).
    pub fn dimmed(self, is_dimmed: bool) -> Self {
        Self { is_dimmed, ..self }
    }

    /// Returns true if the body has an agent or a name.
    pub fn is_selectable(&self) -> bool {
        self.agent.is_some() || self.name.is_some()
    }
}
