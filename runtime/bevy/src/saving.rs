//! Saves the brains of a world, and restores them.
//!
//! The engine's own snapshot is not enough: it knows nothing of entities, of brains that still wait for a tree, or
//! of Bevy messages that have not been forwarded. A restore has three steps:
//!
//! 1. Restore the engine, which replaces every agent.
//! 2. Queue each existing brain to start again, since its agent id may now belong to another agent.
//! 3. Give each saved entity its saved brain, which overrides step 2 for that entity.

use std::collections::BTreeSet;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use sortie::{Engine, Host, Report, Source};

use crate::brain::BrainData;
use crate::signal::{MessageReaders, forward_messages};
use crate::{Brain, Save, SavedEntity, Trees};

/// Why a [`Save`] was not restored. No brain or agent has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The save's trees are still loading. Try again in a later frame.
    #[error("the save's trees are still loading; wait until `Trees::is_ready_for` is true")]
    Loading,
    /// Two saved entities were mapped to this entity.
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
    /// Saves all brains and agents, including those that are disabled or still wait for their tree. Pending
    /// messages are forwarded first, so they are saved too. See [`restore`](Self::restore) for an example.
    ///
    /// # Panics
    /// If the app has no plugin for this host.
    pub fn save(world: &mut World) -> Save {
        // An observer's signal may still be queued.
        world.flush();
        forward_messages::<H>(world);
        let mut trees = world.resource_mut::<Self>();
        let (snapshot, entities) = (trees.engine_mut().snapshot(), trees.agent_map.all());
        let saved = |entity| Some((SavedEntity(entity), world.get::<Brain<H>>(entity)?.data.clone()));
        let brains: Vec<(SavedEntity, BrainData)> = entities.into_iter().filter_map(saved).collect();
        // Include the trees that brains wait for, as mapping the entities in their overrides needs them.
        let wanted = brains.iter().filter_map(|(_, data)| Some(data.wanted.as_ref()?.tree()));
        Save { snapshot: snapshot.with_trees(wanted), brains }
    }

    /// Starts loading the current files of the trees in `save`. Returns true once each has loaded or failed to
    /// load. Call this every frame until then, and then call [`restore`](Self::restore).
    pub fn is_ready_for(&mut self, save: &Save) -> bool {
        let wanted = save.brains.iter().filter_map(|(_, data)| Some(data.wanted.as_ref()?.tree()));
        let names: Vec<&str> = save.snapshot.trees().iter().map(Source::name).chain(wanted).collect();
        names.iter().for_each(|name| self.preload(name));
        names.iter().all(|name| self.is_done_loading(name))
    }

    /// Gives each entity in `save` its brain, which continues where it left off, as after [`Engine::restore`].
    /// Spawn the entities first, and map the save if their ids have changed.
    ///
    /// Nothing is halted. An agent whose entity does not exist is dropped. A brain that is not in the save restarts
    /// its tree. Messages that have not yet reached the trees are discarded.
    ///
    /// ```
    /// # use bevy_app::{App, TaskPoolPlugin};
    /// # use sortie::{Leaves, Sources};
    /// # use sortie_bevy::{Brain, Ecs, SortiePlugin, Trees};
    /// # type Game = Ecs<()>;
    /// # let mut app = App::new();
    /// # app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, bevy_asset::AssetPlugin::default()));
    /// # app.add_plugins(SortiePlugin::new(Leaves::<Game>::new()));
    /// # let world = app.world_mut();
    /// # let sources = Sources::new().with("guard", "Tree(root: Idle)");
    /// # let _ = world.resource_mut::<Trees<Game>>().engine_mut().load(&sources);
    /// let guard = world.spawn(Brain::<Game>::new("guard")).id();
    /// let save = Trees::<Game>::save(world);
    /// world.entity_mut(guard).remove::<Brain<Game>>();
    ///
    /// assert!(world.resource_mut::<Trees<Game>>().is_ready_for(&save));
    /// let report = Trees::<Game>::restore(world, &save).unwrap();
    /// println!("{report}");
    /// assert!(world.get::<Brain<Game>>(guard).is_some());
    /// ```
    ///
    /// # Errors
    /// If [`is_ready_for`](Self::is_ready_for) is false, if two brains have the same entity, or if the engine
    /// refuses the snapshot.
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
        let previous = trees.agent_map.all().into_iter().map(|entity| {
            let agent = trees.agent_map.agents.get(&entity).copied();
            (entity, agent.and_then(|agent| trees.engine_mut().tree(agent).cloned()))
        });
        let previous: Vec<_> = previous.collect();
        let had_trees = trees.engine_mut().trees().iter().next().is_some();
        let mut report = trees.engine_mut().restore(&save.snapshot)?;
        // An engine with no trees treats a restore as a replay, and does not report the trees that it adopts. Here
        // it means that none of the current files has loaded, so report them.
        if !had_trees {
            report.adopted = trees.engine_mut().trees().iter().map(|tree| tree.name().to_owned()).collect();
        }
        let restored: BTreeSet<_> = trees.engine_mut().agents().collect();
        trees.agent_map = Default::default();
        // Discard the messages that were written before the restore.
        MessageReaders::<H>::read(world);

        // The agent ids of existing brains may now belong to other agents, so queue those brains to start again.
        for (entity, call) in previous {
            if let Some(mut brain) = world.get_mut::<Brain<H>>(entity) {
                (brain.data.agent, brain.data.wanted) = (None, brain.data.wanted.take().or(call));
                world.resource_mut::<Self>().agent_map.enqueue(entity);
            }
        }
        for (SavedEntity(entity), data) in &save.brains {
            let mut data = data.clone();
            data.is_restored = true;
            data.agent = data.agent.filter(|agent| restored.contains(agent));
            // A brain with neither has lost its tree, which the report mentions.
            if data.agent.is_some() || data.wanted.is_some() {
                Self::restore_brain(world, *entity, data);
            }
        }
        Ok(report)
    }

    fn restore_brain(world: &mut World, entity: Entity, data: BrainData) {
        let exists = world.get_entity(entity).is_ok();
        let mut trees = world.resource_mut::<Self>();
        match data.agent {
            Some(agent) if exists => trees.bind(agent, entity),
            Some(agent) => {
                log::warn!("{agent} of the save is dropped, as its entity {entity} does not exist");
                trees.engine_mut().forget(agent);
            }
            None if exists => trees.agent_map.enqueue(entity),
            None => {}
        }
        // Overwrite an existing brain in place, since inserting over it would end the agent.
        if let Some(mut brain) = world.get_mut::<Brain<H>>(entity) {
            *brain = Brain::from_data(data);
        } else if exists {
            world.entity_mut(entity).insert(Brain::<H>::from_data(data));
        }
    }
}
