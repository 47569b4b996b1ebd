//! Sortie's files as text and as checked data. It knows no host, agent or screen.
//!
//! Games use the `sortie` crate, which re-exports what they need of this one. The rest is for tools,
//! and may change from one release to the next.

#[cfg(feature = "atomic")]
pub mod atomic;
mod call;
pub mod check;
pub mod columns;
pub mod declare;
#[doc(hidden)]
pub mod entities;
mod entity_id;
pub mod expression;
pub mod fix;
pub mod folder;
pub mod limits;
mod manifest;
pub mod matching;
mod problem;
pub mod sketches;
mod source;
mod sources;
pub mod syntax;
mod value;
mod var_value;
pub mod view;
#[cfg(feature = "watch")]
mod watch;
pub mod wording;

pub use call::{BEFORE_PREFIX, TreeCall};
pub use columns::ListBuffer;
pub use entity_id::EntityId;
pub use problem::{Problem, Problems, Severity};
pub use source::{OTHER_KINDS, Source};
pub use sources::{Sources, is_clutter_name};
pub use syntax::Span;
pub use value::{Symbol, SymbolTooLong, Value, ValueType};
pub use var_value::{FactArguments, VarValue};
#[cfg(feature = "watch")]
pub use watch::FolderWatch;
