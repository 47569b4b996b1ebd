//! What a test needs of a dry run: its nodes one by one, and its vars with their types.

use std::sync::Arc;

use sortie_language::check::{Contents, Wanted};

use super::facts::NamedFact;
use super::scripted_nodes::DryHost;
use super::{DryRun, Script};
use crate::run::Program;
use crate::storage::VarId;
use crate::{Manifest, NodeKind, Outline, Trace};

impl DryRun {
    fn program(&self) -> &Program<DryHost> {
        &self.engine.roster.find(self.agent()).expect("no agent is ever removed").0.program
    }

    /// The shape of the tree.
    pub fn outline(&self) -> &Arc<Outline> {
        &self.program().outline
    }

    /// What the tree was checked with, the scripted leaves included.
    pub fn manifest(&self) -> &Manifest {
        self.engine.leaves().manifest()
    }

    /// From now on, keeps a [trace](Self::take_trace) of each tick.
    pub fn observe(&mut self) {
        self.engine.observe(self.agents.clone());
    }

    /// All that happened in the last tick, if that was [observed](Self::observe).
    pub fn take_trace(&mut self) -> Option<Trace> {
        self.engine.take_traces().last()
    }

    /// From the next tick on, a [directed](Self::directing) node follows `script`, from its first letter.
    pub fn script(&mut self, node: usize, script: Script) {
        self.world.overrides.entry(node).or_default().script = Some((script, self.world.tick));
    }

    /// From the next tick on, a [directed](Self::directing) node writes `contents` whenever it is ticked, to what
    /// its own file calls `var`. A value that does not fit is ignored.
    pub fn write(&mut self, node: usize, var: &str, contents: Contents) {
        let fits = |id: &VarId| self.program().bindings.vars[*id].can_hold(&contents);
        if let Some(id) = self.var_at(node, var).filter(fits) {
            self.world.overrides.entry(node).or_default().writes.insert(id, contents);
        }
    }

    fn var_at(&self, node: usize, var: &str) -> Option<VarId> {
        let nodes = &self.outline().nodes;
        nodes.get(node)?;
        let caller = self.outline().ancestors(node).find(|&node| nodes[node].kind == NodeKind::Subtree);
        let scope = self.program().scopes.iter().find(|scope| scope.node == caller)?;
        Some(scope.vars.iter().find(|known| known.name == var)?.id)
    }

    fn wanted_by_id(&self, id: VarId) -> Wanted {
        let var = &self.program().bindings.vars[id];
        Wanted { var_type: var.var_type(), words: var.words.as_deref().unwrap_or_default().to_vec() }
    }

    /// Returns the name that [`contents`](Self::contents) takes for the var that the file of `node` calls `var`.
    pub fn var_name(&self, node: usize, var: &str) -> Option<String> {
        let id = self.var_at(node, var)?;
        self.program().named_vars().find(|(_, known)| *known == id).map(|(name, _)| name)
    }

    /// The names of all vars and lists, as for [`Engine::var`](crate::Engine::var).
    pub fn var_names(&self) -> Vec<String> {
        self.program().named_vars().map(|(name, _)| name).collect()
    }

    /// Returns what the var `name` can hold, or else what the fact `name` gives.
    pub fn wanted_by(&self, name: &str) -> Option<Wanted> {
        let of_fact = || NamedFact::find(self.manifest().vocabulary(), name).map(|fact| fact.wanted());
        self.program().var_id(name).map(|id| self.wanted_by_id(id)).or_else(of_fact)
    }

    /// A var or a list of the agent that was ticked last.
    pub fn contents(&self, name: &str) -> Option<Contents> {
        self.engine.contents(self.agent(), name)
    }

    /// Returns the shared vars and the root's vars of the agent that was ticked last.
    pub fn root_vars(&self) -> Vec<(String, Contents)> {
        let of_root = |id: VarId| self.program().scopes[0].vars.iter().any(|var| var.id == id);
        let vars =
            self.program().named_vars().filter(|&(_, id)| matches!(id, VarId::Shared(_)) || of_root(id));
        vars.filter_map(|(name, _)| self.contents(&name).map(|contents| (name, contents))).collect()
    }
}
