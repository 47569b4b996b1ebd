//! What lingers in the view from the last few seconds: trails and flashes.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use sortie_arena::{Arena, Event, EventKind, Kind};

pub(super) const TRAIL_SECONDS: f64 = 4.0;
const TRAIL_POINTS: f64 = 20.0;
pub(super) const FLASH_SECONDS: f64 = 1.5;
pub(super) const MUZZLE_SECONDS: f64 = 0.25;
const MOST_FLASHES: usize = 300;
/// Among more bodies than this, only the selected ship has a trail.
pub(super) const MOST_TRAILS: usize = 400;

#[derive(Clone, Default)]
pub(super) struct Trails {
    /// Oldest first: a time, and by id where each drone in the game was.
    pub(super) places: VecDeque<(f64, Arc<[Option<Vec3>]>)>,
    pub(super) flashes: VecDeque<Flash>,
}

#[derive(Clone, Copy)]
pub(super) struct Flash {
    pub(super) time: f64,
    pub(super) at: Vec3,
    pub(super) kind: EventKind,
    /// Of the body that it happened to, in metres.
    pub(super) radius: f32,
}

impl Trails {
    /// The steps that it takes to fill them.
    pub(super) fn steps_to_fill(arena: &Arena) -> u64 {
        let seconds = if arena.bodies().len() <= MOST_TRAILS { TRAIL_SECONDS } else { 0.0 };
        ((seconds / arena.step_seconds()) as u64).clamp(1, 240)
    }

    /// Call after each step.
    pub(super) fn follow(&mut self, arena: &Arena) {
        let time = arena.time();
        let steps_apart = (TRAIL_SECONDS / TRAIL_POINTS / arena.step_seconds()).round().max(1.0) as u64;
        if arena.bodies().len() <= MOST_TRAILS && arena.steps().is_multiple_of(steps_apart) {
            let places = arena.bodies().iter().map(|body| {
                (body.is_alive() && body.contact().kind == Kind::Drone).then_some(body.contact().at)
            });
            self.places.retain(|(then, _)| time - then < TRAIL_SECONDS);
            self.places.push_back((time, places.collect()));
        }
        let is_seen = |event: &&Event| match event.kind {
            // A drone's own streak shows that it fires, but a turret is a speck on a hull.
            EventKind::Shot => arena.body(event.by).is_some_and(|body| body.mounted_on().is_some()),
            kind => !matches!(kind, EventKind::Gear | EventKind::Touchdown),
        };
        self.flashes.retain(|flash| {
            time - flash.time < if flash.kind == EventKind::Shot { MUZZLE_SECONDS } else { FLASH_SECONDS }
        });
        self.flashes.extend(arena.events().iter().filter(is_seen).map(|event| {
            let radius = arena.body(event.by).map_or(0.0, |body| body.contact().radius);
            Flash { time, at: event.at, kind: event.kind, radius }
        }));
        self.flashes.drain(..self.flashes.len().saturating_sub(MOST_FLASHES));
    }
}
