//! Finds free positions for scattered ships, with a seeded random generator.
//!
//! Each ship draws random points until one touches no other body. Testing a point against every body would be
//! quadratic, so placed bodies go in a hash grid, and only the 27 cells round the point are tested. Bodies too
//! large for the cells are kept in a separate list.

use std::collections::HashMap;

use glam::{I64Vec3, Vec3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// Scattered ships start at least this many metres apart.
const GAP: f32 = 2.0;
/// How many points one ship tries before the area counts as full.
const ATTEMPTS: usize = 300;

/// A random generator that gives the same numbers on every platform.
pub(super) struct LayoutRng {
    generator: Pcg32,
    /// Whether every point has y = 0.
    flat: bool,
}

impl LayoutRng {
    pub(super) fn new(seed: u64, flat: bool) -> Self {
        Self { generator: Pcg32::seed_from_u64(seed), flat }
    }

    /// Returns a number from 0 up to, but not including, 1.
    pub(super) fn unit(&mut self) -> f32 {
        (self.generator.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// Returns a point from -1 up to 1 on each axis.
    pub(super) fn in_cube(&mut self) -> Vec3 {
        let point = Vec3::new(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0;
        if self.flat { point.with_y(0.0) } else { point }
    }

    pub(super) fn in_ball(&mut self) -> Vec3 {
        loop {
            let point = self.in_cube();
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }
}

/// The spheres that placed bodies occupy, each as a centre and a radius.
pub(super) struct Occupancy {
    /// The radius of the largest ship to be scattered.
    largest: f32,
    cells: HashMap<I64Vec3, Vec<(Vec3, f32)>>,
    /// Spheres too large for the cells.
    large_spheres: Vec<(Vec3, f32)>,
}

impl Occupancy {
    pub(super) fn new(largest: f32) -> Self {
        Self { largest, cells: HashMap::new(), large_spheres: Vec::new() }
    }

    pub(super) fn occupy(&mut self, at: Vec3, radius: f32) {
        if radius > self.largest {
            self.large_spheres.push((at, radius));
        } else {
            self.cells.entry(self.cell(at)).or_default().push((at, radius));
        }
    }

    /// Finds and occupies free positions for `count` ships within `scatter` of `centre`. Returns fewer if the area
    /// fills up.
    pub(super) fn scatter(
        &mut self,
        centre: Vec3,
        scatter: f32,
        radius: f32,
        count: usize,
        rng: &mut LayoutRng,
    ) -> Vec<Vec3> {
        let touches =
            |at: Vec3, radius: f32, other: &(Vec3, f32)| at.distance(other.0) < radius + other.1 + GAP;
        let large_spheres: Vec<_> = self
            .large_spheres
            .iter()
            .copied()
            .filter(|sphere| touches(centre, scatter + radius, sphere))
            .collect();
        let mut places = Vec::new();
        while places.len() < count {
            let is_free = |&at: &Vec3| {
                let cells = (0..27)
                    .map(|index| self.cell(at) + I64Vec3::new(index % 3, index / 3 % 3, index / 9) - 1);
                let neighbours = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
                !neighbours.chain(&large_spheres).any(|other| touches(at, radius, other))
            };
            let Some(at) = (0..ATTEMPTS).map(|_| centre + rng.in_ball() * scatter).find(is_free) else {
                break;
            };
            self.occupy(at, radius);
            places.push(at);
        }
        places
    }

    fn cell(&self, at: Vec3) -> I64Vec3 {
        (at / (2.0 * self.largest + GAP)).floor().as_i64vec3()
    }
}
