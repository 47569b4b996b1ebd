//! Chooses one velocity that is safe from several obstacles at once.
//!
//! Dodging only the nearest obstacle would steer a ship into the next. So every obstacle becomes a linear
//! bound on the velocity. Each sphere forbids a cone of velocities, which is widened to a half-space as in
//! reciprocal collision avoidance. Each box of a hull forbids closing faster than the ship can brake. The
//! answer is the velocity nearest to the wanted velocity that breaks these bounds least.
//!
//! The bounds are solved twice: first with the pilot's own clearance, and then, from the velocity that can be
//! reached in this step, with a minimal clearance that only prevents contact. So when a crowd leaves no
//! comfortable answer, the ship gives up comfort before safety. Where even that would end in a crash in a plane,
//! [`Corner`] looks for another way out.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::spheres::{MAX_SPHERES, NearbySpheres, SphereBatch};
use super::way_out::Corner;
use super::{Dimensions, Hull, closing_speed};
use crate::{BodyId, Contact, Ship, Threat};

const MAX_WALLS: usize = 8;
/// The most passes over the bounds. Few are needed, as the answer is refined again on the next step.
const MAX_PASSES: usize = 12;
/// The minimal clearance, as shares of the pilot's clearance.
const MINIMAL_SHARE: Clearance = Clearance { horizon: 0.5, margin: 0.3 };
/// A dodge ends at this share of the margin that it steers for, as it never quite reaches the full margin.
const RELEASE_SHARE: f32 = 0.9;

/// How much room a pilot wants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearance {
    /// How far ahead the pilot looks, in seconds.
    pub horizon: f32,
    /// The least gap between surfaces, in metres.
    pub margin: f32,
}

impl Clearance {
    /// Returns this clearance with a horizon at least long enough for `ship` to stop. A big ship, which
    /// dodges at cruising speed, also gets time to move aside by half of its radius.
    #[inline]
    pub(crate) fn for_ship(self, ship: &Ship, dt: f32) -> Self {
        let stopping = ship.body.velocity.length() / ship.specs.acceleration.max(1.0);
        let aside = if ship.is_big() { (0.5 * ship.body.radius / ship.specs.cruise).min(20.0) } else { 0.0 };
        Self { horizon: self.horizon.max(stopping + aside + 2.0 * dt), ..self }
    }
}

/// The nearest side of one box of a hull.
#[derive(Clone, Copy)]
struct Wall {
    /// The gap from the ship's surface in metres, and the hull's id to break ties.
    rank: (f32, BodyId),
    outward: Vec3,
    velocity: Vec3,
}

/// The constraint `normal.dot(velocity) >= least`. It may change the velocity by at most `strength` m/s.
#[derive(Clone, Copy)]
struct Bound {
    normal: Vec3,
    least: f32,
    strength: f32,
}

/// Collects the most urgent obstacles around one ship, and solves for a safe velocity.
pub(crate) struct Dodge<'a> {
    ship: &'a Ship,
    wanted: Vec3,
    clearance: Clearance,
    dimensions: Dimensions,
    nearby: NearbySpheres<'a>,
    walls: ArrayVec<Wall, MAX_WALLS>,
}

impl<'a> Dodge<'a> {
    #[inline]
    pub(crate) fn new(ship: &'a Ship, wanted: Vec3, clearance: Clearance, dimensions: Dimensions) -> Self {
        Self {
            ship,
            wanted,
            clearance,
            dimensions,
            nearby: NearbySpheres::new(ship, wanted, clearance.horizon, dimensions),
            walls: ArrayVec::new(),
        }
    }

    #[inline]
    pub(crate) fn add_sphere(&mut self, other: &Contact) {
        self.nearby.add(other);
    }

    pub(crate) fn add_hull(&mut self, id: BodyId, hull: &Hull) {
        let local = hull.frame.to_local(self.ship.body.at);
        for part in &hull.shape.boxes {
            let (outward, distance) = part.normal_and_distance(local);
            let outward = hull.frame.direction_to_world(outward);
            let wall =
                Wall { rank: (distance - self.ship.body.radius, id), outward, velocity: hull.velocity };
            insert_ranked(&mut self.walls, wall, |wall| wall.rank);
        }
    }

    /// Returns the velocity to ask for in this step, and the first sphere that the ship would meet at either
    /// its current or its wanted velocity.
    pub(crate) fn solve(&mut self, dt: f32) -> (Vec3, Option<Threat>) {
        let mut spheres = ArrayVec::<SphereBatch, { MAX_SPHERES / 4 }>::new();
        spheres.extend(self.nearby.most_urgent());
        let (velocity, specs) = (self.ship.body.velocity, &self.ship.specs);
        let comfortable = self.nearest_within(&spheres, self.wanted, self.clearance, dt);
        let reachable = velocity.move_towards(comfortable, specs.acceleration * dt);
        let minimal = Clearance {
            horizon: MINIMAL_SHARE.horizon * self.clearance.horizon,
            margin: MINIMAL_SHARE.margin * self.clearance.margin,
        };
        let corner = Corner {
            ship: self.ship,
            spheres: &spheres,
            clearance: self.clearance,
            dimensions: self.dimensions,
        };
        let clear_of_hulls = |way| self.nearest_within(&[], way, self.clearance, dt);
        let safest = match corner.way_out(comfortable, minimal.margin, clear_of_hulls) {
            Some(way) => velocity.move_towards(way, specs.acceleration * dt),
            None => self.nearest_within(&spheres, reachable, minimal, dt),
        };
        (safest, self.soonest_in_the_way(&spheres))
    }

    fn soonest_in_the_way(&self, spheres: &[SphereBatch]) -> Option<Threat> {
        let clearance = Clearance { margin: RELEASE_SHARE * self.clearance.margin, ..self.clearance };
        let mut soonest = None;
        for batch in spheres {
            for velocity in [self.ship.body.velocity, self.wanted] {
                let (meets, seconds) = batch.meeting(velocity, clearance);
                let mut lanes = meets.to_bitmask();
                while let Some(&id) = batch.ids.get(lanes.trailing_zeros() as usize) {
                    Threat { id, seconds: seconds.as_array()[lanes.trailing_zeros() as usize] }
                        .keep_soonest(&mut soonest);
                    lanes &= lanes - 1;
                }
            }
        }
        soonest
    }

    fn nearest_within(&self, spheres: &[SphereBatch], wanted: Vec3, clearance: Clearance, dt: f32) -> Vec3 {
        let specs = &self.ship.specs;
        let mut bounds = ArrayVec::<Bound, { MAX_SPHERES + MAX_WALLS }>::new();
        // The most urgent bounds come last, because the last bound applied in a pass wins a conflict.
        for batch in spheres.iter().rev() {
            let (normals, least) = batch.bounds(self.ship, wanted, clearance);
            let (normals, least) = (normals.to_array(), least.to_array());
            for lane in (0..batch.ids.len()).rev() {
                bounds.push(Bound {
                    normal: normals[lane],
                    least: least[lane],
                    strength: 2.0 * specs.top_speed,
                });
            }
        }
        bounds.extend(self.walls.iter().rev().map(|wall| Bound {
            normal: wall.outward,
            least: wall.outward.dot(wall.velocity)
                - closing_speed(wall.rank.0 - clearance.margin, specs.acceleration, dt),
            strength: 4.0 * specs.top_speed,
        }));
        least_violation(wanted, &bounds).clamp_length_max(specs.top_speed)
    }
}

/// Inserts `item` into the sorted `list`, and drops the worst item if the list is full. The result thus does
/// not depend on the order in which a search visits bodies.
pub(crate) fn insert_ranked<T, const N: usize>(
    list: &mut ArrayVec<T, N>,
    item: T,
    rank: impl Fn(&T) -> (f32, BodyId),
) {
    let place = list.partition_point(|other| rank(other) <= rank(&item));
    if place < N {
        list.truncate(N - 1);
        list.insert(place, item);
    }
}

/// Returns the velocity nearest to `wanted` within the bounds, by Hildreth's method. Each bound's push is
/// capped, so bounds that contradict each other give a compromise.
fn least_violation(wanted: Vec3, bounds: &[Bound]) -> Vec3 {
    let (mut velocity, mut pushes) = (wanted, [0f32; MAX_SPHERES + MAX_WALLS]);
    for _ in 0..MAX_PASSES {
        let mut moved = 0.0;
        for (bound, push) in bounds.iter().zip(&mut pushes) {
            let next = *push + bound.least - bound.normal.dot(velocity);
            // Most bounds are already met. Skipping them leaves `velocity` alone, so the next test need not
            // wait for it.
            if next <= 0.0 && *push == 0.0 {
                continue;
            }
            let next = next.clamp(0.0, bound.strength);
            velocity += bound.normal * (next - *push);
            moved += (next - *push).abs();
            *push = next;
        }
        if moved < 0.01 {
            break;
        }
    }
    velocity
}
