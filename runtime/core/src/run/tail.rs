//! Lets agents that take turns do the last part of their ticks as a crowd.
//!
//! Agents that use their group must take turns. But many trees use it only in their first branches. The branches after
//! those are the tree's **tail**, if they are siblings and no node above them has anything left to do once they have been
//! ticked. A tail uses nothing that a mate can see. So the lone walk takes each agent in its turn as far as the
//! tail, and the page walk later ticks the tail for all rows that got there.

use super::cursors::cursor_to_flags;
use super::jumps::Stop;
use super::{Node, Op, Page, Passing, Shortcut, TickInput, Walk, siblings};
use crate::Host;
use crate::storage::Rows;

/// Returns the first node of the largest tail that begins at or after the node `first`. A single leaf is not worth the wait.
pub(super) fn find<H: Host>(nodes: &[Node<H>], first: usize) -> Option<usize> {
    let last_child = |&node: &usize| {
        let op = &nodes[node].op;
        let ends_with_child =
            matches!(op, Op::Passing(_)) || (op.shortcut() == Shortcut::Direct && nodes[node].jumps.is_open);
        siblings(nodes, node + 1, nodes[node].end).last().filter(|_| ends_with_child)
    };
    let mut last_children = std::iter::successors(nodes.first().map(|_| 0), last_child);
    let tail = last_children.find_map(|node| match nodes[node].op {
        _ if node >= first => Some(node),
        Op::Passing(Passing::Sequence { .. } | Passing::Reactive { .. }) => {
            siblings(nodes, node + 1, nodes[node].end).find(|&child| child >= first)
        }
        _ => None,
    });
    tail.filter(|tail| tail + 1 < nodes.len())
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
        let nodes = &*program.nodes;
        let top = if nodes[tail].end == nodes.len() { tail } else { nodes[tail].jumps.parent as usize };
        for row in rows {
            let cursor = std::mem::replace(&mut memory.cursors.stops[row.index()], Stop::NONE);
            if cursor != Stop::at(top) {
                cursor_to_flags(&mut memory.running, nodes, cursor, top, row);
            }
        }
        let mut walk = Walk::new(program, memory, data, input, None);
        if top == tail {
            walk.tick(tail, rows);
        } else {
            walk.tick_from(top, tail, rows);
            memory.running[top] -= rows;
        }
        for branch in siblings(nodes, tail, nodes.len()) {
            for row in rows & memory.running[branch] {
                memory.cursors.stops[row.index()] = Stop::at(branch);
            }
            // A cursor at a task stands for its flag too.
            if let Op::Task { .. } = nodes[branch].op {
                memory.running[branch] -= rows;
            }
        }
    }
}
