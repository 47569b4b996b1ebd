//! Lets the agents of the common group do the last part of their ticks as a crowd.
//!
//! Agents that use their group must take turns. But many trees use it only in their first branches, and end in a
//! branch that does not. That branch is the tree's **tail**, if no node above it has anything left to do once it has been
//! ticked. No mate can see what a tail does. So the lone walk takes each agent in its turn as far as the
//! tail, and the page walk later ticks the tail for all rows that got there.

use super::cursors::cursor_to_flags;
use super::jumps::Stop;
use super::{Node, Op, Page, Shortcut, TickInput, Walk, siblings};
use crate::Host;
use crate::storage::{Row, Rows};

/// Returns the root of the largest tail that begins at or after the node `first`. A leaf is not worth the wait.
pub(super) fn find<H: Host>(nodes: &[Node<H>], first: usize) -> Option<usize> {
    let last_child = |&node: &usize| {
        let op = &nodes[node].op;
        let ends_with_child =
            matches!(op, Op::Passing(_)) || (op.shortcut() == Shortcut::Direct && nodes[node].jumps.is_open);
        siblings(nodes, node + 1, nodes[node].end).last().filter(|_| ends_with_child)
    };
    let tail = std::iter::successors(nodes.first().map(|_| 0), last_child).find(|&node| node >= first)?;
    (nodes[tail].end > tail + 1).then_some(tail)
}

impl<H: Host> Walk<'_, '_, '_, H> {
    /// Whether the tick of a row that has come to the tail can be finished later. The engine must act on a send or a
    /// change of tree in the agent's turn, and the count of items lasts for only one walk.
    #[inline]
    pub(super) fn can_leave_tail(&self) -> bool {
        let requests = self.contexts.data.outbox.rare.as_ref();
        !self.has_begun_items()
            && requests.is_none_or(|rare| rare.sends.is_empty() && rare.switches.is_empty())
    }
}

impl<H: Host> Page<H> {
    /// Ticks the tail for `rows`, whose lone walks have stopped before it.
    pub(crate) fn tick_tail(&mut self, rows: Rows, input: TickInput<H>) {
        let Self { program, memory, data, .. } = self;
        let Some(tail) = program.layout.tail else { return };
        debug_assert!((rows - memory.cursors.rows).is_empty(), "a row has lost its cursor before its tail");
        for row in rows {
            let cursor = memory.cursors.stops[row.index()];
            if cursor != Stop::NONE && cursor != Stop::at(tail) {
                cursor_to_flags(&mut memory.running, &program.nodes, cursor, tail, row);
            }
        }
        let running = Walk::new(program, memory, data, input, None).tick(tail, rows).running;
        let cursor_of = |row: Row| if running.has(row) { Stop::at(tail) } else { Stop::NONE };
        rows.into_iter().for_each(|row| memory.cursors.stops[row.index()] = cursor_of(row));
    }
}
