//! The Sortie editor as an egui library, and the sortie command.

#[allow(dead_code, reason = "the panels follow")]
mod theme;
