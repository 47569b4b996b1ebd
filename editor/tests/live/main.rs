//! Drives the real editor, without a window, beside a battle or an attached game.

mod attach;
mod battle;
mod breakpoints;
mod driver;
mod timeline;
mod tutorial;
mod typing;
mod why;
