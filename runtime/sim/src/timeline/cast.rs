//! Who has taken part in a run: their names and agents, and how they were lost. A game forgets those that have left.

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie::draw::{Drawing, Mark, Subject};
use sortie::{AgentId, Outline};

use super::{Listed, Loss, Moment};
use crate::{AnyEngine, Run};

/// How long before a loss the editor goes, to see it coming.
pub(super) const LEAD_UP_SECONDS: f64 = 3.0;

/// The agents of one moment, in an engine or in a recording.
pub(super) trait Agents {
    fn all(&self) -> Vec<AgentId>;
    fn given_name(&self, agent: AgentId) -> Option<&str>;
    fn tree(&self, agent: AgentId) -> Option<&Arc<Outline>>;
}

impl Agents for dyn AnyEngine + '_ {
    fn all(&self) -> Vec<AgentId> {
        self.agents()
    }

    fn given_name(&self, agent: AgentId) -> Option<&str> {
        self.name(agent)
    }

    fn tree(&self, agent: AgentId) -> Option<&Arc<Outline>> {
        self.outline(agent)
    }
}

/// Returns the one after or before `selected` among `all`, within `group` unless that is empty. Returns
/// `None` if there is no other.
pub(super) fn neighbour(
    mut all: Vec<Subject>,
    group: &[Subject],
    selected: Option<Subject>,
    is_next: bool,
) -> Option<Subject> {
    all.retain(|subject| group.is_empty() || group.contains(subject));
    let neighbour = match is_next {
        true => all.iter().find(|&&other| Some(other) > selected).or(all.first()),
        false => all.iter().rfind(|&&other| Some(other) < selected).or(all.last()),
    };
    neighbour.copied().filter(|&other| Some(other) != selected)
}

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
    /// Notes the names and agents of all who are in a moment, with a body or not.
    /// Returns them all, in no order.
    pub(super) fn register(&mut self, drawing: &Drawing, agents: &(impl Agents + ?Sized)) -> Vec<Subject> {
        let bodies = drawing.bodies.iter().filter(|body| body.is_selectable());
        let mut present = Vec::from_iter(bodies.clone().map(|body| body.subject));
        let mut drawn = Vec::from_iter(bodies.clone().filter_map(|body| body.agent));
        for body in bodies {
            self.register_one(
                body.subject,
                body.agent,
                body.name.as_deref().or_else(|| agents.given_name(body.agent?)),
            );
        }
        drawn.sort_unstable();
        for agent in agents.all().into_iter().filter(|agent| drawn.binary_search(agent).is_err()) {
            self.register_one(agent.into(), Some(agent), agents.given_name(agent));
            present.push(agent.into());
        }
        present
    }

    /// Returns those that are in the world and have an agent, in order.
    pub(super) fn active(&mut self, drawing: &Drawing, agents: &(impl Agents + ?Sized)) -> Vec<Subject> {
        let mut subjects = self.register(drawing, agents);
        let is_active =
            |subject: &Subject| match drawing.bodies.binary_search_by_key(subject, |body| body.subject) {
                Ok(index) => drawing.bodies[index].absence.is_none() && drawing.bodies[index].agent.is_some(),
                Err(_) => true,
            };
        subjects.retain(is_active);
        subjects.sort_unstable();
        subjects
    }

    pub(super) fn set_name(&mut self, subject: Subject, name: &str) {
        self.register_one(subject, None, Some(name));
    }

    fn register_one(&mut self, subject: Subject, agent: Option<AgentId>, name: Option<&str>) {
        let new = || Member { name: subject.to_string().into(), agent: None };
        let member = self.members.entry(subject).or_insert_with(new);
        if let Some(name) = name.filter(|name| **name != *member.name) {
            member.name = name.into();
        }
        let Some(agent) = agent else { return };
        let previous = member.agent.replace(agent);
        if previous != Some(agent) && subject != agent.into() {
            self.things.insert(agent, subject);
        }
    }

    /// Takes in the endings among the marks of a step that `run` has just taken for the first time.
    pub(super) fn note_losses(&mut self, marks: &[Mark], run: &Run) {
        let steps = (LEAD_UP_SECONDS / run.step_seconds).round().max(1.0) as u64;
        marks.iter().for_each(|mark| self.note_loss(mark, run.steps, run.steps.saturating_sub(steps)));
    }

    /// Takes in a mark of the step `tick`, if it is an ending. `lead_up` is the step [`LEAD_UP_SECONDS`]
    /// earlier.
    pub(super) fn note_loss(&mut self, mark: &Mark, tick: u64, lead_up: u64) {
        let (Some(subject), Some(ending)) = (mark.subject, &mark.ending) else { return };
        // Before the first step nobody has thought, so there would be nothing to read.
        let lead_up = lead_up.max(1).min(tick.saturating_sub(1));
        let (label, cause) = (mark.label.clone(), ending.cause.clone());
        let loss = Loss { tick, lead_up, label, cause, by: ending.by, at: mark.at };
        Arc::make_mut(&mut self.losses).insert(subject, loss);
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
        self.members
            .get(&subject)
            .map_or_else(|| subject.to_string().into(), |member| Arc::clone(&member.name))
    }

    /// Returns the name of the one that `moment` shows, and why it is not in the game if it is not.
    pub(super) fn title(&self, moment: &Moment) -> Option<String> {
        moment.selected.map(|subject| match moment.absence(subject) {
            Some(reason) => format!("{} ({reason})", self.name_of(subject)),
            None => self.name_of(subject).to_string(),
        })
    }

    /// Returns the roster of a moment: all who are present, and all who were lost.
    pub(super) fn roster(&mut self, drawing: &Drawing, agents: &(impl Agents + ?Sized)) -> Vec<Listed> {
        let mut subjects = self.register(drawing, agents);
        subjects.extend(self.losses.keys());
        subjects.sort_unstable();
        subjects.dedup();
        let listed = |subject| {
            let outline = self.agent_of(subject).and_then(|agent| agents.tree(agent));
            let tree =
                outline.and_then(|outline| outline.nodes.first()).map(|root| Arc::clone(&root.place.tree));
            Listed { subject, name: self.name_of(subject), tree }
        };
        subjects.into_iter().map(listed).collect()
    }
}
