//! Sends events to trees, directly or from Bevy's messages and observers.

use std::marker::PhantomData;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{Engine, Error, GroupId, Host, Recipient, Value};

use crate::{Brain, Trees};

/// An event addressed to a brain or a group, for a tree's `On` node to receive. The game's
/// [`Leaves`](sortie::Leaves) must declare the event.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Signal {
    to: Target,
    payload: Payload,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Target {
    Entity(Entity),
    Group(GroupId),
}

/// An event's name and value. Saves store it with a brain that has not started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Letter")]
pub(crate) struct Payload {
    pub(crate) event: String,
    pub(crate) value: Option<Value>,
}

impl Signal {
    /// Creates a signal for the brain of `entity`. The signal is dropped if the entity has no brain.
    pub fn to(entity: Entity, event: impl Into<String>) -> Self {
        Self { to: Target::Entity(entity), payload: Payload { event: event.into(), value: None } }
    }

    /// Creates a signal for every brain in `group`.
    pub fn to_group(group: GroupId, event: impl Into<String>) -> Self {
        Self { to: Target::Group(group), payload: Payload { event: event.into(), value: None } }
    }

    /// Attaches the value that the event is declared to carry.
    pub fn with(mut self, value: impl Into<Value>) -> Self {
        self.payload.value = Some(value.into());
        self
    }
}

impl<H: Host> Trees<H> {
    pub(crate) fn deliver(&mut self, to: impl Into<Recipient>, Payload { event, value }: &Payload) {
        let sent: Result<(), Error> = match *value {
            Some(value) => self.engine_mut().send_with(to, event, value),
            None => self.engine_mut().send(to, event),
        };
        if let Err(error) = sent {
            self.log_error_once("cannot send an event", &error);
        }
    }
}

impl<H: Host> Trees<H>
where
    Engine<H>: Send,
{
    /// Sends an event, which arrives as each recipient's next tick starts. A brain that is still waiting for its
    /// tree receives the event in its first tick. An event that is undeclared, or does not match its declaration,
    /// is logged as an error.
    ///
    /// # Panics
    /// If the app has no plugin for this host.
    pub fn send(world: &mut World, Signal { to, payload }: Signal) {
        let mut trees = world.resource_mut::<Self>();
        let waiting: Vec<Entity> = match to {
            Target::Entity(entity) => match trees.agent_map.agents.get(&entity) {
                Some(&agent) => return trees.deliver(agent, &payload),
                None => vec![entity],
            },
            Target::Group(group) => {
                trees.deliver(group, &payload);
                trees.agent_map.waiting.keys().copied().collect()
            }
        };
        for entity in waiting {
            if let Some(mut brain) = world.get_mut::<Brain<H>>(entity)
                && [Target::Entity(entity), Target::Group(brain.data.group)].contains(&to)
            {
                brain.data.queue_event(payload.clone());
            }
        }
    }
}

type Reader = Box<dyn FnMut(&World, &mut Vec<Signal>) + Send + Sync>;

/// A reader for each type of message. The readers are not systems, because a save must be able to run them first.
#[derive(Resource)]
pub(crate) struct MessageReaders<H: Host>(Vec<Reader>, PhantomData<fn(H)>);

impl<H: Host> MessageReaders<H> {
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

    /// Reads all new messages, and returns their signals.
    pub(crate) fn read(world: &mut World) -> Vec<Signal> {
        let mut readers = std::mem::take(&mut world.resource_mut::<Self>().0);
        let mut signals = Vec::new();
        readers.iter_mut().for_each(|read| read(world, &mut signals));
        world.resource_mut::<Self>().0 = readers;
        signals
    }
}

pub(crate) fn forward_messages<H: Host>(world: &mut World)
where
    Engine<H>: Send,
{
    MessageReaders::<H>::read(world).into_iter().for_each(|signal| Trees::<H>::send(world, signal));
}
