//! Puts the pieces into an app.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Last, Plugin, PreStartup, PreUpdate};
use bevy_asset::{AssetApp, AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter};
use sortie::{Engine, Host, Leaves};

use crate::asset::{TreeLoader, claim_extension};
use crate::signal::{Readers, forward_messages};
use crate::{Ecs, Signal, TreeAsset, Trees, TreesLoaded, WorldView, names, seen, ticking, trees};

/// The systems in `FixedUpdate` that tick all brains, to order others before or after them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SortieSystems;

/// Within that set, what comes before the ticks.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Sensing;

/// Runs the trees of entities with a [`Brain`](crate::Brain). Add it after Bevy's `AssetPlugin`,
/// once for each [`Ecs`] type.
#[derive(Debug)]
pub struct SortiePlugin<H: Host> {
    leaves: Leaves<H>,
    folder: PathBuf,
    seed: u64,
    extras: Vec<Extra>,
}

/// Something more to add to the app.
struct Extra(Box<dyn Fn(&mut App) + Send + Sync>);

impl fmt::Debug for Extra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl<H: Host> SortiePlugin<H> {
    /// With these leaves, and the trees in the asset folder `trees`.
    pub fn new(leaves: Leaves<H>) -> Self {
        Self { leaves, folder: "trees".into(), seed: 0, extras: Vec::new() }
    }

    /// Takes the trees from another asset folder.
    #[must_use]
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Sets the seed of the agents' random streams.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Before each tick, copies the `T` of each entity that passes `Filter` to its [`Seen<T>`](crate::Seen).
    /// Call it once in an app for each `T`.
    #[must_use]
    pub fn with_seen<T: Component + Clone, Filter: QueryFilter + 'static>(self) -> Self {
        self.with(|app| _ = app.add_systems(FixedUpdate, seen::copy::<T, Filter>.in_set(Sensing)))
    }

    /// Before each tick, turns each new message of this type into a [`Signal`], or into none.
    #[must_use]
    pub fn with_messages<M: Message, S: Into<Option<Signal>>>(
        self,
        translate: impl Fn(&M) -> S + Send + Sync + 'static,
    ) -> Self {
        let translate = Arc::new(translate);
        self.with(move |app| {
            let translate = Arc::clone(&translate);
            let mut readers = app.add_message::<M>().world_mut().resource_mut::<Readers<H>>();
            readers.add(move |message| translate(message).into());
        })
    }

    /// Turns each event of this type that is triggered into a [`Signal`], or into none.
    #[must_use]
    pub fn with_observer<E: Event, S: Into<Option<Signal>>>(
        self,
        translate: impl Fn(&E) -> S + Send + Sync + 'static,
    ) -> Self
    where
        Engine<H>: Send,
    {
        let translate = Arc::new(translate);
        self.with(move |app| {
            let translate = Arc::clone(&translate);
            app.add_observer(move |event: On<E>, mut commands: Commands| {
                if let Some(signal) = translate(event.event()).into() {
                    commands.queue(|world: &mut World| Trees::<H>::send(world, signal));
                }
            });
        })
    }

    fn with(mut self, extra: impl Fn(&mut App) + Send + Sync + 'static) -> Self {
        self.extras.push(Extra(Box::new(extra)));
        self
    }
}

impl<Agent: IterQueryData + 'static, View: WorldView> Plugin for SortiePlugin<Ecs<Agent, View>>
where
    Engine<Ecs<Agent, View>>: Send,
    for<'a> <Ecs<Agent, View> as Host>::Agent<'a>: Send,
    for<'w> <Ecs<Agent, View> as Host>::World<'w>: Sync,
{
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<Assets<TreeAsset>>() {
            app.init_asset::<TreeAsset>()
                .register_asset_loader(TreeLoader)
                .add_message::<TreesLoaded>()
                .configure_sets(FixedUpdate, Sensing.in_set(SortieSystems))
                // For an app that is updated by hand, and so never finished.
                .add_systems(PreStartup, |server: Res<AssetServer>| claim_extension(&server));
        }
        app.insert_resource(Trees::new(Engine::new(self.leaves.clone()).with_seed(self.seed), &self.folder))
            .insert_resource(Readers::<Ecs<Agent, View>>::new())
            .add_systems(PreUpdate, trees::load::<Ecs<Agent, View>>)
            .add_systems(FixedUpdate, forward_messages::<Ecs<Agent, View>>.in_set(Sensing))
            .add_systems(FixedUpdate, ticking::tick::<Agent, View>.in_set(SortieSystems).after(Sensing))
            .add_systems(FixedUpdate, ticking::warn_of_unmatched::<Agent, View>.in_set(Sensing))
            .add_systems(Last, names::follow::<Ecs<Agent, View>>)
            .add_observer(ticking::line_up::<Ecs<Agent, View>>)
            .add_observer(ticking::end::<Agent, View>);
        self.extras.iter().for_each(|extra| extra.0(app));
    }

    fn finish(&self, app: &mut App) {
        claim_extension(app.world().resource());
    }
}
