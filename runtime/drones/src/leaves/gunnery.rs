//! Helpers for the attacking leaves: aiming, choosing a firing position, and firing with a random spread.

use glam::Vec3;
use sortie::Context;

use super::line_of_fire::ShotPath;
use super::scoring::is_sniper;
use crate::geometry::{Frame, closing_speed, direction_from_id, intercept_time, turn_towards};
use crate::{BodyId, Cockpit, Contact, Course, DroneHost, Kind, Ship, Shot, Space};

/// A hard point is attacked from within this many radians of its outward direction, so that the hull does not
/// shield it.
const HARD_POINT_CONE: f32 = 0.9;
/// The room that a ship wants around its line of fire, in metres.
const LINE_PADDING: f32 = 12.0;
/// A ship whose line of fire is blocked flies to a point this many radians round its target.
const SIDESTEP_ANGLE: f32 = 0.4;
/// A blocked ship tries another direction round its target after this many seconds.
const SIDESTEP_TIME: f64 = 20.0;
/// The share of its turn rate that a ship may spend on keeping its nose on the target.
const TRACKING_SHARE: f32 = 0.6;
/// The widest circle that a ship turns in, as a share of its gun range.
const TURNING_CIRCLE: f32 = 0.2;
/// A charge at a small sniper ends at this share of gun range.
const CHARGE_ENDS: f32 = 0.4;
/// How fast a corkscrew turns, in radians a second.
const CORKSCREW_RATE: f32 = 2.5;
/// The share of the ship's thrust that a corkscrew uses.
const CORKSCREW_THRUST: f32 = 0.9;

/// Returns `course` with the nose on the point where a shot fired in the next step would meet the target.
pub(super) fn aim<H: DroneHost>(cx: &Context<H>, target: &Contact, course: Course) -> Course {
    let (ship, dt) = (cx.agent.ship(), cx.dt());
    let wanted = course.velocity_for(ship, dt).clamp_length_max(ship.specs.top_speed);
    let velocity = target.velocity - ship.body.velocity.move_towards(wanted, ship.specs.acceleration * dt);
    let offset = aim_point(cx, target) - ship.body.at + velocity * dt;
    course.facing(offset + velocity * intercept_time(offset, velocity, ship.specs.shot_speed).unwrap_or(0.0))
}

/// Returns the point to shoot at. For a big ship it lies inside the hull, so that a shot at an edge still hits.
pub(super) fn aim_point<H: DroneHost>(cx: &Context<H>, target: &Contact) -> Vec3 {
    let at = cx.agent.ship().body.at;
    cx.world.hull(target).map_or(target.at, |hull| hull.nearest_point_inside(at))
}

/// Returns a point to fire from, `distance` from a big ship or hard point. While the line of fire is blocked,
/// the point is shifted sideways, which leads the ship round the target.
pub(super) fn firing_position<H: DroneHost>(cx: &Context<H>, target: &Contact, mut distance: f32) -> Vec3 {
    let ship = cx.agent.ship();
    let mark = cx.world.mark(target, ship.body.at);
    if ship.is_big() {
        distance = distance.max(1.1 * (ship.body.radius + target.radius) - mark.distance(target.at));
    }
    let place = |outward| match target.kind {
        Kind::HardPoint => {
            mark + turn_towards(target.heading, target.up, outward, HARD_POINT_CONE) * distance
        }
        _ => mark + outward * distance,
    };
    let outward = (ship.body.at - mark).normalize_or(target.up);
    let line = ShotPath::to(cx.world, place(outward), target, ship.specs.shot_speed);
    if ship.is_big()
        || line.obstruction(cx.world, &ship.body, target.id, LINE_PADDING + ship.body.radius).is_none()
    {
        return place(outward);
    }
    let axis = direction_from_id(BodyId(ship.body.id.0.wrapping_add(7 * (cx.time() / SIDESTEP_TIME) as u64)));
    place((outward + SIDESTEP_ANGLE * axis.cross(outward).normalize_or_zero()).normalize_or(outward))
}

/// Returns a friend, hull or asteroid that comes within `padding` of the line from the ship to `target`.
pub(super) fn obstruction<H: DroneHost>(cx: &Context<H>, target: &Contact, padding: f32) -> Option<BodyId> {
    let ship = cx.agent.ship();
    ShotPath::to(cx.world, ship.body.at, target, ship.specs.shot_speed)
        .obstruction(cx.world, &ship.body, target.id, padding)
}

/// Returns the cruising speed, limited so that the ship can stop within a quarter of its gun range.
#[inline]
pub(super) fn fighting_speed(ship: &Ship) -> f32 {
    let specs = &ship.specs;
    specs.cruise.min((0.5 * specs.acceleration * specs.gun_range).sqrt())
}

/// Returns the velocity to fly while the nose turns to `direction`. The ship starts along its nose, slowed to
/// tighten the turn, and blends into `velocity` as it lines up.
#[inline]
pub(super) fn turning_velocity(ship: &Ship, direction: Vec3, velocity: Vec3) -> Vec3 {
    let (heading, speed) = (ship.body.heading, velocity.length());
    let lined_up = direction.dot(heading).clamp(0.0, 1.0);
    let way = (heading * speed).lerp(velocity, lined_up).normalize_or(heading);
    let turning = (0.6 * speed).min(ship.specs.turn_rate * TURNING_CIRCLE * ship.specs.gun_range);
    way * (turning + (speed - turning) * lined_up)
}

/// Returns `velocity` with its sideways part limited, so that the nose can turn fast enough to follow `target`.
#[inline]
pub(super) fn limit_to_trackable(ship: &Ship, target: &Contact, velocity: Vec3) -> Vec3 {
    let (sight_line, range) = (target.at - ship.body.at).normalize_and_length();
    let across = (velocity - target.velocity).reject_from_normalized(sight_line);
    velocity - across + across.clamp_length_max(TRACKING_SHARE * ship.specs.turn_rate * range)
}

/// Returns a corkscrew course towards `target`, if that is a sniper which is still too far off to be hit. The
/// ship is under fire all the way.
#[inline]
pub(super) fn charge<H: DroneHost>(cx: &Context<H>, target: &Contact, range: f32) -> Option<Course> {
    let ship = cx.agent.ship();
    let way = range - ship.specs.gun_range * if target.kind == Kind::Drone { CHARGE_ENDS } else { 1.0 };
    (way > 0.0 && is_sniper(cx, target.id)).then(|| {
        let speed = fighting_speed(ship) + closing_speed(way, ship.specs.acceleration, cx.dt());
        let direction = (target.at - ship.body.at).normalize_or(ship.body.heading);
        corkscrew(ship, direction, speed, cx.time())
    })
}

/// Returns a tight spiral along `direction`, so that shots from far off miss. Ships of one class turn in step.
pub(super) fn corkscrew(ship: &Ship, direction: Vec3, speed: f32, now: f64) -> Course {
    let top_speed = ship.specs.top_speed;
    let across = (CORKSCREW_THRUST * ship.specs.acceleration / CORKSCREW_RATE).min(0.5 * top_speed);
    let (sin, cos) = ((now * f64::from(CORKSCREW_RATE) % std::f64::consts::TAU) as f32).sin_cos();
    let frame = Frame::level(ship.body.at, direction);
    let along = speed.min((top_speed * top_speed - across * across).sqrt());
    Course::along(ship, frame.direction_to_world(Vec3::new(along, across * sin, across * cos)))
        .facing(direction)
}

/// Returns whether the ship can fire now.
pub(super) fn gun_is_ready<H: DroneHost>(cx: &Context<H>) -> bool {
    let ship = cx.agent.ship();
    ship.gun_ready && ship.ammo > 0 && !ship.body.disabled && !cx.agent.pilot().controls.gear_down
}

/// Fires along the heading, unless the shot would hit something that it must not. Returns whether the ship fired.
pub(super) fn fire<H: DroneHost>(cx: &mut Context<H>, target: Option<&Contact>, spread: f32) -> bool {
    let body = &cx.agent.ship().body;
    let shot = safe_shot(cx, body, body.at, body.heading, target, spread);
    cx.agent.split().1.controls.fire = shot;
    shot.is_some()
}

/// Returns a shot from `from` along `aim`, with a random error spread evenly over a disc of `spread` degrees.
/// Returns `None` if something is in the way of that shot.
pub(super) fn safe_shot<H: DroneHost>(
    cx: &Context<H>,
    shooter: &Contact,
    from: Vec3,
    aim: Vec3,
    target: Option<&Contact>,
    spread: f32,
) -> Option<Shot> {
    let (off_sin, off_cos) = (spread.to_radians() * (cx.random() as f32).sqrt()).sin_cos();
    let (round_sin, round_cos) = (std::f32::consts::TAU * cx.random() as f32).sin_cos();
    let ((up, right), specs) = (aim.any_orthonormal_pair(), &cx.agent.ship().specs);
    let direction = aim * off_cos + (up * round_sin + right * round_cos) * off_sin;
    let velocity = shooter.velocity + direction * specs.shot_speed;
    let path = ShotPath { from, velocity, seconds: specs.gun_range / specs.shot_speed };
    match path.hazard(cx.world, shooter, target) {
        Some(id) => {
            cx.explain(|| format!("holds fire: {id} is in the way"));
            None
        }
        None => Some(Shot { direction, target: target.map(|target| target.id) }),
    }
}
