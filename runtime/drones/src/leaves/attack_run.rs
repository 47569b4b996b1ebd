//! Attack runs: close in, fly away, turn back.

use sortie::{Condition, Context, Leaf, Status, Task};

use super::gunnery::{aim, firing_position, wheel};
use super::{fly, is, range_to, target};
use crate::{Cockpit, Course, DroneHost, Duty, Kind, Space};

/// Flies at the target with the nose on the point where a shot would meet it, and succeeds when it
/// is time to break off. Fails without a target.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Attack")]
#[non_exhaustive]
pub struct CloseIn {
    /// Breaks off within this many times the target's radius.
    #[setting(default = 50, above = 0, max = 1000000)]
    pub radii: f32,
    /// But no further out than this share of gun range, or big ships could never be shot.
    #[setting(default = 0.5, above = 0, max = 1000)]
    pub cap: f32,
}

impl<H: DroneHost> Task<H> for CloseIn {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let Some(target) = target(cx) else { return Status::Failure };
        if cx.agent.pilot().broke_off_at.is_some() {
            return Status::Success;
        }
        let (ship, range) = (cx.agent.ship(), range_to(cx, &target));
        let limit = (self.radii * target.radius).min(self.cap * ship.specs.gun_range);
        cx.explain(|| format!("{} at {range:.0} m {} within {limit:.0} m", target.id, is(range <= limit)));
        if range <= limit {
            cx.agent.split().1.broke_off_at = Some(limit);
            return Status::Success;
        }
        let direction = (target.at - ship.body.at).normalize_or(ship.body.heading);
        let speed = ship.specs.cruise.max(target.velocity.dot(direction) + 0.5 * ship.specs.cruise);
        let course = match target.kind {
            Kind::Drone => wheel(ship, direction, direction * speed),
            _ => Course::to(firing_position(cx, &target, 0.5 * limit), speed).moving(target.velocity),
        };
        fly(cx, Duty::Attacking, aim(cx, &target, course));
        Status::Running
    }
}

/// Flies away from the target after `CloseIn`, and succeeds when it is time to turn back. Fails without a target.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Attack")]
#[non_exhaustive]
pub struct FlyAway {
    /// Turns back at this many times the distance at which it broke off.
    #[setting(default = 2, min = 1, max = 1000)]
    pub times: f32,
    /// Turns back anyway after this long, as from a pursuer that cannot be shaken off.
    #[setting(default = 20, above = 0, unit = "s")]
    pub give_up: f64,
}

impl<H: DroneHost> Task<H> for FlyAway {
    /// When it began.
    type State = f64;

    fn start(&self, cx: &mut Context<H>) -> f64 {
        cx.time()
    }

    fn tick(&self, began: &mut f64, cx: &mut Context<H>) -> Status {
        let Some(target) = target(cx) else { return Status::Failure };
        let Some(broke_off_at) = cx.agent.pilot().broke_off_at else { return Status::Success };
        let ship = cx.agent.ship();
        let offset = ship.body.at - cx.world.mark(&target, ship.body.at);
        let (range, limit) = (offset.length(), self.times * broke_off_at);
        cx.explain(|| format!("{} at {range:.0} m {} beyond {limit:.0} m", target.id, is(range >= limit)));
        if range >= limit || cx.has_passed(*began, self.give_up) {
            cx.agent.split().1.broke_off_at = None;
            return Status::Success;
        }
        let away = offset.normalize_or(ship.body.heading);
        let speed = ship.specs.cruise.max(target.velocity.dot(away) + 0.6 * ship.specs.cruise);
        fly(cx, Duty::Attacking, wheel(ship, away, away * speed));
        Status::Running
    }
}

/// Succeeds between breaking off from a living target and turning back.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Attack")]
#[non_exhaustive]
pub struct IsFlyingAway;

impl<H: DroneHost> Condition<H> for IsFlyingAway {
    fn check(&self, cx: &Context<H>) -> bool {
        let flying_away = cx.agent.pilot().broke_off_at.is_some() && target(cx).is_some();
        cx.explain(|| format!("the ship {} flying away", is(flying_away)));
        flying_away
    }
}
