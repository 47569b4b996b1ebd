//! Puts the pieces into an app.

use std::path::PathBuf;

use bevy_app::{App, FixedUpdate, Plugin, PreUpdate};
use bevy_asset::{AssetApp, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::query::IterQueryData;
use sortie::{Engine, Host, Leaves};

use crate::asset::TreeLoader;
use crate::{Ecs, TreeAsset, Trees, TreesLoaded, WorldView, ticking, trees};

/// The system in `FixedUpdate` that ticks all brains, to order others before or after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SortieSystems;

/// Runs the trees of entities with a [`Brain`](crate::Brain). Add it after Bevy's `AssetPlugin`,
/// once for each [`Ecs`] type.
#[derive(Debug)]
pub struct SortiePlugin<H: Host> {
    leaves: Leaves<H>,
    folder: PathBuf,
    seed: u64,
}

impl<H: Host> SortiePlugin<H> {
    /// With these leaves, and the trees in the asset folder `trees`.
    pub fn new(leaves: Leaves<H>) -> Self {
        Self { leaves, folder: "trees".into(), seed: 0 }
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
}

impl<Agent: IterQueryData + 'static, View: WorldView> Plugin for SortiePlugin<Ecs<Agent, View>>
where
    Engine<Ecs<Agent, View>>: Send,
{
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<Assets<TreeAsset>>() {
            app.init_asset::<TreeAsset>().register_asset_loader(TreeLoader).add_message::<TreesLoaded>();
        }
        app.insert_resource(Trees::new(Engine::new(self.leaves.clone()).with_seed(self.seed), &self.folder))
            .add_systems(PreUpdate, trees::load::<Ecs<Agent, View>>)
            .add_systems(FixedUpdate, ticking::tick::<Agent, View>.in_set(SortieSystems))
            .add_observer(ticking::end::<Agent, View>);
    }
}
