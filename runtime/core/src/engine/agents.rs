//! Adding and removing agents, changing their trees, and their vars.

use std::sync::Arc;

use super::{AgentId, Engine};
use crate::run::{Program, Work};
use crate::{Error, HaltCause, Host, Source, TreeCall, Value};
use sortie_language::wording::nearest;

impl<H: Host> Engine<H> {
    /// Adds an agent at the start of `tree`: a name, or a [`TreeCall`] with overrides.
    ///
    /// # Errors
    /// If the tree is unknown or has never loaded, or the overrides do not fit it.
    pub fn spawn(&mut self, tree: impl Into<TreeCall>) -> Result<AgentId, Error> {
        let program = self.program(&tree.into())?;
        let (id, stream) = self.roster.ids.issue();
        self.roster.place(id, &program, 0.0, stream);
        Ok(id)
    }

    /// Halts the agent's running tasks and forgets it. False if it was gone already.
    pub fn despawn(&mut self, id: AgentId, agent: H::Agent<'_>, world: &H::World<'_>) -> bool {
        let Some(address) = self.roster.ids.address(id) else { return false };
        self.run_one(id, address, Work::Halt(HaltCause::Removal), &mut Some(agent), world, 0.0);
        self.requests.switches.clear();
        self.forget(id)
    }

    /// Drops an agent without halting its tasks, for when the game has nothing left of it to lend.
    /// Prefer [`despawn`](Self::despawn). False if it was gone already.
    pub fn forget(&mut self, id: AgentId) -> bool {
        let Some(address) = self.roster.ids.address(id) else { return false };
        self.roster.vacate(address);
        self.roster.ids.retire(id);
        self.observer.agents.remove(&id);
        self.names.remove(&id);
        true
    }

    /// Halts the agent's running tasks and puts it at the start of `tree`. Its clock, its random
    /// stream and vars of the same name and type carry over.
    ///
    /// # Errors
    /// As for [`spawn`](Self::spawn), or if the agent is gone. It then keeps its tree, undisturbed.
    pub fn set_tree(
        &mut self,
        id: AgentId,
        tree: impl Into<TreeCall>,
        agent: H::Agent<'_>,
        world: &H::World<'_>,
    ) -> Result<(), Error> {
        self.switch(id, &tree.into(), &mut Some(agent), world)
    }

    pub(super) fn switch(
        &mut self,
        id: AgentId,
        call: &TreeCall,
        agent: &mut Option<H::Agent<'_>>,
        world: &H::World<'_>,
    ) -> Result<(), Error> {
        let address = self.roster.ids.address(id).ok_or(Error::UnknownAgent(id))?;
        let program = self.program(call)?;
        // A switch that one of these halts asks for gives way to this one.
        let asked = self.requests.switches.len();
        self.run_one(id, address, Work::Halt(HaltCause::ChangeOfTree), agent, world, 0.0);
        self.requests.switches.truncate(asked);
        let (vars, page, row) = (self.vars(id), &self.roster.pages[address.page()], address.row().index());
        let (clock, stream) = (page.data.clocks[row], page.data.streams[row].get());
        self.roster.vacate(address);
        self.roster.place(id, &program, clock, stream);
        self.carry_vars(id, vars);
        Ok(())
    }

    /// Sets those of `vars` that the agent has, by name and type.
    pub(crate) fn carry_vars(&mut self, id: AgentId, vars: Vec<(String, Value)>) {
        let Some((page, row)) = self.roster.find_mut(id) else { return };
        let vars: std::collections::BTreeMap<String, Value> = vars.into_iter().collect();
        let held = &mut page.memory.vars[row];
        for (name, slot) in page.program.named_vars() {
            if let Some(&value) =
                vars.get(&name).filter(|value| value.value_type() == held[slot].value_type())
            {
                held[slot] = value;
            }
        }
    }

    pub(crate) fn program(&mut self, call: &TreeCall) -> Result<Arc<Program<H>>, Error> {
        let crowd = self.roster.crowds.get(call);
        self.revision += u64::from(crowd.is_none_or(|crowd| crowd.pages.is_empty()));
        if let Some(crowd) = crowd {
            return Ok(Arc::clone(&crowd.program));
        }
        let (name, library) = (call.tree().to_owned(), &self.library);
        let Some(_) = library.latest.get(&name).or(library.accepted.get(&name)) else {
            let nearest = nearest(&name, library.latest.trees().map(Source::name)).map(str::to_owned);
            return Err(Error::UnknownTree { name, nearest });
        };
        self.leaves.compile(call, &library.accepted).map(Arc::new).map_err(|problems| {
            // A tree that never loaded is unknown among the accepted ones; its own errors say more.
            let problems = self.leaves.compile(call, &library.latest).err().unwrap_or(problems);
            Error::BrokenTree { name, problems: problems.errors().cloned().collect() }
        })
    }

    /// Every agent, in an order that is the same from run to run.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.roster.ids.agents().map(|(id, _)| id)
    }

    /// The agent's tree, unless the agent is gone.
    pub fn tree(&self, id: AgentId) -> Option<&TreeCall> {
        Some(self.roster.find(id)?.0.program.call())
    }

    /// The type names of the agent's running tasks, from left to right.
    pub fn running_tasks(&self, id: AgentId) -> impl Iterator<Item = &str> {
        self.roster.find(id).into_iter().flat_map(|(page, row)| {
            let running = page.running_nodes(row).map(|node| &page.program.outline.nodes[node]);
            running.filter(|node| node.kind.is_leaf()).map(|node| node.type_name.as_str())
        })
    }

    /// One of the agent's vars. A subtree's own var is named `tree/var`, and `tree#2/var` in the
    /// second call of that subtree.
    pub fn var(&self, id: AgentId, name: &str) -> Option<Value> {
        let (page, row) = self.roster.find(id)?;
        Some(page.memory.vars[row][page.program.slot_of(name)?])
    }

    /// All the agent's vars, in the order of their declaration.
    pub fn vars(&self, id: AgentId) -> Vec<(String, Value)> {
        let Some((page, row)) = self.roster.find(id) else { return Vec::new() };
        let values = &page.memory.vars[row];
        page.program.named_vars().map(|(name, slot)| (name, values[slot])).collect()
    }

    /// Writes one of the agent's vars.
    ///
    /// # Errors
    /// If the agent is gone, or has no var of that name and type.
    pub fn set_var(&mut self, id: AgentId, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let (page, row) = self.roster.find_mut(id).ok_or(Error::UnknownAgent(id))?;
        let slot = page.program.slot_of(name).ok_or_else(|| {
            let known: Vec<String> = page.program.named_vars().map(|(name, _)| name).collect();
            Error::UnknownVar {
                name: name.to_owned(),
                nearest: nearest(name, known.iter().map(String::as_str)).map(str::to_owned),
            }
        })?;
        let (held, value) = (&mut page.memory.vars[row][slot], value.into());
        if held.value_type() != value.value_type() {
            return Err(Error::WrongVarType {
                name: name.to_owned(),
                expected: held.value_type(),
                found: value.value_type(),
            });
        }
        *held = value;
        Ok(())
    }
}
