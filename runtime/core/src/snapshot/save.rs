//! Engine -> snapshot.

use std::collections::HashMap;
use std::sync::Arc;

use super::{SavedAgent, SavedMemory, SavedNode, SavedProgram, Snapshot, VERSION};
use crate::run::{Memory, Program};
use crate::storage::{Row, Rows, Saved};
use crate::{Engine, Host};

impl<H: Host> Engine<H> {
    /// The state of all agents. Commands that have not been taken are not part of it.
    pub fn snapshot(&self) -> Snapshot {
        let mut programs = Programs { saved: Vec::new(), indices: HashMap::new() };
        let agents = self.roster.ids.agents().map(|(id, address)| {
            let (page, row) = (&self.roster.pages[address.page()], address.row());
            let memory = save_memory(
                &page.program,
                programs.index(&page.program, false),
                &page.memory,
                row,
                0..page.program.nodes.len(),
            );
            let pending_halts =
                page.pending_halts.iter().filter(|pending| pending.rows.has(row)).map(|pending| {
                    let index = programs.index(&pending.program, true);
                    let nodes =
                        pending.all_nodes().filter(|&node| pending.memory.flags[node].running.has(row));
                    (
                        save_memory(&pending.program, index, &pending.memory, row, nodes),
                        pending.carried_vars.clone(),
                    )
                });
            SavedAgent {
                id,
                clock: page.data.clocks[row.index()],
                stream: page.data.streams[row.index()].get(),
                memory,
                pending_halts: pending_halts.collect(),
            }
        });
        let (agents, ids) = (agents.collect(), &self.roster.ids);
        Snapshot {
            version: VERSION,
            seed: ids.seed,
            spawned: ids.spawned,
            free: ids.free.clone(),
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
        let column =
            op.column(Rows::only(row), Rows::only_if(row, running)).filter(|(_, rows)| !rows.is_empty());
        let Saved { time, count, text: state } =
            column.map(|(column, _)| memory.columns[column].save(row)).unwrap_or_default();
        let (marked, succeeded) = (flags.marked.has(row), flags.succeeded.has(row));
        let saved = SavedNode { node, running, marked, succeeded, time, count, state };
        (saved != SavedNode { node, ..SavedNode::default() }).then_some(saved)
    });
    SavedMemory { program: index, nodes: nodes.collect(), vars: memory.vars[row].to_vec() }
}
