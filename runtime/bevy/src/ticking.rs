//! Starts, ticks and ends agents.
//!
//! Each fixed update first starts the brains whose trees have loaded, then ticks all agents together, and then
//! queues their changes to the world as Bevy commands.
//!
//! Agents start in the order in which their brains were added, and tick in the order of their ids. Query order
//! would be simpler, but it depends on the world's history, so a loaded game would play out differently.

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

/// Queues a newly inserted brain to get an agent.
pub(crate) fn enqueue_brain<H: Host>(event: On<Insert<Brain<H>>>, trees: Option<ResMut<Trees<H>>>)
where
    Engine<H>: Send,
{
    // A restored brain has its agent already.
    if let Some(mut trees) = trees.filter(|trees| !trees.agent_map.agents.contains_key(&event.entity)) {
        trees.agent_map.enqueue(event.entity);
    }
}

/// Starts or switches the agents that want a tree, and ticks every agent that the query matches.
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

    apply_wanted_trees(&mut trees, &mut agents, &world);

    let active = agents.reborrow().into_iter().filter_map(|(_, brain, agent)| Some((brain.agent()?, agent)));
    let mut active: Vec<_> = active.collect();
    active.sort_by_key(|(id, _)| *id);
    release_inactive_claims(&mut trees, &active);
    trees.engine_mut().tick_all(active, &world, time.delta_secs_f64());
    queue_changes(&mut trees, &mut commands);
    for (id, call) in trees.take_switches_to_unloaded() {
        if let Some((_, mut brain, _)) = trees.entity(id).and_then(|entity| agents.get_mut(entity).ok()) {
            brain.set_tree(call);
        }
    }
}

/// Starts the agents without ticking them, so that a simulation has its agents before its first step.
pub(crate) fn start_agents<Agent: IterQueryData + 'static, View: WorldView>(
    mut trees: ResMut<Trees<Ecs<Agent, View>>>,
    mut agents: Agents<Agent, View>,
    view: Option<StaticSystemParam<View>>,
) where
    Engine<Ecs<Agent, View>>: Send,
{
    if let Some(view) = view {
        apply_wanted_trees(&mut trees, &mut agents, &View::shorten(view.into_inner()));
    }
}

fn apply_wanted_trees<Agent: IterQueryData + 'static, View: WorldView>(
    trees: &mut Trees<Ecs<Agent, View>>,
    agents: &mut Agents<Agent, View>,
    world: &<Ecs<Agent, View> as Host>::World<'_>,
) where
    Engine<Ecs<Agent, View>>: Send,
{
    let mut with_wanted_tree: Vec<_> =
        agents.reborrow().into_iter().filter(|(_, brain, _)| brain.data.wanted.is_some()).collect();
    with_wanted_tree
        .sort_by_key(|(entity, brain, _)| (trees.agent_map.waiting.get(entity).copied(), brain.agent()));
    for (entity, brain, agent) in with_wanted_tree {
        apply_wanted_tree(trees, entity, brain, agent, world);
    }
}

/// Releases the claims of the agents that are not in `active`, which must be sorted by id. An agent that is
/// disabled or has lost a component is not ticked, so its claims would otherwise block other agents.
fn release_inactive_claims<H: Host, T>(trees: &mut Trees<H>, active: &[(AgentId, T)]) {
    let was_inactive = std::mem::take(&mut trees.agent_map.inactive);
    if active.len() < trees.agent_map.entities.len() {
        let is_inactive = |id: &AgentId| active.binary_search_by_key(id, |(id, _)| *id).is_err();
        let inactive: BTreeSet<AgentId> =
            trees.agent_map.entities.keys().copied().filter(is_inactive).collect();
        inactive.difference(&was_inactive).for_each(|&id| trees.engine_mut().release_claims(id));
        trees.agent_map.inactive = inactive;
    }
}

type HasBrain<Agent, View> = With<Brain<Ecs<Agent, View>>>;

/// Logs a warning for brains that the agent query does not match, once for each set of components.
pub(crate) fn warn_about_unmatched<Agent: IterQueryData + 'static, View: WorldView>(
    brains: Query<(Entity, &Archetype), HasBrain<Agent, View>>,
    matched: Query<Agent::ReadOnly, HasBrain<Agent, View>>,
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

/// Starts the agent or switches its tree, if the wanted tree has finished loading. After a refusal, the next
/// attempt waits for another load.
fn apply_wanted_tree<H: Host>(
    trees: &mut Trees<H>,
    entity: Entity,
    mut brain: Mut<Brain<H>>,
    agent: H::Agent<'_>,
    world: &H::World<'_>,
) {
    let Some(call) = &brain.data.wanted else { return };
    trees.preload(call.tree());
    if !trees.is_done_loading(call.tree()) || brain.refused_at == Some(trees.load_count) {
        return;
    }
    let result = match trees.agent_map.agents.get(&entity) {
        Some(&id) => trees.engine_mut().set_tree(id, call.clone(), agent, world).map(|()| id),
        None => trees
            .engine_mut()
            .spawn_with(call.clone(), &brain.data.options())
            .inspect(|&id| trees.bind(id, entity)),
    };
    match result {
        Ok(id) => {
            (brain.data.agent, brain.data.wanted) = (Some(id), None);
            brain.data.queued_events.drain(..).for_each(|payload| trees.deliver(id, &payload));
        }
        Err(error) if brain.data.drop_stale_var(&error) => {
            log::warn!("{entity} starts without one of its saved vars: {error}");
        }
        Err(error) => {
            trees.log_error_once(format_args!("{entity} cannot start its tree"), &error);
            brain.refused_at = Some(trees.load_count);
            trees.refusal = Some(error);
        }
    }
}

/// Halts and removes the agent of a brain that is being removed or replaced. This observer runs while the entity
/// still has its components, so that halts can use them.
pub(crate) fn end_agent<Agent: IterQueryData + 'static, View: WorldView>(
    event: On<Discard<Brain<Ecs<Agent, View>>>>,
    trees: Option<ResMut<Trees<Ecs<Agent, View>>>>,
    mut agents: Query<Agent, Allow<Disabled>>,
    view: Option<StaticSystemParam<View>>,
    mut commands: Commands,
) where
    Engine<Ecs<Agent, View>>: Send,
{
    let Some(mut trees) = trees else { return };
    if let Some(&id) = trees.agent_map.agents.get(&event.entity) {
        match (agents.reborrow().get_inner(event.entity), view) {
            (Ok(agent), Some(view)) => {
                trees.engine_mut().despawn(id, agent, &View::shorten(view.into_inner()))
            }
            // The agent's components or the world view are already gone, so its tasks cannot be halted.
            _ => trees.engine_mut().forget(id),
        };
        queue_changes(&mut trees, &mut commands);
    }
    trees.agent_map.remove(event.entity);
}

fn queue_changes<H: Host<Command = WorldChange>>(trees: &mut Trees<H>, commands: &mut Commands) {
    let changes: Vec<_> = trees.engine_mut().take_commands().collect();
    for (id, change) in changes {
        if let Some(entity) = trees.entity(id) {
            commands.queue(move |world: &mut World| change(world, entity));
        }
    }
}
