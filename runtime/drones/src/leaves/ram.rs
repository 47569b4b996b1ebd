//! Flying into something on purpose.

use sortie::{Context, EntityId, Input, Leaf, Status, Task};

use super::gunnery::aim_point;
use super::{fly, named_body, range_to, stance, throttle};
use crate::geometry::intercept_time;
use crate::{Cockpit, Course, DroneHost, Duty, Kind, Space};

/// Flies into a body, and keeps clear of all others. Succeeds on contact. A ship that survives
/// draws off for a run-up before it rams again.
///
/// Fails when the body is gone, or the ship's stance rules it out.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Attack")]
#[non_exhaustive]
pub struct Ram {
    /// What to hit. It becomes the ship's target.
    pub into: Input<Option<EntityId>>,
    /// A multiple of cruising speed.
    #[setting(default = 2, min = 0, max = 100)]
    pub throttle: Input<f32>,
}

impl<H: DroneHost> Task<H> for Ram {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let Some(target) = named_body(cx, self.into).filter(|other| stance::allows(cx, other)) else {
            return Status::Failure;
        };
        let now = cx.time();
        cx.agent.split().1.set_target(Some(target.id), now);
        let ship = cx.agent.ship();
        let speed = (throttle(cx, self.throttle) * ship.specs.cruise).min(ship.specs.top_speed);
        let surface = if target.kind == Kind::BigShip { 0.0 } else { target.radius };
        let gap = range_to(cx, &target) - surface - ship.body.radius;
        let run_up = speed * speed / ship.specs.acceleration.max(1.0);
        cx.explain(|| format!("{gap:.0} m from {}", target.id));

        let offset = aim_point(cx, &target) - ship.body.at;
        if cx.agent.pilot().broke_off_at.is_some_and(|distance| gap < distance) {
            let away = -offset.normalize_or(ship.body.heading);
            fly(cx, Duty::Attacking, Course::along(ship, target.velocity + away * ship.specs.cruise));
            return Status::Running;
        }
        let lead = intercept_time(offset, target.velocity, speed).unwrap_or(0.0);
        let wanted = (offset + target.velocity * lead).normalize_or(ship.body.heading) * speed;
        // Cancel the sideways drift first, or a near miss would become an orbit.
        let drift = ship.body.velocity.reject_from_normalized(wanted.normalize_or_zero());
        let course = Course::along(ship, (wanted - drift).normalize_or_zero() * speed).pointing(wanted);
        fly(cx, Duty::Attacking, course);
        let hull = cx.world.dossier(target.id).and_then(|dossier| dossier.mounted_on);
        let pilot = cx.agent.split().1;
        (pilot.quarry, pilot.broke_off_at) = (hull.or(Some(target.id)), (gap <= 0.0).then_some(run_up));
        if gap <= 0.0 { Status::Success } else { Status::Running }
    }
}
