//! One row of a page's memory, to and from its saved form. What is saved is not trusted.

use sortie_language::check::Contents;

use super::{SavedMemory, SavedNode};
use crate::run::{Memory, Op, Program};
use crate::storage::{Row, Rows, Saved, VarId};
use crate::{Error, Host};

pub(super) fn damaged(reason: &str) -> Error {
    Error::DamagedSnapshot(reason.to_owned())
}

/// The column that has a state for `node` in `row`.
fn column_of<H: Host>(program: &Program<H>, node: usize, row: Row, is_running: bool) -> Option<usize> {
    let column = program.nodes[node].op.column(Rows::only(row), Rows::only_if(row, is_running));
    column.filter(|(_, rows)| !rows.is_empty()).map(|(column, _)| column)
}

/// `index` is that of `program` in the snapshot.
pub(super) fn save<H: Host>(
    program: &Program<H>,
    index: usize,
    memory: &Memory,
    row: Row,
    nodes: impl Iterator<Item = usize>,
) -> SavedMemory {
    let nodes = nodes.filter_map(|node| {
        let (flags, running) = (memory.flags[node], memory.is_running(program, node, row));
        let saved = |column: usize| memory.columns[column].save(row);
        let state = column_of(program, node, row, running).map(saved).unwrap_or_default();
        let child_state =
            program.layout.child_columns[node].map(saved).filter(|state| *state != Saved::default());
        let saved = SavedNode {
            node,
            running,
            marked: flags.marked.has(row),
            succeeded: flags.succeeded.has(row),
            state,
            child_state,
        };
        (saved != SavedNode { node, ..SavedNode::default() }).then_some(saved)
    });
    let (layout, vars) = (&program.bindings.vars, &memory.vars);
    SavedMemory {
        program: index,
        nodes: nodes.collect(),
        vars: layout.values.iter().map(|var| vars.values[var.column].get(row, None)).collect(),
        lists: layout
            .lists
            .iter()
            .map(|var| vars.lists[var.column][row.index()].iter().copied().collect())
            .collect(),
    }
}

/// Fills a fresh row. Returns the nodes whose state was not saved, or no longer decodes.
pub(super) fn load<H: Host>(
    program: &Program<H>,
    saved: &SavedMemory,
    memory: &mut Memory,
    row: Row,
) -> Result<Vec<usize>, Error> {
    let layout = &program.bindings.vars;
    let values =
        saved.vars.iter().enumerate().map(|(index, &value)| (VarId::Value(index), Contents::Value(value)));
    let lists = std::iter::zip(&saved.lists, &layout.lists).enumerate().map(|(index, (items, var))| {
        (VarId::List(index), Contents::List { holds: var.key.1.holds, items: items.as_slice().into() })
    });
    let unfit = || damaged("an agent's vars do not fit its tree");
    if (saved.vars.len(), saved.lists.len()) != (layout.values.len(), layout.lists.len()) {
        return Err(unfit());
    }
    for (id, contents) in values.chain(lists) {
        layout[id]
            .can_hold(&contents)
            .then(|| memory.vars.set(row, &layout[id], &contents))
            .ok_or_else(unfit)?;
    }
    let mut lost = Vec::new();
    for SavedNode { node, running, marked, succeeded, state, child_state } in &saved.nodes {
        let op = &program.nodes.get(*node).ok_or_else(|| damaged("a node is not in its tree"))?.op;
        let flags = &mut memory.flags[*node];
        flags.running |= Rows::only_if(row, *running);
        flags.marked |= Rows::only_if(row, *marked);
        flags.succeeded |= Rows::only_if(row, *succeeded);
        // A leaf that was a task may have become a condition or an action since.
        if *running && matches!(op, Op::Instant(_)) {
            memory.resume_at(program, *node, Rows::only(row));
            lost.push(*node);
        }
        if let Some(column) =
            column_of(program, *node, row, *running).filter(|_| *running || *state != Saved::default())
        {
            lost.extend((!memory.columns[column].load(row, state)).then_some(*node));
        }
        if let (Some(column), Some(state)) = (program.layout.child_columns[*node], child_state) {
            memory.columns[column].load(row, state);
        }
    }
    Ok(lost)
}
