//! What both kinds of avoidance share: fly the remembered course, as nearly as is safe.

use glam::Vec3;
use sortie::{Context, Status};

use crate::geometry::{Clearance, Dodge, arrive};
use crate::{Cockpit, Course, DroneHost, Space, Threat};

/// The course that avoidance interrupted. A ship that has had none yet makes for its goal, or goes straight on.
pub(super) fn course<H: DroneHost>(cx: &mut Context<H>) -> Course {
    let (ship, pilot) = cx.agent.split();
    *pilot.course.get_or_insert_with(|| match ship.goal {
        Some(goal) => Course::to(goal, ship.specs.cruise),
        None => Course::along(ship, ship.body.velocity),
    })
}

/// Sets the controls to the safe velocity that is nearest to the course, or to its detour, and
/// notes the sphere that is most in the way. Gives the velocity that the ship would rather fly.
pub(super) fn steer_clear<H: DroneHost>(cx: &mut Context<H>, clearance: Clearance) -> Vec3 {
    let (mut course, now, dt, world) = (course(cx), cx.time(), cx.dt(), cx.world);
    let (ship, pilot) = cx.agent.split();
    let (mut destination, mut drift) = (course.destination(now), course.velocity);
    if let Some(detour) = pilot.detour
        && let Some(big_ship) = world.contact(detour.hull)
    {
        (destination, drift) = (big_ship.frame().to_world(detour.waypoint), big_ship.velocity);
        course.facing = None;
    }
    let wanted = arrive(destination - ship.body.at, drift, course.speed, ship.specs.acceleration, dt);

    let escape = pilot.stall.escape(ship, wanted, now, dt);

    let mut dodge = Dodge::new(ship, escape.unwrap_or(wanted), clearance);
    world.spheres_near(ship, clearance, |other| {
        if other.is_sphere() && other.id != ship.body.id {
            dodge.add_sphere(other);
        }
    });
    world.big_ships_near(ship, clearance, |other| {
        if let Some(hull) = world.hull(other).filter(|_| other.id != ship.body.id) {
            dodge.add_hull(other.id, &hull);
        }
    });
    let (velocity, in_the_way) = dodge.solve(dt);
    pilot.controls.velocity = Some(velocity);
    // The nose stays on course while the ship side-slips, so that a leader's dodge does not swing its whole V.
    pilot.controls.heading = course.heading(ship, wanted, dt);
    pilot.threat = in_the_way.or(pilot.threat.filter(|_| escape.is_some()));
    wanted
}

/// Succeeds when the way is clear. After `rethink` seconds it fails, which gives the rest of the tree
/// this tick to change the course. The controls stay safe meanwhile, and the threat is remembered,
/// so the manoeuvre goes on in the next tick.
pub(super) fn outcome<H: DroneHost>(cx: &mut Context<H>, began: f64, rethink: f64) -> Status {
    if cx.agent.pilot().threat.is_none() {
        cx.agent.split().1.stall.release();
        Status::Success
    } else if cx.has_passed(began, rethink) {
        cx.agent.split().1.rethought_at = Some(cx.time());
        Status::Failure
    } else {
        Status::Running
    }
}

/// The threat of a manoeuvre that is not over, if it is of the asked sort.
#[inline]
pub(super) fn unfinished<H: DroneHost>(cx: &Context<H>, is_sphere: bool) -> Option<Threat> {
    let threat = cx.agent.pilot().threat?;
    let is_of_sort = cx.world.contact(threat.id).map_or(is_sphere, |other| other.is_sphere() == is_sphere);
    is_of_sort.then_some(threat)
}
