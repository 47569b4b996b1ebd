//! Which entity has which agent.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::{Entity, EntityHashMap};
use sortie::AgentId;

/// Every entity that has a brain. Unlike a query, it misses none that is disabled.
#[derive(Default)]
pub(crate) struct Roll {
    pub(crate) entities: BTreeMap<AgentId, Entity>,
    pub(crate) agents: EntityHashMap<AgentId>,
    /// Those that have no agent yet, each with its turn to get one.
    pub(crate) waiting: EntityHashMap<u64>,
    /// The agents that were left out of the last tick, and have given back their claims.
    pub(crate) resting: BTreeSet<AgentId>,
    turns: u64,
}

impl Roll {
    pub(crate) fn line_up(&mut self, entity: Entity) {
        self.turns += 1;
        self.waiting.insert(entity, self.turns);
    }

    pub(crate) fn strike_off(&mut self, entity: Entity) {
        self.waiting.remove(&entity);
        if let Some(agent) = self.agents.remove(&entity) {
            self.entities.remove(&agent);
        }
    }

    /// In an order that does not depend on the entities' ids.
    pub(crate) fn all(&self) -> Vec<Entity> {
        let waiting: BTreeMap<u64, Entity> =
            self.waiting.iter().map(|(&entity, &turn)| (turn, entity)).collect();
        self.entities.values().copied().chain(waiting.into_values()).collect()
    }
}
