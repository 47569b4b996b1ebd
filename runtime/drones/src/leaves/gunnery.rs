//! What the attacking leaves share: where to point, where to stand, and how a shot strays.

use glam::Vec3;
use sortie::Context;

use crate::geometry::{intercept_time, own_side, turn_towards};
use crate::{BodyId, Cockpit, Contact, Course, DroneHost, Kind, Ship, Shot, Space};

/// A hard point is attacked from within this angle of its outward direction, in radians, so that its hull does not shield it.
const OPEN_SKY: f32 = 0.9;

/// `course`, with the nose on the point where a shot in the next step would meet the target.
pub(super) fn aim<H: DroneHost>(cx: &Context<H>, target: &Contact, course: Course) -> Course {
    let (ship, dt) = (cx.agent.ship(), cx.dt());
    let wanted = course.velocity_for(ship, dt).clamp_length_max(ship.specs.top_speed);
    let velocity = target.velocity - ship.body.velocity.move_towards(wanted, ship.specs.acceleration * dt);
    let offset = aim_point(cx, target) - ship.body.at + velocity * dt;
    course.facing(offset + velocity * intercept_time(offset, velocity, ship.specs.shot_speed).unwrap_or(0.0))
}

/// The point to shoot at: a little inside a big ship's nearest surface, so that a shot at an edge still hits.
pub(super) fn aim_point<H: DroneHost>(cx: &Context<H>, target: &Contact) -> Vec3 {
    let at = cx.agent.ship().body.at;
    cx.world.hull(target).map_or(target.at, |hull| hull.nearest_point_inside(at))
}

/// The point `distance` from a big ship or hard point from which this ship has a clear shot.
pub(super) fn firing_position<H: DroneHost>(cx: &Context<H>, target: &Contact, distance: f32) -> Vec3 {
    let Contact { id, at, .. } = cx.agent.ship().body;
    let mark = cx.world.mark(target, at);
    let outward = (at - mark).normalize_or(target.up);
    match target.kind {
        Kind::HardPoint => {
            mark + turn_towards(
                target.heading,
                target.up,
                (outward + 0.8 * own_side(id)).normalize_or(outward),
                OPEN_SKY,
            ) * distance
        }
        _ => mark + outward * distance,
    }
}

/// Turns the nose to `direction`. Until it is there the ship flies on along it, more slowly to tighten
/// the turn, and only then at `velocity`.
pub(super) fn wheel(ship: &Ship, direction: Vec3, velocity: Vec3) -> Course {
    let (heading, speed) = (ship.body.heading, velocity.length());
    let lined_up = direction.dot(heading).clamp(0.0, 1.0);
    let way = (heading * speed).lerp(velocity, lined_up).normalize_or(heading);
    Course::along(ship, way * speed * (0.6 + 0.4 * lined_up)).facing(direction)
}

/// Whether the ship can fire now.
pub(super) fn gun_is_ready<H: DroneHost>(cx: &Context<H>) -> bool {
    let ship = cx.agent.ship();
    ship.gun_ready && ship.ammo > 0 && !ship.body.disabled && !cx.agent.pilot().controls.gear_down
}

/// Fires along the heading, off by a random angle that is spread evenly over a disc of `spread` degrees.
pub(super) fn fire<H: DroneHost>(cx: &mut Context<H>, target: Option<BodyId>, spread: f32) {
    let (off_sin, off_cos) = (spread.to_radians() * (cx.random() as f32).sqrt()).sin_cos();
    let (round_sin, round_cos) = (std::f32::consts::TAU * cx.random() as f32).sin_cos();
    let (ship, pilot) = cx.agent.split();
    let direction =
        ship.body.frame().direction_to_world(Vec3::new(off_cos, off_sin * round_sin, off_sin * round_cos));
    pilot.controls.fire = Some(Shot { direction, target });
}
