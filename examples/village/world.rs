//! The people of the village, and what they can do to it.

use glam::Vec2;
use sortie::{AgentId, EntityId, Host, Setting};

pub(crate) struct Stealth;

impl Host for Stealth {
    type Agent<'a> = &'a Person;
    type World<'w> = Village;
    type Command = Deed;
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
    /// In metres.
    pub(crate) place: Vec2,
    /// From 0 to 1.
    pub(crate) health: f32,
    /// The damage that takes all of it.
    pub(crate) hit_points: f32,
    pub(crate) is_hidden: bool,
}

/// A tree knows a person as an entity, which is their index here.
#[derive(Default)]
pub(crate) struct Village {
    pub(crate) people: Vec<Person>,
}

impl Village {
    pub(crate) fn person(&self, entity: Option<EntityId>) -> Option<&Person> {
        self.people.get(usize::try_from(entity?.0).ok()?)
    }

    /// Those within `radius` of `spot`, each with its entity.
    pub(crate) fn near(&self, spot: Vec2, radius: f32) -> impl Iterator<Item = (EntityId, &Person)> {
        (0..).map(EntityId).zip(&self.people).filter(move |(_, person)| person.place.distance(spot) <= radius)
    }
}

/// Leaves only read the village. The game does these after the tick.
pub(crate) enum Deed {
    MoveTo(Vec2),
    SetHidden(bool),
    Tell(String),
    Heal,
    Strike { victim: AgentId, damage: f32 },
    Noise { spot: Vec2, radius: f32 },
    Stun { radius: f32, seconds: f32 },
}
