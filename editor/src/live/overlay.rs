//! What the canvas paints over its nodes.

use std::collections::BTreeMap;

use sortie::{Place, Source, Sources};

/// Marks by [`Place`]. Places refer to the texts that are running, which are not the documents'
/// while those have errors or the timeline is in the past.
#[derive(Default)]
pub(crate) struct Overlay {
    pub(super) texts: Sources,
    pub(super) nodes: BTreeMap<Place, Marks>,
}

impl Overlay {
    /// The running text of a tree.
    pub(crate) fn text(&self, tree: &str) -> Option<&Source> {
        self.texts.get(tree)
    }

    /// The marks of one node.
    pub(crate) fn marks(&self, place: &Place) -> Marks {
        self.nodes.get(place).copied().unwrap_or_default()
    }
}

/// What is known of one node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    /// In the selected agent, on the tick that is shown.
    pub(crate) status: Option<NodeStatus>,
    /// The agents in which it is running.
    pub(crate) agents: usize,
    /// Present once visits to its tree have been counted.
    pub(crate) share: Option<Share>,
    /// Visits to its tree have been counted, and none came to it.
    pub(crate) is_never_reached: bool,
    pub(crate) has_breakpoint: bool,
    /// The pause is for a breakpoint on it.
    pub(crate) is_hit: bool,
}

/// What became of a node in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NodeStatus {
    Running,
    Succeeded,
    Failed,
    Halted,
}

/// A node's part in the work of the whole fleet, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Share {
    /// Of all ticks, those that visited it.
    pub(crate) visits: f32,
    /// Of the time in all trees, that spent in it and its children.
    pub(crate) time: f32,
}
