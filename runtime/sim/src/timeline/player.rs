//! A run that is being watched: what it takes to show its last few seconds.

use std::collections::VecDeque;
use std::sync::Arc;

use sortie::draw::{Drawing, Mark, Subject};
use sortie::{AgentId, Trace};

use super::past::{Past, ReplayError};
use super::{Marker, RECENT_STEPS, Recorder, TickRecord, Trails};
use crate::{Error, Run};

pub(super) struct Player {
    pub(super) run: Run,
    /// The step of the save that the run was restored from.
    from: Option<u64>,
    pub(super) trails: Trails,
    /// The selected agent's recent traces, by step.
    pub(super) traces: VecDeque<(u64, Arc<Trace>)>,
}

/// What one step gave.
pub(super) struct Stepped {
    /// The traces of the observed agent, and of any that met a breakpoint.
    pub(super) traces: Vec<Trace>,
    pub(super) marks: Vec<Mark>,
    /// The bodies, if they were drawn.
    pub(super) sample: Option<Drawing>,
}

impl Player {
    pub(super) fn new(mut run: Run, from: Option<u64>) -> Self {
        // The engine collects marks once they have been asked for.
        run.engine().take_marks();
        run.engine().poll_facts();
        Self { run, from, trails: Trails::default(), traces: VecDeque::new() }
    }

    /// Returns a replay that stands at the last save before `step`, or else at the start.
    pub(super) fn before(past: &Past, step: u64, threads: Option<usize>) -> Result<Self, ReplayError> {
        let mut player = past.run_before(step, threads).map(|(run, from)| Self::new(run, from))?;
        // The check repeats the inputs of this step, and their marks belong in the next step's record.
        past.check(&mut player.run, player.from)?;
        Ok(player)
    }

    /// Takes a step that `past` has, again.
    pub(super) fn replay(&mut self, past: &Past, observed: Option<AgentId>) -> Result<Stepped, ReplayError> {
        let mut stepped = self.step(observed)?;
        stepped.sample = past.check(&mut self.run, self.from)?;
        Ok(stepped)
    }

    /// Takes the step after the last of `past`, and adds it to that.
    pub(super) fn advance(
        &mut self,
        past: &mut Past,
        observed: Option<AgentId>,
        is_shown: bool,
    ) -> Result<Stepped, Error> {
        let began = std::time::Instant::now();
        let mut stepped = self.step(observed)?;
        stepped.sample = past.add_step(&mut self.run, began.elapsed(), is_shown)?;
        Ok(stepped)
    }

    fn step(&mut self, observed: Option<AgentId>) -> Result<Stepped, Error> {
        self.run.engine().observe(observed);
        self.run.step()?;
        let engine = self.run.engine();
        Ok(Stepped { traces: engine.take_traces(), marks: engine.take_marks(), sample: None })
    }

    /// Keeps what the view shows of a step. `stepped` has the traces of one agent only.
    pub(super) fn remember(&mut self, Stepped { traces, marks, sample }: Stepped) {
        let now = self.run.steps;
        self.trails.follow(self.run.time(), sample.as_ref(), &marks);
        self.traces.retain(|(step, _)| now - step < RECENT_STEPS);
        self.traces.extend(traces.into_iter().map(|trace| (now, Arc::new(trace))));
    }

    /// Returns the record of the step just taken, unless `subject` had no part in it. `stepped` has only the traces
    /// of its `agent`.
    pub(super) fn record(
        &mut self,
        stepped: &Stepped,
        (subject, agent): (Subject, Option<AgentId>),
        recorder: &mut Recorder,
    ) -> Option<TickRecord> {
        let (time, engine) = (self.run.time(), self.run.engine());
        let markers = Vec::from_iter(
            stepped.marks.iter().filter(|mark| mark.subject == Some(subject)).map(Marker::from),
        );
        let bodies = stepped.sample.as_ref().map_or(&[][..], |sample| &sample.bodies);
        let body =
            bodies.binary_search_by_key(&subject, |body| body.subject).ok().map(|index| &bodies[index]);
        let at = body.filter(|body| body.absence.is_none()).map(|body| body.at);
        let mut record = match agent.and_then(|agent| Some((agent, engine.outline(agent)?))) {
            Some((agent, outline)) if stepped.traces.is_empty() => {
                recorder.record_rest(time, outline, &engine.running_nodes(agent))
            }
            None if stepped.traces.is_empty() && markers.is_empty() && at.is_none() => return None,
            _ => recorder.record(time, &stepped.traces),
        };
        record.at = at;
        record.markers.extend(markers);
        Some(record)
    }
}
