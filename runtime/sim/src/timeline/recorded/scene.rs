//! The world at any frame of a recording, which has a drawing of only a few frames a second.

use std::ops::RangeInclusive;

use glam::Vec3;
use sortie::AgentId;
use sortie::draw::{Body, Drawing, Mark, Subject};
use sortie::recording::{Recording, RecordingError};

use super::Living;
use crate::timeline::cast::Agents;
use crate::timeline::{TRAIL_SECONDS, Trails};

/// How far the next drawing is looked for, and the last one of a game that seldom draws, in seconds.
const SECONDS_AHEAD: f64 = 0.5;
const MOST_SECONDS_BACK: f64 = 15.0;

pub(super) fn body_in(drawing: &Drawing, subject: Subject) -> Option<&Body> {
    let index = drawing.bodies.binary_search_by_key(&subject, |body| body.subject).ok()?;
    Some(&drawing.bodies[index])
}

/// The drawings and marks of the seconds around one frame, each with its own frame.
#[derive(Default)]
pub(super) struct Scene {
    frames: Option<RangeInclusive<u64>>,
    drawings: Vec<(u64, Drawing)>,
    marks: Vec<(u64, Mark)>,
}

impl Scene {
    /// Reads what is needed to show `frame`, unless that has been read.
    pub(super) fn move_to(&mut self, recording: &Recording, frame: u64) -> Result<(), RecordingError> {
        self.cover(recording, frame, TRAIL_SECONDS)?;
        if self.drawings_until(frame).is_empty() {
            self.cover(recording, frame, MOST_SECONDS_BACK)?;
        }
        Ok(())
    }

    fn cover(&mut self, recording: &Recording, frame: u64, seconds_back: f64) -> Result<(), RecordingError> {
        let time = recording.seconds_at(frame);
        let from = recording.frame_at(time - seconds_back).min(frame);
        let to = recording.frame_at(time + SECONDS_AHEAD).max(frame);
        if self.frames.as_ref().is_some_and(|frames| frames.contains(&from) && frames.contains(&to)) {
            return Ok(());
        }
        // Whole chunks are kept, but for their outer frames, which they share with their neighbours.
        let start = from.min(recording.stretch_at(from).start() + 1);
        let end = to.max(recording.stretch_at(to).end().saturating_sub(1));
        *self = Self::default();
        (self.drawings, self.marks) = recording.scene(start..=end)?;
        self.frames = Some(start..=end);
        Ok(())
    }

    fn drawings_until(&self, frame: u64) -> &[(u64, Drawing)] {
        &self.drawings[..self.drawings.partition_point(|(drawn, _)| *drawn <= frame)]
    }

    /// Returns the agent that last ran `subject`, in the seconds up to `frame`.
    pub(super) fn last_agent(&self, subject: Subject, frame: u64) -> Option<AgentId> {
        self.drawings_until(frame).iter().rev().find_map(|(_, drawing)| body_in(drawing, subject)?.agent)
    }

    /// Returns the last drawing up to `frame`, with its bodies moved towards the next. Shapes stay as they
    /// were drawn.
    pub(super) fn drawing(&self, recording: &Recording, frame: u64, living: &Living) -> Drawing {
        let earlier = self.drawings_until(frame);
        let next = self.drawings.get(earlier.len());
        let Some((drawn, last)) = earlier.last().or(next) else { return Drawing::default() };
        let seconds_to = |other: u64| (recording.seconds_at(other) - recording.seconds_at(*drawn)) as f32;
        let next_body = |subject| body_in(&next?.1, subject);
        let (elapsed, span) = (seconds_to(frame).max(0.0), next.map_or(0.0, |(next, _)| seconds_to(*next)));

        let mut drawing = last.clone();
        for body in drawing.bodies.iter_mut().filter(|body| body.absence.is_none()) {
            if let Some(later) = next_body(body.subject).filter(|later| span > 0.0 && later.absence.is_none())
            {
                body.velocity = ((Vec3::from(later.at) - Vec3::from(body.at)) / span).into();
                body.facing = Vec3::from(body.facing).lerp(later.facing.into(), elapsed / span).into();
            }
            body.at = (Vec3::from(body.at) + elapsed * Vec3::from(body.velocity)).into();
        }

        // A body that has ended since the drawing, or has got an agent, is as the next drawing has it.
        let new_marks = self.marks.iter().filter(|(marked, _)| (drawn + 1..=frame).contains(marked));
        let ended = new_marks.filter_map(|(_, mark)| mark.subject.filter(|_| mark.ending.is_some()));
        let has_new_agent = |later: &&Body| {
            later.agent.is_some_and(|agent| living.tree(agent).is_some())
                && body_in(last, later.subject).is_none_or(|body| body.agent != later.agent)
        };
        let begun = next.into_iter().flat_map(|(_, next)| &next.bodies).filter(has_new_agent);
        let mut changed = Vec::from_iter(ended.chain(begun.map(|body| body.subject)));
        changed.sort_unstable();
        changed.dedup();
        drawing.bodies.retain(|body| changed.binary_search(&body.subject).is_err());
        drawing.bodies.extend(changed.into_iter().filter_map(next_body).cloned());
        drawing.bodies.sort_by_key(|body| body.subject);

        for body in drawing.bodies.iter_mut().filter(|body| body.name.is_none()) {
            body.name = body.agent.and_then(|agent| living.given_name(agent)).map(Into::into);
        }
        drawing
    }

    /// Returns the trails and flashes of the seconds up to `frame`.
    pub(super) fn trails(&self, recording: &Recording, frame: u64) -> Trails {
        let (mut trails, now) = (Trails::default(), recording.seconds_at(frame));
        for (drawn, drawing) in self.drawings_until(frame) {
            let time = recording.seconds_at(*drawn);
            if now - time < TRAIL_SECONDS {
                trails.follow(time, Some(drawing), &[]);
            }
        }
        for (marked, mark) in self.marks.iter().take_while(|(marked, _)| *marked <= frame) {
            let time = recording.seconds_at(*marked);
            if mark.flash.is_some_and(|flash| now - time < flash.seconds.into()) {
                trails.follow(time, None, std::slice::from_ref(mark));
            }
        }
        trails
    }
}
