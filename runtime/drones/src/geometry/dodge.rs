//! Choosing one velocity that is safe from several things at once.
//!
//! Each sphere forbids a cone of velocities, which is widened to a half-space as in reciprocal
//! collision avoidance, and each box of a hull forbids closing faster than the ship can brake. The
//! answer is the velocity nearest to the wanted one that breaks these bounds least. It is found
//! twice: with the pilot's own clearance, and then, for the velocity that can be reached in this
//! step, with the bare clearance that keeps paint on the ship. So when a crowd leaves no
//! comfortable answer, comfort gives way first.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::spheres::{Crowd, MAX_SPHERES, Quartet};
use super::{Hull, closing_speed};
use crate::{BodyId, Contact, Ship, Threat};

const MAX_WALLS: usize = 8;
/// Passes over the bounds. Few are needed, as the answer is refined again on the next step.
const SWEEPS: usize = 12;
/// The bare clearance, as shares of the pilot's.
const BARE: Clearance = Clearance { horizon: 0.5, margin: 0.3 };
/// A manoeuvre ends at this share of the margin that it steers for, which it only nears.
const RELEASE: f32 = 0.9;

/// How much room a pilot wants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearance {
    /// How far ahead it looks, in seconds.
    pub horizon: f32,
    /// The least gap between surfaces, in metres.
    pub margin: f32,
}

impl Clearance {
    /// The same, but looking at least far enough ahead for `ship` to stop. A big ship, which dodges
    /// at cruising speed, looks far enough to move aside by a good part of its size.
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
    rank: (f32, BodyId),
    outward: Vec3,
    velocity: Vec3,
}

/// Asks that `normal.dot(velocity) >= least`, and pushes by `strength` metres a second at most.
#[derive(Clone, Copy)]
struct Bound {
    normal: Vec3,
    least: f32,
    strength: f32,
}

/// The most pressing things round one ship.
pub(crate) struct Dodge<'a> {
    ship: &'a Ship,
    wanted: Vec3,
    clearance: Clearance,
    crowd: Crowd<'a>,
    walls: ArrayVec<Wall, MAX_WALLS>,
}

impl<'a> Dodge<'a> {
    #[inline]
    pub(crate) fn new(ship: &'a Ship, wanted: Vec3, clearance: Clearance) -> Self {
        Self {
            ship,
            wanted,
            clearance,
            crowd: Crowd::new(ship, wanted, clearance.horizon),
            walls: ArrayVec::new(),
        }
    }

    #[inline]
    pub(crate) fn add_sphere(&mut self, other: &Contact) {
        self.crowd.add(other);
    }

    pub(crate) fn add_hull(&mut self, id: BodyId, hull: &Hull) {
        let local = hull.frame.to_local(self.ship.body.at);
        for part in &hull.shape.boxes {
            let (outward, distance) = part.way_out(local);
            let outward = hull.frame.direction_to_world(outward);
            let wall =
                Wall { rank: (distance - self.ship.body.radius, id), outward, velocity: hull.velocity };
            insert_ranked(&mut self.walls, wall, |wall| wall.rank);
        }
    }

    /// The velocity to ask for in this step, and the first sphere in the way of the present velocity
    /// or the wanted one.
    pub(crate) fn solve(&mut self, dt: f32) -> (Vec3, Option<Threat>) {
        let mut spheres = ArrayVec::<Quartet, { MAX_SPHERES / 4 }>::new();
        spheres.extend(self.crowd.most_pressing());
        let (velocity, specs) = (self.ship.body.velocity, &self.ship.specs);
        let comfortable = self.nearest_within(&spheres, self.wanted, self.clearance, dt);
        let reachable = velocity.move_towards(comfortable, specs.acceleration * dt);
        let bare = Clearance {
            horizon: BARE.horizon * self.clearance.horizon,
            margin: BARE.margin * self.clearance.margin,
        };
        (self.nearest_within(&spheres, reachable, bare, dt), self.soonest_in_the_way(&spheres))
    }

    fn soonest_in_the_way(&self, spheres: &[Quartet]) -> Option<Threat> {
        let clearance = Clearance { margin: RELEASE * self.clearance.margin, ..self.clearance };
        let mut soonest = None;
        for quartet in spheres {
            for velocity in [self.ship.body.velocity, self.wanted] {
                let (meets, seconds) = quartet.meeting(velocity, clearance);
                let mut lanes = meets.to_bitmask();
                while let Some(&id) = quartet.ids.get(lanes.trailing_zeros() as usize) {
                    Threat { id, seconds: seconds.as_array()[lanes.trailing_zeros() as usize] }
                        .keep_soonest(&mut soonest);
                    lanes &= lanes - 1;
                }
            }
        }
        soonest
    }

    fn nearest_within(&self, spheres: &[Quartet], wanted: Vec3, clearance: Clearance, dt: f32) -> Vec3 {
        let specs = &self.ship.specs;
        let mut bounds = ArrayVec::<Bound, { MAX_SPHERES + MAX_WALLS }>::new();
        // The most pressing come last, and so have the last word.
        for quartet in spheres.iter().rev() {
            let (normals, least) = quartet.bounds(self.ship, wanted, clearance);
            let (normals, least) = (normals.to_array(), least.to_array());
            for lane in (0..quartet.ids.len()).rev() {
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

/// Keeps `list` sorted, dropping the last when it is full, so that the order of visits cannot matter.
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

/// The velocity nearest to `wanted` within the bounds, by Hildreth's method. Each push is capped, so
/// bounds that contradict each other give a compromise.
fn least_violation(wanted: Vec3, bounds: &[Bound]) -> Vec3 {
    let (mut velocity, mut pushes) = (wanted, [0f32; MAX_SPHERES + MAX_WALLS]);
    for _ in 0..SWEEPS {
        let mut moved = 0.0;
        for (bound, push) in bounds.iter().zip(&mut pushes) {
            let next = *push + bound.least - bound.normal.dot(velocity);
            // Most bounds are slack, and passing over them lets the next be tested at once.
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
