//! The drone leaves. [`leaves()`] registers them all.
//!
//! A leaf may gain settings, so in a test create it with [`Leaf::defaults`](sortie::Leaf::defaults), and then
//! set its fields.

mod attack_run;
mod avoid_hulls;
mod avoid_missiles;
mod avoid_spheres;
mod burst_guns;
mod chase;
mod facts;
mod flight;
mod formation;
mod gunnery;
mod home;
mod landing;
mod line_of_fire;
mod manoeuvre;
mod missiles;
mod passes;
mod ram;
mod rest;
mod scoring;
mod ship_state;
mod stance;
mod targets;
mod travel;
mod turrets;

use sortie::{Context, EntityId, Input, Leaves};

pub use self::attack_run::{CloseIn, FlyAway, IsFlyingAway};
pub use self::avoid_hulls::{HullAhead, SkirtHull};
pub use self::avoid_missiles::DodgeMissile;
pub use self::avoid_spheres::{CollisionAhead, Evade};
pub use self::burst_guns::{EnemyInCone, FireBurst, FriendInCone};
pub use self::chase::{Chase, FireAtIntercept};
pub use self::flight::{Flee, FlyTo, KeepStation};
pub use self::formation::{FlyToGoal, FollowLeader, HasLeader};
pub use self::home::{ChooseHome, ChooseLandingZone};
pub use self::landing::{FlyToApproach, FlyToFinal, HasTouchedDown, LowerGear, TouchDown};
pub use self::missiles::{LaunchMissile, LockOn};
pub use self::ram::Ram;
pub use self::rest::{Drift, Stop};
pub use self::scoring::Scoring;
pub use self::ship_state::{FuelBelow, IsDisabled, OutOfAmmo, StructureAtMost, WeaponsFree};
pub use self::targets::{
    HasTarget, HoldTarget, KeepTarget, PickBestTarget, PickMissionTarget, PickWeightedTarget, SetTarget,
};
pub use self::turrets::{BringToBear, FireTurrets};
use crate::view::dimensions;
use crate::{BodyId, Cockpit, Contact, Course, DroneHost, Duty, Space, Stance};

/// Returns the built-in nodes and every drone leaf, fact and event. Register a game's own leaves on the result.
pub fn leaves<H: DroneHost>() -> Leaves<H> {
    facts::register(Leaves::new())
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
        .task::<FlyTo>()
        .task::<Flee>()
        .task::<KeepStation>()
        .task::<Ram>()
        .task::<DodgeMissile>()
        .action::<SetTarget>()
        .task::<FireTurrets>()
        .task::<BringToBear>()
}

/// Sets the controls for `course`. A defensive ship that attacks or flees is kept near its post.
#[inline]
fn fly<H: DroneHost>(cx: &mut Context<H>, duty: Duty, mut course: Course) {
    if cx.agent.ship().stance == Stance::Defensive && matches!(duty, Duty::Attacking | Duty::Fleeing) {
        course = stance::leashed(cx, course);
    }
    let (course, now, dt) = (course.confined(dimensions(cx.world)), cx.time(), cx.dt());
    let (ship, pilot) = cx.agent.split();
    pilot.fly(ship, duty, course, now, dt);
}

/// Returns the pilot's target, unless it has left the game or the ship's stance rules it out.
#[inline(always)]
fn target<H: DroneHost>(cx: &Context<H>) -> Option<Contact> {
    if let Some(id) = cx.agent.pilot().target
        && let Some(target) = cx.world.contact(id)
        && stance::allows(cx, &target)
    {
        return Some(target);
    }
    cx.explain(|| "no target".to_owned());
    None
}

/// Returns the body that a setting names, unless it has left the game or is the ship itself.
fn named_body<H: DroneHost>(cx: &Context<H>, input: Input<Option<EntityId>>) -> Option<Contact> {
    let other = cx.get(input).map(BodyId::from).filter(|&id| id != cx.agent.ship().body.id);
    let other = other.and_then(|id| cx.world.contact(id));
    if other.is_none() {
        cx.explain(|| "there is no such ship".to_owned());
    }
    other
}

/// Reads a multiple of cruising speed from a setting, and clamps it, as a var may hold anything. NaN gives 0.
fn throttle<H: DroneHost>(cx: &Context<H>, input: Input<f32>) -> f32 {
    let throttle = cx.get(input);
    if throttle > 0.0 { throttle.min(100.0) } else { 0.0 }
}

/// Returns the distance from the ship to the surface of `other` if that is a big ship, or else to its centre.
#[inline]
fn range_to<H: DroneHost>(cx: &Context<H>, other: &Contact) -> f32 {
    let at = cx.agent.ship().body.at;
    cx.world.mark(other, at).distance(at)
}

/// Returns "is" or "is not", for explanations.
fn is_or_not(holds: bool) -> &'static str {
    if holds { "is" } else { "is not" }
}
