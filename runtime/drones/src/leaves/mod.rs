//! The drone leaves. [`leaves()`] registers them all.
//!
//! They may gain settings, so make one for a test with [`Leaf::defaults`](sortie::Leaf::defaults),
//! and then set its fields.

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

pub use self::attack_run::{CloseIn, FlyAway, IsFlyingAway};
pub use self::avoid_hulls::{HullAhead, SkirtHull};
pub use self::avoid_spheres::{CollisionAhead, Evade};
pub use self::burst_guns::{EnemyInCone, FireBurst, FriendInCone};
pub use self::chase::{Chase, FireAtIntercept};
pub use self::fitness::{FuelBelow, IsDisabled, OutOfAmmo, StructureAtMost, WeaponsFree};
pub use self::formation::{FlyToGoal, FollowLeader, HasLeader};
pub use self::home::{ChooseHome, ChooseLandingZone};
pub use self::landing::{FlyToApproach, FlyToFinal, HasTouchedDown, LowerGear, TouchDown};
pub use self::missiles::{LaunchMissile, LockOn};
pub use self::rest::{Drift, Stop};
pub use self::scoring::Scoring;
pub use self::targets::{
    HasTarget, HoldTarget, KeepTarget, PickBestTarget, PickMissionTarget, PickWeightedTarget,
};
use crate::{Cockpit, Contact, Course, DroneHost, Duty, Space};

/// The built-in nodes and every drone leaf. Register a game's own leaves on the result.
pub fn leaves<H: DroneHost>() -> Leaves<H> {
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
