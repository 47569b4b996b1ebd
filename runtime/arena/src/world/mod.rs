//! The state of the battle, and the rules that move it on.

mod body;
mod collisions;
mod event;
mod flight;
mod hangar;
mod missions;
mod orders;
mod prepare;
mod projectiles;
mod section;
mod sweep;
mod wings;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sortie_drones::{BodyId, Kind, Pilot, Squadron, Team};

pub(crate) use body::Mount;
pub use body::{Body, Fate};
pub(crate) use collisions::Touch;
pub use event::{Cause, Event, EventKind, Intervention};
pub(crate) use hangar::Stay;
pub(crate) use missions::Mission;
pub use orders::Order;
pub(crate) use orders::{Dispatch, Patrol, Unit};
pub use projectiles::Projectile;
pub(crate) use projectiles::Strike;
pub(crate) use section::{Section, WorldSlice};
pub(crate) use wings::{Formation, Member};

use crate::class::Class;

/// The whole state of a battle except the agents in its engine. This is plain data, so a clone is a snapshot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) seed: u64,
    /// The length of a step, in seconds.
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
    /// The cues still to come, latest first, so that the next can be popped.
    pub(crate) script: Vec<Cue>,
    /// The ships still to appear, each with its step.
    pub(crate) arrivals: Vec<(u64, BodyId)>,
    /// What happened in the last step.
    pub(crate) events: Vec<Event>,
    pub(crate) totals: Totals,
    /// Each wing comes after the wings that are its members.
    #[serde(default)]
    pub(crate) wings: Vec<Formation>,
    #[serde(default)]
    pub(crate) patrols: Vec<Patrol>,
    /// The scripted orders still to come, latest first.
    #[serde(default)]
    pub(crate) dispatches: Vec<Dispatch>,
    /// The ships that are being rearmed, in the order of landing.
    #[serde(default)]
    pub(crate) hangar: Vec<Stay>,
    /// Whether the battle ends when only one side has big ships left.
    #[serde(default)]
    pub(crate) decisive: bool,
    /// The points of damage that each team's shots and missiles have dealt to its enemies. No decision depends on
    /// this, so the hash leaves it out.
    #[serde(default)]
    pub(crate) damage: Vec<f64>,
    /// Whether the battle is played in the plane y = 0.
    #[serde(default)]
    pub(crate) flat: bool,
    #[serde(default)]
    pub(crate) missions: Vec<Mission>,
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

/// The read-only values that every section needs during a step.
#[derive(Clone, Copy)]
pub(crate) struct StepContext<'a> {
    pub(crate) classes: &'a [Class],
    /// The length of a step, in seconds.
    pub(crate) step: f64,
    /// The number of this step.
    pub(crate) now: u64,
    pub(crate) flat: bool,
    /// Whether the fleet is so large that a pass over it should [prefetch](crate::prefetch).
    pub(crate) prefetches: bool,
}

impl StepContext<'_> {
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

    /// Returns the simulated time in seconds, rounded to the nanosecond to hide floating-point noise.
    pub(crate) fn time(&self) -> f64 {
        (self.steps as f64 * self.step * 1e9).round() / 1e9
    }

    /// Tells each ship what its class and its squadron say of it: the weapons that it lacks, and its numbers.
    pub(crate) fn describe_ships(&mut self) {
        for body in &mut self.bodies {
            if let Some(class) = body.class.and_then(|class| self.classes.get(class)) {
                (body.ship.lacks_gun, body.ship.lacks_launcher) = (class.ammo == 0, class.missiles == 0);
            }
        }
        for (id, seat) in self.squadrons.iter().flat_map(Squadron::seats) {
            self.bodies[id.0 as usize].ship.seat = Some(seat);
        }
    }

    /// Returns the side of each big ship that is not destroyed.
    fn sides_of_big_ships(&self) -> impl Iterator<Item = Team> {
        let left = |body: &&Body| body.contact().kind == Kind::BigShip && body.fate != Fate::Destroyed;
        self.bodies.iter().filter(left).filter_map(|body| body.contact().side())
    }

    /// Returns the only side with big ships left, if the battle is decisive.
    pub(crate) fn victor(&self) -> Option<Team> {
        let first = self.sides_of_big_ships().next().filter(|_| self.decisive)?;
        self.sides_of_big_ships().all(|side| side == first).then_some(first)
    }

    /// Returns whether a decisive battle has lost a big ship, and at most one side has any left.
    pub(crate) fn is_decided(&self) -> bool {
        let is_lost = |body: &Body| body.contact().kind == Kind::BigShip && body.fate == Fate::Destroyed;
        self.decisive
            && self.bodies.iter().any(is_lost)
            && (self.victor().is_some() || self.sides_of_big_ships().next().is_none())
    }

    /// Ends a decisive battle if the step just flown has decided it.
    pub(crate) fn end_if_decided(&mut self) {
        let is_big_ship_loss = |event: &Event| {
            event.kind == EventKind::Destroyed
                && self.bodies[event.by.0 as usize].contact().kind == Kind::BigShip
        };
        if self.decisive && self.events.iter().any(is_big_ship_loss) && self.is_decided() {
            self.last_step = self.last_step.min(self.steps);
        }
    }

    pub(crate) fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(usize::try_from(id.0).ok()?)
    }
}

/// Returns the fewest steps that last `seconds`. A small tolerance lets a step typed as 0.016667 count as 1/60.
pub(crate) fn steps_in(seconds: f64, step: f64) -> u64 {
    let steps = seconds / step;
    (steps - (1e-4 * steps).min(0.25)).ceil() as u64
}
