//! Drives the real UI without a window, and checks the text that results.

mod assist;
mod battle;
mod canvas;
mod conflicts;
mod desk;
mod desktop;
mod editing;
mod files;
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
