//! What a ship's stance lets it do. The leaves ask here, so every tree obeys.

use glam::Vec3;
use sortie::Context;

use super::scoring::is_sniper;
use super::travel::ALIGN_DISTANCE;
use crate::geometry::time_to_contact;
use crate::{Cockpit, Contact, Course, DroneHost, Space, Stance};

/// How far from its post a defensive ship may steer, in metres. The rest of the stance's 800 m is left for dodges.
const LEASH: f32 = 700.0;
/// A defensive ship may attack enemies this share of its gun range beyond [`LEASH`].
const REACH: f32 = 0.5;
/// The time constant with which a destination moves along the leash, in seconds.
const EASING_TIME: f32 = 0.25;

/// Returns the position and velocity of the point that a defensive ship stays near: the ship of its mission,
/// or else the pilot's post.
pub(super) fn post<H: DroneHost>(cx: &Context<H>) -> (Vec3, Vec3) {
    let ship = cx.agent.ship();
    match ship.mission.and_then(|id| cx.world.contact(id)) {
        Some(mission) => (mission.at, mission.velocity),
        None => (cx.agent.pilot().post.unwrap_or(ship.body.at), Vec3::ZERO),
    }
}

/// Returns whether the ship's stance lets it attack `enemy`.
#[inline(always)]
pub(super) fn allows<H: DroneHost>(cx: &Context<H>, enemy: &Contact) -> bool {
    match cx.agent.ship().stance {
        Stance::Aggressive => true,
        Stance::Defensive => threatens_post(cx, enemy),
        Stance::Passive => false,
    }
}

/// Returns whether a defensive ship can attack `enemy` from within its leash, or has been sniped by it.
#[inline(never)]
fn threatens_post<H: DroneHost>(cx: &Context<H>, enemy: &Contact) -> bool {
    let (post, _) = post(cx);
    cx.world.mark(enemy, post).distance(post) <= LEASH + REACH * cx.agent.ship().specs.gun_range
        || is_sniper(cx, enemy.id)
}

/// Returns whether the ship is as far from its post as its stance lets it go.
pub(super) fn is_at_leash_limit<H: DroneHost>(cx: &Context<H>) -> bool {
    let ship = cx.agent.ship();
    ship.stance == Stance::Defensive && post(cx).0.distance(ship.body.at) > 0.97 * LEASH
}

/// Returns `course` limited to [`LEASH`] from the post: cut short at that boundary, or bent along it.
pub(super) fn leashed<H: DroneHost>(cx: &mut Context<H>, course: Course) -> Course {
    let (ship, pilot) = cx.agent.split();
    let at = ship.body.at;
    pilot.post.get_or_insert(at);
    let (post, velocity) = post(cx);
    if course.at.distance(post) <= LEASH && at.distance(post) <= LEASH {
        return course;
    }
    let edge =
        time_to_contact(post - course.at, course.at - at, LEASH).filter(|_| at.distance(post) < 0.9 * LEASH);
    let at =
        edge.map_or(post + (course.at - post).clamp_length_max(LEASH), |share| course.at.lerp(at, share));
    // Bending turns a slight change in a run's direction into a large move of a destination that is near. The run
    // depends on the ship's own heading and velocity, so a destination that moved at once would overcorrect them on
    // every step, and shake the ship. Both ends of the blend are within the leash, and so is the result.
    let at = cx.agent.pilot().course.map_or(at, |last| {
        let last = post + (last.destination(cx.time()) - post).clamp_length_max(LEASH);
        last.lerp(at, cx.dt() / (EASING_TIME + cx.dt()))
    });
    // A ship that has far to go some other way than at its target looks where it is going. The one fades
    // into the other, as a nose that jumped between them would shake.
    let (way, distance) = (at - cx.agent.ship().body.at).normalize_and_length();
    let facing = course.facing.map(Vec3::normalize_or_zero).map(|facing| {
        let kept = ((way.dot(facing) - 0.5) / 0.4).max(2.0 - distance / ALIGN_DISTANCE).clamp(0.0, 1.0);
        if course.slides || kept >= 1.0 { facing } else { way.lerp(facing, kept) }
    });
    Course { at, velocity, facing, speed: course.speed.max(1.3 * velocity.length()), ..course }
}
