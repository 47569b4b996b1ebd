//! Starts, ticks and ends agents.

use bevy_ecs::lifecycle::Discard;
use bevy_ecs::prelude::*;
use bevy_ecs::query::IterQueryData;
use bevy_ecs::system::StaticSystemParam;
use bevy_time::Time;
use sortie::Engine;

use crate::{Brain, Ecs, Trees, WorldView};

type Agents<'w, 's, Agent, View> = Query<'w, 's, (Entity, &'static mut Brain<Ecs<Agent, View>>, Agent)>;

pub(crate) fn tick<Agent: IterQueryData + 'static, View: WorldView>(
    mut trees: ResMut<Trees<Ecs<Agent, View>>>,
    mut agents: Agents<Agent, View>,
    view: StaticSystemParam<View>,
    time: Res<Time>,
    mut commands: Commands,
) where
    Engine<Ecs<Agent, View>>: Send,
{
    let world = View::shorten(view.into_inner());
    for (entity, mut brain, agent) in agents.reborrow() {
        let Some(call) = &brain.wanted else { continue };
        trees.preload(call.tree());
        if !trees.is_settled(call.tree()) || trees.refused.contains(call) {
            continue;
        }
        let started = match brain.agent {
            Some(id) => trees.engine_mut().set_tree(id, call.clone(), agent, &world).map(|()| id),
            None => trees.engine_mut().spawn(call.clone()),
        };
        match started {
            Ok(id) => {
                trees.entities.insert(id, entity);
                (brain.agent, brain.wanted) = (Some(id), None);
            }
            Err(error) => {
                log::error!("{entity} cannot start its tree: {error}");
                trees.refused.insert(call.clone());
            }
        }
    }
    let lent = agents.reborrow().into_iter().filter_map(|(_, brain, agent)| Some((brain.agent?, agent)));
    trees.engine_mut().tick_all(lent, &world, time.delta_secs_f64());
    queue_changes(&mut trees, &mut commands);
}

/// Runs while the entity still has its components, so that halts can use them.
pub(crate) fn end<Agent: IterQueryData + 'static, View: WorldView>(
    event: On<Discard<Brain<Ecs<Agent, View>>>>,
    mut trees: ResMut<Trees<Ecs<Agent, View>>>,
    brains: Query<&Brain<Ecs<Agent, View>>>,
    mut agents: Query<Agent>,
    view: StaticSystemParam<View>,
    mut commands: Commands,
) where
    Engine<Ecs<Agent, View>>: Send,
{
    let Some(id) = brains.get(event.entity).ok().and_then(Brain::agent) else { return };
    match agents.reborrow().get_inner(event.entity) {
        Ok(agent) => trees.engine_mut().despawn(id, agent, &View::shorten(view.into_inner())),
        // It lost those components earlier, so there is no agent to give to a halt.
        Err(_) => trees.engine_mut().forget(id),
    };
    queue_changes(&mut trees, &mut commands);
    trees.entities.remove(&id);
}

fn queue_changes<Agent: IterQueryData + 'static, View: WorldView>(
    trees: &mut Trees<Ecs<Agent, View>>,
    commands: &mut Commands,
) {
    let changes: Vec<_> = trees.engine_mut().take_commands().collect();
    for (id, change) in changes {
        if let Some(&entity) = trees.entities.get(&id) {
            commands.queue(move |world: &mut World| change(world, entity));
        }
    }
}
