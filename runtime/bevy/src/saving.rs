//! World -> save, and back.

use std::collections::BTreeSet;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use sortie::{Engine, Host, Report, Source};

use crate::brain::Mind;
use crate::signal::{Readers, forward_messages};
use crate::{Brain, Save, SavedEntity, Trees};

/// Why a [`Save`] was not restored. No brain or agent has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// Its trees are on their way. Try again in a later frame.
    #[error("the save's trees are still loading; wait until `Trees::is_ready_for` is true")]
    Loading,
    /// Two saved entities were mapped to this one.
    #[error("the save has two brains for the entity {0}")]
    TwoBrains(Entity),
    /// The engine has refused the snapshot.
    #[error(transparent)]
    Engine(#[from] sortie::Error),
}

impl<H: Host> Trees<H>
where
    Engine<H>: Send,
{
    /// Saves all brains and agents, also those that are disabled or still wait for their tree. Messages that
    /// have been written for them are in it too.
    ///
    /// # Panics
    /// If the app has no plugin for this host.
    pub fn save(world: &mut World) -> Save {
        // An observer's signal may still be queued.
        world.flush();
        forward_messages::<H>(world);
        let mut trees = world.resource_mut::<Self>();
        let (snapshot, entities) = (trees.engine_mut().snapshot(), trees.roll.all());
        let saved = |entity| Some((SavedEntity(entity), world.get::<Brain<H>>(entity)?.mind.clone()));
        let brains: Vec<(SavedEntity, Mind)> = entities.into_iter().filter_map(saved).collect();
        // The trees that brains wait for are needed to map the entities in their overrides.
        let wanted = brains.iter().filter_map(|(_, mind)| Some(mind.wanted.as_ref()?.tree()));
        Save { snapshot: snapshot.with_trees(wanted), brains }
    }

    /// Starts loading today's files of the trees in `save`. True once each has loaded, or has failed to.
    pub fn is_ready_for(&mut self, save: &Save) -> bool {
        let wanted = save.brains.iter().filter_map(|(_, mind)| Some(mind.wanted.as_ref()?.tree()));
        let names: Vec<&str> = save.snapshot.trees().iter().map(Source::name).chain(wanted).collect();
        names.iter().for_each(|name| self.preload(name));
        names.iter().all(|name| self.is_settled(name))
    }

    /// Gives each entity of `save` its brain, which goes on where it was, as after
    /// [`Engine::restore`]. Spawn the entities first, and map the save if their ids have changed.
    ///
    /// Nothing is halted. An agent whose entity does not exist is dropped. A brain that is not in the save
    /// starts afresh on its tree. Messages that have not yet reached the trees are passed over.
    ///
    /// # Errors
    /// Unless it [is ready](Self::is_ready_for), or if the save contradicts itself.
    ///
    /// # Panics
    /// If the app has no plugin for this host.
    pub fn restore(world: &mut World, save: &Save) -> Result<Report, RestoreError> {
        world.flush();
        let mut present = EntityHashSet::new();
        for &(SavedEntity(entity), _) in &save.brains {
            if world.get_entity(entity).is_ok() && !present.insert(entity) {
                return Err(RestoreError::TwoBrains(entity));
            }
        }
        let mut trees = world.resource_mut::<Self>();
        if !trees.is_ready_for(save) {
            return Err(RestoreError::Loading);
        }
        let earlier = trees.roll.all().into_iter().map(|entity| {
            let agent = trees.roll.agents.get(&entity).copied();
            (entity, agent.and_then(|agent| trees.engine_mut().tree(agent).cloned()))
        });
        let earlier: Vec<_> = earlier.collect();
        let had_trees = trees.engine_mut().trees().iter().next().is_some();
        let mut report = trees.engine_mut().restore(&save.snapshot)?;
        // The engine takes that for a replay, but here it means that none of today's files has loaded.
        if !had_trees {
            report.adopted = trees.engine_mut().trees().iter().map(|tree| tree.name().to_owned()).collect();
        }
        let restored: BTreeSet<_> = trees.engine_mut().agents().collect();
        trees.roll = Default::default();
        Readers::<H>::read(world);

        // Their ids may now be those of other agents.
        for (entity, call) in earlier {
            if let Some(mut brain) = world.get_mut::<Brain<H>>(entity) {
                (brain.mind.agent, brain.mind.wanted) = (None, brain.mind.wanted.take().or(call));
                world.resource_mut::<Self>().roll.line_up(entity);
            }
        }
        for (SavedEntity(entity), mind) in &save.brains {
            let mut mind = mind.clone();
            mind.is_restored = true;
            mind.agent = mind.agent.filter(|agent| restored.contains(agent));
            // Otherwise its tree is gone, as the report says.
            if mind.agent.is_some() || mind.wanted.is_some() {
                Self::put_back(world, *entity, mind);
            }
        }
        Ok(report)
    }

    fn put_back(world: &mut World, entity: Entity, mind: Mind) {
        let exists = world.get_entity(entity).is_ok();
        let mut trees = world.resource_mut::<Self>();
        match mind.agent {
            Some(agent) if exists => trees.pair(agent, entity),
            Some(agent) => {
                log::warn!("{agent} of the save is dropped, as its entity {entity} does not exist");
                trees.engine_mut().forget(agent);
            }
            None if exists => trees.roll.line_up(entity),
            None => {}
        }
        // In place, since replacing the component would end the agent.
        if let Some(mut brain) = world.get_mut::<Brain<H>>(entity) {
            *brain = Brain::of(mind);
        } else if exists {
            world.entity_mut(entity).insert(Brain::<H>::of(mind));
        }
    }
}
