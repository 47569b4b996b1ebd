//! The people of the village, and what they can do to it.

use glam::Vec2;
use sortie::{AgentId, EntityId, Host, Setting};

pub(crate) struct Stealth;

impl Host for Stealth {
    type Agent<'a> = &'a Person;
    type World<'w> = Village;
    type Command = Command;
}

#[derive(Clone, Copy, PartialEq, Eq, Setting)]
pub(crate) enum Side {
    Guards,
    Villagers,
    Thieves,
}

pub(crate) struct Person {
    pub(crate) id: AgentId,
    pub(crate) name: &'static str,
    pub(crate) side: Side,
    /// The position, in metres.
    pub(crate) place: Vec2,
    /// The fraction of `hit_points` that is left, from 0 to 1.
    pub(crate) health: f32,
    /// The damage that takes `health` from 1 to 0.
    pub(crate) hit_points: f32,
    pub(crate) is_hidden: bool,
}

/// The world that leaves read. Trees refer to a person by an `EntityId`, which is an index into `people`.
#[derive(Default)]
pub(crate) struct Village {
    pub(crate) people: Vec<Person>,
}

impl Village {
    pub(crate) fn person(&self, entity: Option<EntityId>) -> Option<&Person> {
        self.people.get(usize::try_from(entity?.0).ok()?)
    }

    /// Returns the people within `radius` of `spot`, each with their entity id.
    pub(crate) fn near(&self, spot: Vec2, radius: f32) -> impl Iterator<Item = (EntityId, &Person)> {
        (0..).map(EntityId).zip(&self.people).filter(move |(_, person)| person.place.distance(spot) <= radius)
    }
}

/// A change that a leaf requests. Leaves only read the village, and the game applies their commands after the tick.
pub(crate) enum Command {
    MoveTo(Vec2),
    SetHidden(bool),
    Tell(String),
    Heal,
    Strike { victim: AgentId, damage: f32 },
    Noise { spot: Vec2, radius: f32 },
    Stun { radius: f32, seconds: f32 },
}
