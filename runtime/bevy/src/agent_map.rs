//! Maps entities to their agents and back, and queues the brains that have no agent yet.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::{Entity, EntityHashMap};
use sortie::AgentId;

/// Every entity that has a brain. Unlike a query, this includes disabled entities.
#[derive(Default)]
pub(crate) struct AgentMap {
    pub(crate) entities: BTreeMap<AgentId, Entity>,
    pub(crate) agents: EntityHashMap<AgentId>,
    /// The entities that have no agent yet, each with its position in the queue.
    pub(crate) waiting: EntityHashMap<u64>,
    /// The agents that the last tick skipped. Their claims have been released.
    pub(crate) inactive: BTreeSet<AgentId>,
    /// How many entities have ever been queued.
    enqueued: u64,
}

impl AgentMap {
    pub(crate) fn enqueue(&mut self, entity: Entity) {
        self.enqueued += 1;
        self.waiting.insert(entity, self.enqueued);
    }

    pub(crate) fn remove(&mut self, entity: Entity) {
        self.waiting.remove(&entity);
        if let Some(agent) = self.agents.remove(&entity) {
            self.entities.remove(&agent);
        }
    }

    /// Returns the entities with agents in agent order, and then the waiting entities in queue order. The order
    /// does not depend on entity ids, which change when a game is loaded.
    pub(crate) fn all(&self) -> Vec<Entity> {
        let waiting: BTreeMap<u64, Entity> =
            self.waiting.iter().map(|(&entity, &position)| (position, entity)).collect();
        self.entities.values().copied().chain(waiting.into_values()).collect()
    }
}
