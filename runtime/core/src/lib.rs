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
//! let trees = Sources::new().with("rest", "Tree(root: Sequence([Hurt(below: 50), Wait(seconds: 2)]))");
//! eprintln!("{}", engine.load(&trees));
//! let id = engine.spawn("rest")?;
//! assert_eq!(engine.tick(id, &mut Guard { health: 40.0 }, &(), 0.1), Some(Status::Running));
//! # Ok::<(), sortie::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `watch` (default) | Hot reload from a folder: `Engine::watch` |
//! | `threads` | Crowds across threads: `Engine::par_tick_all` |
//! | `glam` | Vars and settings as glam's `Vec2` and `Vec3` |
//! | `web` | On wasm32, times for the profiler, through wasm-bindgen |
//! | `link` | Debugging with `sortie edit --attach`: `Engine::listen` |

// The derives name this crate, and the built-in nodes use them.
extern crate self as sortie;

// Modules are listed in layers: each module uses only those before it. A test checks this.
mod agent_id;
mod clock;
pub mod draw;
mod host;
mod refusal;

mod error;
mod trace;

mod fault;
mod force;

mod storage;

mod bindings;
mod own_events;

mod context;

mod leaf;

pub mod control;

mod run;

mod compile;
pub mod dynamic;

mod nodes;

mod manifest;

mod registry;

mod game;
pub mod kit;
pub mod recording;

mod observer;
mod reload;

mod engine;

mod dry_run;
#[cfg(feature = "link")]
mod link;
mod shipping;
mod snapshot;

pub use agent_id::{AgentId, GroupId};
pub use context::Context;
pub use engine::{AgentOptions, Engine, Recipient};
pub use error::Error;
pub use fault::Fault;
pub use game::About;
pub use host::{Host, Status};
pub use leaf::{Action, Condition, Leaf, SerdeOrUnsaved, Task};
pub use manifest::{Manifest, check};
pub use refusal::Refusal;
pub use registry::Leaves;
pub use reload::{Loss, Report};
pub use shipping::Embedded;
pub use snapshot::Snapshot;
pub use sortie_derive::{Leaf, Setting, VarValue, embed};
pub use sortie_language::declare::{
    Bounds, Declaration, EventDeclaration, FactDeclaration, Input, ListInput, ListVar, NodeKind, Setting,
    SettingDeclaration, SettingType, Var,
};
pub use sortie_language::{
    EntityId, FactArguments, ListBuffer, Problem, Problems, Severity, Source, Sources, Span, Symbol,
    SymbolTooLong, TreeCall, Value, ValueType, VarValue,
};
pub use storage::Unsaved;
pub use trace::{
    Breakpoint, Census, Event, EventFate, FateKind, HaltCause, Happening, NodeCount, NodeInfo, Note, Outline,
    Place, Trace, Trigger,
};

/// Items for editors, debuggers and test runners that need an engine. Like the `sortie-language` crate, which has the
/// rest of what tools need, this module may change from one release to the next.
pub mod tools {
    pub use crate::dry_run::{
        ControlNodes, DryHost, DryRun, DryTick, DryWorld, LeafEvent, Script, ScriptError, follow_breakpoints,
        hand_played,
    };
    pub use crate::engine::AgentInput;
    pub use crate::force::Force;
    #[cfg(feature = "link")]
    pub use crate::link::editor as link;
}

/// What the derives expand to. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use sortie_language::declare::Data;
}
