//! The panels around the canvas, each in its own module.

pub(crate) mod files;
pub(crate) mod find;
mod highlight;
pub(crate) mod inspector;
mod new_sketches;
pub(crate) mod palette;
pub(crate) mod picker;
pub(crate) mod problems;
pub(crate) mod source;
pub(crate) mod status_bar;
pub(crate) mod tabs;
pub(crate) mod top_bar;
