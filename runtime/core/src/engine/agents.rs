//! Adding and removing agents, and changing their trees.

use std::sync::Arc;

use super::batches::Origin;
use super::{AgentId, AgentOptions, Engine};
use crate::clock::sanitize_dt;
use crate::run::{Program, Work};
use crate::storage::{Carried, VarId};
use crate::{Error, HaltCause, Host, Source, TreeCall};
use sortie_language::check::{Contents, overridden_vars, split_per_agent};
use sortie_language::wording::nearest;

/// The first values of vars, from one agent's call.
type Overrides = Vec<(VarId, Contents)>;

/// The most compile errors to cache. Without a limit, calls with different overrides could pile up without end.
const MOST_CACHED_ERRORS: usize = 256;

impl<H: Host> Engine<H> {
    /// Adds an agent at the start of `tree`, and returns its id.
    ///
    /// `tree` is a name, or a [`TreeCall`] with overrides. To give the agent its own vars, group or interval, use
    /// [`spawn_with`](Self::spawn_with).
    ///
    /// ```
    /// # use sortie::{Engine, Leaves, Sources};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # let mut engine = Engine::new(Leaves::<Game>::new());
    /// eprintln!("{}", engine.load(&Sources::new().with("rest", "Tree(root: Wait(seconds: 1))")));
    ///
    /// let agent = engine.spawn("rest")?;
    /// assert_eq!(engine.agents().collect::<Vec<_>>(), [agent]);
    /// assert!(engine.spawn("no_such_tree").is_err());
    /// # Ok::<(), sortie::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the tree is unknown or has never loaded, or the overrides do not fit it.
    pub fn spawn(&mut self, tree: impl Into<TreeCall>) -> Result<AgentId, Error> {
        self.spawn_with(tree, &AgentOptions::new())
    }

    /// Adds an agent with its own vars, group or interval, and returns its id.
    ///
    /// Use [`spawn`](Self::spawn) when the tree's initial values and the common group will do.
    ///
    /// ```
    /// # use sortie::{AgentOptions, Engine, GroupId, Leaves, Sources, Value};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # let mut engine = Engine::new(Leaves::<Game>::new());
    /// let tree = r#"Tree(vars: { "nap": 1 }, root: Wait(seconds: Var("nap")))"#;
    /// eprintln!("{}", engine.load(&Sources::new().with("rest", tree)));
    ///
    /// let options = AgentOptions::new().with_var("nap", 2.5).with_group(GroupId::new(7));
    /// let agent = engine.spawn_with("rest", &options)?;
    /// assert_eq!(engine.var(agent, "nap"), Some(Value::Number(2.5)));
    /// assert_eq!(engine.group(agent), Some(GroupId::new(7)));
    /// # Ok::<(), sortie::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`spawn`](Self::spawn), or if the tree lacks one of the vars or a var cannot hold its value. No agent
    /// is then added.
    pub fn spawn_with(
        &mut self,
        tree: impl Into<TreeCall>,
        options: &AgentOptions,
    ) -> Result<AgentId, Error> {
        let call = tree.into();
        let (program, overrides) = self.program_and_overrides(&call)?;
        let vars = options.vars.iter().map(|(name, written)| written.fit(&program, name));
        let vars: Vec<_> = vars.collect::<Result<_, _>>()?;
        let ((id, stream), group) = (self.roster.ids.issue(), self.roster.groups.find_or_add(options.group));
        self.roster.add(id, &program, Carried { stream, group, ..Carried::default() });
        self.apply_overrides(id, &call, &overrides);
        options.entity.into_iter().for_each(|entity| self.roster.groups.ties.tie(id, entity));
        self.bind_shared_vars(id);
        self.set_interval(id, options.interval)?;
        vars.iter().for_each(|(var, contents)| self.put_var(id, *var, contents));
        Ok(id)
    }

    /// Limits the agent's tree to one tick every `seconds`, however often the game ticks the agent. 0 removes the
    /// limit.
    ///
    /// Agents are staggered, so that their ticks fall on different frames. Between two of its ticks, the agent's
    /// clock still runs, and a tick does nothing and reports running. An event that its tree listens for wakes the
    /// agent at once.
    ///
    /// # Errors
    /// If the agent is gone.
    pub fn set_interval(&mut self, id: AgentId, seconds: impl Into<f64>) -> Result<(), Error> {
        let (page, row) = self.roster.find_mut(id).ok_or(Error::UnknownAgent(id))?;
        let seconds = sanitize_dt(seconds.into());
        if seconds != page.data.intervals.get(row.index()).map_or(0.0, |interval| interval.length) {
            page.set_interval(row, seconds, id.index);
        }
        Ok(())
    }

    /// Halts the agent's running tasks and removes the agent. Returns false if it was gone already.
    ///
    /// If the game no longer has the agent's data, use [`forget`](Self::forget).
    pub fn despawn(&mut self, id: AgentId, agent: H::Agent<'_>, world: &H::World<'_>) -> bool {
        let Some(address) = self.roster.ids.address(id) else { return false };
        self.run_one(id.into(), address, Work::Halt(HaltCause::Removal), &mut Some(agent), world, 0.0);
        self.requests.switches.clear();
        self.broadcast(|_, _| ());
        self.forget(id);
        self.requests.resume_panic();
        true
    }

    /// Removes an agent without halting its tasks. Returns false if it was gone already.
    ///
    /// The agent's claims are released, but no `Finally` runs. Prefer [`despawn`](Self::despawn), unless the game no
    /// longer has the agent's data to pass to it.
    pub fn forget(&mut self, id: AgentId) -> bool {
        let Some(address) = self.roster.ids.address(id) else { return false };
        let group = self.roster.vacate(address).group;
        self.roster.groups.claims.release_all(id);
        self.roster.groups.ties.untie(id);
        self.roster.groups.leave(id, group);
        self.roster.ids.retire(id);
        self.roster.own_calls.remove(&id);
        self.observer.agents.remove(&id);
        self.observer.forces.remove(&id);
        self.observer.tap.iter_mut().for_each(|tap| tap.add_removal(id));
        self.names.remove(&id);
        self.requests.refusals.remove(&id);
        self.compact_if_sparse();
        true
    }

    /// Releases the agent's claims without halting it. Use this for an agent that the game stops ticking for a while.
    /// In the agent's next tick each running `Claim` claims its key again, and fails if it is refused.
    pub fn release_claims(&mut self, id: AgentId) {
        if let Some((page, row)) = self.roster.find_mut(id).filter(|(page, _)| page.needs_group()) {
            page.forget_claims(row);
            self.roster.groups.claims.release_all(id);
        }
    }

    /// Halts the agent's running tasks and puts it at the start of `tree`. Its clock, random stream,
    /// group, interval, waiting events, and vars of the same name and type carry over, unless `tree` overrides them.
    /// What nodes such as `Once` and `Cooldown` remember does not, even if it later comes back to this tree.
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
        self.collect_mail(id.into());
        let result = self.switch(id.into(), &tree.into(), &mut Some(agent), world);
        self.finish_call();
        result
    }

    pub(super) fn switch(
        &mut self,
        origin @ Origin { id, .. }: Origin,
        call: &TreeCall,
        agent: &mut Option<H::Agent<'_>>,
        world: &H::World<'_>,
    ) -> Result<(), Error> {
        let address = self.roster.ids.address(id).ok_or(Error::UnknownAgent(id))?;
        let (program, overrides) = self.program_and_overrides(call)?;
        // This switch overrides any switch that the halts ask for.
        let asked = self.requests.switches.len();
        self.run_one(origin, address, Work::Halt(HaltCause::ChangeOfTree), agent, world, 0.0);
        self.requests.switches.truncate(asked);
        let mut vars = self.own_vars(id);
        let (trees, vocabulary) = (&self.library.accepted, self.leaves.manifest().vocabulary());
        overridden_vars(call, trees, vocabulary).for_each(|name| _ = vars.remove(name));
        let mut carried = self.roster.vacate(address);
        carried.inbox.renumber(|_| None);
        self.roster.place(id, &program, carried, false);
        self.apply_overrides(id, call, &overrides);
        self.bind_shared_vars(id);
        self.carry_vars(id, &vars);
        Ok(())
    }

    /// Returns the program that an agent of `call` shares with others, and the first values that are its own.
    fn program_and_overrides(&mut self, call: &TreeCall) -> Result<(Arc<Program<H>>, Overrides), Error> {
        let split = split_per_agent(call, &self.library.accepted, self.leaves.manifest().vocabulary());
        if let Some((shared, values)) = split
            && let Ok(program) = self.program(&shared)
        {
            let values = values.into_iter().filter_map(|(name, value)| Some((program.var_id(name)?, value)));
            let overrides = values.collect();
            return Ok((program, overrides));
        }
        // Any error is that of the call as the game wrote it.
        Ok((self.program(call)?, Vec::new()))
    }

    /// Gives its own first values to an agent that has just been placed for `call`.
    fn apply_overrides(&mut self, id: AgentId, call: &TreeCall, overrides: &Overrides) {
        overrides.iter().for_each(|(var, contents)| self.put_var(id, *var, contents));
        if overrides.is_empty() {
            self.roster.own_calls.remove(&id);
        } else {
            self.roster.own_calls.insert(id, Arc::new(call.clone()));
        }
    }

    /// Returns the program for `call`, compiling it unless the program or its error is cached.
    fn program(&mut self, call: &TreeCall) -> Result<Arc<Program<H>>, Error> {
        if let Some(error) = self.compile_errors.get(call) {
            return Err(error.clone());
        }
        let entry = self.roster.by_call.get(call);
        self.revision += u64::from(entry.is_none_or(|entry| entry.pages.is_empty()));
        if let Some(entry) = entry {
            return Ok(Arc::clone(&entry.program));
        }
        self.compile(call).inspect_err(|error| {
            if self.compile_errors.len() == MOST_CACHED_ERRORS {
                self.compile_errors.clear();
            }
            self.compile_errors.insert(call.clone(), error.clone());
        })
    }

    pub(crate) fn compile(&self, call: &TreeCall) -> Result<Arc<Program<H>>, Error> {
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

    /// Returns every agent, in an order that is the same from run to run.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.roster.ids.agents().map(|(id, _)| id)
    }

    /// Returns the agent's tree, or `None` if the agent is gone.
    pub fn tree(&self, id: AgentId) -> Option<&TreeCall> {
        let shared = self.roster.find(id)?.0.program.call();
        Some(self.roster.own_calls.get(&id).map_or(shared, Arc::as_ref))
    }

    /// Returns the type names of the agent's running tasks, from left to right.
    pub fn running_tasks(&self, id: AgentId) -> impl Iterator<Item = &str> {
        self.roster.find(id).into_iter().flat_map(|(page, row)| {
            let running = page.running_nodes(row).map(|node| &page.program.outline.nodes[node]);
            running.filter(|node| node.kind.is_leaf()).map(|node| node.type_name.as_str())
        })
    }
}
