//! Keeping clear of ships and asteroids.

use sortie::{Condition, Context, Leaf, Status, Task};

use super::avoid_missiles::{break_from_missile, missile_to_dodge};
use super::manoeuvre::{dodge_status, ongoing_threat, soonest_threat, steer_clear};
use crate::geometry::Clearance;
use crate::{Cockpit, DroneHost};

/// Succeeds if a ship or asteroid will come within the margin soon, or already has, or if a dodge is not yet over.
///
/// A big ship heeds only asteroids and other big ships.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Stay alive")]
#[non_exhaustive]
pub struct CollisionAhead {
    /// How far ahead to look. A ship always looks far enough to stop.
    #[setting(default = 1.5, above = 0, max = 60, unit = "s")]
    pub horizon: f32,
    /// The least gap between the two surfaces.
    #[setting(default = 5, min = 0, max = 10000, unit = "m")]
    pub margin: f32,
    /// Also succeeds if a missile is due within this long.
    #[setting(default = 0, min = 0, unit = "s")]
    pub missiles: f32,
}

impl<H: DroneHost> Condition<H> for CollisionAhead {
    fn check(&self, cx: &Context<H>) -> bool {
        let ship = cx.agent.ship();
        let clearance = Clearance { horizon: self.horizon, margin: self.margin }.for_ship(ship, cx.dt());
        if let Some(threat) = ongoing_threat(cx, true) {
            cx.explain(|| format!("still dodging {}", threat.id));
            return true;
        }
        if let Some((seconds, _)) = missile_to_dodge(cx, self.missiles) {
            cx.explain(|| format!("a missile is {seconds:.2} s off"));
            return true;
        }
        let threat = soonest_threat(cx, clearance);
        cx.explain(|| match threat {
            Some(threat) => {
                format!("{} comes within {} m in {:.2} s", threat.id, self.margin, threat.seconds)
            }
            None => format!("nothing comes within {} m in {:.1} s", self.margin, clearance.horizon),
        });
        threat.is_some()
    }
}

/// Turns away from ships and asteroids, staying as near to the interrupted course as is safe.
///
/// It heeds everything nearby at once, hulls too, so it does not dodge one thing into the next.
/// Succeeds when both the ship's path and its course are clear.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Stay alive")]
#[non_exhaustive]
pub struct Evade {
    /// How far ahead to look.
    #[setting(default = 1.8, above = 0, max = 60, unit = "s")]
    pub horizon: f32,
    /// The gap to steer for. Keep it wider than that of `CollisionAhead`, or the ship dithers.
    #[setting(default = 8, min = 0, max = 10000, unit = "m")]
    pub margin: f32,
    /// Fails after this long, so that the rest of the tree has a tick to change course.
    #[setting(default = 5, above = 0, unit = "s")]
    pub rethink: f64,
    /// Breaks from a missile that is due within this long, as `DodgeMissile` does.
    #[setting(default = 0, min = 0, unit = "s")]
    pub missiles: f32,
}

impl<H: DroneHost> Task<H> for Evade {
    /// The time at which the task started.
    type State = f64;

    fn start(&self, cx: &mut Context<H>) -> f64 {
        cx.time()
    }

    fn tick(&self, began: &mut f64, cx: &mut Context<H>) -> Status {
        if break_from_missile(cx, self.missiles, 2.0) {
            return Status::Running;
        }
        let clearance =
            Clearance { horizon: self.horizon, margin: self.margin }.for_ship(cx.agent.ship(), cx.dt());
        steer_clear(cx, clearance);
        let threat = cx.agent.pilot().threat;
        cx.explain(|| match threat {
            Some(threat) => format!("{} is in the way, {:.2} s off", threat.id, threat.seconds),
            None => format!("the course is clear for {:.1} s", clearance.horizon),
        });
        dodge_status(cx, *began, self.rethink)
    }

    fn halt(&self, _: &mut f64, cx: &mut Context<H>) {
        cx.agent.split().1.threat = None;
    }
}
