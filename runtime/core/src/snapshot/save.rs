//! Engine -> snapshot.

use std::collections::HashMap;
use std::sync::Arc;

use super::{SavedAgent, SavedMemory, SavedNode, SavedProgram, Snapshot, VERSION};
use crate::run::{Memory, Op, Program, Row};
use crate::{Engine, Host};

impl<H: Host> Engine<H> {
    /// The state of all agents. Commands that have not been taken are not part of it.
    pub fn snapshot(&self) -> Snapshot {
        let mut programs = Programs { saved: Vec::new(), indices: HashMap::new() };
        let agents = self.roster.ledger.agents().map(|(id, address)| {
            let (page, row) = (&self.roster.pages[address.page()], address.row());
            let memory = save_memory(
                &page.program,
                programs.index(&page.program, false),
                &page.memory,
                row,
                0..page.program.nodes.len(),
            );
            let leftovers = page.leftovers.iter().filter(|leftover| leftover.rows.has(row)).map(|leftover| {
                let index = programs.index(&leftover.program, true);
                let tasks = leftover
                    .tasks
                    .iter()
                    .copied()
                    .filter(|&task| leftover.memory.flags[task].running.has(row));
                (
                    save_memory(&leftover.program, index, &leftover.memory, row, tasks),
                    leftover.shared_vars.clone(),
                )
            });
            SavedAgent {
                id,
                clock: page.belongings.clocks[row.index()],
                stream: page.belongings.streams[row.index()].get(),
                memory,
                leftovers: leftovers.collect(),
            }
        });
        let (agents, ledger) = (agents.collect(), &self.roster.ledger);
        Snapshot {
            version: VERSION,
            seed: ledger.seed,
            spawned: ledger.spawned,
            free: ledger.free.clone(),
            trees: self.trees().clone(),
            programs: programs.saved,
            agents,
        }
    }
}

/// Numbers programs in the order in which agents use them.
struct Programs<H: Host> {
    saved: Vec<SavedProgram>,
    indices: HashMap<*const Program<H>, usize>,
}

impl<H: Host> Programs<H> {
    fn index(&mut self, program: &Arc<Program<H>>, is_retired: bool) -> usize {
        *self.indices.entry(Arc::as_ptr(program)).or_insert_with(|| {
            let vars = program.named_vars().map(|(name, _)| name).collect();
            self.saved.push(SavedProgram {
                call: program.call().clone(),
                retired: is_retired.then(|| program.sources().clone()),
                vars,
            });
            self.saved.len() - 1
        })
    }
}

fn save_memory<H: Host>(
    program: &Program<H>,
    index: usize,
    memory: &Memory,
    row: Row,
    nodes: impl Iterator<Item = usize>,
) -> SavedMemory {
    let nodes = nodes.filter_map(|node| {
        let (flags, op) = (memory.flags[node], &program.nodes[node].op);
        let running = memory.is_running(program, node, row);
        let tally = memory.tally(op, row);
        let state = match op {
            Op::Task { column, .. } if running => memory.columns[*column].save(row),
            _ => None,
        };
        let (marked, succeeded) = (flags.marked.has(row), flags.succeeded.has(row));
        let saved =
            SavedNode { node, running, marked, succeeded, time: tally.time, count: tally.count, state };
        (saved != SavedNode { node, ..SavedNode::default() }).then_some(saved)
    });
    SavedMemory { program: index, nodes: nodes.collect(), vars: memory.vars[row].to_vec() }
}
