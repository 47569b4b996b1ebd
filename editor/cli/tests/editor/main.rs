//! Drives the real UI without a window, and checks the text that results.

mod assist;
mod battle;
mod canvas;
mod changes;
mod conflicts;
mod desk;
mod desktop;
mod editing;
mod files;
mod folders;
mod inspector;
mod language;
mod large_trees;
mod outline;
mod own_nodes;
mod pictures;
mod pitfalls;
mod right_to_left;
mod saving;
mod source;
mod splices;
mod typing;
