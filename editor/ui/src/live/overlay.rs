//! What the canvas paints over its nodes.

use std::collections::BTreeMap;

use sortie::{Place, Source, Sources};
use sortie_sim::timeline::{NodeKey, NodeStatus, Recorder, node_keys, statuses};

use super::game::Overview;

/// A halt takes one tick, which nobody would see in play, so it is shown for this many.
const HALT_TICKS: u64 = 12;

/// Marks by [`Place`]. Places refer to the texts that are running, which are not the documents'
/// while those have errors or the timeline is in the past.
#[derive(Default)]
pub(crate) struct Overlay {
    texts: Sources,
    nodes: BTreeMap<Place, Marks>,
}

impl Overlay {
    pub(super) fn of(overview: &Overview) -> Self {
        let mut texts = overview.trees.clone();
        texts.extend(overview.outline().into_iter().flat_map(|outline| outline.sources.iter().cloned()));
        let mut overlay = Self { texts, nodes: BTreeMap::new() };
        overlay.mark_census(overview);
        overlay.mark_agent(overview);
        overlay
    }

    fn mark_census(&mut self, overview: &Overview) {
        let is_shown = |place: &Place| self.texts.get(&place.tree) == overview.trees.get(&place.tree);
        for (place, (own, roots)) in overview.census.nodes.iter().filter(|(place, _)| is_shown(place)) {
            let share = (roots.visits > 0).then(|| Share {
                visits: (own.visits as f32 / roots.visits as f32).min(1.0),
                time: (own.time.as_secs_f32() / roots.time.as_secs_f32().max(f32::MIN_POSITIVE)).min(1.0),
            });
            let is_never_reached = share.is_some() && own.visits == 0 && own.running == 0;
            let marks = Marks { agents: own.running, share, is_never_reached, ..Marks::default() };
            self.nodes.insert(place.clone(), marks);
        }
        for breakpoint in overview.breakpoints.iter().filter(|breakpoint| is_shown(&breakpoint.place)) {
            self.nodes.entry(breakpoint.place.clone()).or_default().has_breakpoint = true;
        }
    }

    /// Traces may be of the text before an edit, so nodes are matched by key.
    fn mark_agent(&mut self, overview: &Overview) {
        let Some(outline) = overview.outline() else { return };
        let (mut recorder, mut known) = (Recorder::default(), BTreeMap::<NodeKey, (NodeStatus, bool)>::new());
        let now = overview.traced_tick();
        let since = if overview.is_paused { now } else { now.saturating_sub(HALT_TICKS) };
        for (tick, trace) in overview.traces.iter().filter(|(tick, _)| *tick >= since) {
            let keys = recorder.keys(&trace.outline);
            for (node, status) in statuses(trace) {
                let is_hit = trace.hits.iter().any(|hit| hit.place == trace.outline.nodes[node].place);
                if *tick == now || status == NodeStatus::Halted {
                    known.insert(keys[node], (status, is_hit && overview.is_paused));
                }
            }
        }
        let running = overview.watched.as_ref().map_or(&[][..], |watched| &watched.running);
        for (index, (node, key)) in std::iter::zip(&outline.nodes, node_keys(outline)).enumerate() {
            let (status, is_hit) = known.get(&key).copied().unzip();
            let marks = self.nodes.entry(node.place.clone()).or_default();
            marks.is_hit |= is_hit == Some(true);
            if running.contains(&index) {
                marks.status = Some(NodeStatus::Running);
            } else if marks.status != Some(NodeStatus::Running) {
                marks.status = status.filter(|&status| status != NodeStatus::Running).or(marks.status);
            }
        }
    }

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

/// A node's part in the work of all agents that have it, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Share {
    /// Of their ticks, those that visited it.
    pub(crate) visits: f32,
    /// Of the time in their trees, that spent in it and its children.
    pub(crate) time: f32,
}
