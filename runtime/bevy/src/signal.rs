//! Events for trees, from Bevy's messages and observers.

use std::marker::PhantomData;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{Engine, Error, GroupId, Host, Recipient, Value};

use crate::{Brain, Trees};

/// One of the events that the game's [`Leaves`](sortie::Leaves) declare, on its way to a tree's `On`.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Signal {
    to: Audience,
    letter: Letter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Audience {
    Entity(Entity),
    Group(GroupId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Letter {
    pub(crate) event: String,
    pub(crate) value: Option<Value>,
}

impl Signal {
    /// For the brain of `entity`. It is dropped if there is none.
    pub fn to(entity: Entity, event: impl Into<String>) -> Self {
        Self { to: Audience::Entity(entity), letter: Letter { event: event.into(), value: None } }
    }

    /// For each brain in `group`.
    pub fn to_group(group: GroupId, event: impl Into<String>) -> Self {
        Self { to: Audience::Group(group), letter: Letter { event: event.into(), value: None } }
    }

    /// With the value that the event is declared to carry.
    pub fn with(mut self, value: impl Into<Value>) -> Self {
        self.letter.value = Some(value.into());
        self
    }
}

impl<H: Host> Trees<H> {
    pub(crate) fn deliver(&mut self, to: impl Into<Recipient>, Letter { event, value }: &Letter) {
        let sent: Result<(), Error> = match *value {
            Some(value) => self.engine_mut().send_with(to, event, value),
            None => self.engine_mut().send(to, event),
        };
        if let Err(error) = sent {
            self.complain("cannot send an event", &error);
        }
    }
}

impl<H: Host> Trees<H>
where
    Engine<H>: Send,
{
    /// Sends an event, which arrives as each recipient's next tick starts. A brain that is still waiting for
    /// its tree gets it in its first. An event that is not declared so is logged as an error.
    ///
    /// # Panics
    /// If the app has no plugin for this host.
    pub fn send(world: &mut World, Signal { to, letter }: Signal) {
        let mut trees = world.resource_mut::<Self>();
        let waiting: Vec<Entity> = match to {
            Audience::Entity(entity) => match trees.roll.agents.get(&entity) {
                Some(&agent) => return trees.deliver(agent, &letter),
                None => vec![entity],
            },
            Audience::Group(group) => {
                trees.deliver(group, &letter);
                trees.roll.waiting.keys().copied().collect()
            }
        };
        for entity in waiting {
            if let Some(mut brain) = world.get_mut::<Brain<H>>(entity)
                && [Audience::Entity(entity), Audience::Group(brain.mind.group)].contains(&to)
            {
                brain.mind.keep(letter.clone());
            }
        }
    }
}

type Reader = Box<dyn FnMut(&World, &mut Vec<Signal>) + Send + Sync>;

/// A reader for each type of message. They are no systems, as a save must catch up with them first.
#[derive(Resource)]
pub(crate) struct Readers<H: Host>(Vec<Reader>, PhantomData<fn(H)>);

impl<H: Host> Readers<H> {
    pub(crate) fn new() -> Self {
        Self(Vec::new(), PhantomData)
    }

    pub(crate) fn add<M: Message>(
        &mut self,
        translate: impl Fn(&M) -> Option<Signal> + Send + Sync + 'static,
    ) {
        let mut cursor = MessageCursor::<M>::default();
        self.0.push(Box::new(move |world, signals| {
            if let Some(messages) = world.get_resource::<Messages<M>>() {
                signals.extend(cursor.read(messages).filter_map(&translate));
            }
        }));
    }

    /// The signals for all messages that are new.
    pub(crate) fn read(world: &mut World) -> Vec<Signal> {
        let (mut readers, mut signals) = (std::mem::take(&mut world.resource_mut::<Self>().0), Vec::new());
        readers.iter_mut().for_each(|read| read(world, &mut signals));
        world.resource_mut::<Self>().0 = readers;
        signals
    }
}

pub(crate) fn forward_messages<H: Host>(world: &mut World)
where
    Engine<H>: Send,
{
    Readers::<H>::read(world).into_iter().for_each(|signal| Trees::<H>::send(world, signal));
}
