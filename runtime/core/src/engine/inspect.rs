//! Watching agents, breakpoints and counts.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHasher;
use sortie_language::check::Contents;

use super::{AgentId, Engine};
use crate::force::Force;
use crate::storage::Rows;
use crate::{Breakpoint, Census, Host, NodeCount, Outline, Place, Trace, Value};

impl<H: Host> Engine<H> {
    /// Gives the agent a name for the editor and recordings to show. Snapshots do not hold names.
    pub fn set_name(&mut self, id: AgentId, name: impl Into<String>) {
        if self.roster.ids.address(id).is_some() {
            let name = name.into();
            self.observer.tap.iter_mut().for_each(|tap| tap.add_name(id, &name));
            self.names.insert(id, name);
        }
    }

    /// Returns the agent's name, if it has been given one.
    pub fn name(&self, id: AgentId) -> Option<&str> {
        self.names.get(&id).map(String::as_str)
    }

    /// Records a [`Trace`] of each later tick of these agents, and stops observing any others. Observing changes no
    /// decision, and slows only these agents and the up to 63 that share a page with each.
    pub fn observe(&mut self, agents: impl IntoIterator<Item = AgentId>) {
        self.observer.agents = agents.into_iter().collect();
        self.drop_observed_cursors();
    }

    /// For tools: adds the [facts that take no arguments](Trace::polled_facts) to the traces of observed agents.
    ///
    /// A fact may count on a guard in the tree. So one that panics is not polled again, and none is polled in a
    /// program that a panic would abort.
    #[doc(hidden)]
    pub fn poll_facts(&mut self) {
        let vocabulary = self.leaves.manifest().vocabulary();
        let facts = vocabulary.facts().iter().enumerate();
        self.observer.fact_labels =
            facts.clone().map(|(index, _)| vocabulary.fact_label(index).into()).collect();
        let plain = facts.filter(|(_, fact)| fact.takes.is_empty() && cfg!(panic = "unwind"));
        self.observer.polled_facts =
            plain.map(|(index, fact)| (index, fact.is_list.then_some(fact.gives))).collect();
    }

    /// For tools: returns the results that are forced on the agent's nodes.
    #[doc(hidden)]
    pub fn forces(&self, id: AgentId) -> &[Force] {
        self.observer.forces.get(&id).map_or(&[], Vec::as_slice)
    }

    /// For tools: replaces the results that are forced on the agent's nodes. Snapshots do not hold them.
    #[doc(hidden)]
    pub fn set_forces(&mut self, id: AgentId, forces: Vec<Force>) {
        self.observer.forces.remove(&id);
        if !forces.is_empty() && self.roster.ids.address(id).is_some() {
            self.observer.forces.insert(id, forces);
            self.drop_observed_cursors();
        }
    }

    /// Moves observed and forced agents to the page walk, because the lone walk keeps no log.
    pub(super) fn drop_observed_cursors(&mut self) {
        for &id in self.observer.agents.iter().chain(self.observer.forces.keys()) {
            if let Some((page, row)) = self.roster.find_mut(id) {
                page.memory.drop_cursors(&page.program, Rows::only(row));
            }
        }
    }

    /// Takes the traces of observed agents and of those that met a breakpoint. Only the last few
    /// thousand are kept, so take them every frame.
    pub fn take_traces(&mut self) -> impl Iterator<Item = Trace> {
        self.observer.traces.drain(..)
    }

    /// For tools: returns a hash of the agent's running nodes and vars, to compare two runs of one build. It leaves
    /// out the random stream, so two seeds that lead to the same decisions hash alike.
    #[doc(hidden)]
    pub fn checksum(&self, id: AgentId) -> Option<u64> {
        let ((page, row), mut hasher) = (self.roster.find(id)?, FxHasher::default());
        page.running_nodes(row).for_each(|node| hasher.write_usize(node));
        for var in page.program.scopes.iter().flat_map(|scope| &scope.vars).filter(|var| !var.is_tied) {
            match page.var(row, var.id, &self.roster.groups) {
                Contents::Value(value) => hash_value(value, &mut hasher),
                Contents::List { items, .. } => items.iter().for_each(|&item| hash_value(item, &mut hasher)),
            }
        }
        Some(hasher.finish())
    }

    /// Replaces the breakpoints. A tick that meets one runs to its end, and leaves a trace with
    /// [`hits`](Trace::hits); pausing is up to the game.
    ///
    /// A breakpoint that applies to any agent makes all agents on its tree explain themselves, which is slow in a
    /// large crowd.
    pub fn set_breakpoints(&mut self, breakpoints: Vec<Breakpoint>) {
        self.observer.breakpoints = breakpoints;
    }

    /// Returns the breakpoints, which reloads move with their nodes. A breakpoint is dropped when its node is deleted
    /// or disabled.
    pub fn breakpoints(&self) -> &[Breakpoint] {
        &self.observer.breakpoints
    }

    /// Starts or stops counting and timing visits for the [`census`](Self::census). Stopping
    /// forgets the counts.
    pub fn set_profiling(&mut self, is_on: bool) {
        self.observer.profiles = is_on.then(|| self.observer.profiles.take().unwrap_or_default());
    }

    /// Returns whether an attached editor has paused the agents. Ticks then do nothing, and report
    /// [`Running`](crate::Status::Running). The game should pause its world, and keep calling
    /// [`update`](Self::update). Always false without the `link` feature.
    pub fn is_paused(&self) -> bool {
        self.pause == super::Pause::On
    }

    /// Returns the shape of the agent's tree, or `None` if the agent is gone.
    pub fn outline(&self, id: AgentId) -> Option<&Arc<Outline>> {
        Some(&self.roster.find(id)?.0.program.outline)
    }

    /// Returns the agent's running nodes, as indices into its [outline](Self::outline).
    pub fn running_nodes(&self, id: AgentId) -> impl Iterator<Item = usize> {
        self.roster.find(id).into_iter().flat_map(|(page, row)| page.running_nodes(row))
    }

    /// Returns, for each tree in use, how many agents are running each node.
    pub fn census(&self) -> Vec<Census> {
        let in_use = self.roster.by_call.iter().filter(|(_, entry)| !entry.pages.is_empty());
        let each = in_use.map(|(call, entry)| {
            let outline = Arc::clone(&entry.program.outline);
            let profile = self.observer.profiles.as_ref().and_then(|profiles| profiles.get(call));
            let mut census = Census { agents: 0, nodes: profile.cloned().unwrap_or_default(), outline };
            census.nodes.resize(census.outline.nodes.len(), NodeCount::default());
            for page in entry.pages.iter().map(|&page| &self.roster.pages[page]) {
                census.agents += page.occupied.len();
                for (node, rows) in page.memory.running_counts(&page.program) {
                    census.nodes[node].running += rows;
                }
            }
            census
        });
        each.collect()
    }

    /// Returns the agents in which the node at `place` is running.
    pub fn agents_at(&self, place: &Place) -> Vec<AgentId> {
        let is_there = |&id: &AgentId| {
            self.outline(id)
                .is_some_and(|outline| self.running_nodes(id).any(|node| outline.nodes[node].place == *place))
        };
        self.agents().filter(is_there).collect()
    }
}

fn hash_value(value: Value, hasher: &mut impl Hasher) {
    match value {
        Value::Symbol(symbol) => symbol.as_str().hash(hasher),
        // A restore may give an entity another id.
        Value::Entity(entity) => entity.is_some().hash(hasher),
        other => other.hash_bits(hasher),
    }
}
