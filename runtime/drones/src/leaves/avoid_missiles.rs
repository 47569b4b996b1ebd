//! Getting out of a missile's way.

use glam::Vec3;
use sortie::{Context, Input, Leaf, Status, Task};

use super::manoeuvre::safest_velocity;
use super::throttle;
use crate::geometry::Clearance;
use crate::view::dimensions;
use crate::{Cockpit, Contact, DroneHost, Space};

/// Just enough clearance to keep a ship that dodges a missile from hitting a neighbour.
const CLEARANCE: Clearance = Clearance { horizon: 1.0, margin: 5.0 };

/// Breaks hard across the path of the nearest missile, clear of everything else. The course and the
/// target are kept for afterwards.
///
/// Succeeds when the missile has passed. Fails while none is that near, with the gear down, and for a big ship.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Stay alive")]
#[non_exhaustive]
pub struct DodgeMissile {
    /// How long before the hit to break. Too early, and the ship has no speed left to gain when it counts.
    #[setting(default = 0.8, min = 0, unit = "s")]
    pub within: Input<f32>,
    /// The speed to break at, as a multiple of cruising speed.
    #[setting(default = 2, min = 0, max = 100)]
    pub throttle: Input<f32>,
}

impl<H: DroneHost> Task<H> for DodgeMissile {
    /// Whether the ship has begun to dodge.
    type State = bool;

    fn tick(&self, has_begun: &mut bool, cx: &mut Context<H>) -> Status {
        if break_from_missile(cx, cx.get(self.within), throttle(cx, self.throttle)) {
            *has_begun = true;
            return Status::Running;
        }
        cx.explain(|| "no missile is near".to_owned());
        if *has_begun { Status::Success } else { Status::Failure }
    }
}

/// Returns the result of [`nearest_missile`], if the missile arrives in `within` seconds and the ship may dodge.
#[inline]
pub(super) fn missile_to_dodge<H: DroneHost>(cx: &Context<H>, within: f32) -> Option<(f32, Vec3)> {
    let ship = cx.agent.ship();
    nearest_missile(cx.world, &ship.body)
        .filter(|&(seconds, _)| seconds <= within && !ship.is_big() && !cx.agent.pilot().controls.gear_down)
}

/// Steers across the path of a missile that arrives in `within` seconds. Returns whether there is such a missile.
#[inline]
pub(super) fn break_from_missile<H: DroneHost>(cx: &mut Context<H>, within: f32, throttle: f32) -> bool {
    let Some((seconds, line)) = missile_to_dodge(cx, within) else { return false };
    let (now, dt, world) = (cx.time(), cx.dt(), cx.world);
    let (ship, pilot) = cx.agent.split();
    // Dodge against the current sideways drift, as the ship can accelerate for longest in that direction.
    let against = dimensions(world).direction_from_id(ship.body.id) - ship.body.velocity;
    let side = match pilot.breaking {
        Some((side, due)) if now <= due => side,
        _ => dimensions(world).across(line, against),
    };
    pilot.breaking = Some((side, now + f64::from(seconds + dt)));
    let wanted = side * (throttle * ship.specs.cruise).min(ship.specs.top_speed);
    let wanted = wanted + 0.5 * ship.body.velocity.project_onto_normalized(line);
    let (velocity, _) = safest_velocity(world, ship, pilot.quarry, wanted, CLEARANCE.for_ship(ship, dt), dt);
    (pilot.controls.velocity, pilot.controls.heading) = (Some(velocity), velocity.try_normalize());
    cx.explain(|| format!("a missile is {seconds:.2} s off"));
    true
}

/// Returns the seconds until the first closing missile arrives, and the direction that it comes from.
#[inline]
pub(super) fn nearest_missile(world: &(impl Space + ?Sized), body: &Contact) -> Option<(f32, Vec3)> {
    let mut nearest = None::<(f32, Vec3)>;
    world.missiles_homing_on(body.id, |at, velocity| {
        let (line, distance) = (at - body.at).normalize_and_length();
        let seconds = distance / (body.velocity - velocity).dot(line);
        if seconds > 0.0 && seconds < nearest.map_or(f32::INFINITY, |(least, _)| least) {
            nearest = Some((seconds, line));
        }
    });
    nearest
}
