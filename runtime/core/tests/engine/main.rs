//! The engine, through its public API.

mod checker;
mod churn;
mod crowds;
mod events;
mod expressive;
mod faults;
mod files;
mod groups;
mod halting;
mod language;
mod layers;
mod leaves;
mod limits;
mod lists;
mod manifest;
mod mishaps;
mod nodes;
mod observing;
mod own_nodes;
mod patches;
mod pick;
mod properties;
mod random_trees;
mod recordings;
mod reload;
mod slips;
mod snapshots;
mod states;
mod support;
mod traces;
mod vars;
#[cfg(feature = "watch")]
mod watching;
mod whim;
