//! Works out, from what each node says of itself, where its state lives and what it pre-empts.

use std::any::TypeId;
use std::collections::HashMap;

use crate::Host;
use crate::run::{Concurrency, NewColumn, Node, Op, Preemption, link_jumps, siblings};

/// Fills in the nodes' columns, pre-emptions and jumps. Returns the columns that a page needs.
pub(crate) fn lay_out<H: Host>(nodes: &mut [Node<H>]) -> Vec<NewColumn> {
    let mut columns = Vec::new();
    // At most one task runs in a lane, as a running task is halted before another starts, so its tasks
    // share a column for each type of state. Only a concurrent node opens more lanes.
    let mut lanes = vec![0; nodes.len()];
    let mut shared: HashMap<(usize, TypeId), usize> = HashMap::new();
    for index in 0..nodes.len() {
        if let Some((state, new_column)) = nodes[index].op.state() {
            let mut add = || {
                columns.push(new_column);
                columns.len() - 1
            };
            match &mut nodes[index].op {
                Op::Task { column, .. } => *column = *shared.entry((lanes[index], state)).or_insert_with(add),
                Op::Control { column, .. } => *column = add(),
                Op::Instant(_) | Op::Passing(_) => {}
            }
        }
        let Node { end, preemption: inherited, .. } = nodes[index];
        let (concurrency, is_reactive) =
            (nodes[index].op.concurrency(), matches!(nodes[index].op, Op::Passing(_)));
        for child in siblings(nodes, index + 1, end).collect::<Vec<usize>>() {
            let opens_lane = concurrency == Concurrency::Concurrent && child > index + 1;
            lanes[child] = if opens_lane { child } else { lanes[index] };
            // A reactive node comes to its last child only when no other runs.
            let preempts =
                concurrency == Concurrency::Preempting && !(is_reactive && nodes[child].end == end);
            let own = Preemption { parent: index as u32, child: child as u32 };
            nodes[child].preemption = if preempts { Some(own) } else { inherited };
        }
    }
    link_jumps(nodes);
    columns
}
