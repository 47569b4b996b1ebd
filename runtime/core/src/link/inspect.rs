//! What a debugger reads off an engine, be that in its own process or in a game's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::force::Force;
use crate::{AgentId, Breakpoint, Engine, Host, NodeCount, Outline, Place, Value};

/// Each breakpoint is looked for in each tick, so their number is bounded.
const MOST_BREAKPOINTS: usize = 1024;

/// The census by place. Its size depends on the trees' text, and not on the crowd or its overrides.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlaceCensus {
    /// For each place: the sum over the nodes written there, and over the roots of their trees.
    pub nodes: BTreeMap<Place, (NodeCount, NodeCount)>,
}

impl PlaceCensus {
    /// As it is now.
    pub fn of<H: Host>(engine: &Engine<H>) -> Self {
        let mut sums = Self::default();
        for census in engine.census() {
            let mut met = BTreeSet::new();
            for (node, &count) in std::iter::zip(&census.outline.nodes, &census.nodes) {
                let (own, roots) = sums.nodes.entry(node.place.clone()).or_default();
                add(own, count);
                if met.insert(&node.place) {
                    add(roots, census.nodes[0]);
                }
            }
        }
        sums
    }

    /// Adds the visits and time of an earlier count of the same trees.
    pub fn add_visits(&mut self, earlier: &Self) {
        for (place, &(own, roots)) in &earlier.nodes {
            let sums = self.nodes.entry(place.clone()).or_default();
            add(&mut sums.0, NodeCount { running: 0, ..own });
            add(&mut sums.1, NodeCount { running: 0, ..roots });
        }
    }
}

fn add(sum: &mut NodeCount, more: NodeCount) {
    sum.running += more.running;
    sum.visits += more.visits;
    sum.time += more.time;
}

/// One agent between ticks.
#[derive(Clone, Debug)]
pub struct Watched {
    /// Which.
    pub agent: AgentId,
    /// Its tree.
    pub outline: Arc<Outline>,
    /// Indices into the outline.
    pub running: Vec<usize>,
    /// By name.
    pub vars: Vec<(String, Value)>,
    /// Likewise.
    pub lists: Vec<(String, Vec<Value>)>,
    /// The results that are forced on its nodes.
    pub forces: Vec<Force>,
}

impl Watched {
    /// `None` if the agent is gone.
    pub fn of<H: Host>(engine: &Engine<H>, agent: AgentId) -> Option<Self> {
        let outline = Arc::clone(engine.outline(agent)?);
        Some(Self {
            agent,
            outline,
            running: engine.running_nodes(agent).collect(),
            vars: engine.vars(agent),
            lists: engine.lists(agent),
            forces: engine.forces(agent).to_vec(),
        })
    }
}

/// Sets `breakpoint`, or clears it if it is set.
pub fn toggle_breakpoint<H: Host>(engine: &mut Engine<H>, breakpoint: Breakpoint) {
    let breakpoints = &mut engine.observer.breakpoints;
    match breakpoints.iter().position(|set| *set == breakpoint) {
        Some(index) => drop(breakpoints.remove(index)),
        None if breakpoints.len() < MOST_BREAKPOINTS => breakpoints.push(breakpoint),
        None => {}
    }
}
