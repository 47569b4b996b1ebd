//! Who the agents of a recording are. Their names are in its casts, and their bodies in its drawings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sortie::AgentId;
use sortie::draw::Subject;
use sortie::recording::{Recording, RecordingError, Stuck};

/// An agent's body is looked for in the drawings of so many seconds on each side of a stretch.
const NEARBY_SECONDS: f64 = 0.5;

#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub(crate) agent: AgentId,
    /// Whom to select for it: its body, or else the agent itself.
    pub(crate) subject: Subject,
    pub(crate) name: Option<String>,
    pub(crate) body_name: Option<Arc<str>>,
    /// The frame of its first tick, and that of its removal if a stretch that has been read has that.
    pub(crate) since: u64,
    pub(crate) until: Option<u64>,
}

impl Identity {
    /// Returns its name, or else its body's, or else its id.
    pub(crate) fn shown_name(&self) -> String {
        self.name
            .as_deref()
            .or(self.body_name.as_deref())
            .map_or_else(|| self.agent.to_string(), str::to_owned)
    }
}

/// The agents of the stretches that have been read.
#[derive(Default)]
pub(crate) struct Directory {
    pub(crate) agents: BTreeMap<AgentId, Identity>,
    /// The first frame of each of those stretches.
    stretches: BTreeSet<u64>,
}

impl Directory {
    /// Takes in the agents of the stretch at `frame`. It reads drawings only if some of them are new.
    pub(crate) fn read(&mut self, recording: &Recording, frame: u64) -> Result<(), RecordingError> {
        let ((start, end), known) = (recording.stretch_at(frame).into_inner(), self.agents.len());
        if !self.stretches.insert(start) {
            return Ok(());
        }
        for member in recording.cast(frame)? {
            let (agent, since) = (member.agent, member.since);
            let new =
                Identity { agent, subject: agent.into(), name: None, body_name: None, since, until: None };
            let identity = self.agents.entry(agent).or_insert(new);
            (identity.name, identity.until) = (member.name, member.until);
        }
        if self.agents.len() == known {
            return Ok(());
        }
        let from = recording.frame_at(recording.seconds_at(start) - NEARBY_SECONDS).min(start);
        let (drawings, _) =
            recording.scene(from..=recording.frame_at(recording.seconds_at(end) + NEARBY_SECONDS))?;
        for body in drawings.into_iter().flat_map(|(_, drawing)| drawing.bodies) {
            if let Some(identity) = body.agent.and_then(|agent| self.agents.get_mut(&agent)) {
                (identity.subject, identity.body_name) = (body.subject, body.name);
            }
        }
        Ok(())
    }

    /// Takes in the agents of the whole recording, but for any parts that are damaged.
    pub(crate) fn read_all(&mut self, recording: &Recording) {
        // An agent's latest name and fate count, so the stretches are read in order.
        *self = Self::default();
        let (mut starts, first) = (Vec::new(), *recording.frames().start());
        let mut frame = Some(*recording.frames().end());
        while let Some(start) =
            frame.filter(|&frame| frame >= first).map(|frame| *recording.stretch_at(frame).start())
        {
            starts.push(start);
            frame = start.checked_sub(1);
        }
        starts.into_iter().rev().for_each(|start| _ = self.read(recording, start));
    }

    /// Returns whom to select for `stuck`, and the episode with its body's name if the agent has none.
    pub(crate) fn name_stuck(&mut self, recording: &Recording, stuck: &Stuck) -> (Subject, Stuck) {
        if !self.agents.contains_key(&stuck.agent) {
            // If that part is damaged, the agent keeps its id.
            _ = self.read(recording, stuck.frames[0]);
        }
        let (identity, mut stuck) = (self.agents.get(&stuck.agent), stuck.clone());
        stuck.name = stuck.name.or_else(|| identity?.body_name.as_deref().map(str::to_owned));
        (identity.map_or(stuck.agent.into(), |identity| identity.subject), stuck)
    }
}
