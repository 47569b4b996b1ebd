//! Getting out of a missile's way.

use glam::Vec3;
use sortie::{Context, Input, Leaf, Status, Task};

use super::manoeuvre::safest;
use super::throttle;
use crate::geometry::{Clearance, own_side};
use crate::{Cockpit, DroneHost, Space};

/// Enough not to break into a neighbour.
const CLEARANCE: Clearance = Clearance { horizon: 1.0, margin: 5.0 };

/// Breaks hard across the path of the nearest missile, clear of everything else. The course and the
/// target are kept for afterwards.
///
/// Fails while no missile is that near, and succeeds when it has passed.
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
    /// The direction of the break.
    type State = Option<Vec3>;

    fn tick(&self, side: &mut Option<Vec3>, cx: &mut Context<H>) -> Status {
        let Some((seconds, line)) =
            nearest_missile(cx).filter(|&(seconds, _)| seconds <= cx.get(self.within))
        else {
            cx.explain(|| "no missile is near".to_owned());
            return if side.is_some() { Status::Success } else { Status::Failure };
        };
        let (ship, quarry) = (cx.agent.ship(), cx.agent.pilot().quarry);
        // Against its present drift, the ship can go on accelerating for longest.
        let against = (own_side(ship.body.id) - ship.body.velocity).reject_from_normalized(line);
        let side = *side.get_or_insert(against.normalize_or(ship.body.up));
        let wanted = side * (throttle(cx, self.throttle) * ship.specs.cruise).min(ship.specs.top_speed);
        let wanted = wanted + 0.5 * ship.body.velocity.project_onto_normalized(line);
        let clearance = CLEARANCE.for_ship(ship, cx.dt());
        let (velocity, _) = safest(cx.world, ship, quarry, wanted, clearance, cx.dt());
        cx.agent.split().1.controls.velocity = Some(velocity);
        cx.explain(|| format!("a missile is {seconds:.2} s off"));
        Status::Running
    }
}

/// How soon the first missile that is closing on the ship arrives, and the direction that it comes from.
#[inline]
pub(super) fn nearest_missile<H: DroneHost>(cx: &Context<H>) -> Option<(f32, Vec3)> {
    let (body, mut nearest) = (&cx.agent.ship().body, None::<(f32, Vec3)>);
    cx.world.missiles_homing_on(body.id, |at, velocity| {
        let (line, distance) = (at - body.at).normalize_and_length();
        let seconds = distance / (body.velocity - velocity).dot(line);
        if seconds > 0.0 && seconds < nearest.map_or(f32::INFINITY, |(least, _)| least) {
            nearest = Some((seconds, line));
        }
    });
    nearest
}
