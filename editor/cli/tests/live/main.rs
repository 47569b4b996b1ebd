//! Drives the real editor, without a window, beside a battle, an attached game or a recording.

mod attach;
mod battle;
mod breakpoints;
mod compare;
mod driver;
mod events;
mod outline;
mod own_game;
mod recording;
mod scenarios;
mod ships;
mod sketches;
mod testing;
mod timeline;
mod tuning;
mod tutorial;
mod typing;
mod why;
