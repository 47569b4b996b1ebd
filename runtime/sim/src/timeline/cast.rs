//! Who has taken part in a run: their names and agents, and how they were lost. A game forgets those that have left.

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie::AgentId;
use sortie::draw::{Drawing, Mark, Subject};

use super::{Listed, Loss};
use crate::{AnyEngine, Run};

/// How long before a loss the editor goes, to see it coming.
const LEAD_UP_SECONDS: f64 = 3.0;

#[derive(Default)]
pub(super) struct Cast {
    members: BTreeMap<Subject, Member>,
    /// The things that agents have run.
    things: BTreeMap<AgentId, Subject>,
    pub(super) losses: Arc<BTreeMap<Subject, Loss>>,
}

struct Member {
    name: Arc<str>,
    /// The agent that it has, or last had.
    agent: Option<AgentId>,
}

impl Cast {
    /// Takes in the bodies of a moment, and its agents that have none. Returns them all, in no order.
    pub(super) fn meet(&mut self, drawing: &Drawing, engine: &dyn AnyEngine) -> Vec<Subject> {
        let bodies = drawing.bodies.iter().filter(|body| body.is_selectable());
        let mut present = Vec::from_iter(bodies.clone().map(|body| body.subject));
        let mut drawn = Vec::from_iter(bodies.clone().filter_map(|body| body.agent));
        bodies.for_each(|body| self.meet_one(body.subject, body.agent, body.name.as_deref(), engine));
        drawn.sort_unstable();
        for agent in engine.agents().into_iter().filter(|agent| drawn.binary_search(agent).is_err()) {
            self.meet_one(agent.into(), Some(agent), None, engine);
            present.push(agent.into());
        }
        present
    }

    fn meet_one(&mut self, subject: Subject, agent: Option<AgentId>, name: Option<&str>, engine: &dyn AnyEngine) {
        let new = || Member { name: subject.to_string().into(), agent: None };
        let member = self.members.entry(subject).or_insert_with(new);
        if let Some(name) = name.or_else(|| engine.name(agent?)).filter(|name| **name != *member.name) {
            member.name = name.into();
        }
        if let Some(agent) = agent.filter(|&agent| member.agent.replace(agent) != Some(agent)) {
            self.things.extend((subject != agent.into()).then_some((agent, subject)));
        }
    }

    /// Takes in the endings among the marks of a step that `run` has just taken for the first time.
    pub(super) fn note_losses(&mut self, marks: &[Mark], run: &Run) {
        for mark in marks {
            let (Some(subject), Some(ending)) = (mark.subject, &mark.ending) else { continue };
            let (tick, steps) = (run.steps, (LEAD_UP_SECONDS / run.step_seconds).round().max(1.0) as u64);
            // Before the first step nobody has thought, so there would be nothing to read.
            let lead_up = tick.saturating_sub(steps).max(1).min(tick.saturating_sub(1));
            let (label, cause) = (mark.label.clone(), ending.cause.clone());
            let loss = Loss { tick, lead_up, label, cause, by: ending.by, at: mark.at };
            Arc::make_mut(&mut self.losses).insert(subject, loss);
        }
    }

    /// Forgets the losses after `step`.
    pub(super) fn cut(&mut self, step: u64) {
        Arc::make_mut(&mut self.losses).retain(|_, loss| loss.tick <= step);
    }

    pub(super) fn agent_of(&self, subject: Subject) -> Option<AgentId> {
        match subject {
            Subject::Agent(agent) => Some(agent),
            Subject::Thing(_) => self.members.get(&subject)?.agent,
        }
    }

    pub(super) fn subject_of(&self, agent: AgentId) -> Subject {
        self.things.get(&agent).copied().unwrap_or(agent.into())
    }

    pub(super) fn name_of(&self, subject: Subject) -> Arc<str> {
        self.members.get(&subject).map_or_else(|| subject.to_string().into(), |member| Arc::clone(&member.name))
    }

    /// Returns the roster of a moment: all who are present, and all who were lost.
    pub(super) fn roster(&mut self, drawing: &Drawing, engine: &dyn AnyEngine) -> Vec<Listed> {
        let mut subjects = self.meet(drawing, engine);
        subjects.extend(self.losses.keys());
        subjects.sort_unstable();
        subjects.dedup();
        let listed = |subject| {
            let outline = self.agent_of(subject).and_then(|agent| engine.outline(agent));
            let tree = outline.and_then(|outline| outline.nodes.first()).map(|root| Arc::clone(&root.place.tree));
            Listed { subject, name: self.name_of(subject), tree }
        };
        subjects.into_iter().map(listed).collect()
    }
}
