//! The panels that every live game gets. They read an overview, and give orders.

mod agent;
mod breakpoints;
mod facts;
mod forces;
mod hand;
mod sending;
mod strip;
mod task_colours;
mod timeline;
mod transport;
mod value;
mod vars;
mod why;

pub(super) use agent::AgentPanel;
pub(super) use breakpoints::breakpoint_menu;
pub(super) use forces::force_menu;
pub(crate) use hand::HandPanel;
pub(super) use timeline::Timeline;
pub(super) use transport::shortcut;
