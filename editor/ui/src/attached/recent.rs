//! The watched agent's last ticks, as the link sends them. They are all the past of a game that does not
//! record.

use std::collections::VecDeque;
use std::sync::Arc;

use sortie::tools::link::Watched;
use sortie::{AgentId, Trace};
use sortie_sim::timeline::{NodeStatus, RECENT_STEPS, Recorder, statuses};

use crate::live::game::Overview;

const MOST_TICKS: usize = 3600;
/// Fewer ticks are kept of a tree that is very large.
const MOST_EVENTS: usize = 500_000;

#[derive(Default)]
pub(super) struct Recent {
    pub(super) agent: Option<AgentId>,
    /// By tick, counted from when the agent was selected.
    traces: VecDeque<(u64, Arc<Trace>)>,
    events: usize,
    recorder: Recorder,
    /// The tick that is shown, unless that is the last.
    pub(super) cursor: Option<u64>,
}

impl Recent {
    /// Starts afresh if `agent` is another.
    pub(super) fn follow(&mut self, agent: AgentId, overview: &mut Overview) {
        if self.agent != Some(agent) {
            *self = Self { agent: Some(agent), ..Self::default() };
            overview.history.clear();
            overview.inputs.clear();
        }
    }

    pub(super) fn last(&self) -> u64 {
        self.traces.back().map_or(0, |(tick, _)| *tick)
    }

    pub(super) fn push(&mut self, trace: Trace, overview: &mut Overview) {
        self.follow(trace.agent, overview);
        let tick = self.last() + 1;
        overview.history.insert(tick, self.recorder.record(trace.time, [&trace]));
        self.events += trace.events.len();
        self.traces.push_back((tick, Arc::new(trace)));
        while self.traces.len() > MOST_TICKS || (self.events > MOST_EVENTS && self.traces.len() > 1) {
            self.events -= self.traces.pop_front().map_or(0, |(_, old)| old.events.len());
            overview.history.pop_first();
        }
    }

    /// Puts the tick at the cursor into `overview`. `present` is the agent as it is now.
    pub(super) fn show(&self, present: Option<&Watched>, name: Option<&str>, overview: &mut Overview) {
        (overview.first, overview.last) = (self.traces.front().map_or(0, |(tick, _)| *tick), self.last());
        let now = self.cursor.unwrap_or(overview.last).clamp(overview.first, overview.last);
        let is_recent = |(tick, _): &&(u64, Arc<Trace>)| *tick <= now && now - *tick < RECENT_STEPS;
        (overview.now, overview.traces) = (now, self.traces.iter().filter(is_recent).cloned().collect());
        overview.inputs.retain(|(tick, _)| *tick >= overview.first);
        overview.watched = match overview.traces.last().filter(|_| overview.is_in_past()) {
            Some((_, trace)) => Some(as_left_by(trace)),
            None => present.cloned(),
        };
        let gone = if present.is_none() { " (gone)" } else { "" };
        overview.title = name.map(|agent| match overview.outline() {
            Some(outline) => format!("{agent}, on {}{gone}", outline.call),
            None => format!("{agent}{gone}"),
        });
        overview.memory =
            format!("The last {} ticks of this agent are kept, of at most {MOST_TICKS}.", self.traces.len());
    }
}

fn as_left_by(trace: &Trace) -> Watched {
    let running = statuses(trace).into_iter().filter(|(_, status)| *status == NodeStatus::Running);
    Watched {
        agent: trace.agent,
        outline: Arc::clone(&trace.outline),
        running: running.map(|(node, _)| node).collect(),
        vars: trace.vars.clone(),
        lists: trace.lists.clone(),
        forces: Vec::new(),
    }
}
