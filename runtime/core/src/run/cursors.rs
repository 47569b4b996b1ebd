//! Stores the place of an agent that is ticked alone as one number.
//!
//! Updating a running flag at every level of the tree would cost more than the leaves do. But above its running
//! [stop](super::jumps), an agent runs just one path down from the root. So the lone walk keeps only that stop, as
//! the row's **cursor**, and leaves the flags along the path clear. A stop that is not a task keeps its flags, and so
//! do the nodes below it. The page walk turns a cursor back into flags before it starts.

use super::jumps::Stop;
use super::{Memory, Op, Program};
use crate::Host;
use crate::storage::{PAGE_ROWS, Row, Rows};

#[derive(Clone)]
pub(super) struct Cursors {
    /// The rows that have a cursor.
    pub(super) rows: Rows,
    pub(super) stops: [Stop; PAGE_ROWS],
}

impl Default for Cursors {
    fn default() -> Self {
        Self { rows: Rows::NONE, stops: [Stop::NONE; PAGE_ROWS] }
    }
}

impl Memory {
    /// Gives `row` a cursor. Returns false if a reload has left the row in a running node that has no running child.
    #[inline(never)]
    pub(super) fn give_cursor<H: Host>(&mut self, program: &Program<H>, row: Row) -> bool {
        let is_running = |&node: &usize| self.flags.get(node).is_some_and(|flags| flags.running.has(row));
        let mut end = Some(0).filter(is_running);
        while let Some(parent) = end.filter(|&node| matches!(program.nodes[node].op, Op::Passing(_))) {
            let Some(child) = program.children(parent).find(is_running) else { return false };
            end = Some(child);
        }
        let stop = end.map_or(Stop::NONE, Stop::at);
        unflagged(program, stop).for_each(|node| self.flags[node].running -= Rows::only(row));
        self.cursors.rows |= Rows::only(row);
        self.cursors.stops[row.index()] = stop;
        true
    }

    /// Turns the cursors of `rows` back into flags.
    pub(crate) fn drop_cursors<H: Host>(&mut self, program: &Program<H>, rows: Rows) {
        for row in rows & self.cursors.rows {
            let stop = self.cursors.stops[row.index()];
            unflagged(program, stop).for_each(|node| self.flags[node].running |= Rows::only(row));
        }
        self.cursors.rows -= rows;
    }

    /// Whether `node` runs in `row`, with a cursor or not.
    pub(crate) fn is_running<H: Host>(&self, program: &Program<H>, node: usize, row: Row) -> bool {
        let stop = self.cursors.stops[row.index()].node();
        self.flags[node].running.has(row) || (self.cursors.rows.has(row) && program.contains(node, stop))
    }

    /// Returns nodes with the number of rows that run them. A node may appear more than once, so add up its counts.
    pub(crate) fn running_counts<H: Host>(
        &self,
        program: &Program<H>,
    ) -> impl Iterator<Item = (usize, usize)> {
        let lone =
            self.cursors.rows.into_iter().flat_map(|row| unflagged(program, self.cursors.stops[row.index()]));
        self.flags.iter().map(|flags| flags.running.len()).enumerate().chain(lone.map(|node| (node, 1)))
    }
}

/// The nodes that run without a flag in a row whose cursor is `stop`.
fn unflagged<H: Host>(program: &Program<H>, stop: Stop) -> impl Iterator<Item = usize> {
    let parent = |&node: &usize| program.parent(node);
    let lowest = program.nodes.get(stop.node()).and_then(|node| match node.op {
        Op::Task { .. } => Some(stop.node()),
        _ => parent(&stop.node()),
    });
    std::iter::successors(lowest, parent)
}
