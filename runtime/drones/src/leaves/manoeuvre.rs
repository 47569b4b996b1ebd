//! The steering that `Evade` and `SkirtHull` share: flies the interrupted course as closely as is safe.
//!
//! A dodge pre-empts the task that was flying the ship, so it reads that task's course from the pilot. Each
//! tick it works out the velocity that the course wants, replaces it during a detour or an escape from a dead
//! end, and asks [`Dodge`] for the nearest safe velocity.
//!
//! A dodge that ran until the way was clear could keep the rest of the tree from ever choosing a better
//! course. So a long dodge fails for one tick, and then resumes: see [`dodge_status`].

use glam::Vec3;
use sortie::{Context, Status};

use crate::berth::Berth;
use crate::geometry::{Clearance, Dodge, time_to_contact};
use crate::helm::creep_speed;
use crate::view::dimensions;
use crate::{BodyId, Cockpit, Contact, Course, DroneHost, Duty, Ship, Space, Threat};

/// Returns the course that avoidance interrupted. A ship with no course yet flies to its goal, or straight on.
pub(super) fn interrupted_course<H: DroneHost>(cx: &mut Context<H>) -> Course {
    let now = cx.time();
    let (ship, pilot) = cx.agent.split();
    *pilot.course.get_or_insert_with(|| match ship.goal {
        Some(goal) => Course::to(goal, ship.specs.cruise),
        None => Course {
            since: now,
            ..Course::to(ship.body.at, ship.body.velocity.length()).moving(ship.body.velocity)
        },
    })
}

/// Returns the first body to come within the clearance, among those that the ship avoids as spheres.
#[inline]
pub(super) fn soonest_threat<H: DroneHost>(cx: &Context<H>, clearance: Clearance) -> Option<Threat> {
    let (ship, quarry) = (cx.agent.ship(), cx.agent.pilot().quarry);
    if !ship.is_big() && quarry.is_none() {
        return cx.world.soonest_threat(ship, clearance);
    }
    let (body, mut soonest) = (&ship.body, None);
    let mut visit = |other: &Contact| {
        let reach = body.radius + other.radius + clearance.margin;
        let seconds = time_to_contact(other.at - body.at, other.velocity - body.velocity, reach);
        if let Some(seconds) = seconds.filter(|&seconds| seconds <= clearance.horizon)
            && ship.gives_way_to(other)
            && Some(other.id) != quarry
        {
            Threat { id: other.id, seconds }.keep_soonest(&mut soonest);
        }
    };
    cx.world.spheres_near(ship, clearance, &mut visit);
    cx.world.big_ships_near(ship, clearance, &mut visit);
    soonest
}

/// Sets the controls to the safe velocity that is nearest to the course or its detour, and records the most
/// urgent sphere as the pilot's threat. Returns the velocity that the ship would fly with nothing in the way.
pub(super) fn steer_clear<H: DroneHost>(cx: &mut Context<H>, clearance: Clearance) -> Vec3 {
    review_berth(cx, clearance);
    let (mut course, now, dt, world) = (interrupted_course(cx), cx.time(), cx.dt(), cx.world);
    let (ship, pilot) = cx.agent.split();
    course.at = course.destination(now);
    if let Some(detour) = pilot.detour
        && let Some(big_ship) = world.contact(detour.hull)
    {
        (course.at, course.velocity) = (big_ship.frame().to_world(detour.waypoint), big_ship.velocity);
        (course.facing, course.easing) = (None, 0.0);
    }
    let mut course = course.confined(dimensions(world));
    let mut wanted = course.velocity_for(ship, dt);
    // A dogfight is full of hard turns. A dodge that cut across one would brake to a crawl in the thick of it.
    if pilot.duty == Duty::Attacking && pilot.detour.is_none() && !course.slides {
        course.facing = None;
        wanted = course.along_nose(ship, wanted);
    }
    let escape = pilot.stall.escape(ship, wanted, course.velocity, now, dt, dimensions(world));
    let (velocity, in_the_way) =
        safest_velocity(world, ship, pilot.quarry, escape.unwrap_or(wanted), clearance, dt);
    pilot.controls.velocity = Some(velocity);
    // The nose follows the dodge. A ship that only edges aside keeps it on course, as does a hull, which would
    // sweep through whatever is beside it.
    let is_turning_away = !ship.is_big() && velocity.length() > creep_speed(ship);
    course.facing = course.facing.filter(|_| !is_turning_away);
    course.turn(ship, if is_turning_away { velocity } else { wanted }, dt, &mut pilot.controls);
    pilot.threat = in_the_way.or(pilot.threat.filter(|_| escape.is_some()));
    wanted
}

/// Keeps the berth and the course up to date during a dodge, as the ship being dodged may have taken the berth.
#[inline]
fn review_berth<H: DroneHost>(cx: &mut Context<H>, clearance: Clearance) {
    let (now, world) = (cx.time(), cx.world);
    let (ship, pilot) = cx.agent.split();
    if pilot.detour.is_none() {
        pilot.margin = clearance.margin;
    }
    let Some(old) = pilot.berth else { return };
    let new = Berth::find(world, (ship, pilot), old.goal, true, now);
    pilot.berth = Some(new);
    if let Some(course) = &mut pilot.course {
        course.easing = new.easing;
        if new.at != old.at {
            course.at = new.at;
        }
    }
}

/// Returns the safe velocity that is nearest to `wanted`, and the first sphere in the way.
#[inline]
pub(super) fn safest_velocity(
    world: &(impl Space + ?Sized),
    ship: &Ship,
    quarry: Option<BodyId>,
    wanted: Vec3,
    clearance: Clearance,
    dt: f32,
) -> (Vec3, Option<Threat>) {
    let mut dodge = Dodge::new(ship, wanted, clearance, dimensions(world));
    world.spheres_near(ship, clearance, |other| {
        if other.is_sphere() && ship.gives_way_to(other) && Some(other.id) != quarry {
            dodge.add_sphere(other);
        }
    });
    world.big_ships_near(ship, clearance, |other| {
        match world.hull(other).filter(|_| other.id != ship.body.id && Some(other.id) != quarry) {
            Some(_) if ship.is_big() => dodge.add_sphere(other),
            Some(hull) => dodge.add_hull(other.id, &hull),
            None => {}
        }
    });
    let (velocity, threat) = dodge.solve(dt);
    let velocity = dimensions(world).confine(velocity);
    (if ship.is_big() { velocity.clamp_length_max(ship.specs.cruise) } else { velocity }, threat)
}

/// Returns the status of a dodge that started at `began`, which is success once the way is clear.
///
/// After `rethink` seconds the dodge fails, which gives the rest of the tree this tick to change the course.
/// The controls stay safe meanwhile, and the threat is remembered, so the dodge resumes in the next tick.
pub(super) fn dodge_status<H: DroneHost>(cx: &mut Context<H>, began: f64, rethink: f64) -> Status {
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

/// Returns the threat of an unfinished dodge, if it is a sphere and `is_sphere` is set, or a hull and it is not.
#[inline]
pub(super) fn ongoing_threat<H: DroneHost>(cx: &Context<H>, is_sphere: bool) -> Option<Threat> {
    let threat = cx.agent.pilot().threat?;
    let is_big = cx.agent.ship().is_big();
    let is_wanted_kind =
        cx.world.contact(threat.id).is_none_or(|other| is_big || other.is_sphere()) == is_sphere;
    is_wanted_kind.then_some(threat)
}
