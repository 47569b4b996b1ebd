//! The changes that a tool can make to one agent.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Engine;
use crate::force::Force;
use crate::{AgentId, Error, Host, Value};

/// A change to one agent, as data: from the editor, over the link, or in a replay.
///
/// It displays in the past tense, such as "set nerve to 0.4".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AgentInput {
    /// Writes a var.
    SetVar(String, Value),
    /// Replaces the items of a list.
    SetList(String, Vec<Value>),
    /// Sends an event, with a value or without.
    Send(String, Option<Value>),
    /// Forces a result, in place of any that was forced on the same nodes.
    Force(Force),
    /// Lets the nodes of this force run again.
    Release(Force),
}

impl AgentInput {
    /// Makes the change.
    ///
    /// # Errors
    /// As for [`Engine::set_var`], [`Engine::set_list`] and [`Engine::send_with`].
    pub fn apply<H: Host>(&self, engine: &mut Engine<H>, agent: AgentId) -> Result<(), Error> {
        match self {
            Self::SetVar(name, value) => engine.set_var(agent, name, *value),
            Self::SetList(name, items) => engine.set_list(agent, name, items.iter().copied()),
            Self::Send(event, Some(value)) => engine.send_with(agent, event, *value),
            Self::Send(event, None) => engine.send(agent, event),
            Self::Force(force) | Self::Release(force) => {
                let mut forces = engine.forces(agent).to_vec();
                forces.retain(|other| !other.has_target_of(force));
                forces.extend(matches!(self, Self::Force(_)).then(|| force.clone()));
                engine.set_forces(agent, forces);
                Ok(())
            }
        }
    }
}

impl fmt::Display for AgentInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SetVar(name, value) => write!(f, "set {name} to {value}"),
            Self::SetList(name, _) => write!(f, "changed {name}"),
            Self::Send(event, Some(value)) => write!(f, "sent {event} with {value}"),
            Self::Send(event, None) => write!(f, "sent {event}"),
            Self::Force(force) => write!(f, "forced {force}"),
            Self::Release(force) => write!(f, "stopped forcing {}", force.type_name),
        }
    }
}
