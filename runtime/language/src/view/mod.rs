//! Tree files seen as nodes, whether or not they pass the checker. The checker and all tools find a
//! node's parts here, and so agree on them.

mod section;
mod shape;

pub use section::{Section, each_value, entries};
pub use shape::{COMMON_SETTINGS, Holds, Shape};
