//! Gives the entities in a snapshot other ids.

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie_language::check::Contents;

use super::{SavedAgent, SavedMemory, Snapshot, State};

impl Snapshot {
    /// Replaces the id of each entity, for a game whose ids differ once it has loaded a save. Call this before
    /// [`restore`](crate::Engine::restore). `map` must always give the same result for an id, and should give
    /// different results for different ids.
    ///
    /// The mapping covers vars, lists, shared vars, the keys of claims, waiting events and overrides. In the state of
    /// a game's node it covers each [`EntityId`](crate::EntityId) and [`Value`](crate::Value), and Bevy's `Entity`.
    pub fn map_entities(&mut self, mut map: impl FnMut(u64) -> u64) {
        let (State { trees, programs, agents, groups, dormant_vars, .. }, map) =
            (self.0.state_mut(), &mut map);
        for program in programs {
            program.call.map_entities(program.retired.as_ref().unwrap_or(trees), map);
        }
        for agent in agents {
            agent.entity = agent.entity.map(&mut *map);
            agent.call.iter_mut().for_each(|call| Arc::make_mut(call).map_entities(trees, map));
            agent
                .events
                .iter_mut()
                .flat_map(|event| &mut event.value)
                .for_each(|value| value.map_entity(map));
            agent.memories().for_each(|memory| memory.map_entities(map));
        }
        for (_, contents) in groups.iter_mut().flat_map(|(_, vars)| vars).chain(dormant_vars) {
            match contents {
                Contents::Value(value) => value.map_entity(map),
                Contents::List { items, .. } => {
                    Arc::make_mut(items).iter_mut().for_each(|item| item.map_entity(map));
                }
            }
        }
        self.0.state_mut().merge_equal_calls();
    }
}

impl State {
    /// Merges programs whose calls have become equal through the mapping, because a restore refuses duplicates.
    fn merge_equal_calls(&mut self) {
        let (mut firsts, mut indices) = (BTreeMap::new(), Vec::new());
        for program in std::mem::take(&mut self.programs) {
            let next = self.programs.len();
            let index = if program.retired.is_some() {
                next
            } else {
                *firsts.entry(program.call.clone()).or_insert(next)
            };
            self.programs.extend((index == next).then_some(program));
            indices.push(index);
        }
        for memory in self.agents.iter_mut().flat_map(SavedAgent::memories) {
            // An index that was out of range stays so, and the restore refuses it.
            memory.program = indices.get(memory.program).copied().unwrap_or(memory.program);
        }
    }
}

impl SavedAgent {
    fn memories(&mut self) -> impl Iterator<Item = &mut SavedMemory> {
        std::iter::once(&mut self.memory).chain(self.pending_halts.iter_mut().map(|(memory, _)| memory))
    }
}

impl SavedMemory {
    fn map_entities(&mut self, map: &mut impl FnMut(u64) -> u64) {
        let items = self.lists.iter_mut().flat_map(Arc::make_mut);
        self.vars.iter_mut().chain(items).for_each(|value| value.map_entity(map));
        let states = self.nodes.iter_mut().flat_map(|node| [&mut node.child_state, &mut node.state]);
        // A claim's key is such a state too.
        states.for_each(|state| state.map_entities(map));
    }
}
