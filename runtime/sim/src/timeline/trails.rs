//! What lingers in the view from the last few seconds: trails and flashes.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie::draw::{Body, Drawing, Look, Mark, Point, Subject};

pub const TRAIL_SECONDS: f64 = 4.0;
const TRAIL_POINTS: f64 = 20.0;
const MOST_FLASHES: usize = 300;
/// Among more bodies than this, only the selected one has a trail.
pub(super) const MOST_TRAILS: usize = 400;

/// Where each pawn and craft was at one time, in order of subject.
pub type Places = Arc<[(Subject, Point)]>;

/// Each item has its time in seconds, and the oldest is first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trails {
    pub places: VecDeque<(f64, Places)>,
    /// The marks that have a place and a flash that has not faded.
    pub flashes: VecDeque<(f64, Mark)>,
}

impl Trails {
    /// Returns the steps that a replay needs to fill trails like these. A large game has none.
    pub(crate) fn steps_to_fill(&self, step_seconds: f64) -> u64 {
        let seconds = if self.places.is_empty() { 0.0 } else { TRAIL_SECONDS };
        ((seconds / step_seconds) as u64).clamp(1, 240)
    }

    /// Returns the steps between two points of a trail.
    pub(super) fn steps_apart(step_seconds: f64) -> u64 {
        (TRAIL_SECONDS / TRAIL_POINTS / step_seconds).round().max(1.0) as u64
    }

    /// Takes in one step's marks, and its bodies if they were drawn.
    pub(crate) fn follow(&mut self, time: f64, sample: Option<&Drawing>, marks: &[Mark]) {
        let is_due =
            self.places.back().is_none_or(|(then, _)| time - then > 0.99 * TRAIL_SECONDS / TRAIL_POINTS);
        if let Some(drawing) = sample.filter(|drawing| is_due && drawing.bodies.len() <= MOST_TRAILS) {
            let has_trail =
                |body: &&Body| body.absence.is_none() && matches!(body.look, Look::Pawn | Look::Craft(_));
            let places = drawing.bodies.iter().filter(has_trail).map(|body| (body.subject, body.at));
            self.places.push_back((time, places.collect()));
        }
        self.places.retain(|(then, _)| time - then < TRAIL_SECONDS);
        self.flashes
            .retain(|(then, mark)| mark.flash.is_some_and(|flash| time - then < flash.seconds.into()));
        let flashing = marks.iter().filter(|mark| mark.flash.is_some() && mark.at.is_some());
        self.flashes.extend(flashing.take(MOST_FLASHES).map(|mark| (time, mark.clone())));
        self.flashes.drain(..self.flashes.len().saturating_sub(MOST_FLASHES));
    }
}
