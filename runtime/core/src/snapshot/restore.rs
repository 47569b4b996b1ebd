//! Snapshot -> engine. A snapshot comes from a file, so nothing in it is trusted.

use std::sync::Arc;

use super::{SavedAgent, SavedMemory, Snapshot};
use crate::engine::Ids;
use crate::run::{Memory, Op, PendingHalts, Program};
use crate::storage::{Row, Rows, Saved};
use crate::{Engine, Error, Host, Report, Value};

impl<H: Host> Engine<H> {
    /// Replaces all agents with those of `snapshot`, under the same ids. Nothing is halted: the
    /// game is taken to restore its own state to match.
    ///
    /// Trees that this engine lacks come from the snapshot. Where its own differ, a hot reload to
    /// them follows, and the report tells of it. An agent whose saved tree no longer fits the
    /// game's leaves starts its current tree afresh, with its vars.
    ///
    /// # Errors
    /// If the snapshot is damaged, or an agent has no tree that loads. Nothing has then changed.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Report, Error> {
        let mut next = Self::sharing(Arc::clone(&self.leaves));
        next.load(&snapshot.trees);
        let ids = snapshot.agents.iter().map(|agent| agent.id);
        next.roster.ids = Ids::restored(snapshot.seed, snapshot.spawned, ids, snapshot.free.clone())
            .ok_or_else(|| damaged("its agents' ids clash"))?;
        let programs = snapshot.programs.iter().map(|saved| {
            self.leaves
                .compile(&saved.call, saved.retired.as_ref().unwrap_or(next.trees()))
                .ok()
                .map(Arc::new)
        });
        let mut restorer = Restorer { snapshot, programs: programs.collect(), restarted: 0 };
        let mut stranded = Vec::new();
        for agent in &snapshot.agents {
            if !restorer.place(&mut next, agent)? {
                stranded.push(agent);
            }
        }
        let mut report = next.load(self.trees());
        for agent in stranded {
            let saved = &snapshot.programs[agent.memory.program];
            let program = next.program(&saved.call)?;
            next.roster.place(agent.id, &program, agent.clock, agent.stream);
            next.carry_vars(
                agent.id,
                std::iter::zip(saved.vars.clone(), agent.memory.vars.clone()).collect(),
            );
            restorer.restarted +=
                agent.memory.nodes.iter().filter(|node| node.running && node.state.is_some()).count();
        }
        // Edits that were being held back still are, and are not news.
        next.load(&self.library.latest);
        report.changed.retain(|name| snapshot.trees.get(name).is_some());
        report.problems = report.problems.errors().cloned().collect();
        report.restarted = restorer.restarted;
        (self.library, self.roster) = (next.library, next.roster);
        self.names.retain(|&id, _| self.roster.ids.address(id).is_some());
        self.take_commands().for_each(drop);
        self.revision += 1;
        Ok(report)
    }
}

fn damaged(reason: &str) -> Error {
    Error::DamagedSnapshot(reason.to_owned())
}

struct Restorer<'s, H: Host> {
    snapshot: &'s Snapshot,
    /// `None` for one that no longer compiles.
    programs: Vec<Option<Arc<Program<H>>>>,
    restarted: usize,
}

impl<H: Host> Restorer<'_, H> {
    /// False if the agent's saved tree no longer compiles.
    fn place(&mut self, engine: &mut Engine<H>, agent: &SavedAgent) -> Result<bool, Error> {
        if !agent.clock.is_finite() {
            return Err(damaged("an agent's clock is not finite"));
        }
        let Some(program) = self.program(&agent.memory, false)? else { return Ok(false) };
        let (page, row) = engine.roster.place(agent.id, &program, agent.clock, agent.stream);
        self.restarted += load_memory(&program, &agent.memory, &mut page.memory, row)?;
        page.memory.validate(&program, Rows::only(row)).map_err(damaged)?;
        for (saved, carried_vars) in &agent.pending_halts {
            let Some(old) = self.program(saved, true)? else { continue };
            let type_of =
                |program: &Program<H>, slot: usize| program.initial_vars.get(slot).map(Value::value_type);
            if !carried_vars.iter().all(|&(there, here)| {
                type_of(&old, there).is_some_and(|shared| Some(shared) == type_of(&program, here))
            }) {
                return Err(damaged("a var is not in its tree"));
            }
            let mut memory = Memory::new(&old, Rows::only(row));
            load_memory(&old, saved, &mut memory, row)?;
            let is_running = |node: usize| memory.flags[node].running.has(row);
            let is_topmost = |&node: &usize| {
                let mut above =
                    std::iter::successors(Some(node), |&node| old.outline.nodes[node].parent).skip(1);
                is_running(node) && !above.any(is_running)
            };
            let nodes = (0..old.nodes.len()).filter(is_topmost).collect();
            page.pending_halts.push(PendingHalts {
                program: old,
                memory,
                nodes,
                rows: Rows::only(row),
                carried_vars: carried_vars.clone(),
            });
        }
        Ok(true)
    }

    fn program(&self, memory: &SavedMemory, is_retired: bool) -> Result<Option<Arc<Program<H>>>, Error> {
        match self.snapshot.programs.get(memory.program) {
            Some(saved) if saved.retired.is_some() == is_retired => Ok(self.programs[memory.program].clone()),
            _ => Err(damaged("an agent's tree is not in it")),
        }
    }
}

/// Fills a fresh row, and returns the number of tasks that must start afresh.
fn load_memory<H: Host>(
    program: &Program<H>,
    saved: &SavedMemory,
    memory: &mut Memory,
    row: Row,
) -> Result<usize, Error> {
    if !saved.vars.iter().map(Value::value_type).eq(program.initial_vars.iter().map(Value::value_type)) {
        return Err(damaged("an agent's vars do not fit its tree"));
    }
    memory.vars[row].copy_from_slice(&saved.vars);
    let mut restarted = 0;
    for node in &saved.nodes {
        let op = &program.nodes.get(node.node).ok_or_else(|| damaged("a node is not in its tree"))?.op;
        let flags = &mut memory.flags[node.node];
        // A leaf that was a task may have become a condition or an action since.
        flags.running |= Rows::only_if(row, node.running && !matches!(op, Op::Instant(_)));
        flags.marked |= Rows::only_if(row, node.marked);
        flags.succeeded |= Rows::only_if(row, node.succeeded);
        let column = op.column(Rows::only(row), flags.running).filter(|(_, rows)| !rows.is_empty());
        if let Some((column, _)) = column {
            let state = Saved { time: node.time, count: node.count, text: node.state.clone() };
            restarted += usize::from(!memory.columns[column].load(row, &state) && node.running);
        }
    }
    Ok(restarted)
}
