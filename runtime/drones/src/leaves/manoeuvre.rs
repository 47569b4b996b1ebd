//! What both kinds of avoidance share: fly the remembered course, as nearly as is safe.

use glam::Vec3;
use sortie::{Context, Status};

use crate::berth::Berth;
use crate::geometry::{Clearance, Dodge, time_to_contact};
use crate::{BodyId, Cockpit, Contact, Course, DroneHost, Ship, Space, Threat};

/// The course that avoidance interrupted. A ship that has had none yet makes for its goal, or goes straight on.
pub(super) fn course<H: DroneHost>(cx: &mut Context<H>) -> Course {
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

/// The first sphere to come within the clearance of the ship, of those that it gives way to.
#[inline]
pub(super) fn soonest_threat<H: DroneHost>(cx: &Context<H>, clearance: Clearance) -> Option<Threat> {
    let (ship, quarry) = (cx.agent.ship(), cx.agent.pilot().quarry);
    if !ship.is_big() && quarry.is_none() {
        return cx.world.soonest_threat(ship, clearance);
    }
    let (body, mut soonest) = (&ship.body, None);
    let mut heed = |other: &Contact| {
        let reach = body.radius + other.radius + clearance.margin;
        let seconds = time_to_contact(other.at - body.at, other.velocity - body.velocity, reach);
        if let Some(seconds) = seconds.filter(|&seconds| seconds <= clearance.horizon)
            && ship.gives_way_to(other)
            && Some(other.id) != quarry
        {
            Threat { id: other.id, seconds }.keep_soonest(&mut soonest);
        }
    };
    cx.world.spheres_near(ship, clearance, &mut heed);
    cx.world.big_ships_near(ship, clearance, &mut heed);
    soonest
}

/// Sets the controls to the safe velocity that is nearest to the course, or to its detour, and
/// notes the sphere that is most in the way. Gives the velocity that the ship would rather fly.
pub(super) fn steer_clear<H: DroneHost>(cx: &mut Context<H>, clearance: Clearance) -> Vec3 {
    review_berth(cx, clearance);
    let (mut course, now, dt, world) = (course(cx), cx.time(), cx.dt(), cx.world);
    let (ship, pilot) = cx.agent.split();
    course.at = course.destination(now);
    if let Some(detour) = pilot.detour
        && let Some(big_ship) = world.contact(detour.hull)
    {
        (course.at, course.velocity) = (big_ship.frame().to_world(detour.waypoint), big_ship.velocity);
        (course.facing, course.easing) = (None, 0.0);
    }
    let wanted = course.velocity_for(ship, dt);
    let escape = pilot.stall.escape(ship, wanted, now, dt);
    let (velocity, in_the_way) = safest(world, ship, pilot.quarry, escape.unwrap_or(wanted), clearance, dt);
    pilot.controls.velocity = Some(velocity);
    // The nose stays on course while the ship side-slips, so that a leader's dodge does not swing its whole V.
    (pilot.controls.heading, pilot.controls.turn_rate) = (course.heading(ship, wanted, dt), course.turn_rate);
    pilot.threat = in_the_way.or(pilot.threat.filter(|_| escape.is_some()));
    wanted
}

/// A dodge near a goal may be with the very ship that has taken it, so the course follows the berth.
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

/// The safe velocity that is nearest to `wanted`, and the sphere that is most in the way.
#[inline]
pub(super) fn safest(
    world: &(impl Space + ?Sized),
    ship: &Ship,
    quarry: Option<BodyId>,
    wanted: Vec3,
    clearance: Clearance,
    dt: f32,
) -> (Vec3, Option<Threat>) {
    let mut dodge = Dodge::new(ship, wanted, clearance);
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
    (if ship.is_big() { velocity.clamp_length_max(ship.specs.cruise) } else { velocity }, threat)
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
    let is_big = cx.agent.ship().is_big();
    let is_of_sort = cx.world.contact(threat.id).is_none_or(|other| is_big || other.is_sphere()) == is_sphere;
    is_of_sort.then_some(threat)
}
