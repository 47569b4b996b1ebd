//! The state of the battle, and the rules that move it on.

mod body;
mod collisions;
mod event;
mod flight;
mod orders;
mod projectiles;
mod section;
mod sweep;

use std::ops::Range;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_drones::{BodyId, Pilot, Squadron};

pub(crate) use body::Mount;
pub use body::{Body, Fate};
pub(crate) use collisions::Touch;
pub use event::{Event, EventKind, Intervention};
pub use projectiles::Projectile;
pub(crate) use projectiles::Strike;
pub(crate) use section::{Section, Share};

use crate::class::Class;

/// Everything about a battle but the agents in its engine. It is plain data: a clone is a snapshot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) seed: u64,
    /// In seconds.
    pub(crate) step: f64,
    /// Steps taken so far.
    pub(crate) steps: u64,
    pub(crate) last_step: u64,
    pub(crate) classes: Vec<Class>,
    pub(crate) teams: Vec<String>,
    /// Indexed by id, as are `pilots`.
    pub(crate) bodies: Vec<Body>,
    pub(crate) pilots: Vec<Pilot>,
    pub(crate) squadrons: Vec<Squadron>,
    pub(crate) projectiles: Vec<Projectile>,
    /// The pairs that were touching at the end of the last step, sorted.
    pub(crate) touching: Vec<(BodyId, BodyId)>,
    /// The cues still to come, last first.
    pub(crate) script: Vec<Cue>,
    /// The ships still to appear, each with its step.
    pub(crate) arrivals: Vec<(u64, BodyId)>,
    /// What happened in the last step.
    pub(crate) events: Vec<Event>,
    pub(crate) totals: Totals,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cue {
    pub(crate) step: u64,
    pub(crate) ids: Range<u64>,
    pub(crate) change: Intervention,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub(crate) shots: u64,
    pub(crate) missiles: u64,
    pub(crate) hits: u64,
    pub(crate) collisions: u64,
    /// Ships destroyed in a step in which they collided.
    pub(crate) crashed: u64,
}

/// What a section must know of the world in a step.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub(crate) classes: &'a [Class],
    /// In seconds.
    pub(crate) step: f64,
    /// The number of this step.
    pub(crate) now: u64,
}

impl Rules<'_> {
    #[inline]
    pub(crate) fn dt(&self) -> f32 {
        self.step as f32
    }
}

impl World {
    pub(crate) fn new(seed: u64, step: f64, seconds: f64) -> Self {
        Self { seed, step, last_step: steps_in(seconds, step), ..Self::default() }
    }

    #[inline]
    pub(crate) fn dt(&self) -> f32 {
        self.step as f32
    }

    /// Seconds flown so far, without the noise of rounding.
    pub(crate) fn time(&self) -> f64 {
        (self.steps as f64 * self.step * 1e9).round() / 1e9
    }

    pub(crate) fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(usize::try_from(id.0).ok()?)
    }
}

impl Event {
    fn new(kind: EventKind, by: BodyId, target: Option<BodyId>, at: Vec3) -> Self {
        Self { kind, by, target, at }
    }
}

/// The fewest steps that last `seconds`. A step typed as 0.016667 counts as a sixtieth.
pub(crate) fn steps_in(seconds: f64, step: f64) -> u64 {
    let steps = seconds / step;
    (steps - (1e-4 * steps).min(0.25)).ceil() as u64
}
