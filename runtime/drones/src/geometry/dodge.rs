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

use super::{Hull, closing_speed, own_side, time_to_contact};
use crate::{BodyId, Contact, Ship, Threat};

const MAX_SPHERES: usize = 16;
const MAX_WALLS: usize = 8;
/// Passes over the bounds. Few are needed, as the answer is refined again on the next step.
const SWEEPS: usize = 12;
/// Seconds in which a broken margin is won back.
const RECOVERY: f32 = 0.5;
/// The bare clearance, as shares of the pilot's.
const BARE: Clearance = Clearance { horizon: 0.5, margin: 0.3 };
/// How far the side of a square hit is turned, in radians at most.
const TWIST: f32 = 0.5;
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
    /// The same, but looking at least far enough ahead for `ship` to stop.
    #[inline]
    pub(crate) fn for_ship(self, ship: &Ship, dt: f32) -> Self {
        let stopping = ship.body.velocity.length() / ship.specs.acceleration.max(1.0);
        Self { horizon: self.horizon.max(stopping + 2.0 * dt), ..self }
    }
}

/// A drone or asteroid, relative to the ship.
#[derive(Clone, Copy)]
struct Sphere {
    /// Lower is more pressing.
    rank: (f32, BodyId),
    direction: Vec3,
    distance: f32,
    velocity: Vec3,
    radii: f32,
    /// How much of the dodge falls to this ship.
    share: f32,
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
    spheres: ArrayVec<Sphere, MAX_SPHERES>,
    walls: ArrayVec<Wall, MAX_WALLS>,
}

impl<'a> Dodge<'a> {
    pub(crate) fn new(ship: &'a Ship, wanted: Vec3, clearance: Clearance) -> Self {
        Self { ship, wanted, clearance, spheres: ArrayVec::new(), walls: ArrayVec::new() }
    }

    #[inline]
    pub(crate) fn add_sphere(&mut self, other: &Contact) {
        let (body, horizon) = (&self.ship.body, self.clearance.horizon);
        let (offset, radii) = (other.at - body.at, body.radius + other.radius);
        let urgency = |velocity: Vec3| {
            let closing = velocity - other.velocity;
            let seconds = (offset.dot(closing) / closing.length_squared().max(1e-6)).clamp(0.0, horizon);
            (offset - closing * seconds).length() - radii + 10.0 * seconds
        };
        let rank = (urgency(body.velocity).min(urgency(self.wanted)), other.id);
        if self.spheres.is_full() && self.spheres[MAX_SPHERES - 1].rank < rank {
            return;
        }
        let (direction, distance) = offset.normalize_and_length();
        let direction = if distance > 1e-3 { direction } else { between(body.id, other.id) };
        let share = if other.piloted && !other.disabled { 0.5 } else { 1.0 };
        let sphere = Sphere { rank, direction, distance, velocity: other.velocity, radii, share };
        insert_ranked(&mut self.spheres, sphere, |sphere| sphere.rank);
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

    /// The first sphere in the way of the present velocity or the wanted one.
    pub(crate) fn soonest_in_the_way(&self) -> Option<Threat> {
        let clearance = Clearance { margin: RELEASE * self.clearance.margin, ..self.clearance };
        let mut soonest = None;
        for sphere in &self.spheres {
            for velocity in [self.ship.body.velocity, self.wanted] {
                if let Some(seconds) = sphere.meeting(velocity, clearance) {
                    Threat { id: sphere.rank.1, seconds }.keep_soonest(&mut soonest);
                }
            }
        }
        soonest
    }

    /// The velocity to ask for in this step.
    pub(crate) fn safe_velocity(&self, dt: f32) -> Vec3 {
        let (velocity, specs) = (self.ship.body.velocity, &self.ship.specs);
        let comfortable = self.nearest_within(self.wanted, self.clearance, dt);
        let reachable = velocity.move_towards(comfortable, specs.acceleration * dt);
        let bare = Clearance {
            horizon: BARE.horizon * self.clearance.horizon,
            margin: BARE.margin * self.clearance.margin,
        };
        self.nearest_within(reachable, bare, dt)
    }

    fn nearest_within(&self, wanted: Vec3, clearance: Clearance, dt: f32) -> Vec3 {
        let specs = &self.ship.specs;
        let mut bounds = ArrayVec::<Bound, { MAX_SPHERES + MAX_WALLS }>::new();
        // The most pressing come last, and so have the last word.
        bounds.extend(self.spheres.iter().rev().map(|sphere| sphere.bound(self.ship, wanted, clearance)));
        bounds.extend(self.walls.iter().rev().map(|wall| Bound {
            normal: wall.outward,
            least: wall.outward.dot(wall.velocity)
                - closing_speed(wall.rank.0 - clearance.margin, specs.acceleration, dt),
            strength: 4.0 * specs.top_speed,
        }));
        least_violation(wanted, &bounds).clamp_length_max(specs.top_speed)
    }
}

impl Sphere {
    fn meeting(&self, velocity: Vec3, clearance: Clearance) -> Option<f32> {
        time_to_contact(
            self.direction * self.distance,
            self.velocity - velocity,
            self.radii + clearance.margin,
        )
        .filter(|&seconds| seconds <= clearance.horizon)
    }

    fn bound(&self, ship: &Ship, wanted: Vec3, clearance: Clearance) -> Bound {
        let closing = ship.body.velocity - self.velocity;
        let reach = self.radii + clearance.margin;
        let (normal, least) = if self.distance <= reach {
            // A little to the side as well, or two ships could lean on each other for ever.
            let away = (0.15 * self.passing_side(ship, closing, reach) - self.direction).normalize();
            (away, (reach - self.distance) / RECOVERY)
        } else {
            let from_tip = closing - self.direction * (self.distance / clearance.horizon);
            let (off_tip, sin) = (from_tip.normalize_or(-self.direction), reach / self.distance);
            let falls_short = off_tip.dot(self.direction) < -sin
                && self.meeting(ship.body.velocity, clearance).is_none()
                && self.meeting(wanted, clearance).is_none();
            if falls_short {
                (off_tip, (off_tip.dot(self.direction) * self.distance + reach) / clearance.horizon)
            } else {
                // Always pass to the side: braking only puts the meeting off.
                (
                    self.passing_side(ship, closing, reach) * (1.0 - sin * sin).sqrt() - self.direction * sin,
                    0.0,
                )
            }
        };
        let least = normal.dot(ship.body.velocity) + self.share * (least - normal.dot(closing));
        Bound { normal, least, strength: 2.0 * ship.specs.top_speed }
    }

    /// The side on which the ship would pass as it flies now. The other ship finds the opposite side,
    /// also when they are dead in line.
    fn passing_side(&self, ship: &Ship, closing: Vec3, reach: f32) -> Vec3 {
        let across = closing.reject_from_normalized(self.direction);
        let side = if across.length_squared() > 1e-4 + 1e-7 * closing.length_squared() {
            across.normalize()
        } else {
            self.direction.cross(if self.direction.y.abs() < 0.9 { Vec3::Y } else { Vec3::X }).normalize()
        };
        // Nearly square hits get a twist of their own, or a crowd that starts in a plane would never leave it.
        let squareness = 1.0 - 2.0 * across.length() * self.distance / (reach * closing.length()).max(1e-6);
        if squareness <= 0.0 || self.share == 1.0 {
            return side;
        }
        let twist = between(ship.body.id, self.rank.1).reject_from_normalized(self.direction);
        (side + twist * TWIST * squareness).normalize()
    }
}

/// A direction that differs from pair to pair, and is reversed for the other ship of the pair.
fn between(ours: BodyId, theirs: BodyId) -> Vec3 {
    (own_side(theirs) - own_side(ours)).normalize_or(if ours < theirs { Vec3::X } else { Vec3::NEG_X })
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
            let next = (*push + bound.least - bound.normal.dot(velocity)).clamp(0.0, bound.strength);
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
