//! Pages -> the stored form.

use std::collections::HashMap;
use std::sync::Arc;

use super::{SavedAgent, SavedEvent, SavedProgram, State, rows};
use crate::engine::Roster;
use crate::run::{Page, Program};
use crate::storage::{Message, Row, VarId};
use crate::{Host, Manifest, Sources};

pub(super) fn state<H: Host>(roster: &Roster<H>, trees: &Sources, manifest: &Manifest) -> State {
    let ids = &roster.ids;
    let mut programs = Programs { saved: Vec::new(), indices: HashMap::new() };
    let agents = ids.agents().map(|(id, address)| {
        let (page, row) = (&roster.pages[address.page()], address.row());
        let index = programs.index(&page.program, false);
        let memory = rows::save(&page.program, index, &page.memory, row, 0..page.program.nodes.len());
        let pending_halts =
            page.pending_halts.iter().filter(|pending| pending.rows.has(row)).map(|pending| {
                let index = programs.index(&pending.program, true);
                let nodes = pending.all_nodes().filter(|&node| pending.memory.flags[node].running.has(row));
                (
                    rows::save(&pending.program, index, &pending.memory, row, nodes),
                    pending.carried_vars.clone(),
                )
            });
        SavedAgent {
            id,
            clock: page.data.clocks[row.index()],
            stream: page.data.streams[row.index()].get(),
            memory,
            pending_halts: pending_halts.collect(),
            group: roster.groups[page.data.group(row)].id,
            interval: page.data.with_interval.has(row).then(|| page.data.intervals[row.index()]),
            events: saved_events(page, row, manifest),
        }
    });
    let agents = agents.collect();
    let shared = roster.groups.iter().map(|group| {
        (
            group.id,
            group.shared.iter().map(|((name, _), contents)| (name.to_string(), contents)).collect::<Vec<_>>(),
        )
    });
    let groups = shared.filter(|(_, vars)| !vars.is_empty()).collect();
    State {
        seed: ids.seed,
        spawned: ids.spawned,
        free: ids.free.clone(),
        first_generation: ids.first_generation,
        trees: trees.clone(),
        programs: programs.saved,
        agents,
        groups,
    }
}

fn saved_events<H: Host>(page: &Page<H>, row: Row, manifest: &Manifest) -> Vec<SavedEvent> {
    let Some(inbox) = page.data.inboxes.get(row) else { return Vec::new() };
    let declared = manifest.vocabulary().events();
    let saved =
        |Message { event, value }, arrived| SavedEvent { name: declared[event].name.clone(), value, arrived };
    let waiting = inbox.waiting.iter().map(|&(message, arrived)| saved(message, Some(arrived)));
    waiting.chain(inbox.incoming.iter().map(|&message| saved(message, None))).collect()
}

/// Numbers programs in the order in which agents use them.
struct Programs<H: Host> {
    saved: Vec<SavedProgram>,
    indices: HashMap<*const Program<H>, usize>,
}

impl<H: Host> Programs<H> {
    fn index(&mut self, program: &Arc<Program<H>>, is_retired: bool) -> usize {
        *self.indices.entry(Arc::as_ptr(program)).or_insert_with(|| {
            let singles = program.named_vars().filter(|(_, id)| matches!(id, VarId::Value(_)));
            self.saved.push(SavedProgram {
                call: program.call().clone(),
                retired: is_retired.then(|| program.sources().clone()),
                vars: singles.map(|(name, _)| name).collect(),
            });
            self.saved.len() - 1
        })
    }
}
