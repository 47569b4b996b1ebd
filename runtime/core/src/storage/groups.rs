//! Which agents share vars and claims.

use std::collections::{BTreeMap, BTreeSet};

use super::{Claims, SharedVars};
use crate::{AgentId, GroupId};

#[derive(Default)]
pub(crate) struct Groups {
    /// By the agent's index, and only as long as it must be: all later agents are in the common group.
    of_agent: Vec<GroupId>,
    /// Of each group but the common one.
    members: BTreeMap<GroupId, BTreeSet<AgentId>>,
    pub(crate) shared: BTreeMap<GroupId, SharedVars>,
    pub(crate) claims: Claims,
}

/// What one agent can reach of the others, for a tick in which it is alone.
pub(crate) struct Membership<'t> {
    pub(crate) agent: AgentId,
    pub(crate) group: GroupId,
    pub(crate) shared: &'t mut SharedVars,
    pub(crate) claims: &'t mut Claims,
}

impl Membership<'_> {
    pub(crate) fn reborrow(&mut self) -> Membership<'_> {
        Membership { agent: self.agent, group: self.group, shared: self.shared, claims: self.claims }
    }
}

impl Groups {
    pub(crate) fn of(&self, agent: AgentId) -> GroupId {
        self.of_agent.get(agent.index as usize).copied().unwrap_or_default()
    }

    /// `None` for the common group, which keeps no list.
    pub(crate) fn members(&self, group: GroupId) -> Option<impl Iterator<Item = AgentId>> {
        (group != GroupId::COMMON).then(|| self.members.get(&group).into_iter().flatten().copied())
    }

    pub(crate) fn shared_with(&self, agent: AgentId) -> Option<&SharedVars> {
        self.shared.get(&self.of(agent))
    }

    pub(crate) fn membership(&mut self, agent: AgentId) -> Membership<'_> {
        let group = self.of(agent);
        Membership { agent, group, shared: self.shared.entry(group).or_default(), claims: &mut self.claims }
    }

    /// A group's shared vars end when its last agent leaves, but for those of the common group.
    pub(crate) fn join(&mut self, agent: AgentId, group: GroupId) {
        let (index, old) = (agent.index as usize, self.of(agent));
        if old == group {
            return;
        }
        if self.members.get_mut(&old).is_some_and(|members| members.remove(&agent) && members.is_empty()) {
            self.members.remove(&old);
            self.shared.remove(&old);
        }
        if group != GroupId::COMMON {
            self.members.entry(group).or_default().insert(agent);
        }
        self.of_agent.resize(self.of_agent.len().max(index + 1), GroupId::COMMON);
        self.of_agent[index] = group;
    }

    pub(crate) fn forget(&mut self, agent: AgentId) {
        self.claims.forget(agent);
        self.join(agent, GroupId::COMMON);
    }
}
