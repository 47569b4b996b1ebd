//! A bounded record of where every body went.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault};

use glam::Vec3;
use sortie::draw::{Color, Drawing, Look, Mark, Subject};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{Error, Run};

/// Beyond these limits, bodies, points and marks are thinned out evenly, so a picture stays a few megabytes at most.
const MAX_TRACKS: usize = 1000;
const MAX_POINTS: usize = 60_000;
const MAX_POINTS_A_TRACK: usize = 2000;
const MAX_MARKS: usize = 2000;

pub(super) struct Track {
    pub(super) color: Color,
    pub(super) points: Vec<Vec3>,
}

pub(crate) struct Tracks {
    pub(super) tracks: BTreeMap<Subject, Track>,
    pub(super) marks: Vec<Mark>,
    /// One in so many bodies, steps and marks is kept.
    pub(super) body_stride: u64,
    step_stride: u64,
    pub(super) mark_stride: u64,
    marks_seen: u64,
}

impl Tracks {
    /// Starts recording from the run's current state.
    pub(crate) fn new(run: &mut Run) -> Result<Self, Error> {
        let (tracks, marks) = (BTreeMap::new(), Vec::new());
        let mut all = Self { tracks, marks, body_stride: 1, step_stride: 1, mark_stride: 1, marks_seen: 0 };
        let marks = run.engine().take_marks();
        all.record(run, &marks).map(|()| all)
    }

    /// Returns true if the picture shows `subject`.
    pub(super) fn keeps(&self, subject: Subject) -> bool {
        is_kept(subject, self.body_stride)
    }

    /// Takes in the last step, which gave `marks`.
    pub(crate) fn record(&mut self, run: &mut Run, marks: &[Mark]) -> Result<(), Error> {
        for mark in
            marks.iter().filter(|mark| !mark.is_minor && mark.at.is_some_and(|at| Vec3::from(at).is_finite()))
        {
            if self.marks_seen.is_multiple_of(self.mark_stride) {
                self.marks.push(mark.clone());
            }
            self.marks_seen += 1;
            if self.marks.len() > MAX_MARKS {
                halve(&mut self.marks);
                self.mark_stride *= 2;
            }
        }
        if !run.steps.is_multiple_of(self.step_stride) {
            return Ok(());
        }
        for body in run.draw(Drawing::bodies_only())?.bodies {
            let (at, is_scenery) = (Vec3::from(body.at), matches!(body.look, Look::Rock | Look::Lamp));
            if body.absence.is_none() && at.is_finite() && !is_scenery && self.keeps(body.subject) {
                let new = || Track { color: body.color, points: Vec::new() };
                self.tracks.entry(body.subject).or_insert_with(new).points.push(at);
            }
            if self.tracks.len() > MAX_TRACKS {
                self.body_stride *= 2;
                self.tracks.retain(|&subject, _| is_kept(subject, self.body_stride));
            }
        }
        let allowed = (MAX_POINTS / self.tracks.len().max(1)).min(MAX_POINTS_A_TRACK);
        if self.tracks.values().any(|track| track.points.len() > allowed) {
            self.tracks.values_mut().for_each(|track| halve(&mut track.points));
            self.step_stride *= 2;
        }
        Ok(())
    }

    /// Returns the picture as SVG, with the world as it is now in `run`.
    pub(crate) fn to_svg(&self, run: &mut Run, title: &str) -> Result<String, Error> {
        let mut drawing = run.draw(Drawing::default())?;
        for body in drawing.bodies.iter_mut().filter(|body| body.name.is_none()) {
            body.name = body.agent.and_then(|agent| run.engine().name(agent).map(Into::into));
        }
        Ok(super::svg::draw(self, &drawing, title, &format!("{} s, seed {}", run.time(), run.seed)))
    }
}

/// Chooses by a hash, as ids may follow a pattern, such as every other one for each side.
fn is_kept(subject: Subject, stride: u64) -> bool {
    stride == 1 || BuildHasherDefault::<Xxh3Default>::default().hash_one(subject).is_multiple_of(stride)
}

fn halve<T>(items: &mut Vec<T>) {
    let mut keep = false;
    items.retain(|_| {
        keep = !keep;
        keep
    });
}
