//! The engine, through its public API.

mod checker;
mod crowds;
mod files;
mod halting;
mod language;
mod leaves;
mod limits;
mod manifest;
mod nodes;
mod observing;
mod own_nodes;
mod properties;
mod random_trees;
mod reload;
mod snapshots;
mod support;
mod traces;
mod vars;
#[cfg(feature = "watch")]
mod watching;
mod whim;
