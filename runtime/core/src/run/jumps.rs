//! For one agent alone, the nodes that only pass control on are compiled to jumps.
//!
//! Those are sequences and fallbacks, reactive or not, and the decorators that keep no state. A
//! connected set of them is a region. Its stops are the other nodes directly under them, and its
//! sequences, which must look where to resume.

use super::program::{Node, Op};
use crate::Host;

/// Where control goes from one node of a region.
#[derive(Clone, Copy, Default)]
pub(crate) struct Jumps {
    /// The first stop when the node is entered.
    pub(crate) entry: u32,
    /// After failure, and after success.
    pub(crate) after: [Jump; 2],
    pub(crate) parent: u32,
    /// The node is the top of a region.
    pub(crate) is_top: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Jump {
    /// The next stop, or `FAILURE` or `SUCCESS` for the region's result.
    pub(crate) to: u32,
    /// The outermost node that finishes on the way.
    pub(crate) finished: u32,
}

impl Jump {
    pub(crate) const FAILURE: u32 = u32::MAX - 1;
    pub(crate) const SUCCESS: u32 = u32::MAX;
}

impl<H: Host> Op<H> {
    /// It keeps no state but which child is running.
    fn only_passes_control(&self) -> bool {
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
        nodes[node].jumps.entry = if is_stop { node as u32 } else { nodes[node + 1].jumps.entry };
    }
    for (node, parent) in parents.enumerate() {
        let finished = node as u32;
        let Some(parent) = parent.filter(|&parent| nodes[parent].op.only_passes_control()) else {
            nodes[node].jumps.after = [Jump::FAILURE, Jump::SUCCESS].map(|to| Jump { to, finished });
            nodes[node].jumps.is_top = nodes[node].op.only_passes_control();
            continue;
        };
        let (mut after, next) = (nodes[parent].jumps.after, nodes[node].end);
        match nodes[parent].op {
            Op::Sequence { is_fallback } | Op::Reactive { is_fallback } if next < nodes[parent].end => {
                after[usize::from(!is_fallback)] = Jump { to: nodes[next].jumps.entry, finished };
            }
            Op::Invert => after.reverse(),
            Op::Force { is_success } => after = [after[usize::from(is_success)]; 2],
            _ => {}
        }
        (nodes[node].jumps.after, nodes[node].jumps.parent) = (after, parent as u32);
    }
}
