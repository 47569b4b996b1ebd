//! Which agent stands for which of the game's entities.

use rustc_hash::FxHashMap;

use crate::{AgentId, EntityId};

/// A one-to-one map. The hash maps' order never affects a decision.
#[derive(Clone, Default)]
pub(crate) struct Ties {
    agents: FxHashMap<EntityId, AgentId>,
    entities: FxHashMap<AgentId, EntityId>,
}

impl Ties {
    pub(crate) fn agent(&self, entity: EntityId) -> Option<AgentId> {
        self.agents.get(&entity).copied()
    }

    pub(crate) fn entity(&self, agent: AgentId) -> Option<EntityId> {
        self.entities.get(&agent).copied()
    }

    /// Ties the two, and ends any earlier tie of either.
    pub(crate) fn tie(&mut self, agent: AgentId, entity: EntityId) {
        self.untie(agent);
        if let Some(earlier) = self.agents.insert(entity, agent) {
            self.entities.remove(&earlier);
        }
        self.entities.insert(agent, entity);
    }

    pub(crate) fn untie(&mut self, agent: AgentId) {
        if let Some(entity) = self.entities.remove(&agent) {
            self.agents.remove(&entity);
        }
    }

    pub(super) fn shrink(&mut self) {
        self.agents.shrink_to(2 * self.agents.len());
        self.entities.shrink_to(2 * self.entities.len());
    }
}
