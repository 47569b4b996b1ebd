//! One agent's past, in a few bytes a tick: enough to draw its strip and its trail.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use glam::Vec3;
use sortie::{Happening, NodeInfo, NodeKind, Outline, Place, Status, Trace};

use super::NodeStatus;

/// Distinct sorts of tick that a scribe remembers, to share them between beats.
const MOST_DOINGS: usize = 4096;

/// By tick.
pub(super) type History = BTreeMap<u64, Beat>;

#[derive(Clone)]
pub(super) struct Beat {
    /// In seconds.
    pub(super) time: f64,
    pub(super) doing: Arc<Doing>,
    pub(super) at: Option<Vec3>,
    pub(super) deeds: Deeds,
}

#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Doing {
    /// The running tasks, as one label.
    pub(super) tasks: String,
    pub(super) statuses: BTreeMap<NodeKey, NodeStatus>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Deeds {
    pub(super) fired: bool,
    pub(super) scored: bool,
    pub(super) was_hit: bool,
    pub(super) halted: bool,
}

/// Names a node by its path from the root, so that it is the same after most edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeKey(u64);

/// One for each of the outline's nodes.
pub(super) fn node_keys(outline: &Outline) -> Vec<NodeKey> {
    let (mut keys, mut twins) = (Vec::<NodeKey>::new(), HashMap::new());
    for node in &outline.nodes {
        let sort = (node.parent.map(|parent| keys[parent]), &node.type_name, &node.name);
        let twin: &mut u32 = twins.entry(sort).and_modify(|count| *count += 1).or_default();
        keys.push(NodeKey(BuildHasherDefault::<DefaultHasher>::default().hash_one((sort, *twin))));
    }
    keys
}

/// The keys of the nodes that are written at `place`: one for each call of its tree.
pub(super) fn keys_at(outline: &Outline, place: &Place) -> Vec<NodeKey> {
    let nodes = std::iter::zip(&outline.nodes, node_keys(outline));
    nodes.filter(|(node, _)| node.place == *place).map(|(_, key)| key).collect()
}

pub(super) fn name_of(node: &NodeInfo) -> &str {
    node.name.as_deref().unwrap_or(&node.type_name)
}

impl NodeStatus {
    /// `None` for a start, which a result follows in the same tick.
    pub(super) fn after(what: Happening) -> Option<Self> {
        match what {
            Happening::Result(Status::Running) => Some(Self::Running),
            Happening::Result(Status::Success) => Some(Self::Succeeded),
            Happening::Result(Status::Failure) => Some(Self::Failed),
            Happening::Halt(_) => Some(Self::Halted),
            _ => None,
        }
    }
}

/// The last that became of each node that `trace` came to, by index.
pub(super) fn statuses(trace: &Trace) -> BTreeMap<usize, NodeStatus> {
    trace.events.iter().filter_map(|event| Some((event.node, NodeStatus::after(event.what)?))).collect()
}

/// Turns traces into beats.
#[derive(Default)]
pub(super) struct Scribe {
    keys: Option<(Arc<Outline>, Vec<NodeKey>)>,
    doings: HashSet<Arc<Doing>>,
}

impl Scribe {
    pub(super) fn keys(&mut self, outline: &Arc<Outline>) -> &[NodeKey] {
        self.keys.take_if(|(known, _)| !Arc::ptr_eq(known, outline));
        &self.keys.get_or_insert_with(|| (Arc::clone(outline), node_keys(outline))).1
    }

    /// The beat of one tick's `traces`.
    pub(super) fn beat<'t>(&mut self, time: f64, traces: impl IntoIterator<Item = &'t Trace>) -> Beat {
        let (mut doing, mut deeds) = (Doing::default(), Deeds::default());
        for trace in traces {
            let (statuses, keys, nodes) = (statuses(trace), self.keys(&trace.outline), &trace.outline.nodes);
            let running = statuses.iter().filter(|(_, status)| **status == NodeStatus::Running);
            let tasks = running.map(|(&node, _)| &nodes[node]).filter(|node| node.kind == NodeKind::Task);
            doing.tasks = tasks.map(name_of).collect::<Vec<_>>().join(" + ");
            doing.statuses.extend(statuses.iter().map(|(&node, &status)| (keys[node], status)));
            deeds.halted |= !trace.halted_by_reload.is_empty()
                || trace.events.iter().any(|event| matches!(event.what, Happening::Halt(_)));
        }
        if self.doings.len() == MOST_DOINGS {
            self.doings.clear();
        }
        let doing = self.doings.get(&doing).cloned().unwrap_or_else(|| Arc::new(doing));
        self.doings.insert(Arc::clone(&doing));
        Beat { time, doing, at: None, deeds }
    }
}
