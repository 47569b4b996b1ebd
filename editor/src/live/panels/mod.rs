//! The panels that a battle and a game share. They read a sight, and give orders.

mod agent;
mod breakpoints;
mod marks;
mod strip;
mod timeline;
mod transport;
mod vars;
mod why;

pub(super) use agent::AgentPanel;
pub(super) use breakpoints::{breakpoint_menu, past_tense};
pub(super) use timeline::Timeline;
pub(super) use transport::shortcut;
