//! Halts that wait for their agent's next tick.
//!
//! A reload cannot halt a deleted task itself, because a halt needs the agent and the world, which the engine borrows
//! only during a tick. So the page keeps the old program and its memory. Before the agent's next tick, the current
//! vars are copied into the old memory, the halts run there, and whatever they wrote is copied back.

use std::sync::Arc;

use sortie_language::check::Contents;

use super::page::with_shared_vars;
use super::{Memory, Page, Program, TickInput, Walk};
use crate::storage::{Membership, Rows, VarId};
use crate::{HaltCause, Host};

/// Running nodes that a reload removed, with their old settings and state.
pub(crate) struct PendingHalts<H: Host> {
    pub(crate) program: Arc<Program<H>>,
    /// The old memory. Every node that is running in it is to be halted.
    pub(crate) memory: Memory,
    /// The nodes that run in any of the rows, in postorder.
    nodes: Vec<usize>,
    pub(crate) rows: Rows,
    /// For each var that carried over: its id in the old program, and its id in the page's program.
    pub(crate) carried_vars: Vec<(VarId, VarId)>,
}

impl<H: Host> PendingHalts<H> {
    /// Schedules a halt for every node that is running in `memory`. No row may have a cursor.
    pub(crate) fn new(program: &Arc<Program<H>>, memory: Memory, carried_vars: Vec<(VarId, VarId)>) -> Self {
        let running = |node: usize| memory.running[node];
        let mut nodes: Vec<usize> =
            (0..program.nodes.len()).filter(|&node| !running(node).is_empty()).collect();
        nodes.sort_unstable_by_key(|&node| (program.nodes[node].end, std::cmp::Reverse(node)));
        let rows = nodes.iter().fold(Rows::NONE, |rows, &node| rows | running(node));
        Self { program: Arc::clone(program), memory, nodes, rows, carried_vars }
    }

    /// Each task that is to be halted, and in which rows.
    pub(crate) fn tasks(&self) -> impl Iterator<Item = (usize, Rows)> {
        let tasks = self.nodes.iter().filter(|&&node| self.program.outline.nodes[node].kind.is_leaf());
        tasks.map(|&task| (task, self.memory.running[task] & self.rows))
    }
}

impl<H: Host> Clone for PendingHalts<H> {
    fn clone(&self) -> Self {
        let Self { program, memory, nodes, rows, carried_vars } = self;
        Self {
            program: Arc::clone(program),
            memory: memory.clone(),
            nodes: nodes.clone(),
            rows: *rows,
            carried_vars: carried_vars.clone(),
        }
    }
}

impl<H: Host> Page<H> {
    /// Runs the pending halts of `rows`, and returns the rows that had any.
    #[cold]
    pub(super) fn run_pending_halts(&mut self, rows: Rows, input: &mut TickInput<H>) -> Rows {
        let (mut disturbed, own) = (Rows::NONE, &self.program.bindings.vars);
        for pending in &mut self.pending_halts {
            let due = rows & pending.rows;
            if let Some(log) = &mut self.log {
                for (task, rows) in pending.tasks() {
                    log.record_reload_halt(&pending.program.outline.nodes[task], rows & due);
                }
            }
            let PendingHalts { program, memory, nodes, carried_vars, .. } = pending;
            let old = &program.bindings.vars;
            let carried = || {
                due.into_iter().flat_map(|row| {
                    carried_vars.iter().map(move |&(old_var, new_var)| (row, &old[old_var], &own[new_var]))
                })
            };
            for (row, old_var, new_var) in carried() {
                memory.vars.set(row, old_var, &self.memory.vars.get(row, new_var));
            }
            let before: Vec<Contents> =
                carried().map(|(row, old_var, _)| memory.vars.get(row, old_var)).collect();
            let membership = input.membership.as_mut().map(Membership::reborrow);
            let input = TickInput { agents: &mut *input.agents, world: input.world, dt: 0.0, membership };
            with_shared_vars(program, memory, &mut self.data, input, due, |memory, data, input| {
                let mut walk = Walk::new(program, memory, data, input, None);
                nodes.iter().for_each(|&node| walk.halt(node, due, HaltCause::ChangeOfTree));
            });
            for ((row, old_var, new_var), before) in carried().zip(before) {
                // One old var may have become several, which may differ by now. So only what a halt wrote is copied
                // back.
                let after = memory.vars.get(row, old_var);
                if after != before && new_var.can_hold(&after) {
                    self.memory.vars.set(row, new_var, &after);
                }
            }
            pending.rows -= due;
            disturbed |= due;
        }
        self.pending_halts.retain(|pending| !pending.rows.is_empty());
        disturbed
    }
}
