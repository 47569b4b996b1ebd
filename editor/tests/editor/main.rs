//! Drives the real UI without a window, and looks at the text that results.

mod battle;
mod canvas;
mod desk;
mod editing;
mod files;
mod inspector;
mod pitfalls;
mod saving;
mod source;
mod typing;
