//! Sensing: an index of where everything is, and the picture that ships read through it.
//!
//! Nearly every ship asks in every step whether it will hit something, and nearly always it will
//! not. So the index goes once through all neighbouring pairs, and marks the few ships that have
//! anything in the way. Only those need a search of their own, for threats or for collisions.

mod blip;
mod buckets;
mod grid;
mod lanes;
mod outlook;
mod picture;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::Vec3;
use rayon::prelude::*;
use sortie_drones::{BodyId, Kind};

pub(crate) use blip::Blip;
pub use picture::Picture;

use crate::world::World;
use grid::Grid;
use outlook::Outlook;

/// A sphere is outsize if it reaches this many times further than the mean, and further than [`USUAL_EXTENT`].
const OUTSIZE: f32 = 3.0;
/// In metres.
const USUAL_EXTENT: f32 = 150.0;
/// The least cells, in metres. Smaller ones would make searches walk many rows that hold little.
const CROWD_CELL: f32 = 150.0;
const SPARSE_CELL: f32 = 2000.0;
/// Slots in one piece of parallel work.
const CHUNK: usize = 256;

/// Where the living bodies were as the step began. Bodies of very different sizes or speeds have
/// different grids, so that one huge or fast body does not widen every search.
#[derive(Debug)]
pub(crate) struct Index {
    /// By id. Fill them before a [`rebuild`](Self::rebuild).
    pub(crate) blips: Vec<Blip>,
    marks: Vec<Marks>,
    outlook: Outlook,
    /// Drones and asteroids, but for the outsize ones.
    crowd: Grid,
    outsize: Grid,
    big_ships: Grid,
    hard_points: Grid,
    /// By team.
    carriers: Vec<Vec<BodyId>>,
    /// The target, number, place and velocity of each missile, sorted.
    missiles: Vec<(BodyId, usize, Vec3, Vec3)>,
}

/// What a member of the crowd has to fear from the rest of it. Other bodies have both marks.
#[derive(Debug, Default)]
struct Marks {
    /// Something may come within the outlook's clearance.
    threatened: AtomicBool,
    /// It may touch something in this step.
    close: AtomicBool,
}

impl Index {
    /// An empty one, with room for the bodies of `world`.
    pub(crate) fn new(world: &World) -> Self {
        Self {
            blips: vec![Blip::default(); world.bodies.len()],
            marks: world.bodies.iter().map(|_| Marks::default()).collect(),
            outlook: Outlook::new(world.dt()),
            crowd: Grid::new(CROWD_CELL),
            outsize: Grid::new(SPARSE_CELL),
            big_ships: Grid::new(SPARSE_CELL),
            hard_points: Grid::new(SPARSE_CELL),
            carriers: vec![Vec::new(); world.teams.len()],
            missiles: Vec::new(),
        }
    }

    pub(crate) fn rebuild(&mut self, world: &World, parallel: bool) {
        self.outlook.adapt(self.crowd.len());
        self.file(world);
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

    /// Whether a body must look for what it touched in this step. Of any two that touched, one must.
    #[inline]
    pub(crate) fn is_close(&self, id: usize) -> bool {
        self.marks[id].close.load(Relaxed)
    }

    fn file(&mut self, world: &World) {
        let clearance = self.outlook.clearance;
        let lead = 0.5 * clearance.horizon;
        let spheres = self.blips.iter().filter(|blip| blip.is_sphere());
        let (count, total) =
            spheres.fold((0, 0.0), |(count, total), blip| (count + 1, total + blip.extent(lead)));
        let most_extent = (OUTSIZE * total / count as f32).max(USUAL_EXTENT);

        let mut grids = [&mut self.crowd, &mut self.outsize, &mut self.big_ships, &mut self.hard_points];
        grids.iter_mut().for_each(|grid| grid.clear(clearance.horizon));
        self.carriers.iter_mut().for_each(Vec::clear);
        for ((id, blip), marks) in (0..).zip(&self.blips).zip(&mut self.marks) {
            let is_in_crowd = blip.is_sphere() && blip.extent(lead) <= most_extent;
            let is_apart = !is_in_crowd && blip.kind.is_some();
            *marks = Marks { threatened: (!is_in_crowd).into(), close: is_apart.into() };
            match blip.kind {
                _ if is_in_crowd => grids[0].add(id, blip),
                None => {}
                Some(Kind::HardPoint) => grids[3].add(id, blip),
                Some(Kind::BigShip) => {
                    grids[2].add(id, blip);
                    let body = &world.bodies[id as usize];
                    if let (Some(team), Some(class)) = (body.contact().team, body.class)
                        && !world.classes[class].shape.zones.is_empty()
                    {
                        self.carriers[usize::from(team.0)].push(body.id());
                    }
                }
                Some(_) => grids[1].add(id, blip),
            }
        }
        grids.iter_mut().for_each(|grid| grid.sort(&self.blips, clearance.margin));
    }

    fn mark(&self, slots: std::ops::Range<usize>, dt: f32) {
        self.crowd.pairs(slots, self.outlook.clearance, |first, second| {
            let pair = [first as usize, second as usize];
            pair.iter().for_each(|&id| self.marks[id].threatened.store(true, Relaxed));
            if self.blips[pair[0]].could_touch(&self.blips[pair[1]], dt) {
                pair.iter().for_each(|&id| self.marks[id].close.store(true, Relaxed));
            }
        });
    }
}
