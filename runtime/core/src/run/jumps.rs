//! For one agent alone, the nodes at the top of a tree that only pass control on are compiled to jumps.
//!
//! Those are sequences and fallbacks, reactive or not, and the decorators that keep no state. Jumps
//! lead to stops: the other nodes directly under them, and sequences, which must look where to resume.

use super::program::{Node, Op};
use crate::Host;

/// A node, or one of the marks that come after all nodes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stop(u32);

impl Stop {
    /// The tree's results.
    pub(crate) const FAILURE: Self = Self(u32::MAX - 2);
    pub(crate) const SUCCESS: Self = Self(u32::MAX - 1);
    /// Where an agent is in which nothing runs.
    pub(crate) const NONE: Self = Self(u32::MAX);

    pub(crate) fn at(node: usize) -> Self {
        Self(node as u32)
    }

    /// Greater than the node `other`, and not `NONE`; in one comparison, as two would be mispredicted.
    #[inline]
    pub(crate) fn is_node_after(self, other: Self) -> bool {
        self.0.cast_signed() > other.0.cast_signed()
    }

    #[inline]
    pub(crate) fn node(self) -> usize {
        self.0 as usize
    }
}

/// Where control goes from one node. Under a stop, they are not used.
#[derive(Clone, Copy, Default)]
pub(crate) struct Jumps {
    /// The first stop when the node is entered.
    pub(crate) entry: Stop,
    pub(crate) on_success: Stop,
    pub(crate) on_failure: Stop,
}

impl<H: Host> Op<H> {
    /// It keeps no state but which child is running.
    pub(super) fn only_passes_control(&self) -> bool {
        matches!(
            self,
            Self::Sequence { .. }
                | Self::Reactive { .. }
                | Self::Invert
                | Self::Force { .. }
                | Self::Weighted { .. }
                | Self::Subtree
        )
    }
}

/// Fills in each node's jumps. `parents` has the parent of each.
pub(super) fn link<H: Host>(nodes: &mut [Node<H>], parents: impl Iterator<Item = Option<usize>>) {
    for node in (0..nodes.len()).rev() {
        let is_stop = !nodes[node].op.only_passes_control() || matches!(nodes[node].op, Op::Sequence { .. });
        nodes[node].jumps.entry = if is_stop { Stop::at(node) } else { nodes[node + 1].jumps.entry };
    }
    for (node, parent) in parents.enumerate() {
        let (mut on_success, mut on_failure) = (Stop::SUCCESS, Stop::FAILURE);
        if let Some(parent) = parent.map(|parent| &nodes[parent]) {
            Jumps { on_success, on_failure, .. } = parent.jumps;
            let next = nodes[node].end;
            match parent.op {
                Op::Sequence { is_fallback } | Op::Reactive { is_fallback } if next < parent.end => {
                    *(if is_fallback { &mut on_failure } else { &mut on_success }) = nodes[next].jumps.entry;
                }
                Op::Invert => std::mem::swap(&mut on_success, &mut on_failure),
                Op::Force { is_success: true } => on_failure = on_success,
                Op::Force { is_success: false } => on_success = on_failure,
                _ => {}
            }
        }
        nodes[node].jumps = Jumps { on_success, on_failure, ..nodes[node].jumps };
    }
}
