//! The parts of a firing pass: finding a clear line, running in, and drawing off again.
//!
//! A gun points along the nose, and a ship flies where it points. So a ship cannot both hold its range from a target
//! that stands its ground, and keep shooting at it, unless it parks. Instead it runs in, breaks off, flies straight
//! for a while, and comes round again.

use arrayvec::ArrayVec;
use glam::Vec3;
use sortie::Context;

use super::gunnery::{aim_along, aim_point, fighting_speed};
use super::line_of_fire::ShotPath;
use crate::geometry::{insert_ranked, turn_towards};
use crate::pilot::Extension;
use crate::view::dimensions;
use crate::{BodyId, Cockpit, Contact, Course, DroneHost, Kind, Ship, Space};

/// A run breaks off at least this many seconds from its target, before a dodge would spoil the aim.
pub(super) const PULL_UP_TIME: f32 = 2.3;
/// A run at a hard point may start where the cosine of the angle to its outward direction is above this (63°), so
/// that the hull does not shield it.
const HARD_POINT_COSINE: f32 = 0.45;
/// A ship that is outside that cone makes for this many radians from the outward direction.
const HARD_POINT_APPROACH: f32 = 0.7;
/// The room that a ship wants around its line of fire, in metres.
const LINE_PADDING: f32 = 12.0;
/// A ship whose line of fire is blocked flies to a point about this many radians round its target.
const SIDESTEP_ANGLE: f32 = 0.4;
/// A blocked ship tries another direction round its target after this many seconds.
const SIDESTEP_TIME: f64 = 20.0;
/// The gap between two small ships as they pass, in metres. It is wider than the margins that set off a dodge.
pub(super) const PASSING_GAP: f32 = 12.0;
/// Friends that run at one target edge apart when the gap between them is under this many metres.
const ELBOW_ROOM: f32 = 40.0;
/// The radius of the widest turn onto a target, as a share of the range.
const TURNING_RADIUS_SHARE: f32 = 0.5;

/// Returns the distance between the centres of two small ships as they pass.
#[inline]
pub(super) fn passing_distance(ship: &Ship, target: &Contact) -> f32 {
    ship.body.radius + target.radius + PASSING_GAP
}

/// Returns a course that leads round a big ship or hard point, `distance` from it, to where a run can start. Returns
/// `None` if the ship has a clear line already, or if the target is small.
#[inline]
pub(super) fn way_round<H: DroneHost>(cx: &Context<H>, target: &Contact, distance: f32) -> Option<Course> {
    if target.kind == Kind::Drone {
        return None;
    }
    let (ship, dimensions) = (cx.agent.ship(), dimensions(cx.world));
    let mark = cx.world.mark(target, ship.body.at);
    let is_screened = |from| {
        let line = ShotPath::to(cx.world, from, target, ship.specs.shot_speed);
        line.is_screened(cx.world, &ship.body, target.id, LINE_PADDING + ship.body.radius)
    };
    let mut outward = (ship.body.at - mark).normalize_or(target.heading);
    if target.kind == Kind::HardPoint && outward.dot(target.heading) < HARD_POINT_COSINE {
        outward = turn_towards(target.heading, target.up, outward, HARD_POINT_APPROACH);
    } else if !is_screened(ship.body.at) {
        return None;
    }
    if is_screened(mark + outward * distance) {
        let attempt = BodyId(ship.body.id.0.wrapping_add(7 * (cx.time() / SIDESTEP_TIME) as u64));
        // A direction that is crossed with the line keeps leading the same way round, as the line turns.
        let axis = dimensions.axis_from_id(attempt);
        outward = (outward + SIDESTEP_ANGLE * axis.cross(outward).normalize_or_zero()).normalize_or(outward);
    }
    let speed = ship.specs.cruise + target.velocity.length();
    Some(Course::to(mark + outward * distance, speed).moving(target.velocity))
}

/// Returns a course at `target`, with the nose on the point where a shot would meet it. The ship slips a little to
/// the side of a small target, so that it would fly past without a dodge.
#[inline(always)]
pub(super) fn run_in<H: DroneHost>(cx: &Context<H>, target: &Contact, speed: f32) -> Course {
    let (ship, body) = (cx.agent.ship(), &cx.agent.ship().body);
    let offset = aim_point(cx, target) - body.at;
    let (sight_line, range) = (offset.normalize_or(body.heading), offset.length());
    // The nose must come round well before the ship arrives, and then keep up with a small target as it goes by.
    let (off_the_nose, tangential) =
        (sight_line.distance(body.heading).max(1e-3), range * ship.specs.turn_rate);
    let mut speed = speed.min(tangential * TURNING_RADIUS_SHARE.max(0.25 / off_the_nose));
    if target.kind == Kind::Drone {
        let fastest_closing = 0.7 * tangential * range / passing_distance(ship, target);
        speed = speed.min(target.velocity.dot(sight_line).max(0.0) + fastest_closing);
    }
    let mut velocity = sight_line * speed;
    // A ship that is still coming round has no line to slip from. The slip fades in, as a step would shake the ship.
    let lined_up = sight_line.dot(body.heading).max(0.0);
    if target.kind == Kind::Drone {
        let closing = (speed - target.velocity.dot(sight_line)).max(0.0);
        let slip = (closing * passing_distance(ship, target) / range.max(1.0)).min(0.4 * speed);
        velocity += passing_side(cx, target, sight_line) * slip * lined_up;
    }
    if lined_up > 0.0 && cx.world.pursuers(target.id) > 1 {
        velocity += elbow_room(cx, target.id).reject_from_normalized(sight_line).clamp_length_max(0.4)
            * speed
            * lined_up;
    }
    aim_along(cx, offset, target.velocity, Course::along(ship, velocity))
}

/// Returns a push away from the nearest friends that are after `target` too, as a share of the ship's speed. They
/// all fly towards one point, and without this would spend the run dodging each other.
fn elbow_room<H: DroneHost>(cx: &Context<H>, target: BodyId) -> Vec3 {
    let (body, mut pushes) = (&cx.agent.ship().body, ArrayVec::<((f32, BodyId), Vec3), 3>::new());
    cx.world.pursuers_near(target, body.at, body.radius + ELBOW_ROOM, |other| {
        let (away, distance) = (body.at - other.at).normalize_and_length();
        let gap = distance - body.radius - other.radius;
        if gap < ELBOW_ROOM && other.kind == Kind::Drone && other.is_friend_of(body) {
            // A sum in the order of the search would round differently on another index.
            insert_ranked(&mut pushes, ((gap, other.id), away * (1.0 - gap / ELBOW_ROOM)), |push| push.0);
        }
    });
    0.6 * pushes.iter().map(|push| push.1).sum::<Vec3>()
}

/// Returns the side on which the ship is passing `target` already. The target finds the opposite side.
#[inline]
fn passing_side<H: DroneHost>(cx: &Context<H>, target: &Contact, sight_line: Vec3) -> Vec3 {
    dimensions(cx.world).across(sight_line, cx.agent.ship().body.velocity - target.velocity)
}

/// Returns how to fly past a small target that is `range` away, and on for about `room` metres.
pub(super) fn fly_past<H: DroneHost>(cx: &Context<H>, target: &Contact, range: f32, room: f32) -> Extension {
    let (ship, body) = (cx.agent.ship(), &cx.agent.ship().body);
    let sight_line = (target.at - body.at).normalize_or(body.heading);
    let ahead = sight_line.dot(body.heading).max(0.0);
    let away =
        dimensions(cx.world).across(body.heading, passing_side(cx, target, sight_line) * ahead - sight_line);
    extension(cx, (body.heading + 0.4 * away).normalize(), ahead * range / fighting_speed(ship), room)
}

/// Returns how to turn away from a target that is too big or too far off to fly past, and go on for about `room`
/// metres. The side is random, so that one run does not follow the line of the last.
pub(super) fn turn_away<H: DroneHost>(cx: &Context<H>, target: &Contact, room: f32) -> Extension {
    /// The angle between the line of sight and the way out, in radians.
    const TURN: f32 = 2.4;
    let (ship, body) = (cx.agent.ship(), &cx.agent.ship().body);
    let outward = (body.at - cx.world.mark(target, body.at)).normalize_or(-body.heading);
    let mut hint = Vec3::from([(); 3].map(|()| cx.random() as f32 - 0.5));
    if target.kind == Kind::HardPoint {
        hint += target.heading;
    }
    let direction = (outward + dimensions(cx.world).across(outward, hint)).normalize_or(outward);
    extension(cx, direction, TURN / ship.specs.turn_rate, room)
}

/// Returns an extension that lasts for `delay` seconds, and then for a random part of `room`. Two ships that
/// always turned back together would only ever meet head-on.
fn extension<H: DroneHost>(cx: &Context<H>, direction: Vec3, delay: f32, room: f32) -> Extension {
    /// The longest extension in seconds, for a ship that can hardly move or turn.
    const LONGEST: f32 = 30.0;
    let (speed, specs) = (fighting_speed(cx.agent.ship()), &cx.agent.ship().specs);
    // A ship that turns slowly needs more room to line up again.
    let room = room.max((1.5 * speed / specs.turn_rate).min(specs.gun_range));
    let seconds = (delay + (0.4 + 0.6 * cx.random() as f32) * room / speed).min(LONGEST);
    Extension { velocity: direction * speed, until: cx.time() + f64::from(seconds) }
}
