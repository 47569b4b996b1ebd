//! Tree files seen as nodes, whether or not they pass the checker. The checker and all tools find a
//! node's parts here, and so agree on them.

mod constants;
mod events;
mod items;
mod label;
mod node;
mod section;
mod shape;
mod suiting;
mod tree;

pub use items::{Extent, Items};
pub use label::{Label, unit_suffix, words};
pub use node::Node;
pub use section::{Section, each_value, entries};
pub use shape::{COMMON_SETTINGS, Holds, Shape, expression_in, expressions_in, setting_named};
pub use tree::{NodePath, Tree};
