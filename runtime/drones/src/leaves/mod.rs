//! The drone leaves, a file for each heading of the palette or part of one.

mod attack_run;
mod avoid_hulls;
mod avoid_spheres;
mod burst_guns;
mod chase;
mod fitness;
mod formation;
mod gunnery;
mod home;
mod landing;
mod manoeuvre;
mod missiles;
mod rest;
mod scoring;
mod targets;

use sortie::{Context, Leaves};

use crate::{Cockpit, Contact, Course, DroneHost, Duty, Space};

pub(crate) mod all {
    pub use super::attack_run::{CloseIn, FlyAway, IsFlyingAway};
    pub use super::avoid_hulls::{HullAhead, SkirtHull};
    pub use super::avoid_spheres::{CollisionAhead, Evade};
    pub use super::burst_guns::{EnemyInCone, FireBurst, FriendInCone};
    pub use super::chase::{Chase, FireAtIntercept};
    pub use super::fitness::{FuelBelow, IsDisabled, OutOfAmmo, StructureAtMost, WeaponsFree};
    pub use super::formation::{FlyToGoal, FollowLeader, HasLeader};
    pub use super::home::{ChooseHome, ChooseLandingZone};
    pub use super::landing::{FlyToApproach, FlyToFinal, HasTouchedDown, LowerGear, TouchDown};
    pub use super::missiles::{LaunchMissile, LockOn};
    pub use super::rest::{Drift, Stop};
    pub use super::scoring::Scoring;
    pub use super::targets::{
        HasTarget, HoldTarget, KeepTarget, PickBestTarget, PickMissionTarget, PickWeightedTarget,
    };
}

/// The built-in nodes and every drone leaf. Register a game's own leaves on the result.
pub fn leaves<H: DroneHost>() -> Leaves<H> {
    use all::*;
    Leaves::new()
        .condition::<CollisionAhead>()
        .task::<Evade>()
        .condition::<HullAhead>()
        .task::<SkirtHull>()
        .condition::<IsDisabled>()
        .task::<Drift>()
        .task::<Stop>()
        .condition::<HasTarget>()
        .action::<KeepTarget>()
        .action::<HoldTarget>()
        .action::<PickBestTarget>()
        .action::<PickWeightedTarget>()
        .action::<PickMissionTarget>()
        .task::<Chase>()
        .task::<CloseIn>()
        .task::<FlyAway>()
        .condition::<IsFlyingAway>()
        .condition::<WeaponsFree>()
        .task::<FireAtIntercept>()
        .action::<EnemyInCone>()
        .condition::<FriendInCone>()
        .action::<FireBurst>()
        .task::<LockOn>()
        .action::<LaunchMissile>()
        .condition::<HasLeader>()
        .task::<FollowLeader>()
        .task::<FlyToGoal>()
        .condition::<FuelBelow>()
        .condition::<OutOfAmmo>()
        .condition::<StructureAtMost>()
        .action::<ChooseHome>()
        .action::<ChooseLandingZone>()
        .task::<FlyToApproach>()
        .action::<LowerGear>()
        .task::<FlyToFinal>()
        .task::<TouchDown>()
        .condition::<HasTouchedDown>()
}

#[inline]
fn fly<H: DroneHost>(cx: &mut Context<H>, duty: Duty, course: Course) {
    let (now, dt) = (cx.time(), cx.dt());
    let (ship, pilot) = cx.agent.split();
    pilot.fly(ship, duty, course, now, dt);
}

/// The pilot's target, unless it has left the game.
#[inline]
fn target<H: DroneHost>(cx: &Context<H>) -> Option<Contact> {
    let target = cx.agent.pilot().target.and_then(|id| cx.world.contact(id));
    if target.is_none() {
        cx.explain(|| "no target".to_owned());
    }
    target
}

/// The distance from the ship to `other`: to the surface of a big ship, else to the centre.
#[inline]
fn range_to<H: DroneHost>(cx: &Context<H>, other: &Contact) -> f32 {
    let at = cx.agent.ship().body.at;
    cx.world.mark(other, at).distance(at)
}

/// "is" or "is not", for explanations.
fn is(holds: bool) -> &'static str {
    if holds { "is" } else { "is not" }
}
