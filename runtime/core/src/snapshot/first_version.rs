//! Version 1, in which a snapshot's fields were written one by one. Never change these types.

use serde::Deserialize;

use super::second_version;
use crate::storage::{OldState, Stream, VarId};
use crate::{AgentId, GroupId, Value};

#[derive(Deserialize)]
#[serde(rename = "SavedAgent")]
pub(super) struct Agent {
    id: AgentId,
    clock: f64,
    stream: Stream,
    memory: Memory,
    leftovers: Vec<(Memory, Vec<(usize, usize)>)>,
}

#[derive(Deserialize)]
#[serde(rename = "SavedMemory")]
struct Memory {
    program: usize,
    nodes: Vec<Node>,
    vars: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(rename = "SavedNode")]
struct Node {
    node: usize,
    running: bool,
    marked: bool,
    succeeded: bool,
    time: f64,
    count: u32,
    state: Option<String>,
}

impl From<Agent> for second_version::Agent {
    fn from(Agent { id, clock, stream, memory, leftovers }: Agent) -> Self {
        let pending_halts = leftovers.into_iter().map(|(memory, vars)| {
            (
                memory.into(),
                vars.into_iter()
                    .map(|(old_var, new_var)| (VarId::Value(old_var), VarId::Value(new_var)))
                    .collect(),
            )
        });
        let (memory, pending_halts) = (memory.into(), pending_halts.collect());
        Self {
            id,
            clock,
            stream,
            memory,
            pending_halts,
            group: GroupId::COMMON,
            interval: None,
            events: Vec::new(),
        }
    }
}

impl From<Memory> for second_version::Memory {
    fn from(Memory { program, nodes, vars }: Memory) -> Self {
        let nodes = nodes.into_iter().map(|Node { node, running, marked, succeeded, time, count, state }| {
            second_version::Node {
                node,
                running,
                marked,
                succeeded,
                state: OldState { time, count, text: state },
                child_state: None,
            }
        });
        Self { program, nodes: nodes.collect(), vars, lists: Vec::new() }
    }
}
