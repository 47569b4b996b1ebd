//! Sends traces without repeating their outlines.
//!
//! An outline holds the text of its trees, and every trace refers to one. So a message lists each outline once, and
//! one that was in the previous message is sent as an index into that.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::connection::garbled;
use super::inspect::Watched;
use crate::force::Force;
use crate::{AgentId, Breakpoint, Event, EventFate, HaltCause, Happening, NodeInfo, Outline, Trace, Value};

/// A watched agent and some traces, as they are sent.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Packed {
    /// The other fields name an outline by its index here.
    pub(super) outlines: Vec<SentOutline>,
    pub(super) watched: Option<SentWatched>,
    pub(super) traces: Vec<SentTrace>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum SentOutline {
    New(Arc<Outline>),
    /// Its index in the previous message.
    Known(usize),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SentWatched {
    pub(super) agent: AgentId,
    pub(super) outline: usize,
    pub(super) running: Vec<usize>,
    pub(super) vars: Vec<(String, Value)>,
    pub(super) lists: Vec<(String, Vec<Value>)>,
    pub(super) forces: Vec<Force>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SentTrace {
    pub(super) agent: AgentId,
    pub(super) time: f64,
    pub(super) outline: usize,
    pub(super) halted_by_reload: Vec<NodeInfo>,
    pub(super) events: Vec<Event>,
    pub(super) vars: Vec<(String, Value)>,
    pub(super) hits: Vec<Breakpoint>,
    pub(super) lists: Vec<(String, Vec<Value>)>,
    pub(super) fates: Vec<EventFate>,
    pub(super) facts: Vec<(String, Value)>,
    pub(super) polled_facts: Vec<(Arc<str>, Vec<Value>)>,
}

/// The outlines of the previous message. Each end of a connection keeps one.
#[derive(Debug, Default)]
pub struct Packer(Vec<Arc<Outline>>);

impl Packer {
    /// Packs the next message's agent and traces.
    pub fn pack(&mut self, watched: Option<Watched>, traces: impl IntoIterator<Item = Trace>) -> Packed {
        let mut used: Vec<Arc<Outline>> = Vec::new();
        let mut index_of = |outline: Arc<Outline>| {
            used.iter().position(|other| Arc::ptr_eq(other, &outline)).unwrap_or_else(|| {
                used.push(outline);
                used.len() - 1
            })
        };
        let watched = watched.map(|Watched { agent, outline, running, vars, lists, forces }| SentWatched {
            agent,
            outline: index_of(outline),
            running,
            vars,
            lists,
            forces,
        });
        let traces = traces.into_iter().map(|trace| {
            let Trace {
                agent,
                time,
                outline,
                halted_by_reload,
                events,
                vars,
                hits,
                lists,
                fates,
                facts,
                polled_facts,
            } = trace;
            let outline = index_of(outline);
            SentTrace {
                agent,
                time,
                outline,
                halted_by_reload,
                events,
                vars,
                hits,
                lists,
                fates,
                facts,
                polled_facts,
            }
        });
        let traces = traces.collect();
        let outlines = used.iter().map(|outline| {
            let known = self.0.iter().position(|sent| Arc::ptr_eq(sent, outline));
            known.map_or_else(|| SentOutline::New(Arc::clone(outline)), SentOutline::Known)
        });
        let outlines = outlines.collect();
        self.0 = used;
        Packed { outlines, watched, traces }
    }

    /// Unpacks the next message. Every index in the result is within its outline.
    ///
    /// # Errors
    /// If the message refers to an outline or a node that does not exist.
    pub fn unpack(&mut self, packed: Packed) -> io::Result<(Option<Watched>, Vec<Trace>)> {
        let outlines = packed.outlines.into_iter().map(|sent| match sent {
            SentOutline::New(outline) => Some(outline).filter(|outline| outline.is_sound()),
            SentOutline::Known(index) => self.0.get(index).cloned(),
        });
        self.0 = outlines.collect::<Option<_>>().ok_or_else(|| garbled("an outline is unsound"))?;
        let watched = packed.watched.map(|SentWatched { agent, outline, running, vars, lists, forces }| {
            let outline = self.outline_with(outline, running.iter().copied())?;
            io::Result::Ok(Watched { agent, outline, running, vars, lists, forces })
        });
        let traces = packed.traces.into_iter().map(|trace| self.unpack_trace(trace));
        Ok((watched.transpose()?, traces.collect::<io::Result<_>>()?))
    }

    fn unpack_trace(&self, trace: SentTrace) -> io::Result<Trace> {
        let SentTrace {
            agent,
            time,
            outline,
            halted_by_reload,
            events,
            vars,
            hits,
            lists,
            fates,
            facts,
            polled_facts,
        } = trace;
        let nodes = events.iter().flat_map(|event| match event.what {
            Happening::Halt(HaltCause::Node(cause)) => [event.node, cause],
            _ => [event.node; 2],
        });
        let outline = self.outline_with(outline, nodes)?;
        Ok(Trace {
            agent,
            time,
            outline,
            halted_by_reload,
            events,
            vars,
            hits,
            lists,
            fates,
            facts,
            polled_facts,
        })
    }

    fn outline_with(&self, index: usize, mut nodes: impl Iterator<Item = usize>) -> io::Result<Arc<Outline>> {
        let outline = self.0.get(index).filter(|outline| nodes.all(|node| node < outline.nodes.len()));
        outline.cloned().ok_or_else(|| garbled("a node is not in its tree"))
    }
}
