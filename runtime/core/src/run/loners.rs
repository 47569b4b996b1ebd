//! The places of agents that are ticked one at a time.
//!
//! A lone row runs one path down from the root, so it keeps just the stop at which that ends. Only
//! a stop that keeps state, and the nodes below it, still have the row in their flags.

use super::jumps::Stop;
use super::{Memory, Op, PAGE_ROWS, Program, Row, Rows};
use crate::Host;

pub(super) struct Loners {
    pub(super) rows: Rows,
    pub(super) stops: [Stop; PAGE_ROWS],
}

impl Default for Loners {
    fn default() -> Self {
        Self { rows: Rows::NONE, stops: [Stop::NONE; PAGE_ROWS] }
    }
}

impl Memory {
    /// Makes `row` a lone one, unless a reload has left it running a node with no running child.
    #[inline(never)]
    pub(super) fn set_apart<H: Host>(&mut self, program: &Program<H>, row: Row) -> bool {
        let is_running = |&node: &usize| self.flags.get(node).is_some_and(|flags| flags.running.has(row));
        let mut end = Some(0).filter(is_running);
        while let Some(parent) = end.filter(|&node| program.nodes[node].op.only_passes_control()) {
            let Some(child) = program.children(parent).find(is_running) else { return false };
            end = Some(child);
        }
        let stop = end.map_or(Stop::NONE, Stop::at);
        unflagged(program, stop).for_each(|node| self.flags[node].running -= Rows::only(row));
        self.loners.rows |= Rows::only(row);
        self.loners.stops[row.index()] = stop;
        true
    }

    /// Gives the lone ones of `rows` their flags back.
    pub(crate) fn rejoin<H: Host>(&mut self, program: &Program<H>, rows: Rows) {
        for row in rows & self.loners.rows {
            let stop = self.loners.stops[row.index()];
            unflagged(program, stop).for_each(|node| self.flags[node].running |= Rows::only(row));
        }
        self.loners.rows -= rows;
    }

    /// Whether `node` runs in `row`, lone or not.
    pub(crate) fn is_running<H: Host>(&self, program: &Program<H>, node: usize, row: Row) -> bool {
        let stop = self.loners.stops[row.index()].node();
        self.flags[node].running.has(row)
            || (self.loners.rows.has(row) && (node..program.nodes[node].end).contains(&stop))
    }

    /// Nodes with numbers of rows that run them. A node may come more than once.
    pub(crate) fn running_counts<H: Host>(
        &self,
        program: &Program<H>,
    ) -> impl Iterator<Item = (usize, usize)> {
        let lone =
            self.loners.rows.into_iter().flat_map(|row| unflagged(program, self.loners.stops[row.index()]));
        self.flags.iter().map(|flags| flags.running.len()).enumerate().chain(lone.map(|node| (node, 1)))
    }
}

/// The nodes that run without a flag in a lone row at `stop`.
fn unflagged<H: Host>(program: &Program<H>, stop: Stop) -> impl Iterator<Item = usize> {
    let parent = |&node: &usize| program.outline.nodes[node].parent;
    let lowest = program.nodes.get(stop.node()).and_then(|node| match node.op {
        Op::Task { .. } => Some(stop.node()),
        _ => parent(&stop.node()),
    });
    std::iter::successors(lowest, parent)
}
