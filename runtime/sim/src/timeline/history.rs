//! One agent's past, in a few bytes a tick: enough to draw its strip and its trail.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use egui::Color32;
use sortie::{Happening, NodeInfo, NodeKind, Outline, Place, Status, Trace};

use super::events;
use super::marker::Marker;
use crate::theme;

/// A flood of events is told of only in part.
const MOST_NOTES: usize = 8;
/// Distinct sorts of tick that a recorder remembers, to share them between records.
const MOST_ACTIVITIES: usize = 4096;

/// By tick.
pub(crate) type History = BTreeMap<u64, TickRecord>;

/// What one agent did in one tick.
#[derive(Clone)]
pub(crate) struct TickRecord {
    /// In seconds.
    pub(crate) time: f64,
    pub(crate) activity: Arc<Activity>,
    /// Where the agent was, if the game tells.
    #[cfg_attr(not(feature = "arena"), expect(dead_code, reason = "the link carries no positions"))]
    pub(crate) at: Option<[f32; 3]>,
    pub(crate) markers: Vec<&'static Marker>,
    /// What became of its events, and anything else that a marker cannot say, as sentences.
    pub(crate) notes: Vec<String>,
}

#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Activity {
    /// The running tasks, as one label.
    pub(crate) tasks: String,
    pub(crate) statuses: BTreeMap<NodeKey, NodeStatus>,
}

/// Names a node by its path from the root, so that it is the same after most edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeKey(u64);

/// One for each of the outline's nodes.
pub(crate) fn node_keys(outline: &Outline) -> Vec<NodeKey> {
    let (mut keys, mut twins) = (Vec::<NodeKey>::new(), HashMap::new());
    for node in &outline.nodes {
        let sort = (node.parent.map(|parent| keys[parent]), &node.type_name, &node.name);
        let twin: &mut u32 = twins.entry(sort).and_modify(|count| *count += 1).or_default();
        keys.push(NodeKey(BuildHasherDefault::<DefaultHasher>::default().hash_one((sort, *twin))));
    }
    keys
}

/// The keys of the nodes that are written at `place`: one for each call of its tree.
pub(crate) fn keys_at(outline: &Outline, place: &Place) -> Vec<NodeKey> {
    let nodes = std::iter::zip(&outline.nodes, node_keys(outline));
    nodes.filter(|(node, _)| node.place == *place).map(|(_, key)| key).collect()
}

pub(crate) fn name_of(node: &NodeInfo) -> &str {
    node.name.as_deref().unwrap_or(&node.type_name)
}

/// What became of a node in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NodeStatus {
    Running,
    Succeeded,
    Failed,
    Halted,
}

impl NodeStatus {
    pub(crate) fn colour(self) -> Color32 {
        match self {
            Self::Running => theme::running(),
            Self::Succeeded => theme::succeeded(),
            Self::Failed => theme::failed(),
            Self::Halted => theme::halted(),
        }
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Halted => "halted",
        }
    }

    /// `None` for a start, which a result follows in the same tick.
    pub(crate) fn after(what: Happening) -> Option<Self> {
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
pub(crate) fn statuses(trace: &Trace) -> BTreeMap<usize, NodeStatus> {
    trace.events.iter().filter_map(|event| Some((event.node, NodeStatus::after(event.what)?))).collect()
}

/// Turns traces into records.
#[derive(Default)]
pub(crate) struct Recorder {
    keys: Option<(Arc<Outline>, Vec<NodeKey>)>,
    activities: HashSet<Arc<Activity>>,
}

impl Recorder {
    pub(crate) fn keys(&mut self, outline: &Arc<Outline>) -> &[NodeKey] {
        self.keys.take_if(|(known, _)| !Arc::ptr_eq(known, outline));
        &self.keys.get_or_insert_with(|| (Arc::clone(outline), node_keys(outline))).1
    }

    /// The record of one tick's `traces`.
    pub(crate) fn record<'t>(
        &mut self,
        time: f64,
        traces: impl IntoIterator<Item = &'t Trace>,
    ) -> TickRecord {
        let (mut activity, mut markers, mut notes) = (Activity::default(), Vec::new(), Vec::new());
        for trace in traces {
            self.add(&mut activity, &trace.outline, &statuses(trace));
            let has_halt = !trace.halted_by_reload.is_empty()
                || trace.events.iter().any(|event| matches!(event.what, Happening::Halt(_)));
            let of_events = trace.fates.iter().map(|event| events::marker_of(event.fate));
            for marker in of_events.chain(has_halt.then_some(&Marker::HALT)) {
                if !markers.contains(&marker) {
                    markers.push(marker);
                }
            }
            notes.extend(
                trace.fates.iter().take(MOST_NOTES).map(|fate| events::sentence(fate, &trace.outline)),
            );
        }
        TickRecord { time, activity: self.share(activity), at: None, markers, notes }
    }

    /// The record of a tick in which the agent did not think, and its tasks went on.
    #[cfg(feature = "arena")]
    pub(crate) fn record_rest(
        &mut self,
        time: f64,
        outline: &Arc<Outline>,
        running: impl Iterator<Item = usize>,
    ) -> TickRecord {
        let mut activity = Activity::default();
        self.add(&mut activity, outline, &running.map(|node| (node, NodeStatus::Running)).collect());
        TickRecord { time, activity: self.share(activity), at: None, markers: Vec::new(), notes: Vec::new() }
    }

    fn add(
        &mut self,
        activity: &mut Activity,
        outline: &Arc<Outline>,
        statuses: &BTreeMap<usize, NodeStatus>,
    ) {
        let running = statuses.iter().filter(|(_, status)| **status == NodeStatus::Running);
        let tasks = running.map(|(&node, _)| &outline.nodes[node]).filter(|node| node.kind == NodeKind::Task);
        activity.tasks = tasks.map(name_of).collect::<Vec<_>>().join(" + ");
        let keys = self.keys(outline);
        activity.statuses.extend(statuses.iter().map(|(&node, &status)| (keys[node], status)));
    }

    fn share(&mut self, activity: Activity) -> Arc<Activity> {
        if self.activities.len() == MOST_ACTIVITIES {
            self.activities.clear();
        }
        let activity = self.activities.get(&activity).cloned().unwrap_or_else(|| Arc::new(activity));
        self.activities.insert(Arc::clone(&activity));
        activity
    }
}
