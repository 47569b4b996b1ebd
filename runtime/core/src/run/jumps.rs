//! Compiles the top of a tree to jumps, for the walk that ticks one agent (the lone walk).
//!
//! For one agent, descending through every level costs more than the leaves do. So the lone walk visits only
//! **stops**: leaves, nodes with a tick of their own, and sequences, which must look up where to resume. All other
//! nodes above the stops [only pass control on](Passing), so the next stop after a success or a failure is known at
//! compile time.

use super::{Node, Op, Passing, siblings};
use crate::Host;

/// The index of a node, or one of the three sentinels that sort after all nodes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stop(u32);

impl Stop {
    /// The tree's results.
    pub(crate) const FAILURE: Self = Self(u32::MAX - 2);
    pub(crate) const SUCCESS: Self = Self(u32::MAX - 1);
    /// The cursor of an agent in which nothing runs.
    pub(crate) const NONE: Self = Self(u32::MAX);

    pub(crate) fn at(node: usize) -> Self {
        Self(node as u32)
    }

    /// Whether this is a node after the node `other`. The sentinels are negative as signed numbers, so one comparison
    /// is enough. Two comparisons would be mispredicted.
    #[inline]
    pub(crate) fn is_node_after(self, other: Self) -> bool {
        self.0.cast_signed() > other.0.cast_signed()
    }

    #[inline]
    pub(crate) fn node(self) -> usize {
        self.0 as usize
    }
}

/// Where control goes from one node. Nodes below a stop do not use their jumps.
#[derive(Clone, Copy, Default)]
pub(crate) struct Jumps {
    /// The first stop when the node is entered.
    pub(crate) entry: Stop,
    pub(crate) on_success: Stop,
    pub(crate) on_failure: Stop,
}

/// Fills in each node's jumps.
pub(crate) fn link_jumps<H: Host>(nodes: &mut [Node<H>]) {
    for node in (0..nodes.len()).rev() {
        let is_stop =
            !matches!(nodes[node].op, Op::Passing(passing) if !matches!(passing, Passing::Sequence { .. }));
        let entry = if is_stop { Stop::at(node) } else { nodes[node + 1].jumps.entry };
        nodes[node].jumps = Jumps { entry, on_success: Stop::SUCCESS, on_failure: Stop::FAILURE };
    }
    for parent in 0..nodes.len() {
        let Node { op: Op::Passing(passing), end, jumps, .. } = nodes[parent] else { continue };
        for child in siblings(nodes, parent + 1, end).collect::<Vec<usize>>() {
            let (Jumps { mut on_success, mut on_failure, .. }, next) = (jumps, nodes[child].end);
            match passing {
                Passing::Sequence { is_fallback } | Passing::Reactive { is_fallback } if next < end => {
                    *(if is_fallback { &mut on_failure } else { &mut on_success }) = nodes[next].jumps.entry;
                }
                Passing::Invert => std::mem::swap(&mut on_success, &mut on_failure),
                Passing::Force { is_success: true } => on_failure = on_success,
                Passing::Force { is_success: false } => on_success = on_failure,
                Passing::Sequence { .. } | Passing::Reactive { .. } | Passing::Through => {}
            }
            nodes[child].jumps = Jumps { on_success, on_failure, ..nodes[child].jumps };
        }
    }
}
