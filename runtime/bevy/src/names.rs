//! Copies each entity's `Name` to its agent, for an attached editor to show.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use sortie::{Engine, Host};

use crate::{Brain, Trees};

type Renamed<H> = (With<Brain<H>>, Or<(Changed<Name>, Changed<Brain<H>>)>, Allow<Disabled>);

pub(crate) fn sync<H: Host>(
    mut trees: ResMut<Trees<H>>,
    renamed: Query<(Entity, &Name), Renamed<H>>,
    mut unnamed: RemovedComponents<Name>,
) where
    Engine<H>: Send,
{
    let unnamed = unnamed.read().map(|entity| (entity, None));
    for (entity, name) in unnamed.chain(renamed.iter().map(|(entity, name)| (entity, Some(name)))) {
        if let Some(&agent) = trees.agent_map.agents.get(&entity) {
            trees.engine_mut().set_name(agent, name.map_or_else(|| entity.to_string(), Name::to_string));
        }
    }
}
