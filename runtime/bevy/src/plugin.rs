//! The plugin, which adds the crate's resources, systems and observers to an app.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Last, Plugin, PreStartup, PreUpdate};
use bevy_asset::{AssetApp, AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter};
use sortie::recording::RecordOptions;
use sortie::{Embedded, Engine, Host, Leaves};

use crate::asset::{TreeLoader, claim_extension};
use crate::signal::{MessageReaders, forward_messages};
use crate::{Ecs, Signal, TreeAsset, Trees, TreesLoaded, WorldView, names, recording, seen, ticking, trees};

/// The systems in `FixedUpdate` that tick all brains. Order your own systems before or after this set.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SortieSystems;

/// The systems in [`SortieSystems`] that run before the brains tick.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct BeforeTick;

#[derive(Resource)]
struct SetsConfigured;

/// Runs the trees of entities with a [`Brain`](crate::Brain). Add it after Bevy's `AssetPlugin`,
/// once for each [`Ecs`] type.
#[derive(Debug)]
pub struct SortiePlugin<H: Host> {
    leaves: Leaves<H>,
    origin: Origin,
    seed: u64,
    recording: Option<RecordOptions>,
    setups: Vec<Setup>,
}

/// Where a plugin gets its trees.
#[derive(Debug)]
enum Origin {
    AssetFolder(PathBuf),
    Embedded(Embedded),
}

/// A step that a builder method has deferred until the plugin is built.
struct Setup(Box<dyn Fn(&mut App) + Send + Sync>);

impl fmt::Debug for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl<H: Host> SortiePlugin<H> {
    /// Creates a plugin with these leaves, which loads trees from the asset folder `trees`.
    pub fn new(leaves: Leaves<H>) -> Self {
        Self {
            leaves,
            origin: Origin::AssetFolder("trees".into()),
            seed: 0,
            recording: None,
            setups: Vec::new(),
        }
    }

    /// Loads the trees from another asset folder.
    #[must_use]
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { origin: Origin::AssetFolder(folder.into()), ..self }
    }

    /// Takes the trees from [`sortie::embed!`] in place of assets, as [`Engine::load_or_watch`] does. All of them are
    /// loaded when the plugin is added, so that [mods](Trees::add_mod) can be laid over them.
    #[must_use]
    pub fn with_embedded(self, trees: Embedded) -> Self {
        Self { origin: Origin::Embedded(trees), ..self }
    }

    /// Sets the seed of the agents' random streams.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Records what every agent does, to a file that `sortie edit` and `sortie why` open without the game.
    /// Pass a path, or [`RecordOptions`].
    ///
    /// Each agent has its entity's `Name`. [`Trees::draw`] and [`Trees::mark`] add the world. Any failure is
    /// logged, and the game goes on. A simulation ignores this, and is recorded by `run --record`.
    #[must_use]
    pub fn record(self, options: impl Into<RecordOptions>) -> Self {
        Self { recording: Some(options.into()), ..self }
    }

    /// Copies the `T` of each entity that passes `Filter` to its [`Seen<T>`](crate::Seen) before each tick. Call
    /// this only once per app for each `T`.
    #[must_use]
    pub fn with_seen<T: Component + Clone, Filter: QueryFilter + 'static>(self) -> Self {
        self.with_setup(|app| _ = app.add_systems(FixedUpdate, seen::copy::<T, Filter>.in_set(BeforeTick)))
    }

    /// Translates each new Bevy message of type `M` into a [`Signal`] before each tick. `translate` may return
    /// `None` to skip a message. For triggered events, use [`with_observer`](Self::with_observer).
    #[must_use]
    pub fn with_messages<M: Message, S: Into<Option<Signal>>>(
        self,
        translate: impl Fn(&M) -> S + Send + Sync + 'static,
    ) -> Self {
        let translate = Arc::new(translate);
        self.with_setup(move |app| {
            let translate = Arc::clone(&translate);
            let mut readers = app.add_message::<M>().world_mut().resource_mut::<MessageReaders<H>>();
            readers.add(move |message| translate(message).into());
        })
    }

    /// Translates each triggered Bevy event of type `E` into a [`Signal`]. `translate` may return `None` to skip an
    /// event. For messages, use [`with_messages`](Self::with_messages).
    #[must_use]
    pub fn with_observer<E: Event, S: Into<Option<Signal>>>(
        self,
        translate: impl Fn(&E) -> S + Send + Sync + 'static,
    ) -> Self
    where
        Engine<H>: Send,
    {
        let translate = Arc::new(translate);
        self.with_setup(move |app| {
            let translate = Arc::clone(&translate);
            app.add_observer(move |event: On<E>, mut commands: Commands| {
                if let Some(signal) = translate(event.event()).into() {
                    commands.queue(|world: &mut World| Trees::<H>::send(world, signal));
                }
            });
        })
    }

    fn with_setup(mut self, setup: impl Fn(&mut App) + Send + Sync + 'static) -> Self {
        self.setups.push(Setup(Box::new(setup)));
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
        // A simulation has put its own engine into the app already.
        if app.world().contains_resource::<Trees<Ecs<Agent, View>>>() {
            let start = ticking::start_agents::<Agent, View>.run_if(run_once);
            app.add_systems(Last, start.before(names::sync::<Ecs<Agent, View>>));
        } else {
            let mut engine = Engine::new(self.leaves.clone()).with_seed(self.seed);
            if let Some(Err(error)) = self.recording.clone().map(|options| engine.record(options)) {
                log::error!("{error}");
            }
            let stop_recording = recording::stop_on_exit::<Ecs<Agent, View>>;
            match &self.origin {
                Origin::AssetFolder(folder) => {
                    add_tree_assets(app);
                    app.insert_resource(Trees::new(engine, Some(folder.clone())))
                        .add_systems(PreUpdate, trees::load::<Ecs<Agent, View>>);
                }
                Origin::Embedded(embedded) => {
                    let mut trees = Trees::new(engine, None);
                    let loaded = trees::load_embedded(&mut trees, *embedded);
                    app.insert_resource(trees).add_systems(PreUpdate, trees::update::<Ecs<Agent, View>>);
                    app.add_message::<TreesLoaded>().world_mut().write_message(loaded);
                }
            }
            app.add_systems(Last, stop_recording.after(names::sync::<Ecs<Agent, View>>));
        }
        // The plugins of several hosts share the set, so only the first configures it.
        if !app.world().contains_resource::<SetsConfigured>() {
            app.insert_resource(SetsConfigured).configure_sets(FixedUpdate, BeforeTick.in_set(SortieSystems));
        }
        app.insert_resource(MessageReaders::<Ecs<Agent, View>>::new())
            .add_message::<TreesLoaded>()
            .add_systems(FixedUpdate, forward_messages::<Ecs<Agent, View>>.in_set(BeforeTick))
            .add_systems(FixedUpdate, ticking::tick::<Agent, View>.in_set(SortieSystems).after(BeforeTick))
            .add_systems(FixedUpdate, ticking::warn_about_unmatched::<Agent, View>.in_set(BeforeTick))
            .add_systems(Last, names::sync::<Ecs<Agent, View>>)
            .add_observer(ticking::enqueue_brain::<Ecs<Agent, View>>)
            .add_observer(ticking::end_agent::<Agent, View>);
        self.setups.iter().for_each(|setup| setup.0(app));
    }

    fn finish(&self, app: &mut App) {
        if app.world().contains_resource::<Assets<TreeAsset>>() {
            claim_extension(app.world().resource());
        }
    }
}

/// Registers trees as assets, unless the plugin of another host has.
fn add_tree_assets(app: &mut App) {
    // Bevy would panic as well, but names the missing resource only with its `debug` feature.
    assert!(
        app.world().contains_resource::<AssetServer>(),
        "add `SortiePlugin` after `DefaultPlugins` or `AssetPlugin`, as it loads its trees as assets"
    );
    if !app.world().contains_resource::<Assets<TreeAsset>>() {
        app.init_asset::<TreeAsset>()
            .register_asset_loader(TreeLoader)
            // `finish` does this too, but is never called in an app that is updated manually.
            .add_systems(PreStartup, |server: Res<AssetServer>| claim_extension(&server));
    }
}
