//! Drives the real editor, without a window, beside a battle or an attached game.

mod attach;
#[cfg(feature = "arena")]
mod battle;
#[cfg(feature = "arena")]
mod breakpoints;
#[cfg(feature = "arena")]
mod compare;
#[cfg_attr(not(feature = "arena"), expect(dead_code, reason = "much of it is for battles"))]
mod driver;
#[cfg(feature = "arena")]
mod events;
#[cfg(feature = "arena")]
mod scenarios;
#[cfg(feature = "arena")]
mod ships;
#[cfg(feature = "arena")]
mod testing;
#[cfg(feature = "arena")]
mod timeline;
#[cfg(feature = "arena")]
mod tutorial;
#[cfg(feature = "arena")]
mod typing;
#[cfg(feature = "arena")]
mod why;
