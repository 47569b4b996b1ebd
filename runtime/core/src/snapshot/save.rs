//! Converts an engine's pages to the stored form of a snapshot.

use std::collections::HashMap;
use std::sync::Arc;

use super::losses::describe;
use super::trees::StrippedFiles;
use super::{SavedAgent, SavedEvent, SavedMemory, SavedProgram, State, rows};
use crate::engine::Roster;
use crate::run::{Memory, Page, Program};
use crate::storage::{Message, Row, VarId, VarKey, Waiting};
use crate::{Host, Leaves, Sources};

/// `extra_trees` are saved beside those that the agents are on.
pub(super) fn state<H: Host>(roster: &Roster<H>, extra_trees: &Sources, leaves: &Leaves<H>) -> State {
    let mut saver =
        Saver { programs: Vec::new(), indices: HashMap::new(), files: StrippedFiles::default(), error: None };
    let agents = roster.ids.agents().map(|(id, address)| {
        let (page, row) = (&roster.pages[address.page()], address.row());
        let memory = saver.memory(&page.program, &page.memory, row, false);
        let pending_halts = page.pending_halts.iter().filter(|pending| pending.rows.has(row));
        SavedAgent {
            id,
            clock: page.data.clocks[row.index()],
            stream: page.data.streams[row.index()].get(),
            memory,
            pending_halts: pending_halts
                .map(|pending| {
                    (saver.memory(&pending.program, &pending.memory, row, true), pending.carried_vars.clone())
                })
                .collect(),
            group: roster.groups[page.data.group(row)].id,
            interval: page.data.with_interval.has(row).then(|| page.data.intervals[row.index()]),
            entity: roster.groups.ties.entity(id).map(|entity| entity.0),
            call: roster.own_calls.get(&id).cloned(),
            events: saved_events(page, row, leaves),
        }
    });
    let agents = agents.collect();
    let shared = roster.groups.iter().map(|group| {
        (
            group.id,
            group.shared.iter().map(|((name, _), contents)| (name.to_string(), contents)).collect::<Vec<_>>(),
        )
    });
    let is_held = |key: &VarKey| roster.groups.iter().any(|group| group.shared.get(key).is_some());
    let dormant = roster.groups.dormant.iter().filter(|(key, _)| is_held(key));
    let trees = roster.programs().flat_map(|program| program.sources().iter()).chain(extra_trees.iter());
    State {
        seed: roster.ids.seed,
        spawned: roster.ids.spawned,
        free: roster.ids.free.clone(),
        first_generation: roster.ids.first_generation,
        trees: trees.map(|source| saver.files.strip(source)).collect(),
        programs: saver.programs,
        agents,
        groups: shared.filter(|(_, vars)| !vars.is_empty()).collect(),
        given_shared_vars: roster
            .groups
            .iter()
            .flat_map(|group| group.shared.given.iter().map(|name| (group.id, name.to_string())))
            .collect(),
        dormant_vars: dormant
            .filter_map(|((name, _), initial)| Some((name.to_string(), initial.clone()?)))
            .collect(),
        error: saver.error,
    }
}

fn saved_events<H: Host>(page: &Page<H>, row: Row, leaves: &Leaves<H>) -> Vec<SavedEvent> {
    let Some(inbox) = page.data.inboxes.get(row) else { return Vec::new() };
    let incoming = |Message { event, value }| SavedEvent {
        name: leaves.event_name(event),
        value,
        arrived: None,
        marks: Vec::new(),
    };
    let waiting = inbox.waiting.iter().map(|Waiting { message, arrived, marks, .. }| SavedEvent {
        arrived: Some(*arrived),
        marks: marks.iter().map(|mark| (mark.kind, mark.node as usize)).collect(),
        ..incoming(*message)
    });
    waiting.chain(inbox.incoming.iter().copied().map(incoming)).collect()
}

struct Saver<H: Host> {
    /// The programs, in the order in which agents first use them.
    programs: Vec<SavedProgram>,
    indices: HashMap<*const Program<H>, usize>,
    files: StrippedFiles,
    /// The error for the first state that cannot be saved.
    error: Option<String>,
}

impl<H: Host> Saver<H> {
    /// Saves one row. If the program `is_retired`, only the nodes that are to be halted are saved.
    fn memory(
        &mut self,
        program: &Arc<Program<H>>,
        memory: &Memory,
        row: Row,
        is_retired: bool,
    ) -> SavedMemory {
        let index = self.index(program, is_retired);
        let nodes = (0..program.nodes.len()).filter(|&node| !is_retired || memory.running[node].has(row));
        rows::save(program, index, memory, row, nodes, |node, cause| {
            self.error.get_or_insert_with(|| {
                let (tree, node) = (&program.outline.nodes[node].place.tree, describe(program, node));
                sortie_language::wording::printable(&format!(
                    "cannot save the state of {node} of the tree `{tree}`: {cause}. \
                     Change its type, or wrap it in `Unsaved` to have it start afresh after a load"
                ))
            });
        })
    }

    fn index(&mut self, program: &Arc<Program<H>>, is_retired: bool) -> usize {
        *self.indices.entry(Arc::as_ptr(program)).or_insert_with(|| {
            let singles = program.named_vars().filter(|(_, id)| matches!(id, VarId::Value(_)));
            self.programs.push(SavedProgram {
                call: program.call().clone(),
                retired: is_retired
                    .then(|| program.sources().iter().map(|source| self.files.strip(source)).collect()),
                vars: singles.map(|(name, _)| name).collect(),
                nodes: Some(self.files.keys(program)),
            });
            self.programs.len() - 1
        })
    }
}
