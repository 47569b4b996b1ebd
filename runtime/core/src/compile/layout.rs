//! Works out which column holds each node's state, and which nodes each task pre-empts.

use std::any::TypeId;
use std::collections::HashMap;

use crate::Host;
use crate::run::{Concurrency, Layout, Node, Op, Preemption, link_jumps, most_work, siblings};
use crate::storage::Rows;

/// Fills in the nodes' columns, pre-emptions and jumps. Returns the columns that a page needs. For a tree that needs
/// its group, `group_end` is the index just past the last node that uses it.
pub(crate) fn lay_out<H: Host>(nodes: &mut [Node<H>], group_end: Option<usize>) -> Layout {
    let (mut columns, mut child_columns) = (Vec::new(), vec![None; nodes.len()]);
    // A lane is a set of nodes in which at most one task runs, as a running task is halted before another starts. So
    // the tasks of a lane share one column for each type of state. Only a concurrent node opens more lanes.
    let mut lanes = vec![0; nodes.len()];
    let mut shared: HashMap<(usize, TypeId), usize> = HashMap::new();
    for index in 0..nodes.len() {
        let (state, first) = (nodes[index].op.state(), columns.len());
        let mut child_state = None;
        match (&mut nodes[index].op, state) {
            (Op::Task { column, .. }, Some(state)) => {
                *column = *shared.entry((lanes[index], state.id)).or_insert(first);
                columns.extend((*column == first).then_some(state));
            }
            (Op::Control { control, column }, _) => {
                (*column, child_state) = (first, control.child_state());
                columns.extend(state);
            }
            _ => {}
        }
        let Node { end, preemption: inherited, .. } = nodes[index];
        let (concurrency, is_reactive) =
            (nodes[index].op.concurrency(), matches!(nodes[index].op, Op::Passing(_)));
        for child in siblings(nodes, index + 1, end).collect::<Vec<usize>>() {
            child_columns[child] = child_state.map(|_| columns.len());
            columns.extend(child_state);
            let opens_lane = concurrency == Concurrency::Concurrent && child > index + 1;
            lanes[child] = if opens_lane { child } else { lanes[index] };
            // A reactive node comes to its last child only when no other runs.
            let preempts =
                concurrency == Concurrency::Preempting && !(is_reactive && nodes[child].end == end);
            let own = Preemption { parent: index as u32, child: child as u32 };
            nodes[child].preemption = if preempts { Some(own) } else { inherited };
        }
    }
    let tail = link_jumps(nodes, group_end);
    let remembers = std::iter::zip(&*nodes, &child_columns).map(|(node, child_column)| {
        child_column.is_some()
            || node.op.column(Rows::ALL, Rows::NONE).is_some_and(|(_, rows)| rows == Rows::ALL)
    });
    let marks = |node: &Node<H>| matches!(&node.op, Op::Control { control, .. } if control.marks_children());
    let marked_end = nodes.iter().filter(|node| marks(node)).map(|node| node.end).max().unwrap_or(0);
    Layout {
        tail,
        marked_end,
        columns,
        remembers: remembers.collect(),
        child_columns,
        most_work: most_work(nodes),
    }
}
