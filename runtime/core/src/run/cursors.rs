//! Stores the place of an agent that is ticked alone as one number.
//!
//! Updating a running flag at every level of the tree would cost more than the leaves do. But above its running
//! [stop](super::jumps), an agent runs just one path down from the root. So the lone walk keeps only that stop, as
//! the row's **cursor**, and leaves the flags along the path clear. A cursor that is not at a task keeps its node's flags,
//! and those of the nodes below. The page walk turns a cursor back into flags before it starts.

use super::jumps::Stop;
use super::{Flag, Memory, Node, Op, Program, RareFlags, siblings};
use crate::Host;
use crate::storage::{PAGE_ROWS, Row, Rows};

#[derive(Clone, Default)]
pub(super) struct Cursors {
    /// The rows that have a cursor.
    pub(super) rows: Rows,
    /// This stays empty in a page that only the page walk has ticked.
    pub(super) stops: Vec<Stop>,
}

impl Memory {
    /// Gives `row` a cursor. Returns false if a reload has left the row with no stop to be at.
    #[inline(never)]
    pub(super) fn give_cursor<H: Host>(&mut self, program: &Program<H>, row: Row) -> bool {
        let stop = match self.running.first() {
            Some(root) if root.has(row) => {
                flags_to_cursor(&mut self.running, &self.flags, &program.nodes, 0, row)
            }
            _ => Some(Stop::NONE),
        };
        let Some(stop) = stop else { return false };
        self.cursors.rows |= Rows::only(row);
        self.cursors.stops.resize(PAGE_ROWS, Stop::NONE);
        self.cursors.stops[row.index()] = stop;
        true
    }

    /// Turns the cursors of `rows` back into flags.
    pub(crate) fn drop_cursors<H: Host>(&mut self, program: &Program<H>, rows: Rows) {
        for row in rows & self.cursors.rows {
            cursor_to_flags(&mut self.running, &program.nodes, self.cursors.stops[row.index()], 0, row);
        }
        self.cursors.rows -= rows;
    }

    /// Whether `node` runs in `row`, with a cursor or not.
    pub(crate) fn is_running<H: Host>(&self, program: &Program<H>, node: usize, row: Row) -> bool {
        let stop = || self.cursors.stops[row.index()].node();
        self.running[node].has(row) || (self.cursors.rows.has(row) && program.contains(node, stop()))
    }

    /// Returns nodes with the number of rows that run them. A node may appear more than once, so add up its counts.
    pub(crate) fn running_counts<H: Host>(
        &self,
        program: &Program<H>,
    ) -> impl Iterator<Item = (usize, usize)> {
        let of_row = |row: Row| unflagged(&program.nodes, self.cursors.stops[row.index()], 0);
        let lone = self.cursors.rows.into_iter().flat_map(of_row);
        self.running.iter().map(|rows| rows.len()).enumerate().chain(lone.map(|node| (node, 1)))
    }
}

/// Returns the cursor of `row`, in which `top` is running, and clears the flags from `top` down to it. Returns `None` if
/// a reload has left `top` running with no stop that runs.
pub(super) fn flags_to_cursor<H: Host>(
    running: &mut [Rows],
    flags: &RareFlags,
    nodes: &[Node<H>],
    top: usize,
    row: Row,
) -> Option<Stop> {
    let (mut next, mut lowest) = (Some(top), None);
    while let Some(node) = next {
        let Node { ref op, end, jumps, .. } = nodes[node];
        if !matches!(op, Op::Passing(_)) {
            lowest = Some(Stop::at(node));
            if !jumps.is_open || flags.get(Flag::Unstarted, node).has(row) {
                break;
            }
        }
        next = siblings(nodes, node + 1, end).find(|&child| running[child].has(row));
    }
    clear_flags(running, nodes, lowest?, top, row);
    lowest
}

/// Clears the flags of `row` from `top` down to its `cursor`.
pub(super) fn clear_flags<H: Host>(
    running: &mut [Rows],
    nodes: &[Node<H>],
    cursor: Stop,
    top: usize,
    row: Row,
) {
    unflagged(nodes, cursor, top).for_each(|node| running[node] -= Rows::only(row));
}

/// Sets the flags of `row` from `top` down to its `cursor`.
pub(super) fn cursor_to_flags<H: Host>(
    running: &mut [Rows],
    nodes: &[Node<H>],
    cursor: Stop,
    top: usize,
    row: Row,
) {
    unflagged(nodes, cursor, top).for_each(|node| running[node] |= Rows::only(row));
}

/// The nodes up to `top` that run without a flag in a row that has this `cursor`.
#[inline]
fn unflagged<H: Host>(nodes: &[Node<H>], cursor: Stop, top: usize) -> impl Iterator<Item = usize> {
    let parent = move |&node: &usize| (node > top).then(|| nodes[node].jumps.parent as usize);
    let lowest = nodes.get(cursor.node()).and_then(|node| match node.op {
        Op::Task { .. } => Some(cursor.node()),
        _ => parent(&cursor.node()),
    });
    std::iter::successors(lowest, parent)
}
