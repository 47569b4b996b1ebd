//! Chooses a ship's berth: the point where it comes to rest, at its goal or as near as there is room.
//!
//! If every ship flew to the goal itself, ships that share a goal would dodge each other for ever. So each
//! ship reviews its berth twice a second. If the berth is too close to another body, the ship searches
//! outwards in many directions for the nearest free point. It moves back to the goal when that is free.
//!
//! Ships do not negotiate. A point belongs to the ship that is parked there, or else to the nearest ship, so
//! no two ships keep the same berth and a newcomer displaces nobody. A ship moves closer only when no ship is
//! in its way, and demands more room once it has waited a while, so a crowd settles.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::geometry::{Clearance, closing_speed, is_in_view, time_to_contact};
use crate::view::dimensions;
use crate::{Contact, Kind, Pilot, Ship, Space};

/// Seconds between reviews of a berth.
const REVIEW_INTERVAL: f64 = 0.5;
/// After this many seconds of dodging near its berth, a ship looks for room where it already is.
const MAX_DODGE_TIME: f32 = 10.0;
/// The distance in metres that counts as near. Other piloted ships only block points this near to the ship,
/// as they may have left a more distant point before it arrives.
const NEAR_DISTANCE: f32 = 250.0;
/// A formation is at rest once its leader has come within this many metres of its berth.
const ARRIVAL_DISTANCE: f32 = 20.0;
/// A ship that is slower than this, in metres a second, is taken to be at its berth.
const PARKED_SPEED: f32 = 1.0;
/// How far a goal may move before a berth beside it is given up, in metres.
const GOAL_TOLERANCE: f32 = 30.0;
/// The clearance that the stock trees dodge with. It applies until a dodge shows that a tree asks for more.
const DEFAULT_CLEARANCE: Clearance = Clearance { horizon: 2.2, margin: 8.0 };
/// The room beyond the margin that a ship needs to keep its berth, in metres.
const SPARE_TO_KEEP: f32 = 0.5;
/// The room beyond the margin that a new berth must have, in metres.
const SPARE_TO_CHOOSE: f32 = 3.0;
/// After this many seconds beside its goal, a ship counts as settled.
const SETTLE_TIME: f32 = 12.0;
/// The room beyond the margin, in metres, that a settled ship needs before it moves to its goal. Otherwise
/// each ship that left a point would draw in the next ship, for minutes.
const SPARE_WHEN_SETTLED: f32 = 12.0;
/// A ship gives up on a point that is hard to reach after waiting this many seconds plus its travel time.
const GIVE_UP_TIME: f32 = 16.0;
/// The cost of each metre between a candidate berth and the ship. A metre from the search's centre costs 1.
const TRAVEL_COST: f32 = 0.4;

/// Where a ship means to come to rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Berth {
    pub(crate) goal: Vec3,
    pub(crate) at: Vec3,
    /// The value for the course's `easing`, in seconds. It is 0 if the berth is the goal and no obstacle is near.
    pub(crate) easing: f32,
    pub(crate) is_reached: bool,
    /// Seconds spent dodging near the berth.
    dodged_for: f32,
    /// Seconds spent near the berth while dodging, or while the berth is not the goal.
    waited: f32,
    review_at: f64,
}

impl Berth {
    /// Returns the pilot's berth for `goal`, after a review if that is due. With `steady`, small moves of the
    /// goal are ignored.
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
            let slack = if steady || old.at != old.goal { GOAL_TOLERANCE } else { 0.0 };
            match (old.goal.distance(goal) <= slack, steady) {
                (true, _) => old,
                // A slot moves whenever its leader is jostled. If every ship followed, the crowd would never
                // settle.
                (false, true)
                    if old.at != old.goal
                        && old.has_given_up(ship)
                        && old.goal.distance(goal) < NEAR_DISTANCE =>
                {
                    old
                }
                (false, true) => Self { review_at: old.review_at, waited: old.waited, ..fresh },
                (false, false) => Self { review_at: old.review_at, ..fresh },
            }
        });
        if now >= berth.review_at {
            let margin = pilot.margin.max(DEFAULT_CLEARANCE.margin);
            berth.review(&BerthSearch { world, ship, margin }, goal, pilot.threat.is_some());
            berth.review_at = now + REVIEW_INTERVAL;
        }
        berth
    }

    /// Returns whether the ship has had time to reach a better point, and now only looks for room where it is.
    fn has_given_up(&self, ship: &Ship) -> bool {
        self.waited > GIVE_UP_TIME + NEAR_DISTANCE / ship.specs.cruise
    }

    fn review<S: Space + ?Sized>(&mut self, search: &BerthSearch<S>, goal: Vec3, is_dodging: bool) {
        let ship = search.ship;
        let distance = self.at.distance(ship.body.at);
        if distance < NEAR_DISTANCE + ship.body.radius {
            self.dodged_for += if is_dodging { REVIEW_INTERVAL as f32 } else { 0.0 };
            self.waited += if is_dodging || self.at != self.goal { REVIEW_INTERVAL as f32 } else { 0.0 };
        }
        // A ship that a hull has pushed far from its goal must find its way back, however hard that is.
        let is_near_goal = goal.distance(ship.body.at) < NEAR_DISTANCE + ship.body.radius;
        let (is_settled, has_given_up) = (self.waited > SETTLE_TIME, is_near_goal && self.has_given_up(ship));
        let is_in_reach = |point| {
            !(search.is_blocked_by_ship(point)
                || is_near_goal && is_settled && search.is_blocked_by_hull(point))
        };
        let spare = if is_settled { SPARE_WHEN_SETTLED } else { SPARE_TO_CHOOSE };
        if self.at != goal && search.shortfall(goal, spare) <= 0.0 && is_in_reach(goal) {
            (self.goal, self.at) = (goal, goal);
        } else if search.shortfall(self.at, SPARE_TO_KEEP) > 0.0 {
            // A ship that has arrived only steps aside, as a point across the crowd would take it through the
            // others.
            let is_there = has_given_up || is_near_goal && self.is_reached && distance < ARRIVAL_DISTANCE;
            self.at = search.nearest_free_point(if is_there { ship.body.at } else { self.goal });
        } else if self.dodged_for > MAX_DODGE_TIME
            && (self.at != self.goal || search.is_blocked_by_ship(self.at))
            || has_given_up && self.at != self.goal && distance > ARRIVAL_DISTANCE && !is_in_reach(self.at)
        {
            (self.at, self.dodged_for) = (search.nearest_free_point(ship.body.at), 0.0);
        }
        let accepts_berth = self.at != self.goal && (self.dodged_for > 0.3 * MAX_DODGE_TIME || has_given_up);
        self.is_reached |= distance < ARRIVAL_DISTANCE || accepts_berth;
        let horizon = DEFAULT_CLEARANCE.for_ship(ship, 0.0).horizon;
        let is_tight = self.at != self.goal || search.has_obstacle_near(self.at, horizon);
        self.easing = if is_tight { horizon } else { 0.0 };
    }
}

/// Tests candidate berths for one ship against the bodies around it.
struct BerthSearch<'a, S: ?Sized> {
    world: &'a S,
    ship: &'a Ship,
    margin: f32,
}

impl<S: Space + ?Sized> BerthSearch<'_, S> {
    /// Returns how many metres of room the ship would lack at `point`, if it wants its margin plus `spare`.
    fn shortfall(&self, point: Vec3, spare: f32) -> f32 {
        let (body, mut shortfall) = (&self.ship.body, 0f32);
        let (room, our_distance) = (body.radius + self.margin + spare, point.distance(body.at));
        // The search range is doubled because a hull is padded as a box, whose corners reach further.
        self.world.contacts_near(point, 2.0 * room, |other| {
            let their_distance = point.distance(other.at);
            if self.ship.gives_way_to(other) {
                let may_leave = other.piloted && !other.disabled;
                // Of two parked ships that are too close, the higher id moves. Otherwise they would nudge
                // each other for ever.
                let is_parked =
                    other.velocity.length() < PARKED_SPEED && (spare > SPARE_TO_KEEP || other.id < body.id);
                let has_claim = is_parked || (their_distance, other.id) < (our_distance, body.id);
                if !may_leave || our_distance < NEAR_DISTANCE + 4.0 * room && has_claim {
                    shortfall = shortfall.max(room + other.radius - their_distance);
                }
            } else if let Some(hull) = self.world.hull(other).filter(|_| other.id != body.id) {
                shortfall = shortfall.max(room + 0.25 * self.margin - hull.max_padding(point));
            }
        });
        shortfall
    }

    /// Returns whether a body of the ship's own kind blocks the straight line to `point`.
    fn is_blocked_by_ship(&self, point: Vec3) -> bool {
        let (body, mut is_blocked_by_ship) = (&self.ship.body, false);
        let (way, room) = (point - body.at, body.radius + self.margin);
        self.world.contacts_near(body.at + 0.5 * way, 0.5 * way.length() + room, |other| {
            is_blocked_by_ship |= other.kind == body.kind
                && other.id != body.id
                && time_to_contact(other.at - body.at, -way, room + other.radius)
                    .is_some_and(|share| share <= 1.0);
        });
        is_blocked_by_ship
    }

    /// Returns whether a hull blocks the straight line to `point`.
    fn is_blocked_by_hull(&self, point: Vec3) -> bool {
        let (body, mut is_blocked_by_hull) = (&self.ship.body, false);
        let (way, padding) = (point - body.at, body.radius + self.margin);
        self.world.contacts_near(body.at + 0.5 * way, 0.5 * way.length() + padding, |other| {
            let hull = self.world.hull(other).filter(|_| other.id != body.id);
            is_blocked_by_hull |= hull.is_some_and(|hull| !is_in_view(&[hull], body.at, point, padding));
        });
        is_blocked_by_hull
    }

    /// Returns whether a slow obstacle lies so near to `point` that a fast approach would be within `horizon`
    /// seconds of hitting it, and so trigger a dodge.
    fn has_obstacle_near(&self, point: Vec3, horizon: f32) -> bool {
        let (ship, mut has_obstacle_near) = (self.ship, false);
        let (direction, distance) = (point - ship.body.at).normalize_and_length();
        let range = horizon * closing_speed(distance, ship.specs.acceleration, 0.0).min(ship.specs.cruise);
        let is_in_line = |other: &Contact| {
            let reach = ship.body.radius + other.radius + self.margin;
            // A distant ship may yet approach along another line, so every obstacle counts.
            distance > NEAR_DISTANCE || time_to_contact(other.at - ship.body.at, -direction, reach).is_some()
        };
        let is_obstacle = |other: &Contact| {
            ship.gives_way_to(other) || other.kind == Kind::BigShip && other.id != ship.body.id
        };
        self.world.contacts_near(point, range + ship.body.radius, |other| {
            has_obstacle_near |= is_obstacle(other)
                && other.velocity.length() < 0.25 * ship.specs.cruise
                && other.at.distance(point) < range + ship.body.radius + other.radius
                && is_in_line(other);
        });
        has_obstacle_near
    }

    /// Finds the first free point in each direction from `centre`, and returns the cheapest. Returns the
    /// ship's position if no point is free.
    fn nearest_free_point(&self, centre: Vec3) -> Vec3 {
        let at = self.ship.body.at;
        let (mut best, mut best_cost) = (at, f32::INFINITY);
        for direction in (at - centre).try_normalize().into_iter().chain(dimensions(self.world).directions())
        {
            let mut out = 0.0;
            for _ in 0..64 {
                let point = centre + direction * out;
                let cost = out + TRAVEL_COST * point.distance(at);
                if cost >= best_cost {
                    break;
                }
                match self.shortfall(point, SPARE_TO_CHOOSE) {
                    ..=0.0 => (best, best_cost) = (point, cost),
                    lacking => out += lacking.max(1.0 + 0.03 * out),
                }
            }
        }
        best
    }
}
