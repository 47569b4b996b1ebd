//! Drives the real UI without a window, and looks at the text that results.

mod assist;
#[cfg(feature = "arena")]
mod battle;
mod canvas;
mod desk;
mod editing;
mod files;
mod inspector;
mod own_nodes;
mod pitfalls;
mod saving;
mod source;
mod splices;
mod typing;
