//! A bounded record of where everything flew.

use glam::Vec3;
use sortie_drones::{BodyId, Kind};

use crate::{Arena, Event, EventKind};

/// Beyond these limits, ships, points and marks are thinned out evenly, so a picture stays a few megabytes at most.
const MAX_TRACKS: usize = 1000;
const MAX_POINTS: usize = 60_000;
const MAX_POINTS_A_TRACK: usize = 2000;
const MAX_MARKS: usize = 2000;

/// Collects the tracks of a battle, for a picture of it.
#[derive(Clone, Debug)]
pub struct Tracks {
    pub(super) tracks: Vec<(BodyId, Vec<Vec3>)>,
    pub(super) marks: Vec<Event>,
    /// One step in every `step_stride` is kept, and one mark in every `mark_stride`.
    step_stride: u64,
    pub(super) mark_stride: u64,
    marks_seen: u64,
}

impl Tracks {
    /// Starts recording from the arena's current state.
    pub fn new(arena: &Arena) -> Self {
        let of_kind = |kind, most| {
            let bodies = arena.bodies().iter().filter(move |body| body.contact().kind == kind);
            bodies.clone().step_by(bodies.count().div_ceil(most).max(1))
        };
        let drawn = of_kind(Kind::Asteroid, MAX_TRACKS)
            .chain(of_kind(Kind::BigShip, 100))
            .chain(of_kind(Kind::Drone, MAX_TRACKS));
        let tracks = drawn
            .map(|body| (body.id(), Vec::from_iter(body.is_alive().then_some(body.contact().at))))
            .collect();
        Self { tracks, marks: Vec::new(), step_stride: 1, mark_stride: 1, marks_seen: 0 }
    }

    /// Records the last step. Call this once after each [`Arena::step`].
    pub fn record(&mut self, arena: &Arena) {
        let is_marked = |event: &&Event| {
            matches!(event.kind, EventKind::Destroyed | EventKind::Collision | EventKind::Recovered)
        };
        for event in arena.events().iter().filter(is_marked) {
            if self.marks_seen.is_multiple_of(self.mark_stride) {
                self.marks.push(*event);
            }
            self.marks_seen += 1;
            if self.marks.len() > MAX_MARKS {
                halve(&mut self.marks);
                self.mark_stride *= 2;
            }
        }
        if !arena.steps().is_multiple_of(self.step_stride) {
            return;
        }
        for (id, points) in &mut self.tracks {
            points.extend(arena.body(*id).filter(|body| body.is_alive()).map(|body| body.contact().at));
        }
        let allowed = (MAX_POINTS / self.tracks.len().max(1)).min(MAX_POINTS_A_TRACK);
        if self.tracks.iter().any(|(_, points)| points.len() > allowed) {
            self.tracks.iter_mut().for_each(|(_, points)| halve(points));
            self.step_stride *= 2;
        }
    }

    /// Draws the tracks from above and from the side as SVG, with kills, collisions and landings marked. Hulls and
    /// asteroids are drawn at their current positions in `arena`.
    pub fn to_svg(&self, arena: &Arena, title: &str) -> String {
        super::svg::draw(self, arena, title)
    }
}

fn halve<T>(items: &mut Vec<T>) {
    let mut keep = false;
    items.retain(|_| {
        keep = !keep;
        keep
    });
}
