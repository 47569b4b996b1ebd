//! The people of the village, and what they can do to it.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};
use sortie::{AgentId, EntityId, Host, Setting, VarValue};

use crate::map::Map;

pub(crate) struct Stealth;

impl Host for Stealth {
    type Agent<'a> = &'a Person;
    type World<'w> = World;
    type Command = Command;
}

#[derive(Clone, Copy, PartialEq, Eq, Setting, Serialize, Deserialize)]
pub(crate) enum Side {
    Guards,
    Villagers,
    Thieves,
}

/// Work for one villager.
#[derive(Clone, Copy, VarValue)]
pub(crate) enum Job {
    Field,
    Well,
    Mill,
}

impl Job {
    pub(crate) const ALL: [Self; 3] = [Self::Field, Self::Well, Self::Mill];

    pub(crate) fn place(self) -> Vec2 {
        match self {
            Self::Field => vec2(-8.0, -14.0),
            Self::Well => vec2(-7.0, -10.0),
            Self::Mill => vec2(-20.0, -5.0),
        }
    }

    /// Returns the pay, in coins a day.
    pub(crate) fn wage(self) -> f32 {
        match self {
            Self::Field => 6.0,
            Self::Well => 5.0,
            Self::Mill => 2.0,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Person {
    pub(crate) id: AgentId,
    pub(crate) name: String,
    pub(crate) side: Side,
    /// The position, in metres.
    pub(crate) place: Vec2,
    /// The velocity in the last step, in metres a second.
    pub(crate) velocity: Vec2,
    pub(crate) facing: Vec2,
    /// The range of the last `Look`, in metres.
    pub(crate) sight: f32,
    /// The fraction of `hit_points` that is left, from 0 to 1.
    pub(crate) health: f32,
    /// The damage that takes `health` from 1 to 0.
    pub(crate) hit_points: f32,
    pub(crate) is_hidden: bool,
    pub(crate) has_chest: bool,
    /// The text of the last `Tell`, and its time in seconds.
    pub(crate) news: Option<(String, f64)>,
}

impl Person {
    /// Returns true if the person has lost all health, and with it their agent.
    pub(crate) fn is_out(&self) -> bool {
        self.health <= 0.0
    }

    pub(crate) fn is_visible(&self) -> bool {
        !self.is_hidden && !self.is_out()
    }
}

/// The world that leaves read. Trees refer to a person by an `EntityId`, which is an index into `people`.
#[derive(Default)]
pub(crate) struct World {
    pub(crate) map: Map,
    pub(crate) people: Vec<Person>,
    /// The largest fraction by which a blow is harder or softer than its `damage`.
    pub(crate) luck: f32,
}

impl World {
    pub(crate) fn person(&self, entity: Option<EntityId>) -> Option<&Person> {
        self.people.get(usize::try_from(entity?.0).ok()?)
    }

    /// Returns the people within `radius` of `spot` who are not out, each with their entity id.
    pub(crate) fn near(&self, spot: Vec2, radius: f32) -> impl Iterator<Item = (EntityId, &Person)> {
        let people = (0..).map(EntityId).zip(&self.people);
        people.filter(move |(_, person)| !person.is_out() && person.place.distance(spot) <= radius)
    }
}

/// A change that a leaf requests. Leaves only read the world, and the game applies their commands after the
/// tick.
pub(crate) enum Command {
    MoveTo(Vec2),
    SetHidden(bool),
    SetSight(f32),
    Tell(String),
    Heal,
    Strike { victim: AgentId, damage: f32 },
    Noise { spot: Vec2, radius: f32 },
    Stun { radius: f32, seconds: f32 },
}
