//! Locking on and launching.

use sortie::{Action, Context, Leaf, Status, Task};

use super::burst_guns::range_in_cone;
use super::gunnery::obstruction;
use crate::geometry::Cone;
use crate::{BodyId, Cockpit, DroneHost, Space};

/// The room that a missile needs around the line to its target, in metres, as it does not fly straight.
const MISSILE_PADDING: f32 = 25.0;

/// Locks the mission target if it is within range and the cone, and else the current target.
///
/// Succeeds when one ship has been held without a break for long enough, the launcher has
/// reloaded, and no friend, hull or asteroid is in the way. Fails when there is nothing to lock, or no missile left.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Weapons")]
#[non_exhaustive]
pub struct LockOn {
    /// How long a lock takes.
    #[setting(default = 3, min = 0, unit = "s")]
    pub seconds: f64,
    /// How far a lock reaches.
    #[setting(default = 900, min = 0, max = 1000000, unit = "m")]
    pub range: f32,
    /// From the nose to the cone's side.
    #[setting(default = 30, min = 0, max = 180, unit = "°")]
    pub cone: f32,
    /// Saves the missiles for the mission target, for as long as there is one.
    #[setting(default = false)]
    pub mission_only: bool,
}

impl<H: DroneHost> Task<H> for LockOn {
    /// The ship being locked, and the time at which the lock began.
    type State = Option<(BodyId, f64)>;

    fn tick(&self, locking: &mut Self::State, cx: &mut Context<H>) -> Status {
        cx.agent.split().1.lock = None;
        let (ship, now) = (cx.agent.ship(), cx.time());
        if ship.missiles == 0 {
            cx.explain(|| "no missiles left".to_owned());
            return Status::Failure;
        }
        let mission = ship.mission.and_then(|id| cx.world.contact(id));
        let mission = mission.filter(|mission| !mission.is_friend_of(&ship.body));
        let target = cx.agent.pilot().target.filter(|_| !self.mission_only || mission.is_none());
        let mut choices = mission.into_iter().chain(target.and_then(|id| cx.world.contact(id)));
        let cone = Cone::new(ship.body.heading, self.cone.to_radians());
        let Some(chosen) = choices.find(|other| range_in_cone(cx, other, &cone, self.range).is_some()) else {
            cx.explain(|| format!("nothing to lock within {}° and {} m", self.cone, self.range));
            return Status::Failure;
        };
        let (id, since) =
            *locking.insert(locking.filter(|&(id, _)| id == chosen.id).unwrap_or((chosen.id, now)));
        cx.explain(|| format!("{id} held for {:.1} s of {} s", now - since, self.seconds));
        if !(cx.has_passed(since, self.seconds) && ship.launcher_ready) {
            return Status::Running;
        }
        if let Some(other) = obstruction(cx, &chosen, MISSILE_PADDING) {
            cx.explain(|| format!("{other} is in the way"));
            return Status::Running;
        }
        cx.agent.split().1.lock = Some(id);
        Status::Success
    }
}

/// Launches a missile at the ship that `LockOn` has just locked, which uses the lock up.
/// Fails without a lock, a missile, a ready launcher or a clear line.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Weapons")]
#[non_exhaustive]
pub struct LaunchMissile;

impl<H: DroneHost> Action<H> for LaunchMissile {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let locked = cx.agent.pilot().lock.and_then(|id| cx.world.contact(id));
        let is_clear = locked.is_some_and(|locked| obstruction(cx, &locked, MISSILE_PADDING).is_none());
        let (ship, pilot) = cx.agent.split();
        let able =
            ship.missiles > 0 && ship.launcher_ready && !ship.body.disabled && !pilot.controls.gear_down;
        let target = pilot.lock.take().filter(|_| able && is_clear);
        pilot.controls.launch = target;
        cx.explain(|| match target {
            Some(id) => format!("launched at {id}"),
            None => if able { "no lock with a clear line" } else { "the launcher is not ready" }.to_owned(),
        });
        target.is_some()
    }
}
