//! Restores an engine's agents from a snapshot.
//!
//! Copying saved state straight into the current trees would fail after a game update: a save refers to nodes of the
//! trees as they were, and those may have been moved, edited or deleted. So a restore rebuilds the saved engine
//! beside the live one, and then hot-reloads it. The live engine changes only at the very end, so a damaged save
//! leaves it untouched. (A snapshot that this engine took normally skips all this; see `checkpoint`.)
//!
//! 1. `adopt_trees` loads the saved trees that the engine lacks.
//! 2. `compile_versions` compiles each saved program twice: from the saved text, with stand-ins for nodes
//!    that no longer fit the game, and from the current text.
//! 3. `place` puts each agent on its saved program, and `reload` moves them all to the current programs.
//! 4. `restart_on_current_tree` restarts the agents whose saved program cannot be compiled at all, and drops
//!    those that have no current tree.
//! 5. `finish` rebuilds the claims from the nodes that hold them.

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie_language::check::Contents;

use super::rows::{self, damaged};
use super::trees::StrippedFiles;
use super::{SavedAgent, SavedEvent, SavedMemory, SavedProgram, Snapshot, State};
use crate::reload::{Losses, Plan};
use crate::run::{Memory, PendingHalts, Program, TOO_MANY_RUNNING};
use crate::storage::{Carried, Inbox, Mark, Row, Rows, Saved, VarId, Waiting};
use crate::{Engine, Error, Host, Report, Sources, TreeCall};

impl<H: Host> Engine<H> {
    /// Replaces all agents with those of a [`snapshot`](Self::snapshot), under the same ids.
    ///
    /// Nothing is halted, so the game must restore its own state to match.
    ///
    /// ```
    /// # use sortie::{Engine, Leaves, Sources, Status};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # let mut engine = Engine::new(Leaves::<Game>::new());
    /// eprintln!("{}", engine.load(&Sources::new().with("rest", "Tree(root: Wait(seconds: 2))")));
    /// let agent = engine.spawn("rest")?;
    /// engine.tick(agent, (), &(), 0.0);
    /// let snapshot = engine.snapshot();
    /// assert_eq!(engine.tick(agent, (), &(), 2.0), Some(Status::Success));
    ///
    /// // Roll back, and play the same tick again.
    /// let report = engine.restore(&snapshot)?;
    /// assert!(report.losses.is_empty());
    /// assert_eq!(engine.tick(agent, (), &(), 2.0), Some(Status::Success));
    /// # Ok::<(), sortie::Error>(())
    /// ```
    ///
    /// The engine keeps its loaded trees. Where the saved trees differ, agents move over as in a hot reload, even if
    /// the saved trees no longer fit the game's nodes, and the report names each [loss](Report::losses). An engine
    /// with no trees takes all the snapshot's trees. Any other engine takes only the trees that it lacks and that
    /// saved agents need.
    ///
    /// # Errors
    /// If the snapshot is damaged, or if the engine has no trees and an agent's tree does not load. The engine is
    /// then unchanged.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Report, Error> {
        if let Some(report) =
            snapshot.0.checkpoint.as_ref().and_then(|checkpoint| self.roll_back(&*checkpoint.0))
        {
            return Ok(report);
        }
        let saved = snapshot.0.state();
        let mut next = Self::sharing(Arc::clone(&self.leaves));
        next.library = Arc::clone(&self.library);
        let ids = &mut next.roster.ids;
        (ids.seed, ids.spawned, ids.free, ids.first_generation) =
            (saved.seed, saved.spawned, saved.free.clone(), saved.first_generation);
        if !ids.restore(saved.agents.iter().map(|agent| agent.id)) {
            return Err(damaged("its agents' ids clash"));
        }
        let mut restore = Restore {
            saved,
            before: self,
            next,
            compiled: BTreeMap::new(),
            files: StrippedFiles::default(),
            losses: Losses::default(),
            restarted: 0,
        };
        restore.adopt_trees();
        let programs: Vec<ProgramVersions<H>> =
            saved.programs.iter().map(|program| restore.compile_versions(program)).collect();
        let mut stranded = Vec::new();
        for agent in &saved.agents {
            if !restore.place(agent, &programs)? {
                stranded.push(agent);
            }
        }
        let report = restore.reload(&programs);
        for agent in stranded {
            restore.restart_on_current_tree(agent, &programs[agent.memory.program])?;
        }
        let (next, report) = restore.finish(report);
        self.adopt(next.library, next.roster);
        Ok(report)
    }
}

struct Restore<'r, H: Host> {
    saved: &'r State,
    before: &'r Engine<H>,
    next: Engine<H>,
    compiled: BTreeMap<TreeCall, Result<Arc<Program<H>>, Error>>,
    files: StrippedFiles,
    losses: Losses,
    restarted: usize,
}

/// The saved and the current version of one of the snapshot's programs.
struct ProgramVersions<H: Host> {
    /// The program as it was saved, or `None` if its text cannot be compiled at all.
    old: Option<Arc<Program<H>>>,
    /// For each node index in the save, the node of `old`.
    nodes: Vec<Option<usize>>,
    /// The program that its agents are to run now. `None` if the saved program is kept only for pending halts.
    new: Option<Result<Arc<Program<H>>, Error>>,
}

impl<H: Host> Restore<'_, H> {
    fn adopt_trees(&mut self) {
        let (own, saved) = (self.before.trees(), &self.saved.trees);
        let is_empty = own.iter().next().is_none();
        let mut lacking = if is_empty { saved.clone() } else { Sources::new() };
        for SavedProgram { call, .. } in
            self.saved.programs.iter().filter(|program| program.retired.is_none())
        {
            if !is_empty
                && own.get(call.tree()).is_none()
                && let Ok(program) = self.next.leaves.compile_saved(call, saved)
            {
                lacking.extend(
                    program.sources().iter().filter(|source| own.get(source.name()).is_none()).cloned(),
                );
            }
        }
        if lacking.iter().next().is_some() {
            _ = self.next.load(&lacking);
            // An edit is held back while its tree, or one linked to it by calls, has errors. Loading the
            // latest files again keeps such edits waiting for their fix.
            _ = self.next.load(&self.before.library.base().latest);
        }
    }

    /// Returns the current program for `call`.
    fn current(&mut self, call: &TreeCall) -> Result<Arc<Program<H>>, Error> {
        let in_use = self
            .before
            .roster
            .by_call
            .get(call)
            .filter(|_| Arc::ptr_eq(&self.before.library, &self.next.library));
        let compile =
            || in_use.map_or_else(|| self.next.compile(call), |entry| Ok(Arc::clone(&entry.program)));
        self.compiled.entry(call.clone()).or_insert_with(compile).clone()
    }

    /// Compiles a program as it was saved and as it is now.
    ///
    /// The saved overrides may no longer fit the current tree. So it tries the call with all of them, then
    /// with those that each fit alone, and then with none.
    fn compile_versions(
        &mut self,
        SavedProgram { call, retired, nodes, .. }: &SavedProgram,
    ) -> ProgramVersions<H> {
        let new = retired.is_none().then(|| {
            self.current(call).or_else(|_| {
                let fitting: Vec<&str> = call
                    .overrides()
                    .filter(|name| self.current(&call.keeping(|kept| kept == *name)).is_ok())
                    .collect();
                self.current(&call.keeping(|name| fitting.contains(&name)))
                    .or_else(|_| self.current(&call.keeping(|_| false)))
            })
        });
        let is_unchanged = |new: &&Arc<Program<H>>| {
            new.call() == call
                && new.sources().iter().all(|source| {
                    self.saved
                        .trees
                        .get(source.name())
                        .is_some_and(|saved| self.files.equal_without_comments(saved, source))
                })
        };
        let old = new.iter().flatten().find(is_unchanged).cloned().or_else(|| {
            self.next
                .leaves
                .compile_saved(call, retired.as_ref().unwrap_or(&self.saved.trees))
                .ok()
                .map(Arc::new)
        });
        let nodes = old.as_ref().map(|old| self.files.nodes(nodes.as_deref(), old)).unwrap_or_default();
        ProgramVersions { old, nodes, new }
    }

    /// Puts the agent on its saved tree. Returns false if it must start afresh instead.
    fn place(&mut self, agent: &SavedAgent, programs: &[ProgramVersions<H>]) -> Result<bool, Error> {
        let versions_of = |memory: &SavedMemory, is_retired: bool| {
            let found = programs.get(memory.program).filter(|found| found.new.is_none() == is_retired);
            found.ok_or_else(|| damaged("an agent's tree is not in it"))
        };
        let versions = versions_of(&agent.memory, false)?;
        if !agent.clock.is_finite() {
            return Err(damaged("an agent's clock is not finite"));
        }
        let ProgramVersions { old: Some(program), nodes, new: Some(Ok(new)) } = versions else {
            return Ok(false);
        };
        if self
            .next
            .roster
            .by_call
            .get(program.call())
            .is_some_and(|entry| !Arc::ptr_eq(&entry.program, program))
        {
            return Err(damaged("it has one tree twice"));
        }
        let carried = self.carried(agent, program.call(), nodes);
        let (page, row) = self.next.roster.add(agent.id, program, carried);
        for (node, is_running) in rows::load(program, nodes, &agent.memory, &mut page.memory, row)? {
            self.restarted += usize::from(is_running);
            self.losses.add_lost_state(program, node, 1);
        }
        let has_too_many_running = match page.memory.validate(program, Rows::only(row)) {
            Ok(()) => false,
            Err(TOO_MANY_RUNNING) => true,
            Err(reason) => return Err(damaged(reason)),
        };
        for (saved, carried_vars) in &agent.pending_halts {
            if let ProgramVersions { old: Some(old), nodes, .. } = versions_of(saved, true)? {
                page.pending_halts.push(pending_halts(old, nodes, saved, carried_vars, program, row)?);
            }
        }
        if has_too_many_running {
            self.reset_nodes(agent.id);
        }
        self.keep_overrides(agent, program.call(), new);
        Ok(true)
    }

    /// Resets the nodes of an agent whose running nodes can no longer all run at once.
    fn reset_nodes(&mut self, id: crate::AgentId) {
        let Some((page, row)) = self.next.roster.find_mut(id) else { return };
        page.memory.erase(row);
        self.losses.add(
            page.program.call().tree(),
            "a composite no longer runs children at once, so the tree starts afresh".into(),
            1,
        );
    }

    /// Gives the agent those of its own overrides that the `new` program has, and reports each of `call` that it lacks.
    fn keep_overrides(&mut self, agent: &SavedAgent, call: &TreeCall, new: &Program<H>) {
        let is_kept = |name: &str| new.call().overrides().any(|kept| kept == name);
        let own = agent.call.as_ref().map(|own| (agent.id, Arc::new(own.keeping(is_kept))));
        self.next.roster.own_calls.extend(own);
        for name in call.overrides().filter(|name| !is_kept(name)) {
            self.losses.add(
                call.tree(),
                format!("the override of `{name}` no longer fits, and is dropped"),
                1,
            );
        }
    }

    /// Rebuilds an agent's tie, clock, stream, inbox, interval and group. `nodes` maps the save's node indices to the
    /// program's.
    fn carried(&mut self, agent: &SavedAgent, call: &TreeCall, nodes: &[Option<usize>]) -> Carried {
        agent
            .entity
            .into_iter()
            .for_each(|id| self.next.roster.groups.ties.tie(agent.id, crate::EntityId(id)));
        let mut inbox = Inbox::default();
        for SavedEvent { name, value, arrived, marks } in &agent.events {
            match (self.next.message(name, *value), *arrived) {
                (Ok(message), Some(arrived)) => {
                    let marks =
                        marks.iter().map(|&(kind, node)| Mark { kind, node: node as u32, is_new: false });
                    inbox.waiting.push_back(Waiting {
                        message,
                        arrived,
                        is_new: false,
                        marks: marks.collect(),
                    });
                }
                (Ok(message), None) => inbox.incoming.push_back(message),
                (Err(_), _) => self.losses.add(
                    call.tree(),
                    format!("a waiting event `{name}` is no longer declared so"),
                    1,
                ),
            }
        }
        inbox.renumber(|node| *nodes.get(node)?);
        Carried {
            clock: agent.clock,
            stream: agent.stream,
            inbox,
            interval: agent.interval.unwrap_or_default(),
            group: self.next.roster.groups.find_or_add(agent.group),
        }
    }

    /// Moves all agents that have been placed to the current trees.
    fn reload(&mut self, programs: &[ProgramVersions<H>]) -> Report {
        for (group, vars) in &self.saved.groups {
            let slot = self.next.roster.groups.find_or_add(*group);
            let shared = &mut self.next.roster.groups[slot].shared;
            vars.iter().for_each(|(name, contents)| shared.set(&name.as_str().into(), contents));
        }
        for (group, name) in &self.saved.given_shared_vars {
            let slot = self.next.roster.groups.find_or_add(*group);
            self.next.roster.groups[slot].shared.given.insert(name.as_str().into());
        }
        for (name, initial) in &self.saved.dormant_vars {
            self.next
                .roster
                .groups
                .dormant
                .insert((name.as_str().into(), initial.var_type()), Some(initial.clone()));
        }
        self.next.roster.find_dormant_vars();
        let edited = self.saved.trees.iter().filter(|&saved| {
            self.next
                .trees()
                .get(saved.name())
                .is_some_and(|today| !self.files.equal_without_comments(saved, today))
        });
        let mut report = Report::of_restore(edited.map(|source| source.name().to_owned()).collect());
        let changed = programs.iter().filter_map(|program| match program {
            ProgramVersions { old: Some(old), new: Some(Ok(new)), .. } if !Arc::ptr_eq(old, new) => {
                Some(Plan::new(Arc::clone(old), Arc::clone(new)))
            }
            _ => None,
        });
        let plans: Vec<Plan<H>> = changed.collect();
        self.losses.migrate(&mut self.next.roster, &plans, &mut report);
        report
    }

    /// Starts an agent at the root of its current tree, as its saved tree cannot be compiled. An agent that has no
    /// current tree is dropped.
    fn restart_on_current_tree(
        &mut self,
        agent: &SavedAgent,
        programs: &ProgramVersions<H>,
    ) -> Result<(), Error> {
        let SavedProgram { call, vars, .. } = &self.saved.programs[agent.memory.program];
        match programs.new.as_ref().expect("`place` has seen that it is not retired") {
            Ok(program) => {
                let carried = self.carried(agent, call, &[]);
                self.next.roster.add(agent.id, program, carried);
                let is_given = |index| agent.memory.given.contains(&VarId::Value(index));
                let values = agent.memory.vars.iter().enumerate();
                let values = values.map(|(index, &value)| (Contents::Value(value), is_given(index)));
                self.next.carry_vars(agent.id, &vars.iter().cloned().zip(values).collect());
                self.restarted += agent
                    .memory
                    .nodes
                    .iter()
                    .filter(|node| node.running && node.state != Saved::Nothing)
                    .count();
                self.losses.add(
                    call.tree(),
                    "the saved tree cannot be read, so today's starts afresh".into(),
                    1,
                );
                self.keep_overrides(agent, call, program);
            }
            Err(error) if self.before.trees().iter().next().is_none() => return Err(error.clone()),
            Err(_) => {
                self.next.roster.ids.retire(agent.id);
                self.losses.add(
                    call.tree(),
                    "the tree is gone or broken and its saved text no longer loads, so its agents are left out".into(),
                    1,
                );
            }
        }
        Ok(())
    }

    /// Rebuilds the claims, which are saved only in the nodes that hold them, and completes the report.
    fn finish(mut self, mut report: Report) -> (Engine<H>, Report) {
        let roster = &mut self.next.roster;
        for (id, address) in roster.ids.agents() {
            let page = &roster.pages[address.page()];
            if page.needs_group() {
                page.claims(address.row()).for_each(|key| _ = roster.groups.claims.take(id, key, u32::MAX));
                let group = roster.groups[page.data.group(address.row())].id;
                roster.groups.claims.note_group(id, group);
            }
        }
        let adopted =
            self.next.trees().iter().filter(|source| self.before.trees().get(source.name()).is_none());
        report.adopted = adopted
            .map(|source| source.name().to_owned())
            .filter(|_| self.before.trees().iter().next().is_some())
            .collect();
        (report.restarted, report.losses) = (report.restarted + self.restarted, self.losses.into_list());
        (self.next, report)
    }
}

/// Rebuilds the pending halts of `row` on the `old` program. `program` is the program that the row is on.
fn pending_halts<H: Host>(
    old: &Arc<Program<H>>,
    nodes: &[Option<usize>],
    saved: &SavedMemory,
    carried_vars: &[(VarId, VarId)],
    program: &Program<H>,
    row: Row,
) -> Result<PendingHalts<H>, Error> {
    let type_of = |program: &Program<H>, id: VarId| {
        Some(program.bindings.vars.get(id).filter(|_| !matches!(id, VarId::Shared(_)))?.var_type())
    };
    if !carried_vars.iter().all(|&(old_var, new_var)| {
        type_of(old, old_var).is_some_and(|old_type| Some(old_type) == type_of(program, new_var))
    }) {
        return Err(damaged("a var is not in its tree"));
    }
    let mut memory = Memory::new(old, Rows::only(row));
    rows::load(old, nodes, saved, &mut memory, row)?;
    Ok(PendingHalts::new(old, memory, carried_vars.to_vec()))
}
