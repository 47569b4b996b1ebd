//! Starts, ticks and ends agents.

use std::collections::{BTreeSet, HashSet};

use bevy_ecs::archetype::{Archetype, ArchetypeId};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::IterQueryData;
use bevy_ecs::system::{StaticSystemParam, SystemParamValidationError};
use bevy_time::Time;
use sortie::{AgentId, Engine, Host};

use crate::{Brain, Ecs, Trees, WorldChange, WorldView};

type Agents<'w, 's, Agent, View> = Query<'w, 's, (Entity, &'static mut Brain<Ecs<Agent, View>>, Agent)>;

pub(crate) fn line_up<H: Host>(event: On<Insert<Brain<H>>>, trees: Option<ResMut<Trees<H>>>)
where
    Engine<H>: Send,
{
    // A restored brain has its agent already.
    if let Some(mut trees) = trees.filter(|trees| !trees.roll.agents.contains_key(&event.entity)) {
        trees.roll.line_up(event.entity);
    }
}

/// Agents start in the order in which they got their brains, and tick in the order of their ids. A query's
/// order depends on the world's history, and so would differ after a load.
pub(crate) fn tick<Agent: IterQueryData + 'static, View: WorldView>(
    mut trees: ResMut<Trees<Ecs<Agent, View>>>,
    mut agents: Agents<Agent, View>,
    view: Result<StaticSystemParam<View>, SystemParamValidationError>,
    time: Res<Time>,
    mut has_warned: Local<bool>,
    mut commands: Commands,
) where
    Engine<Ecs<Agent, View>>: Send,
    for<'a> <Ecs<Agent, View> as Host>::Agent<'a>: Send,
    for<'w> <Ecs<Agent, View> as Host>::World<'w>: Sync,
{
    let world = match view {
        Ok(view) => View::shorten(view.into_inner()),
        Err(cause) => {
            if !agents.is_empty() && !std::mem::replace(&mut *has_warned, true) {
                log::warn!("brains are not ticked while their view of the world is missing: {cause}");
            }
            return;
        }
    };
    *has_warned = false;

    let mut wanting: Vec<_> =
        agents.reborrow().into_iter().filter(|(_, brain, _)| brain.mind.wanted.is_some()).collect();
    wanting.sort_by_key(|(entity, brain, _)| (trees.roll.waiting.get(entity).copied(), brain.agent()));
    for (entity, brain, agent) in wanting {
        give_tree(&mut trees, entity, brain, agent, &world);
    }

    let active = agents.reborrow().into_iter().filter_map(|(_, brain, agent)| Some((brain.agent()?, agent)));
    let mut active: Vec<_> = active.collect();
    active.sort_by_key(|(id, _)| *id);
    release_claims_of_others(&mut trees, &active);
    trees.engine_mut().tick_all(active, &world, time.delta_secs_f64());
    queue_changes(&mut trees, &mut commands);
    for (id, call) in trees.take_early_switches() {
        if let Some((_, mut brain, _)) = trees.entity(id).and_then(|entity| agents.get_mut(entity).ok()) {
            brain.set_tree(call);
        }
    }
}

/// An agent that is disabled, or has lost a component, is not ticked, and must not keep others from its claims.
fn release_claims_of_others<H: Host, T>(trees: &mut Trees<H>, active: &[(AgentId, T)]) {
    let was_resting = std::mem::take(&mut trees.roll.resting);
    if active.len() < trees.roll.entities.len() {
        let is_resting = |id: &AgentId| active.binary_search_by_key(id, |(id, _)| *id).is_err();
        let resting: BTreeSet<AgentId> = trees.roll.entities.keys().copied().filter(is_resting).collect();
        resting.difference(&was_resting).for_each(|&id| trees.engine_mut().release_claims(id));
        trees.roll.resting = resting;
    }
}

/// Logs a warning for brains that the agent query does not match, once for each set of components.
pub(crate) fn warn_of_unmatched<Agent: IterQueryData + 'static, View: WorldView>(
    brains: Query<(Entity, &Archetype), With<Brain<Ecs<Agent, View>>>>,
    matched: Query<Agent::ReadOnly, With<Brain<Ecs<Agent, View>>>>,
    mut reported: Local<HashSet<ArchetypeId>>,
) {
    if brains.count() == matched.count() {
        return;
    }
    for (entity, archetype) in brains {
        if !matched.contains(entity) && reported.insert(archetype.id()) {
            let query = std::any::type_name::<Agent>();
            log::warn!("the brain of {entity} is not ticked, as the entity lacks a component of `{query}`");
        }
    }
}

/// Starts the agent or changes its tree, if the tree that it wants can be had.
fn give_tree<H: Host>(
    trees: &mut Trees<H>,
    entity: Entity,
    mut brain: Mut<Brain<H>>,
    agent: H::Agent<'_>,
    world: &H::World<'_>,
) {
    let Some(call) = &brain.mind.wanted else { return };
    trees.preload(call.tree());
    if !trees.is_settled(call.tree()) || brain.refused_at == Some(trees.loads) {
        return;
    }
    let given = match trees.roll.agents.get(&entity) {
        Some(&id) => trees.engine_mut().set_tree(id, call.clone(), agent, world).map(|()| id),
        None => trees
            .engine_mut()
            .spawn_with(call.clone(), &brain.mind.options())
            .inspect(|&id| trees.pair(id, entity)),
    };
    match given {
        Ok(id) => {
            (brain.mind.agent, brain.mind.wanted) = (Some(id), None);
            brain.mind.mail.drain(..).for_each(|letter| trees.deliver(id, &letter));
        }
        Err(error) if brain.mind.drop_stale_var(&error) => {
            log::warn!("{entity} starts without one of its saved vars: {error}");
        }
        Err(error) => {
            trees.complain(format_args!("{entity} cannot start its tree"), &error);
            brain.refused_at = Some(trees.loads);
        }
    }
}

/// Runs while the entity still has its components, so that halts can use them.
pub(crate) fn end<Agent: IterQueryData + 'static, View: WorldView>(
    event: On<Discard<Brain<Ecs<Agent, View>>>>,
    trees: Option<ResMut<Trees<Ecs<Agent, View>>>>,
    mut agents: Query<Agent, Allow<Disabled>>,
    view: Option<StaticSystemParam<View>>,
    mut commands: Commands,
) where
    Engine<Ecs<Agent, View>>: Send,
{
    let Some(mut trees) = trees else { return };
    if let Some(&id) = trees.roll.agents.get(&event.entity) {
        match (agents.reborrow().get_inner(event.entity), view) {
            (Ok(agent), Some(view)) => {
                trees.engine_mut().despawn(id, agent, &View::shorten(view.into_inner()))
            }
            // Its components or the level have gone before it, so there is nothing to give to a halt.
            _ => trees.engine_mut().forget(id),
        };
        queue_changes(&mut trees, &mut commands);
    }
    trees.roll.strike_off(event.entity);
}

fn queue_changes<H: Host<Command = WorldChange>>(trees: &mut Trees<H>, commands: &mut Commands) {
    let changes: Vec<_> = trees.engine_mut().take_commands().collect();
    for (id, change) in changes {
        if let Some(entity) = trees.entity(id) {
            commands.queue(move |world: &mut World| change(world, entity));
        }
    }
}
