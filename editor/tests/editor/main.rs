//! Drives the real UI without a window, and looks at the text that results.

mod assist;
#[cfg(feature = "arena")]
mod battle;
mod canvas;
mod conflicts;
mod desk;
mod desktop;
mod editing;
mod files;
#[cfg(feature = "arena")]
mod folders;
mod inspector;
mod language;
mod large_trees;
mod own_nodes;
mod pitfalls;
mod saving;
mod source;
mod splices;
mod typing;
