//! Decides which pages are logged, and turns their logs into traces and counts.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use crate::draw::{Anchor, Form, Mark};
use crate::force::Force;
use crate::recording::Tap;
use crate::run::{Log, Page, PolledFact};
use crate::storage::{Groups, Row, Rows};
use crate::{
    AgentId, Breakpoint, EventFate, Happening, Host, Leaves, NodeCount, Note, Status, Trace, TreeCall,
    Trigger,
};

/// The most traces to keep. If nobody takes them, the oldest are dropped.
const MOST_TRACES: usize = 4096;

#[derive(Default)]
pub(crate) struct Observer {
    pub(crate) agents: BTreeSet<AgentId>,
    pub(crate) breakpoints: Vec<Breakpoint>,
    /// The forces of each agent that has any.
    pub(crate) forces: BTreeMap<AgentId, Vec<Force>>,
    /// The facts to compute for observed agents in each tick.
    pub(crate) polled_facts: Vec<PolledFact>,
    /// The label of each of the game's facts, while they are polled.
    pub(crate) fact_labels: Vec<Arc<str>>,
    /// Present while profiling.
    pub(crate) profiles: Option<BTreeMap<TreeCall, Vec<NodeCount>>>,
    pub(crate) traces: VecDeque<Trace>,
    /// Present while a tool takes the game's marks.
    pub(crate) marks: Option<Vec<Mark>>,
    /// Present while recording.
    pub(crate) tap: Option<Box<Tap>>,
    /// Empty logs, kept to reuse their memory.
    #[expect(clippy::vec_box, reason = "a page holds its log in a box")]
    spare_logs: Vec<Box<Log>>,
}

impl Observer {
    #[inline]
    pub(crate) fn is_on(&self) -> bool {
        !self.agents.is_empty() || !self.forces.is_empty() || self.may_log_any_agent()
    }

    /// Whether the agent needs a log because it is observed or forced.
    #[inline]
    pub(crate) fn singles_out(&self, agent: AgentId) -> bool {
        self.agents.contains(&agent) || self.forces.contains_key(&agent)
    }

    /// Whether agents outside `agents` may need a log too, for breakpoints, profiling or a recording.
    #[inline]
    pub(crate) fn may_log_any_agent(&self) -> bool {
        !self.breakpoints.is_empty() || self.profiles.is_some() || self.tap.is_some()
    }

    /// Forgets all that a debugger has asked for. A recording goes on.
    #[cfg(feature = "link")]
    pub(crate) fn forget_tools(&mut self) {
        *self = Self { tap: self.tap.take(), ..Self::default() };
    }

    /// Gives `page` a log, if it is observed, profiled or recorded. The `explained` rows give reasons even if nobody
    /// observes them. `row_of` finds an agent in the page.
    pub(crate) fn prepare<H: Host>(
        &mut self,
        page: &mut Page<H>,
        explained: Rows,
        row_of: impl Fn(AgentId) -> Option<Row>,
    ) {
        let rows_of = |agent: AgentId| row_of(agent).map_or(Rows::NONE, Rows::only);
        let breakpoints = self
            .breakpoints
            .iter()
            .filter(|breakpoint| page.program.sources().get(&breakpoint.place.tree).is_some());
        let awaited = breakpoints.map(|breakpoint| breakpoint.agent.map_or(Rows::ALL, rows_of));
        let observed = self.agents.iter().fold(Rows::NONE, |all, &agent| all | rows_of(agent));
        let forced = self.forces.keys().copied().map(rows_of);
        let watched = awaited.chain(forced).fold(explained | observed, |all, rows| all | rows);
        let (is_timed, is_recorded) = (self.profiles.is_some(), self.tap.is_some());
        page.log = (is_timed || is_recorded || !watched.is_empty()).then(|| {
            let mut log = self.spare_logs.pop().unwrap_or_default();
            (log.watched, log.is_timed, log.is_recorded) = (watched, is_timed, is_recorded);
            log.polled_rows = observed;
            log.polled_facts.clone_from(&self.polled_facts);
            for (row, forces) in
                self.forces.iter().filter_map(|(&agent, forces)| Some((row_of(agent)?, forces)))
            {
                log.add_forces(row, forces, &page.program.outline);
            }
            log
        });
    }

    /// Reads the log of a walk over `rows`.
    pub(crate) fn read_log<H: Host>(
        &mut self,
        page: &Page<H>,
        mut log: Box<Log>,
        rows: Rows,
        context: (&Leaves<H>, &Groups),
        agent_in: impl Fn(Row) -> AgentId,
    ) {
        log.facts = page.data.outbox.remarks().facts.take();
        log.notes.iter_mut().for_each(|(.., note)| pin_on_agent(note, context.1));
        if !self.agents.is_empty() || !self.breakpoints.is_empty() || self.profiles.is_some() {
            self.count_and_trace(page, &mut log, rows, context, &agent_in);
        }
        self.tap.iter_mut().for_each(|tap| tap.add_walk(page, &mut log, rows, context, &agent_in));
        self.polled_facts.retain(|(fact, _)| !log.panicked_facts.contains(fact));
        if !log.forces.is_empty() {
            let ticked = log.entries.iter().fold(Rows::NONE, |all, entry| all | entry.2);
            for agent in ticked.into_iter().map(&agent_in) {
                self.forces.entry(agent).and_modify(|forces| forces.retain(|force| !force.is_once));
            }
            self.forces.retain(|_, forces| !forces.is_empty());
        }
        log.clear();
        self.spare_logs.push(log);
    }

    fn count_and_trace<H: Host>(
        &mut self,
        page: &Page<H>,
        log: &mut Log,
        rows: Rows,
        (leaves, groups): (&Leaves<H>, &Groups),
        agent_in: impl Fn(Row) -> AgentId,
    ) {
        let (program, outline) = (&*page.program, &page.program.outline);
        if let Some(profiles) = &mut self.profiles {
            let counts = match profiles.get_mut(program.call()) {
                Some(counts) => counts,
                None => profiles.entry(program.call().clone()).or_default(),
            };
            counts.resize(outline.nodes.len(), NodeCount::default());
            for &(node, rows, time) in &log.visits {
                counts[node].visits += rows.len() as u64;
                counts[node].time += time;
            }
        }
        let met = |breakpoint: &Breakpoint| {
            let entries =
                log.entries.iter().filter(|(node, ..)| outline.nodes[*node].place == breakpoint.place);
            let rows = rows_that_meet(breakpoint.trigger, entries.map(|&(_, what, rows)| (what, rows)));
            rows.keep(|row| breakpoint.agent.is_none_or(|agent| agent == agent_in(row)))
        };
        let met: Vec<(&Breakpoint, Rows)> =
            self.breakpoints.iter().map(|breakpoint| (breakpoint, met(breakpoint))).collect();
        for row in rows & log.watched {
            let agent = agent_in(row);
            let hits: Vec<Breakpoint> = met
                .iter()
                .filter(|(_, rows)| rows.has(row))
                .map(|&(breakpoint, _)| breakpoint.clone())
                .collect();
            if hits.is_empty() && !self.agents.contains(&agent) {
                continue;
            }
            if self.traces.len() == MOST_TRACES {
                self.traces.pop_front();
            }
            let fates = log.fates.iter().filter(|(own, ..)| *own == row).map(|&(_, message, fate)| {
                EventFate { event: leaves.event_name(message.event), value: message.value, fate }
            });
            let facts = log.facts.range((row.index(), 0)..(row.index() + 1, 0));
            let polled = log.polled.extract_if(.., |(own, ..)| *own == row);
            let polled_facts =
                polled.map(|(_, fact, values)| (self.fact_labels[fact].clone(), values)).collect();
            let label = |fact: usize| leaves.manifest().vocabulary().fact_label(fact);
            self.traces.push_back(Trace {
                agent,
                time: page.data.clocks[row.index()],
                outline: Arc::clone(outline),
                halted_by_reload: log.reload_halts(row),
                events: log.events(row),
                vars: page.values(row, groups),
                lists: page.lists(row, groups),
                fates: fates.collect(),
                facts: facts.map(|(&(_, fact), &value)| (label(fact), value)).collect(),
                polled_facts,
                hits,
            });
        }
    }
}

/// Moves a pin from an entity to the agent that is tied to it, as a viewer knows no ties.
fn pin_on_agent(note: &mut Note, groups: &Groups) {
    if let Note::Shape(shape) = note
        && let Form::Pin { on, .. } = &mut shape.form
        && let Anchor::Entity(entity) = *on
        && let Some(agent) = groups.ties.agent(entity)
    {
        *on = Anchor::Body(agent.into());
    }
}

/// Returns the rows in which `trigger` fires. `entries` are the log entries of one place, in order.
fn rows_that_meet(trigger: Trigger, entries: impl Iterator<Item = (Happening, Rows)>) -> Rows {
    let (mut met, mut starting) = (Rows::NONE, Rows::NONE);
    for (what, rows) in entries {
        if what.trigger() == Some(trigger) {
            met |= rows;
        } else if trigger == Trigger::Run && what == Happening::Result(Status::Running) {
            met |= rows & starting;
        }
        starting = if what == Happening::Start { starting | rows } else { starting - rows };
    }
    met
}
