//! One agent's ticks in a few seconds of a recording.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use sortie::recording::{RecordedTick, Recording, RecordingError};
use sortie::tools::link::Watched;
use sortie::{AgentId, Trace};

use crate::timeline::{NodeStatus, RECENT_STEPS, node_keys, statuses};

/// The search for the last thought of a resting agent ends after about this many frames.
const LONGEST_REST: u64 = 20_000;

pub(super) struct Tick {
    pub(super) frame: u64,
    pub(super) trace: Arc<Trace>,
    /// The nodes that are running after it, by index into the trace's outline.
    pub(super) running: Arc<[usize]>,
    pub(super) is_resting: bool,
    pub(super) is_like_last: bool,
    has_reasons: bool,
}

impl Tick {
    fn new(tick: &RecordedTick, last: Option<&Self>) -> Self {
        let trace = tick.trace();
        let running = match last {
            Some(last) if trace.events.is_empty() && !Arc::ptr_eq(&last.trace.outline, &trace.outline) => {
                // The tree was reloaded while the agent rested, so its nodes have other indices.
                let old_keys = node_keys(&last.trace.outline);
                let was_running = |key| last.running.iter().any(|&node| old_keys[node] == key);
                let keys = node_keys(&trace.outline).into_iter().enumerate();
                keys.filter(|&(_, key)| was_running(key)).map(|(node, _)| node).collect()
            }
            Some(last) if trace.events.is_empty() || tick.is_like_last => Arc::clone(&last.running),
            _ => {
                let statuses = statuses(&trace).into_iter();
                statuses.filter(|&(_, status)| status == NodeStatus::Running).map(|(node, _)| node).collect()
            }
        };
        Self {
            frame: tick.frame,
            trace: Arc::new(trace),
            running,
            is_resting: tick.is_resting(),
            is_like_last: tick.is_like_last,
            has_reasons: tick.has_reasons,
        }
    }
}

pub(crate) struct Ticks {
    pub(super) agent: AgentId,
    /// The frames that can be asked about. The list begins earlier.
    pub(super) frames: RangeInclusive<u64>,
    list: Vec<Tick>,
}

impl Ticks {
    /// Reads the ticks in `frames`, and enough earlier ones to know what the agent was doing as those began.
    pub(crate) fn read(
        recording: &Recording,
        agent: AgentId,
        frames: RangeInclusive<u64>,
    ) -> Result<Self, RecordingError> {
        let ((start, end), mut reach) = (frames.clone().into_inner(), RECENT_STEPS);
        let read_from = |from: u64| {
            let mut list = Vec::<Tick>::new();
            let read = recording.ticks(agent, from..=end, |tick| {
                list.push(Tick::new(tick, list.last()));
                ControlFlow::Continue(())
            });
            read.map(|()| list)
        };
        // A chunk may share its first frame with the chunk before it.
        let own_start = recording.stretch_at(start).start().saturating_add(1);
        loop {
            let from = start.saturating_sub(reach);
            let list = match read_from(from) {
                Ok(list) => list,
                // The damage may lie only in an earlier chunk.
                Err(_) if own_start <= end => return Ok(Self { agent, frames, list: read_from(own_start)? }),
                Err(damage) => return Err(damage),
            };
            let is_enough = list.iter().any(|tick| tick.frame <= start && !tick.is_resting)
                || reach > LONGEST_REST
                || !recording.cast(start)?.iter().any(|member| member.agent == agent && member.since < from);
            if is_enough {
                return Ok(Self { agent, frames, list });
            }
            reach *= 8;
        }
    }

    /// Returns the ticks up to and in `frame`.
    pub(super) fn until(&self, frame: u64) -> &[Tick] {
        &self.list[..self.list.partition_point(|tick| tick.frame <= frame)]
    }

    /// Returns the agent as it was after `frame`, unless it had yet to be ticked.
    pub(crate) fn watched(&self, frame: u64) -> Option<Watched> {
        let Tick { trace, running, .. } = self.until(frame).last()?;
        Some(Watched {
            agent: self.agent,
            outline: Arc::clone(&trace.outline),
            running: running.to_vec(),
            vars: trace.vars.clone(),
            lists: trace.lists.clone(),
            forces: Vec::new(),
        })
    }

    /// Returns the recent traces up to `frame`, by frame. The last is among them however long the agent has
    /// rested.
    pub(crate) fn traces(&self, frame: u64) -> Vec<(u64, Arc<Trace>)> {
        let thoughts = self.until(frame).iter().filter(|tick| !tick.is_resting);
        let last = thoughts.clone().next_back().map(|tick| tick.frame);
        let recent = thoughts.filter(|tick| frame - tick.frame < RECENT_STEPS || Some(tick.frame) == last);
        recent.map(|tick| (tick.frame, Arc::clone(&tick.trace))).collect()
    }

    /// Returns true if the agent did not explain its last thought up to `frame`.
    pub(crate) fn lacks_reasons(&self, frame: u64) -> bool {
        self.until(frame).iter().rfind(|tick| !tick.is_resting).is_some_and(|tick| !tick.has_reasons)
    }
}
