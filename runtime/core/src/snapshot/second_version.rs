//! Version 2, which held every state as an [`OldState`]. Never change these types.

use serde::Deserialize;
use sortie_language::check::Contents;

use super::{SavedAgent, SavedEvent, SavedMemory, SavedNode, SavedProgram};
use crate::storage::{Interval, OldState, Stream, VarId};
use crate::{AgentId, GroupId, Sources, TreeCall, Value};

#[derive(Deserialize)]
pub(super) struct State {
    pub(super) seed: u64,
    pub(super) spawned: u64,
    pub(super) free: Vec<AgentId>,
    pub(super) first_generation: u32,
    pub(super) trees: Sources,
    pub(super) programs: Vec<Program>,
    pub(super) agents: Vec<Agent>,
    pub(super) groups: Vec<(GroupId, Vec<(String, Contents)>)>,
}

/// Version 1 uses this type too.
#[derive(Deserialize)]
#[serde(rename = "SavedProgram")]
pub(super) struct Program {
    call: TreeCall,
    retired: Option<Sources>,
    vars: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Agent {
    pub(super) id: AgentId,
    pub(super) clock: f64,
    pub(super) stream: Stream,
    pub(super) memory: Memory,
    pub(super) pending_halts: Vec<(Memory, Vec<(VarId, VarId)>)>,
    pub(super) group: GroupId,
    pub(super) interval: Option<Interval>,
    pub(super) events: Vec<Event>,
}

#[derive(Deserialize)]
pub(super) struct Event {
    name: String,
    value: Option<Value>,
    arrived: Option<f64>,
}

#[derive(Deserialize)]
pub(super) struct Memory {
    pub(super) program: usize,
    pub(super) nodes: Vec<Node>,
    pub(super) vars: Vec<Value>,
    pub(super) lists: Vec<crate::storage::List>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    pub(super) node: usize,
    pub(super) running: bool,
    pub(super) marked: bool,
    pub(super) succeeded: bool,
    pub(super) state: OldState,
    pub(super) child_state: Option<OldState>,
}

impl From<State> for super::State {
    fn from(State { seed, spawned, free, first_generation, trees, programs, agents, groups }: State) -> Self {
        let programs = programs.into_iter().map(|Program { call, retired, vars }| SavedProgram {
            call,
            retired,
            vars,
            nodes: None,
        });
        let (programs, agents) = (programs.collect(), agents.into_iter().map(Into::into).collect());
        Self {
            seed,
            spawned,
            free,
            first_generation,
            trees,
            programs,
            agents,
            groups,
            given_shared_vars: Vec::new(),
            dormant_vars: Vec::new(),
            error: None,
        }
    }
}

impl From<Agent> for SavedAgent {
    fn from(Agent { id, clock, stream, memory, pending_halts, group, interval, events }: Agent) -> Self {
        let event = |Event { name, value, arrived }| SavedEvent { name, value, arrived, marks: Vec::new() };
        Self {
            id,
            clock,
            stream,
            memory: memory.into(),
            pending_halts: pending_halts.into_iter().map(|(memory, vars)| (memory.into(), vars)).collect(),
            group,
            interval,
            entity: None,
            call: None,
            events: events.into_iter().map(event).collect(),
        }
    }
}

impl From<Memory> for SavedMemory {
    fn from(Memory { program, nodes, vars, lists }: Memory) -> Self {
        let node = |Node { node, running, marked, succeeded, state, child_state }| SavedNode {
            node,
            running,
            marked,
            succeeded,
            unstarted: false,
            state: state.into(),
            child_state: child_state.unwrap_or_default().into(),
        };
        Self { program, nodes: nodes.into_iter().map(node).collect(), vars, lists, given: Vec::new() }
    }
}
