//! One agent's past, in a few bytes a tick: enough to draw its strip and its track.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie::draw::{Color, Icon, Mark, Point};
use sortie::{
    EventFate, FateKind, Happening, NodeInfo, NodeKind, Note, Outline, Place, Status, Trace, Value,
};
use xxhash_rust::xxh3::Xxh3Default;

use super::repeats::{counted, with_times};

/// Only so many of a tick's events get a sentence.
const MOST_NOTES: usize = 8;
/// The distinct activities that a recorder remembers, to share them between records.
const MOST_ACTIVITIES: usize = 4096;

/// An agent's records, by tick.
pub type History = BTreeMap<u64, TickRecord>;

/// What one agent did in one tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TickRecord {
    /// The game's time, in seconds.
    pub time: f64,
    pub activity: Arc<Activity>,
    /// Whether one of the running tasks started in this tick. A task that is retried starts again and again.
    pub has_started: bool,
    /// Where the agent was. A large game gives this only for every few ticks.
    pub at: Option<Point>,
    pub markers: Vec<Marker>,
    /// Its logs, what became of its events, and anything else that a marker cannot say, as sentences.
    pub notes: Vec<String>,
}

#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Activity {
    /// The names of the running tasks, as one label.
    pub tasks: String,
    /// The running tasks themselves. Two nodes of one type differ here, though not in `tasks`.
    pub task_nodes: Vec<NodeKey>,
    /// The name of the nearest named node above the first running task, or else empty.
    pub branch: String,
    pub statuses: BTreeMap<NodeKey, NodeStatus>,
}

/// A kind of thing that happens in a tick, and has a symbol on the timeline.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Marker {
    /// One of the game's own marks.
    Game {
        label: Cow<'static, str>,
        icon: Icon,
        color: Color,
    },
    /// A running node was cut short.
    Halt,
    /// A task failed.
    Failure,
    EventArrived,
    EventTaken,
    EventExpired,
    EventPushedOut,
    /// A `Log` node made a note.
    Log,
}

impl Marker {
    pub fn label(&self) -> &str {
        match self {
            Self::Game { label, .. } => label,
            Self::Halt => "halt",
            Self::Failure => "task failed",
            Self::EventArrived => "event arrived",
            Self::EventTaken => "taken",
            Self::EventExpired => "expired",
            Self::EventPushedOut => "pushed out",
            Self::Log => "log",
        }
    }

    pub fn of_fate(fate: FateKind) -> Self {
        match fate {
            FateKind::Taken(_) => Self::EventTaken,
            FateKind::Expired => Self::EventExpired,
            FateKind::PushedOut => Self::EventPushedOut,
            _ => Self::EventArrived,
        }
    }

    pub fn is_of_event(&self) -> bool {
        !matches!(self, Self::Game { .. } | Self::Halt | Self::Failure | Self::Log)
    }
}

impl From<&Mark> for Marker {
    fn from(mark: &Mark) -> Self {
        Self::Game { label: mark.label.clone(), icon: mark.icon, color: mark.color }
    }
}

/// Names a node by its path from the root, so that it is the same after most edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeKey(u64);

/// Returns a key for each of the outline's nodes.
pub fn node_keys(outline: &Outline) -> Vec<NodeKey> {
    let (mut keys, mut twins) = (Vec::<NodeKey>::new(), HashMap::new());
    for node in &outline.nodes {
        let sort = (node.parent.map(|parent| keys[parent]), &node.type_name, &node.name);
        let twin: &mut u32 = twins.entry(sort).and_modify(|count| *count += 1).or_default();
        keys.push(NodeKey(BuildHasherDefault::<Xxh3Default>::default().hash_one((sort, *twin))));
    }
    keys
}

/// Returns the keys of the nodes that are written at `place`: one for each call of its tree.
pub fn keys_at(outline: &Outline, place: &Place) -> Vec<NodeKey> {
    let nodes = std::iter::zip(&outline.nodes, node_keys(outline));
    nodes.filter(|(node, _)| node.place == *place).map(|(_, key)| key).collect()
}

/// Returns the node's name, or else its type.
pub fn name_of(node: &NodeInfo) -> &str {
    node.name.as_deref().unwrap_or(&node.type_name)
}

/// Returns words such as "noise with (1, 0, 0)".
pub fn event_words(event: &str, value: Option<Value>) -> String {
    value.map_or_else(|| event.to_owned(), |value| format!("{event} with {value}"))
}

/// Returns what became of an event, as words that follow the event's name.
pub fn fate_words(fate: FateKind, outline: &Outline) -> String {
    match fate {
        FateKind::Taken(node) => {
            format!("was taken by {}", outline.nodes.get(node).map_or("a node", name_of))
        }
        FateKind::Expired => "expired, as no On took it in time".to_owned(),
        FateKind::PushedOut => "was pushed out by newer events".to_owned(),
        _ => "arrived".to_owned(),
    }
}

/// What became of a node in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NodeStatus {
    Running,
    Succeeded,
    Failed,
    Halted,
}

impl NodeStatus {
    pub fn word(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Halted => "halted",
        }
    }

    /// Returns the status after `what`, or `None` for a start, which a result follows in the same tick.
    pub fn after(what: Happening) -> Option<Self> {
        match what {
            Happening::Result(Status::Running) => Some(Self::Running),
            Happening::Result(Status::Success) => Some(Self::Succeeded),
            Happening::Result(Status::Failure) => Some(Self::Failed),
            Happening::Halt(_) => Some(Self::Halted),
            _ => None,
        }
    }
}

/// Returns the last status of each node that `trace` came to, by index.
pub fn statuses(trace: &Trace) -> BTreeMap<usize, NodeStatus> {
    trace.events.iter().filter_map(|event| Some((event.node, NodeStatus::after(event.what)?))).collect()
}

/// Turns traces into records.
#[derive(Default)]
pub struct Recorder {
    keys: Option<(Arc<Outline>, Vec<NodeKey>)>,
    activities: HashSet<Arc<Activity>>,
}

impl Recorder {
    /// Returns the [`node_keys`] of `outline`, which are kept for the next call.
    pub fn keys(&mut self, outline: &Arc<Outline>) -> &[NodeKey] {
        self.keys.take_if(|(known, _)| !Arc::ptr_eq(known, outline));
        &self.keys.get_or_insert_with(|| (Arc::clone(outline), node_keys(outline))).1
    }

    /// Returns the record of one tick's `traces`.
    pub fn record<'t>(&mut self, time: f64, traces: impl IntoIterator<Item = &'t Trace>) -> TickRecord {
        let (mut activity, mut markers, mut notes) = (Activity::default(), Vec::new(), Vec::new());
        let mut has_started = false;
        for trace in traces {
            let (outline, statuses) = (&trace.outline, statuses(trace));
            self.add(&mut activity, outline, &statuses);
            let of_tasks =
                || trace.events.iter().filter(|event| outline.nodes[event.node].kind == NodeKind::Task);
            has_started |= of_tasks().any(|event| {
                event.what == Happening::Start && statuses.get(&event.node) == Some(&NodeStatus::Running)
            });
            // A task that fails as it starts is a check, such as a branch that is tried on every tick.
            let is_new = |node: usize| {
                of_tasks()
                    .find(|first| first.node == node)
                    .is_some_and(|first| first.what == Happening::Start)
            };
            let has_failure = of_tasks().any(|event| {
                event.what == Happening::Result(Status::Failure)
                    && (!is_new(event.node) || activity.task_nodes.is_empty())
            });
            let has_halt = !trace.halted_by_reload.is_empty()
                || trace.events.iter().any(|event| matches!(event.what, Happening::Halt(_)));
            let all_notes = trace.events.iter().flat_map(|event| &event.notes);
            let logs = counted(all_notes.filter(|note| matches!(note, Note::Log(_))));
            let of_nodes = [
                has_halt.then_some(Marker::Halt),
                has_failure.then_some(Marker::Failure),
                (!logs.is_empty()).then_some(Marker::Log),
            ];
            notes.extend(
                logs.into_iter().take(MOST_NOTES).map(|(log, times)| with_times(log.to_string(), times)),
            );
            for marker in trace
                .fates
                .iter()
                .map(|event| Marker::of_fate(event.fate))
                .chain(of_nodes.into_iter().flatten())
            {
                if !markers.contains(&marker) {
                    markers.push(marker);
                }
            }
            notes.extend(counted(&trace.fates).into_iter().take(MOST_NOTES).map(
                |(EventFate { event, value, fate, .. }, times)| {
                    let words = format!("{} {}", event_words(event, *value), fate_words(*fate, outline));
                    with_times(words, times)
                },
            ));
        }
        TickRecord { time, activity: self.share(activity.into()), has_started, at: None, markers, notes }
    }

    /// Returns the record of a tick in which the agent did not think, and its `running` nodes went on.
    pub fn record_rest(&mut self, time: f64, outline: &Arc<Outline>, running: &[usize]) -> TickRecord {
        let mut activity = Activity::default();
        self.add(&mut activity, outline, &running.iter().map(|&node| (node, NodeStatus::Running)).collect());
        TickRecord { activity: self.share(activity.into()), ..self.record(time, []) }
    }

    fn add(
        &mut self,
        activity: &mut Activity,
        outline: &Arc<Outline>,
        statuses: &BTreeMap<usize, NodeStatus>,
    ) {
        let running =
            statuses.iter().filter(|(_, status)| **status == NodeStatus::Running).map(|(&node, _)| node);
        let tasks: Vec<usize> = running.filter(|&node| outline.nodes[node].kind == NodeKind::Task).collect();
        let mut above = tasks.iter().take(1).flat_map(|&task| outline.ancestors(task));
        activity.branch = above.find_map(|node| outline.nodes[node].name.clone()).unwrap_or_default();
        activity.tasks = Vec::from_iter(tasks.iter().map(|&task| name_of(&outline.nodes[task]))).join(" + ");
        let keys = self.keys(outline);
        activity.task_nodes = tasks.iter().map(|&task| keys[task]).collect();
        activity.statuses.extend(statuses.iter().map(|(&node, &status)| (keys[node], status)));
    }

    /// Returns an equal activity that earlier records share, or else `activity` itself.
    pub(super) fn share(&mut self, activity: Arc<Activity>) -> Arc<Activity> {
        if self.activities.len() == MOST_ACTIVITIES {
            self.activities.clear();
        }
        let activity = self.activities.get(&activity).cloned().unwrap_or(activity);
        self.activities.insert(Arc::clone(&activity));
        activity
    }
}
