//! The work limit: the most nodes that one agent's tick may visit.
//!
//! Loops and subtrees multiply, so a small file can ask for millions of visits. Counting each visit of each agent
//! would slow every tree down. So the compiler works out the most visits that a program can make, and only a program
//! that could pass the limit is metered.

use super::Node;
use crate::Host;
use crate::storage::{PAGE_ROWS, Rows};

/// Returns the most nodes that one tick can visit. A repeat visits the nodes below it once more at most, apart from
/// the repeats of those nodes themselves.
pub(crate) fn most_work<H: Host>(nodes: &[Node<H>]) -> u32 {
    nodes.iter().enumerate().fold(0, |sum, (index, node)| {
        let below = (node.end - index - 1) as u32;
        sum.saturating_add(node.op.most_repeats().saturating_mul(below)).saturating_add(1)
    })
}

/// The work that the rows of a page have done in one tick.
pub(crate) struct Meter {
    pub(super) limit: u32,
    visits: [u32; PAGE_ROWS],
    /// The rows that have been refused a visit.
    pub(super) exhausted: Rows,
}

impl Meter {
    pub(super) fn new(limit: u32) -> Self {
        Self { limit, visits: [0; PAGE_ROWS], exhausted: Rows::NONE }
    }

    /// Counts a visit for each of `rows`, and returns the rows that may make it.
    pub(super) fn admit(&mut self, rows: Rows) -> Rows {
        self.exhausted |= (rows - self.exhausted).keep(|row| {
            let visits = &mut self.visits[row.index()];
            *visits = visits.saturating_add(1);
            *visits > self.limit
        });
        rows - self.exhausted
    }
}
