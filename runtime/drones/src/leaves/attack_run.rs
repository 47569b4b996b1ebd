//! Attack runs: close in, fly away, turn back.

use sortie::{Condition, Context, EntityId, Input, Leaf, Status, Task};

use super::gunnery::{aim, charge, corkscrew, fighting_speed, obstruction};
use super::passes::{PULL_UP_TIME, run_in, way_round};
use super::{fly, is_or_not, named_body, range_to, stance, target};
use crate::{Cockpit, Course, DroneHost, Duty, Kind, Ship, Space};

/// Returns a speed that leaves the ship time to line up, on a run that breaks off at `distance`.
fn run_speed(ship: &Ship, distance: f32) -> f32 {
    fighting_speed(ship).min(distance / PULL_UP_TIME).min(0.6 * ship.specs.turn_rate * distance)
}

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
        // Leave room to pull up, whatever the sizes of the ships.
        let limit = limit
            .max(2.0 * (ship.body.radius + if target.kind == Kind::Drone { target.radius } else { 0.0 }));
        cx.explain(|| {
            format!("{} at {range:.0} m {} within {limit:.0} m", target.id, is_or_not(range <= limit))
        });
        // A run ends only where the target can be seen, so that the next one starts with a clear shot.
        let is_solid = |id| cx.world.contact(id).is_some_and(|other| other.kind != Kind::Drone);
        if range <= limit && !obstruction(cx, &target, 0.0).is_some_and(is_solid) {
            cx.agent.split().1.broke_off_at = Some(limit);
            return Status::Success;
        }
        let direction = (target.at - ship.body.at).normalize_or(ship.body.heading);
        let cruise = (run_speed(ship, limit) + 0.3 * (range - 2.0 * limit).max(0.0)).min(ship.specs.cruise);
        let speed = cruise.max(target.velocity.dot(direction) + 0.5 * cruise);
        let course = charge(cx, &target, range)
            .map(|course| aim(cx, &target, course))
            .or_else(|| way_round(cx, &target, 1.5 * limit))
            .unwrap_or_else(|| run_in(cx, &target, speed));
        fly(cx, Duty::Attacking, course);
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
    /// Runs from this ship instead, in a corkscrew that spoils its aim, and fails when it is gone.
    pub from: Option<Input<Option<EntityId>>>,
}

impl<H: DroneHost> Task<H> for FlyAway {
    /// The time at which the task started.
    type State = f64;

    fn start(&self, cx: &mut Context<H>) -> f64 {
        cx.time()
    }

    fn tick(&self, began: &mut f64, cx: &mut Context<H>) -> Status {
        if let Some(from) = self.from {
            let Some(from) = named_body(cx, from) else { return Status::Failure };
            let ship = cx.agent.ship();
            let away = (ship.body.at - from.at).normalize_or(ship.body.heading);
            fly(cx, Duty::Fleeing, corkscrew(cx, away, ship.specs.top_speed));
            cx.explain(|| format!("{} is {:.0} m away", from.id, range_to(cx, &from)));
            return Status::Running;
        }
        let Some(target) = target(cx) else { return Status::Failure };
        let Some(broke_off_at) = cx.agent.pilot().broke_off_at else { return Status::Success };
        let ship = cx.agent.ship();
        let (range, limit) = (range_to(cx, &target), self.times * broke_off_at);
        cx.explain(|| {
            format!("{} at {range:.0} m {} beyond {limit:.0} m", target.id, is_or_not(range >= limit))
        });
        if range >= limit || cx.has_passed(*began, self.give_up) || stance::is_at_leash_limit(cx) {
            cx.agent.split().1.broke_off_at = None;
            return Status::Success;
        }
        // The nearest point of a hull jumps from box to box, so a ship that flew away from that would wag its nose.
        let away = (ship.body.at - target.at).normalize_or(ship.body.heading);
        let cruise = run_speed(ship, broke_off_at);
        let speed = cruise.max(target.velocity.dot(away) + 0.6 * cruise);
        fly(cx, Duty::Attacking, Course::along(ship, away * speed));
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
        cx.explain(|| format!("the ship {} flying away", is_or_not(flying_away)));
        flying_away
    }
}
