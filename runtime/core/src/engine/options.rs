//! What an agent can be given as it is spawned.

use super::vars::NewValue;
use crate::{EntityId, GroupId, Value};

/// An agent's own vars, group and interval, for [`Engine::spawn_with`](crate::Engine::spawn_with).
///
/// Unlike the overrides of a [`TreeCall`](crate::TreeCall), these never need a compile: agents that differ in them
/// tick as one crowd, even if a var is a `OneOf` or a subtree's own.
///
/// ```
/// use sortie::{AgentOptions, GroupId};
///
/// let sentry = AgentOptions::new()
///     .with_var("nerve", 0.4)
///     .with_list("route", [[0.0, 0.0, 0.0], [9.0, 0.0, 4.0]])
///     .with_group(GroupId::new(2));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct AgentOptions {
    pub(super) vars: Vec<(String, NewValue)>,
    pub(super) group: GroupId,
    pub(super) interval: f64,
    pub(super) entity: Option<EntityId>,
}

impl AgentOptions {
    /// Returns the default options: the tree's initial values, the common group, and no interval.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a var, as [`Engine::set_var`](crate::Engine::set_var) does.
    pub fn with_var(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.vars.push((name.into(), NewValue::Value(value.into())));
        self
    }

    /// Sets a list, as [`Engine::set_list`](crate::Engine::set_list) does.
    pub fn with_list(mut self, name: impl Into<String>, items: impl IntoIterator<Item: Into<Value>>) -> Self {
        self.vars.push((name.into(), NewValue::List(items.into_iter().map(Into::into).collect())));
        self
    }

    /// Sets the group, as [`Engine::set_group`](crate::Engine::set_group) does.
    pub fn with_group(self, group: GroupId) -> Self {
        Self { group, ..self }
    }

    /// Ties an entity to the agent, as [`Engine::set_entity`](crate::Engine::set_entity) does.
    pub fn with_entity(self, entity: EntityId) -> Self {
        Self { entity: Some(entity), ..self }
    }

    /// Sets the interval, as [`Engine::set_interval`](crate::Engine::set_interval) does.
    pub fn with_interval(self, seconds: impl Into<f64>) -> Self {
        Self { interval: seconds.into(), ..self }
    }
}
