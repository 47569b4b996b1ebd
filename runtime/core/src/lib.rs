//! Data-driven behaviour trees for games.
//!
//! Designers write trees as RON files; programmers write leaves in Rust. A game names its types
//! in a [`Host`], lists its leaves in [`Leaves`], and ticks its agents through an [`Engine`].
//!
//! ```
//! use sortie::{Condition, Context, Engine, Host, Leaf, Leaves, Sources, Status};
//!
//! struct Guard { health: f32 }
//! struct Game;
//!
//! impl Host for Game {
//!     type Agent<'a> = &'a mut Guard;
//!     type World<'w> = ();
//!     type Command = ();
//! }
//!
//! /// Succeeds when health is low.
//! #[derive(Leaf)]
//! struct Hurt {
//!     #[setting(default = 30, min = 0)]
//!     below: f32,
//! }
//!
//! impl Condition<Game> for Hurt {
//!     fn check(&self, cx: &Context<Game>) -> bool {
//!         cx.agent.health < self.below
//!     }
//! }
//!
//! let mut engine = Engine::new(Leaves::new().condition::<Hurt>());
//! engine.load(&Sources::new().with("rest", "Tree(root: Sequence([Hurt(below: 50), Wait(seconds: 2)]))"));
//! let id = engine.spawn("rest")?;
//! assert_eq!(engine.tick(id, &mut Guard { health: 40.0 }, &(), 0.1), Some(Status::Running));
//! # Ok::<(), sortie::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `watch` (default) | Hot reload from a folder: `Engine::watch` |
//! | `threads` | Crowds across threads: `Engine::par_tick_all` |
//! | `link` | Debugging with `sortie edit --attach`: `Engine::listen` |

// The derives name this crate, and the built-in nodes use them.
extern crate self as sortie;

mod check;
mod context;
mod declare;
mod dry_run;
mod engine;
mod error;
#[cfg(feature = "watch")]
mod folder_watch;
pub mod kit;
mod leaf;
#[cfg(feature = "link")]
mod link;
mod nodes;
mod observe;
mod registry;
mod reload;
mod run;
mod snapshot;

pub use check::check;
pub use context::Context;
pub use declare::{
    Bounds, Declaration, Input, Manifest, NodeKind, Setting, SettingDeclaration, SettingType, Var,
};
pub use engine::{AgentId, Engine};
pub use error::Error;
pub use leaf::{Action, Condition, Host, Leaf, Status, Task, Unsaved};
pub use observe::{
    Breakpoint, Census, Event, HaltCause, Happening, NodeCount, NodeInfo, Note, Outline, Place, Trace,
    Trigger,
};
pub use registry::Leaves;
pub use reload::Report;
pub use snapshot::Snapshot;
pub use sortie_derive::{Leaf, Setting};
pub use sortie_language::{
    Problem, Problems, Severity, Source, Sources, Span, Symbol, SymbolTooLong, TreeCall, Value, ValueType,
    VarValue,
};
use sortie_language::{limits, syntax, wording};

/// What the derives expand to, and what the other crates of this release need. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::check::{CallGraph, read_file, survey};
    pub use crate::declare::{Data, Located, declaration, setting};
    pub use crate::dry_run::{DryRun, DryTick, LeafEvent, Script, ScriptError};
    #[cfg(feature = "watch")]
    pub use crate::folder_watch::FolderWatch;
    #[cfg(feature = "link")]
    pub use crate::link::editor as link;
    pub use sortie_language::wording::{count, nearest};
    pub use sortie_language::{is_clutter_name, syntax};
}
