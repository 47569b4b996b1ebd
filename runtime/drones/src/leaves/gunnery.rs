//! Helpers for the attacking leaves: aiming, jinking, and firing with a random spread.

use glam::Vec3;
use sortie::Context;

use super::line_of_fire::ShotPath;
use super::scoring::is_sniper;
use crate::geometry::{Frame, closing_speed, intercept_time, sin_cos};
use crate::view::dimensions;
use crate::{BodyId, Cockpit, Contact, Course, DroneHost, Kind, Ship, Shot, Space, Specs};

/// A charge at a small sniper ends at this share of gun range.
const CHARGE_ENDS: f32 = 0.4;
/// How fast a corkscrew turns, in radians a second.
const CORKSCREW_RATE: f32 = 2.5;
/// The share of the ship's thrust that a corkscrew uses.
const CORKSCREW_THRUST: f32 = 0.9;

/// Returns `course` with the nose on the point where a shot fired in the next step would meet the target.
pub(super) fn aim<H: DroneHost>(cx: &Context<H>, target: &Contact, course: Course) -> Course {
    aim_along(cx, aim_point(cx, target) - cx.agent.ship().body.at, target.velocity, course)
}

/// Does what [`aim`] does, for a target whose [`aim_point`] is at `offset` and moves at `velocity`.
#[inline(always)]
pub(super) fn aim_along<H: DroneHost>(
    cx: &Context<H>,
    offset: Vec3,
    velocity: Vec3,
    course: Course,
) -> Course {
    let (ship, dt) = (cx.agent.ship(), cx.dt());
    let wanted = course.pointing(offset).along_nose(ship, course.velocity_for(ship, dt));
    let wanted = wanted.clamp_length_max(ship.specs.top_speed);
    let velocity = velocity - ship.body.velocity.move_towards(wanted, ship.specs.acceleration * dt);
    let offset = offset + velocity * dt;
    course
        .pointing(offset + velocity * intercept_time(offset, velocity, ship.specs.shot_speed).unwrap_or(0.0))
}

/// Returns the point to shoot at. For a big ship it lies inside the hull, so that a shot at an edge still hits.
#[inline]
pub(super) fn aim_point<H: DroneHost>(cx: &Context<H>, target: &Contact) -> Vec3 {
    let at = cx.agent.ship().body.at;
    cx.world.hull(target).map_or(target.at, |hull| hull.nearest_point_inside(at))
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

/// Returns a corkscrew course towards `target`, if that is a sniper which is still too far off to be hit. The
/// ship is under fire all the way.
#[inline]
pub(super) fn charge<H: DroneHost>(cx: &Context<H>, target: &Contact, range: f32) -> Option<Course> {
    let ship = cx.agent.ship();
    let way = range - ship.specs.gun_range * if target.kind == Kind::Drone { CHARGE_ENDS } else { 1.0 };
    (way > 0.0 && is_sniper(cx, target.id)).then(|| {
        let speed = fighting_speed(ship) + closing_speed(way, ship.specs.acceleration, cx.dt());
        let direction = (target.at - ship.body.at).normalize_or(ship.body.heading);
        corkscrew(cx, direction, speed)
    })
}

/// Returns a tight spiral along `direction`, so that shots from far off miss. In a flat world it is a weave. Ships
/// of one class turn in step.
pub(super) fn corkscrew<H: DroneHost>(cx: &Context<H>, direction: Vec3, speed: f32) -> Course {
    let ship = cx.agent.ship();
    let Specs { top_speed, acceleration, turn_rate, .. } = ship.specs;
    let speed = speed.min(top_speed);
    // The spiral is no wider than the thrust can hold, or than the nose can follow.
    let across = ((CORKSCREW_THRUST * acceleration).min(turn_rate * speed) / CORKSCREW_RATE).min(0.4 * speed);
    let (sin, cos) = sin_cos((cx.time() * f64::from(CORKSCREW_RATE) % std::f64::consts::TAU) as f32);
    let along = speed.min((top_speed * top_speed - across * across).sqrt());
    let spiral = Vec3::new(along, across * sin, across * cos);
    Course::along(ship, Frame::level(ship.body.at, direction).direction_to_world(spiral))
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
    let (off_sin, off_cos) = sin_cos(spread.to_radians() * (cx.random() as f32).sqrt());
    let (round_sin, round_cos) = sin_cos(std::f32::consts::TAU * cx.random() as f32);
    let ((up, right), specs) = (aim.any_orthonormal_pair(), &cx.agent.ship().specs);
    let direction = aim * off_cos + (up * round_sin + right * round_cos) * off_sin;
    let direction = dimensions(cx.world).confine(direction).normalize_or(aim);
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
