//! Leaves that drift or stop.

use glam::Vec3;
use sortie::{Context, Leaf, Status, Task};

use super::fly;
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
pub struct Stop;

impl<H: DroneHost> Task<H> for Stop {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let body = cx.agent.ship().body;
        fly(cx, Duty::Waiting, Course::along(cx.agent.ship(), Vec3::ZERO));
        cx.explain(|| format!("at {:.0} m/s", body.velocity.length()));
        Status::Running
    }
}
