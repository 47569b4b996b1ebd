//! The spatial index of all bodies, and the [`Picture`] through which ships query it.
//!
//! Nearly every ship asks in every step whether it will hit something, and nearly always it will not. A search for
//! each ship would be mostly wasted. So the index makes one pass over all neighbouring pairs, and marks the few
//! ships that have anything in the way. Only marked ships need their own search, for threats or for collisions.

mod buckets;
mod grid;
mod lanes;
mod lookahead;
mod picture;
mod pursuers;
mod sensed_body;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::Vec3;
use rayon::prelude::*;
use sortie_drones::{BodyId, Kind};
use wide::f32x8;

pub use picture::Picture;
pub(crate) use sensed_body::SensedBody;

use crate::world::World;
use grid::{Ball, Grid};
use lanes::Vectors;
use lookahead::Lookahead;
use pursuers::Pursuers;

/// A sphere is oversized if its extent exceeds both this multiple of the mean extent and [`USUAL_EXTENT`].
const OVERSIZE_FACTOR: f32 = 3.0;
/// In metres.
const USUAL_EXTENT: f32 = 150.0;
/// The minimum cell widths, in metres. Smaller cells would make searches walk many nearly empty rows.
const CROWD_CELL: f32 = 150.0;
const SPARSE_CELL: f32 = 2000.0;
/// Gaps to big ships are measured up to this many metres, which is further than most trees look for a hull.
const MAX_HULL_GAP: f32 = 350.0;
/// The number of slots in one parallel task.
const CHUNK: usize = 256;

/// The positions of the living bodies at the start of the step. Bodies of very different sizes or speeds go in
/// different grids, so that one huge or fast body does not widen every search.
#[derive(Debug)]
pub(crate) struct Index {
    /// Indexed by body id. The caller fills this before [`rebuild`](Self::rebuild).
    pub(crate) sensed_bodies: Vec<SensedBody>,
    marks: Vec<Marks>,
    lookahead: Lookahead,
    /// Drones and asteroids, except the oversized ones.
    crowd: Grid,
    oversized: Grid,
    big_ships: Grid,
    hard_points: Grid,
    /// The big ships that have landing zones, indexed by side.
    carriers: Vec<Vec<BodyId>>,
    pursuers: Pursuers,
    /// For each body, a distance within which no big ship's sphere comes to its centre, in metres.
    hull_gaps: Vec<f32>,
    flat: bool,
    /// The target, projectile index, position and velocity of each missile, sorted by target and then index.
    missiles: Vec<(BodyId, usize, Vec3, Vec3)>,
}

/// What the pass over pairs found for a body in the `crowd` grid. Living bodies in other grids always have both
/// marks.
#[derive(Debug, Default)]
struct Marks {
    /// Another body may come within the lookahead's clearance.
    threatened: AtomicBool,
    /// The body may touch another body in this step.
    close: AtomicBool,
}

impl Index {
    /// Creates an empty index with room for the bodies of `world`.
    pub(crate) fn new(world: &World) -> Self {
        Self {
            sensed_bodies: vec![SensedBody::default(); world.bodies.len()],
            marks: world.bodies.iter().map(|_| Marks::default()).collect(),
            lookahead: Lookahead::new(world.dt()),
            crowd: Grid::new(CROWD_CELL),
            oversized: Grid::new(SPARSE_CELL),
            big_ships: Grid::new(SPARSE_CELL),
            hard_points: Grid::new(SPARSE_CELL),
            carriers: vec![Vec::new(); world.teams.len()],
            pursuers: Pursuers::new(world.bodies.len()),
            hull_gaps: vec![0.0; world.bodies.len()],
            flat: world.flat,
            missiles: Vec::new(),
        }
    }

    pub(crate) fn rebuild(&mut self, world: &World, parallel: bool) {
        self.lookahead.adapt(self.crowd.len());
        self.fill_grids(world);
        self.measure_hull_gaps();
        self.pursuers.fill(&self.sensed_bodies);
        self.missiles.clear();
        self.missiles.extend(
            world.projectiles.iter().enumerate().filter_map(|(index, missile)| {
                Some((missile.homing_on?, index, missile.at, missile.velocity))
            }),
        );
        self.missiles.sort_unstable_by_key(|&(target, index, ..)| (target, index));
        let (slots, dt) = (self.crowd.len(), world.dt());
        if parallel {
            let starts = (0..slots).into_par_iter().step_by(CHUNK).with_max_len(1);
            starts.for_each(|start| self.mark(start..slots.min(start + CHUNK), dt));
        } else {
            self.mark(0..slots, dt);
        }
    }

    /// Returns whether a body must search for collisions in this step. Of any two bodies that touch, at least one
    /// must.
    #[inline]
    pub(crate) fn is_close(&self, id: usize) -> bool {
        self.marks[id].close.load(Relaxed)
    }

    fn fill_grids(&mut self, world: &World) {
        let clearance = self.lookahead.clearance;
        let lead = 0.5 * clearance.horizon;
        let spheres = self.sensed_bodies.iter().filter(|sensed| sensed.is_sphere());
        let (count, total) =
            spheres.fold((0, 0.0), |(count, total), sensed| (count + 1, total + sensed.extent(lead)));
        let max_extent = (OVERSIZE_FACTOR * total / count as f32).max(USUAL_EXTENT);

        let mut grids = [&mut self.crowd, &mut self.oversized, &mut self.big_ships, &mut self.hard_points];
        grids.iter_mut().for_each(|grid| grid.clear(clearance.horizon));
        self.carriers.iter_mut().for_each(Vec::clear);
        for ((id, sensed), marks) in (0..).zip(&self.sensed_bodies).zip(&mut self.marks) {
            let is_in_crowd = sensed.is_sphere() && sensed.extent(lead) <= max_extent;
            let is_apart = !is_in_crowd && sensed.kind.is_some();
            *marks = Marks { threatened: (!is_in_crowd).into(), close: is_apart.into() };
            self.hull_gaps[id as usize] = if is_in_crowd { MAX_HULL_GAP } else { 0.0 };
            match sensed.kind {
                _ if is_in_crowd => grids[0].add(id, sensed),
                None => {}
                Some(Kind::HardPoint) => grids[3].add(id, sensed),
                Some(Kind::BigShip) => {
                    grids[2].add(id, sensed);
                    let body = &world.bodies[id as usize];
                    if let (Some(side), Some(class)) = (body.contact().side(), body.class)
                        && !world.classes[class].shape.zones.is_empty()
                    {
                        self.carriers[usize::from(side.0)].push(body.id());
                    }
                }
                Some(_) => grids[1].add(id, sensed),
            }
        }
        grids.iter_mut().for_each(|grid| grid.sort(&self.sensed_bodies, clearance.margin));
    }

    /// Searches once round each big ship, which saves the many small ships that are far from all of them a search
    /// each.
    fn measure_hull_gaps(&mut self) {
        for big_ship in self.big_ships.ids().iter().map(|&id| &self.sensed_bodies[id as usize]) {
            let (at, range) = (big_ship.at, big_ship.radius + MAX_HULL_GAP);
            let (centre, reach) = (Vectors::splat(at), f32x8::splat(range));
            let mut narrow = |&id: &u32| {
                let gap = self.sensed_bodies[id as usize].at.distance(at) - big_ship.radius;
                self.hull_gaps[id as usize] = self.hull_gaps[id as usize].min(gap);
            };
            self.crowd.search(
                [Ball { at, range, seconds: 0.0 }],
                |other| (other.at - centre).are_within(reach),
                |ids| ids.iter().for_each(&mut narrow),
            );
        }
    }

    fn mark(&self, slots: std::ops::Range<usize>, dt: f32) {
        self.crowd.pairs(slots, self.lookahead.clearance, |first, second| {
            let pair = [first as usize, second as usize];
            pair.iter().for_each(|&id| self.marks[id].threatened.store(true, Relaxed));
            if self.sensed_bodies[pair[0]].could_touch(&self.sensed_bodies[pair[1]], dt) {
                pair.iter().for_each(|&id| self.marks[id].close.store(true, Relaxed));
            }
        });
    }
}
