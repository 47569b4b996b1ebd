//! One moment of a run as plain data, for the editor to show while the game goes on.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie::draw::{Body, Drawing, Point, Subject};
use sortie::tools::link::{PlaceCensus, Watched};
use sortie::{Breakpoint, Fault, Sources, Trace};

use super::Trails;
use crate::Metric;

/// How many steps a [`Moment`] holds the traces of. In a recording or an attached game, a frame is a step.
pub const RECENT_STEPS: u64 = 40;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Moment {
    pub seed: u64,
    /// The step that is shown, and the first and last that can be.
    pub now: u64,
    pub first: u64,
    pub last: u64,
    /// The length of a step, in seconds. In a recording it is the mean, and only a record has a step's true time.
    pub step_seconds: f64,
    /// The steps that a recording lacks.
    pub gaps: Vec<std::ops::RangeInclusive<u64>>,
    /// The time of the step that is shown, in seconds.
    pub time: f64,
    /// Whether the scenario is over at this step, and has not been played on past its time.
    pub is_at_end: bool,
    /// False once the game has been found not to be deterministic.
    pub can_rewind: bool,
    /// Sentences on what is wrong with the game: it has failed in a step, or is not deterministic.
    pub warnings: Vec<String>,

    /// The world. Its bodies are in order of subject.
    pub drawing: Drawing,
    pub trails: Trails,
    /// All that can be selected, in order of subject: bodies, agents that have none, and those that were lost.
    pub roster: Vec<Listed>,
    /// The endings in the whole timeline, even those after this step.
    pub losses: Arc<BTreeMap<Subject, Loss>>,
    /// The names of the entities that are tied to agents or drawn as bodies, by id.
    pub entity_names: BTreeMap<u64, Arc<str>>,
    pub metrics: Vec<Metric>,
    /// The scenario's sides.
    pub sides: Vec<String>,

    /// The agent or thing that is shown.
    pub selected: Option<Subject>,
    /// All that are selected, in order, when they are several.
    pub group: Vec<Subject>,
    /// The name of the one that is shown, and why it is not in the game if it is not.
    pub title: Option<String>,
    /// True in a recording in which it did not explain itself.
    pub lacks_reasons: bool,
    /// Its agent.
    #[serde(skip)]
    pub watched: Option<Watched>,
    /// Its recent traces, by step, up to now.
    #[serde(skip)]
    pub traces: Vec<(u64, Arc<Trace>)>,

    /// Reloads, var edits, orders and the like, by step.
    pub inputs: Vec<(u64, Arc<str>)>,
    /// The texts that `census`, `faults` and `breakpoints` refer to.
    #[serde(skip)]
    pub trees: Sources,
    pub census: PlaceCensus,
    #[serde(skip)]
    pub faults: Vec<Fault>,
    pub breakpoints: Vec<Breakpoint>,
    /// How much of its memory the timeline has used, as a sentence.
    pub memory: String,
}

/// One line of the roster.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listed {
    pub subject: Subject,
    pub name: Arc<str>,
    /// The tree that its agent runs now.
    pub tree: Option<Arc<str>>,
}

/// How an agent or a thing left the game for good.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loss {
    pub tick: u64,
    /// A tick some seconds earlier, from which to see it coming.
    pub lead_up: u64,
    /// Such as "destroyed".
    pub label: Cow<'static, str>,
    /// Words that follow the label, such as "by a shot from the tower".
    pub cause: String,
    pub by: Option<Subject>,
    pub at: Option<Point>,
}

impl Moment {
    /// Returns the body of `subject`, even if that is absent.
    pub fn body(&self, subject: Subject) -> Option<&Body> {
        let bodies = &self.drawing.bodies;
        bodies.binary_search_by_key(&subject, |body| body.subject).ok().map(|index| &bodies[index])
    }

    pub fn listed(&self, subject: Subject) -> Option<&Listed> {
        self.roster
            .binary_search_by_key(&subject, |listed| listed.subject)
            .ok()
            .map(|index| &self.roster[index])
    }

    /// Returns the roster's entry for the body that `agent` runs, or else for the agent itself.
    pub fn listed_for(&self, agent: sortie::AgentId) -> Option<&Listed> {
        let body = self.drawing.bodies.iter().find(|body| body.agent == Some(agent));
        self.listed(body.map_or(agent.into(), |body| body.subject))
    }

    /// Fills in `entity_names` from the roster. An entity is a thing of its id, unless it is tied to an agent.
    pub(super) fn name_entities(&mut self, entity_of: impl Fn(sortie::AgentId) -> Option<sortie::EntityId>) {
        for Listed { subject, name, .. } in &self.roster {
            match *subject {
                Subject::Thing(id) => _ = self.entity_names.entry(id).or_insert_with(|| Arc::clone(name)),
                Subject::Agent(agent) => {
                    self.entity_names.extend(entity_of(agent).map(|id| (id.0, Arc::clone(name))))
                }
            }
        }
    }

    /// Returns why `subject` is not in the world at this step, such as "landed", or `None` if it is.
    pub fn absence(&self, subject: Subject) -> Option<&str> {
        let lost = self.losses.get(&subject).filter(|loss| loss.tick <= self.now).map(|loss| &*loss.label);
        match self.body(subject) {
            Some(body) => body.absence.as_deref(),
            None if self.listed(subject).is_some_and(|listed| listed.tree.is_some()) => None,
            None => lost.or(Some("not in the game")),
        }
    }

    /// Returns all that are selected, be they one or several, in order.
    pub fn selection(&self) -> Vec<Subject> {
        if self.group.is_empty() { Vec::from_iter(self.selected) } else { self.group.clone() }
    }
}
