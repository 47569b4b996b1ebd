//! Converts one row of a page's memory to and from its saved form. Saved data is not trusted.

use std::sync::Arc;

use super::{SavedMemory, SavedNode};
use crate::run::{Flag, Memory, Op, Program};
use crate::storage::{List, Row, Rows, SaveError, Saved};
use crate::{Error, Host};

pub(super) fn damaged(reason: &str) -> Error {
    Error::DamagedSnapshot(reason.to_owned())
}

/// The column that has a state for `node` in `row`.
fn column_of<H: Host>(program: &Program<H>, node: usize, row: Row, is_running: bool) -> Option<usize> {
    let column = program.nodes[node].op.column(Rows::only(row), Rows::only_if(row, is_running));
    column.filter(|(_, rows)| !rows.is_empty()).map(|(column, _)| column)
}

/// Saves one row. `index` is the index of `program` in the snapshot. Calls `refuse` for each node whose state cannot
/// be saved.
pub(super) fn save<H: Host>(
    program: &Program<H>,
    index: usize,
    memory: &Memory,
    row: Row,
    nodes: impl Iterator<Item = usize>,
    mut refuse: impl FnMut(usize, SaveError),
) -> SavedMemory {
    let (layout, vars) = (&program.bindings.vars, &memory.vars);
    let lists: Vec<List> = layout.lists.iter().map(|var| vars.lists[var.column][row].clone()).collect();
    let nodes = nodes.filter(|&node| memory.may_know_of(program, node, row)).filter_map(|node| {
        let (has, running) =
            (|mark| memory.flags.get(mark, node).has(row), memory.is_running(program, node, row));
        let mut saved = |column: Option<usize>| {
            column
                .and_then(|column| memory.columns[column].save(row).map_err(|cause| refuse(node, cause)).ok())
        };
        let saved = SavedNode {
            node,
            running,
            marked: has(Flag::Marked),
            succeeded: has(Flag::Succeeded),
            unstarted: has(Flag::Unstarted),
            state: abridge(saved(column_of(program, node, row, running)).unwrap_or_default(), &lists),
            child_state: saved(program.layout.child_columns[node]).unwrap_or_default(),
        };
        (saved != SavedNode { node, ..SavedNode::default() }).then_some(saved)
    });
    SavedMemory {
        program: index,
        nodes: nodes.collect(),
        vars: layout.values.iter().map(|var| vars.values[var.column].get(row, None)).collect(),
        lists,
        given: vars.given(row).collect(),
    }
}

/// Refers to a loop's items by their var, if one of `lists` still has them, so that they are not written twice.
fn abridge(state: Saved, lists: &[List]) -> Saved {
    match state {
        Saved::Loop { index, items: Some(ref items) }
            if let Some(list) = lists.iter().position(|list| Arc::ptr_eq(list, items) || list == items) =>
        {
            Saved::LoopOverVar { index, list }
        }
        other => other,
    }
}

/// Fills a fresh row. `nodes` maps the save's node indices to the program's. Returns the nodes whose state was not
/// saved or no longer decodes, each with whether it was running.
pub(super) fn load<H: Host>(
    program: &Program<H>,
    nodes: &[Option<usize>],
    saved: &SavedMemory,
    memory: &mut Memory,
    row: Row,
) -> Result<Vec<(usize, bool)>, Error> {
    let layout = &program.bindings.vars;
    let (values, lists) =
        (std::iter::zip(&saved.vars, &layout.values), std::iter::zip(&saved.lists, &layout.lists));
    let fits = (saved.vars.len(), saved.lists.len()) == (layout.values.len(), layout.lists.len())
        && values.clone().all(|(&value, var)| var.admits(value))
        && lists.clone().all(|(items, var)| var.admits_list(items.iter()));
    if !fits {
        return Err(damaged("an agent's vars do not fit its tree"));
    }
    values.for_each(|(&value, var)| memory.vars.values[var.column].set(row, value));
    for (items, var) in lists {
        // A list that still has its initial items goes on sharing them with the other agents.
        let column = &mut memory.vars.lists[var.column];
        if column[row] != *items {
            column.set(row, items);
        }
    }
    saved.given.iter().for_each(|&id| memory.vars.note_given(id, row));
    let mut lost = Vec::new();
    for &SavedNode { node, running, marked, succeeded, unstarted, ref state, ref child_state } in &saved.nodes
    {
        let node = nodes.get(node).copied().flatten().ok_or_else(|| damaged("a node is not in its tree"))?;
        memory.running[node] |= Rows::only_if(row, running);
        memory.flags.add(Flag::Marked, node, Rows::only_if(row, marked));
        memory.flags.add(Flag::Succeeded, node, Rows::only_if(row, succeeded));
        // A leaf that was a task may have become a condition or an action since.
        if running && matches!(program.nodes[node].op, Op::Instant(_)) {
            memory.resume_at(program, node, Rows::only(row));
            lost.push((node, running));
        }
        if let Op::Control { .. } = program.nodes[node].op {
            memory.flags.add(Flag::Unstarted, node, Rows::only_if(row, unstarted));
        }
        let state = match *state {
            Saved::LoopOverVar { index, list } => {
                let var =
                    layout.lists.get(list).ok_or_else(|| damaged("a loop's list is not in its tree"))?;
                &Saved::Loop { index, items: Some(memory.vars.lists[var.column][row].clone()) }
            }
            _ => state,
        };
        if let Some(column) =
            column_of(program, node, row, running).filter(|_| running || *state != Saved::Nothing)
        {
            lost.extend((!memory.columns[column].load(row, state)).then_some((node, running)));
        }
        if let Some(column) = program.layout.child_columns[node] {
            memory.columns[column].load(row, child_state);
        }
    }
    Ok(lost)
}
