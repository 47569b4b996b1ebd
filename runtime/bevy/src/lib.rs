//! Sortie behaviour trees for Bevy.
//!
//! Declare what leaves can access with [`Ecs`], add a [`SortiePlugin`], and give entities a [`Brain`]. Trees are
//! assets under `assets/trees`, and hot-reload with Bevy's `file_watcher` feature.
//!
//! ```
//! use bevy_app::{App, TaskPoolPlugin};
//! use bevy_ecs::prelude::*;
//! use sortie::{Condition, Context, Leaf, Leaves};
//! use sortie_bevy::{Brain, Ecs, SortiePlugin};
//!
//! #[derive(Component)]
//! struct Health(f32);
//!
//! type Game = Ecs<&'static mut Health>;
//!
//! #[derive(Leaf)]
//! struct Hurt;
//!
//! impl Condition<Game> for Hurt {
//!     fn check(&self, cx: &Context<Game>) -> bool {
//!         cx.agent.0 < 30.0
//!     }
//! }
//!
//! let mut app = App::new();
//! // `DefaultPlugins` includes these three plugins.
//! app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, bevy_asset::AssetPlugin::default()));
//! app.add_plugins(SortiePlugin::new(Leaves::<Game>::new().condition::<Hurt>()));
//! app.world_mut().spawn((Health(100.0), Brain::<Game>::new("guard")));
//! ```

mod agent_map;
mod asset;
mod brain;
mod host;
mod job;
mod names;
mod plugin;
mod recording;
mod save;
mod saving;
mod seen;
mod signal;
#[cfg(feature = "simulation")]
mod simulation;
mod ticking;
mod trees;

pub use asset::TreeAsset;
pub use brain::Brain;
pub use host::{Ecs, WorldChange, WorldView, on_entity};
pub use job::{BySystem, Job, SystemTask};
pub use plugin::{SortiePlugin, SortieSystems};
pub use recording::Bodies;
pub use save::{Save, SavedEntity};
pub use saving::RestoreError;
pub use seen::Seen;
pub use signal::Signal;
#[cfg(feature = "simulation")]
pub use simulation::{Headless, HeadlessGame};
pub use trees::{Trees, TreesLoaded};
