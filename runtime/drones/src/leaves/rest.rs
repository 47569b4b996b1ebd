//! Leaves that drift or stop.

use glam::Vec3;
use sortie::{Context, Leaf, Status, Task};

use super::gunnery::aim;
use super::{fly, target};
use crate::{Cockpit, Course, DroneHost, Duty};

/// Lets go of the controls. Never ends.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Flight")]
#[non_exhaustive]
pub struct Drift;

impl<H: DroneHost> Task<H> for Drift {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let (ship, pilot) = cx.agent.split();
        pilot.set_duty(Duty::Waiting);
        (pilot.controls.velocity, pilot.controls.heading) = (None, None);
        let speed = ship.body.velocity.length();
        cx.explain(|| format!("adrift at {speed:.0} m/s"));
        Status::Running
    }
}

/// Brakes to a stop and stays there. Never ends.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Flight")]
#[non_exhaustive]
pub struct Stop {
    /// Turns the nose onto the target, if there is one, so that `FireAtIntercept` can run beside it. The target is
    /// dropped when the task is halted.
    #[setting(default = false)]
    pub aim: bool,
}

impl<H: DroneHost> Task<H> for Stop {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let body = cx.agent.ship().body;
        let course = Course::along(cx.agent.ship(), Vec3::ZERO);
        let target = if self.aim { target(cx) } else { None };
        fly(cx, Duty::Waiting, target.map_or(course, |target| aim(cx, &target, course)));
        cx.explain(|| format!("at {:.0} m/s", body.velocity.length()));
        Status::Running
    }

    fn halt(&self, (): &mut (), cx: &mut Context<H>) {
        if self.aim {
            cx.agent.split().1.set_target(None, 0.0);
        }
    }
}
