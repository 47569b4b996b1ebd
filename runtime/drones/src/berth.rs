//! Coming to rest at a goal, or as near to it as there is room.
//!
//! A place belongs to the ship that is nearest to it, so no two ships keep the same one, and a
//! newcomer turns nobody out. A ship moves up only when nobody is in its way, so a crowd settles.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::geometry::{Clearance, closing_speed, is_in_view, spiral_directions, time_to_contact};
use crate::{Contact, Kind, Pilot, Ship, Space};

/// Seconds between looks at a berth.
const REVIEW: f64 = 0.5;
/// Seconds of dodging near a berth, after which a ship makes do with where it is.
const PATIENCE: f32 = 10.0;
/// Other small ships count only at places within this many metres, as they may be gone by the time.
const NEAR: f32 = 250.0;
/// A formation is at rest once its leader has come within this many metres of its berth.
const ARRIVED: f32 = 20.0;
/// A ship that is slower than this, in metres a second, is taken to be at its berth.
const MOORED: f32 = 1.0;
/// How far a goal may wander before a berth beside it is given up, in metres.
const SLACK: f32 = 30.0;
/// The avoidance of the stock trees, until a dodge shows that a tree asks for more.
const USUAL: Clearance = Clearance { horizon: 2.2, margin: 8.0 };
/// A berth is kept with this many metres more than the margin, and chosen with that many.
const KEPT: f32 = 0.5;
const CHOSEN: f32 = 3.0;
/// A ship that has lain beside its goal for this many seconds moves up only if it would have that
/// many metres to spare. Otherwise each place that one leaves would draw in the next, for minutes.
const SETTLED: f32 = 12.0;
const AMPLE: f32 = 12.0;
/// Seconds beside a goal, beyond those that it takes to get there, after which a ship gives up on a place that is hard to reach.
const RESIGNED: f32 = 16.0;
/// How much a metre from the ship counts against a place, where a metre from the goal counts 1.
const DETOUR: f32 = 0.4;

/// Where a ship means to come to rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Berth {
    pub(crate) goal: Vec3,
    pub(crate) at: Vec3,
    /// For [`Course::easing`](crate::Course): 0 if there is nothing about.
    pub(crate) easing: f32,
    pub(crate) is_reached: bool,
    dodged_for: f32,
    /// Seconds spent near the berth in dodges, or while it is not the goal.
    waited: f32,
    review_at: f64,
}

impl Berth {
    /// The pilot's berth for `goal`, looked at again if that is due. A `steady` one ignores small moves of the goal.
    pub(crate) fn find(
        world: &(impl Space + ?Sized),
        (ship, pilot): (&Ship, &Pilot),
        goal: Vec3,
        steady: bool,
        now: f64,
    ) -> Self {
        let fresh = Self {
            goal,
            at: goal,
            easing: 0.0,
            is_reached: false,
            dodged_for: 0.0,
            waited: 0.0,
            review_at: now,
        };
        let mut berth = pilot.berth.map_or(fresh, |old| {
            let slack = if steady || old.at != old.goal { SLACK } else { 0.0 };
            match (old.goal.distance(goal) <= slack, steady) {
                (true, _) => old,
                // A slot moves whenever its leader is jostled, and the crowd would never settle if all followed.
                (false, true)
                    if old.at != old.goal && old.is_resigned(ship) && old.goal.distance(goal) < NEAR =>
                {
                    old
                }
                (false, true) => Self { review_at: old.review_at, waited: old.waited, ..fresh },
                (false, false) => Self { review_at: old.review_at, ..fresh },
            }
        });
        if now >= berth.review_at {
            let margin = pilot.margin.max(USUAL.margin);
            berth.review(&Harbour { world, ship, margin }, goal, pilot.threat.is_some());
            berth.review_at = now + REVIEW;
        }
        berth
    }

    /// Whether it has had time to get to a better place, and now only looks for room where it is.
    fn is_resigned(&self, ship: &Ship) -> bool {
        self.waited > RESIGNED + NEAR / ship.specs.cruise
    }

    fn review<S: Space + ?Sized>(&mut self, harbour: &Harbour<S>, goal: Vec3, is_dodging: bool) {
        let ship = harbour.ship;
        let distance = self.at.distance(ship.body.at);
        if distance < NEAR + ship.body.radius {
            self.dodged_for += if is_dodging { REVIEW as f32 } else { 0.0 };
            self.waited += if is_dodging || self.at != self.goal { REVIEW as f32 } else { 0.0 };
        }
        // One that a hull has pushed far from its goal must find its way back, however hard that is.
        let is_about = goal.distance(ship.body.at) < NEAR + ship.body.radius;
        let (is_settled, is_resigned) = (self.waited > SETTLED, is_about && self.is_resigned(ship));
        let is_in_reach =
            |point| !(harbour.is_barred(point) || is_about && is_settled && harbour.is_hidden(point));
        let spare = if is_settled { AMPLE } else { CHOSEN };
        if self.at != goal && harbour.shortfall(goal, spare) <= 0.0 && is_in_reach(goal) {
            (self.goal, self.at) = (goal, goal);
        } else if harbour.shortfall(self.at, KEPT) > 0.0 {
            // One that is there only steps aside: a place across the crowd would take it through the others.
            let is_there = is_resigned || is_about && self.is_reached && distance < ARRIVED;
            self.at = harbour.nearest_room(if is_there { ship.body.at } else { self.goal });
        } else if self.dodged_for > PATIENCE && (self.at != self.goal || harbour.is_barred(self.at))
            || is_resigned && self.at != self.goal && distance > ARRIVED && !is_in_reach(self.at)
        {
            (self.at, self.dodged_for) = (harbour.nearest_room(ship.body.at), 0.0);
        }
        let makes_do = self.at != self.goal && (self.dodged_for > 0.3 * PATIENCE || is_resigned);
        self.is_reached |= distance < ARRIVED || makes_do;
        let horizon = USUAL.for_ship(ship, 0.0).horizon;
        let is_tight = self.at != self.goal || harbour.is_busy(self.at, horizon);
        self.easing = if is_tight { horizon } else { 0.0 };
    }
}

/// The room that one ship has.
struct Harbour<'a, S: ?Sized> {
    world: &'a S,
    ship: &'a Ship,
    margin: f32,
}

impl<S: Space + ?Sized> Harbour<'_, S> {
    /// How many metres the ship would lack at `point`, to have its margin and `spare` more.
    fn shortfall(&self, point: Vec3, spare: f32) -> f32 {
        let (body, mut most) = (&self.ship.body, 0f32);
        let (room, ours) = (body.radius + self.margin + spare, point.distance(body.at));
        // A hull is padded as a box, whose corners reach further.
        self.world.contacts_near(point, 2.0 * room, |other| {
            let theirs = point.distance(other.at);
            if self.ship.gives_way_to(other) {
                let may_leave = other.piloted && !other.disabled;
                // Two that each kept a place too near the other's would nudge each other for ever.
                let is_moored = other.velocity.length() < MOORED && (spare > KEPT || other.id < body.id);
                let has_claim = is_moored || (theirs, other.id) < (ours, body.id);
                if !may_leave || ours < NEAR + 4.0 * room && has_claim {
                    most = most.max(room + other.radius - theirs);
                }
            } else if let Some(hull) = self.world.hull(other).filter(|_| other.id != body.id) {
                most = most.max(room + 0.25 * self.margin - hull.headroom(point));
            }
        });
        most
    }

    /// Whether a ship of its own sort is in the straight way to `point`.
    fn is_barred(&self, point: Vec3) -> bool {
        let (body, mut is_barred) = (&self.ship.body, false);
        let (way, room) = (point - body.at, body.radius + self.margin);
        self.world.contacts_near(body.at + 0.5 * way, 0.5 * way.length() + room, |other| {
            is_barred |= other.kind == body.kind
                && other.id != body.id
                && time_to_contact(other.at - body.at, -way, room + other.radius)
                    .is_some_and(|share| share <= 1.0);
        });
        is_barred
    }

    /// Whether a hull is in the straight way to `point`.
    fn is_hidden(&self, point: Vec3) -> bool {
        let (body, mut is_hidden) = (&self.ship.body, false);
        let (way, padding) = (point - body.at, body.radius + self.margin);
        self.world.contacts_near(body.at + 0.5 * way, 0.5 * way.length() + padding, |other| {
            let hull = self.world.hull(other).filter(|_| other.id != body.id);
            is_hidden |= hull.is_some_and(|hull| !is_in_view(&[hull], body.at, point, padding));
        });
        is_hidden
    }

    /// Whether something that it must avoid lies about `point`, where a brisk approach would point at it within `horizon` seconds.
    fn is_busy(&self, point: Vec3, horizon: f32) -> bool {
        let (ship, mut is_busy) = (self.ship, false);
        let (direction, distance) = (point - ship.body.at).normalize_and_length();
        let range = horizon * closing_speed(distance, ship.specs.acceleration, 0.0).min(ship.specs.cruise);
        let is_in_line = |other: &Contact| {
            let reach = ship.body.radius + other.radius + self.margin;
            // From further off, the line may yet change.
            distance > NEAR || time_to_contact(other.at - ship.body.at, -direction, reach).is_some()
        };
        let is_obstacle = |other: &Contact| {
            ship.gives_way_to(other) || other.kind == Kind::BigShip && other.id != ship.body.id
        };
        self.world.contacts_near(point, range + ship.body.radius, |other| {
            is_busy |= is_obstacle(other)
                && other.velocity.length() < 0.25 * ship.specs.cruise
                && other.at.distance(point) < range + ship.body.radius + other.radius
                && is_in_line(other);
        });
        is_busy
    }

    /// The best of the first free places in each direction from `centre`.
    fn nearest_room(&self, centre: Vec3) -> Vec3 {
        let at = self.ship.body.at;
        let (mut best, mut least) = (at, f32::INFINITY);
        for direction in (at - centre).try_normalize().into_iter().chain(spiral_directions()) {
            let mut out = 0.0;
            for _ in 0..64 {
                let point = centre + direction * out;
                let cost = out + DETOUR * point.distance(at);
                if cost >= least {
                    break;
                }
                match self.shortfall(point, CHOSEN) {
                    ..=0.0 => (best, least) = (point, cost),
                    lacking => out += lacking.max(1.0 + 0.03 * out),
                }
            }
        }
        best
    }
}
