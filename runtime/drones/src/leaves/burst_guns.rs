//! Guns that fire in bursts at whatever crosses the nose.

use sortie::{Action, Condition, Context, Leaf};

use super::gunnery::{fire, gun_is_ready};
use super::range_to;
use crate::geometry::{Cone, Hull};
use crate::pilot::Burst;
use crate::{BodyId, Cockpit, Contact, DroneHost, Space};

/// Lays the guns on the nearest enemy within gun range and the cone, current target or not. Fails if there is none.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Weapons")]
#[non_exhaustive]
pub struct EnemyInCone {
    /// From the nose to the cone's side.
    #[setting(default = 10, min = 0, max = 180, unit = "°")]
    pub cone: f32,
}

impl<H: DroneHost> Action<H> for EnemyInCone {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let (ship, mut nearest) = (cx.agent.ship(), None::<(f32, BodyId)>);
        let (cone, range) = (Cone::new(ship.body.heading, self.cone.to_radians()), ship.specs.gun_range);
        cx.world.enemies_near(&ship.body, range, |other| {
            if other.is_enemy_of(&ship.body)
                && let Some(distance) = range_in_cone(cx, other, &cone, range)
                && nearest.is_none_or(|best| (distance, other.id) < best)
            {
                nearest = Some((distance, other.id));
            }
        });
        cx.explain(|| match nearest {
            Some((distance, id)) => format!("{id} is in the cone at {distance:.0} m"),
            None => format!("no enemy within {}° and {range:.0} m", self.cone),
        });
        cx.agent.split().1.gun_target = nearest.map(|(_, id)| id);
        nearest.is_some()
    }
}

/// Succeeds if any part of a friend is within gun range and the cone. A big ship counts only if its hull is dead
/// ahead, and nearer than the enemy that the guns are laid on.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Weapons")]
#[non_exhaustive]
pub struct FriendInCone {
    /// From the nose to the cone's side.
    #[setting(default = 10, min = 0, max = 180, unit = "°")]
    pub cone: f32,
}

impl<H: DroneHost> Condition<H> for FriendInCone {
    fn check(&self, cx: &Context<H>) -> bool {
        let (ship, mut friend) = (cx.agent.ship(), None::<BodyId>);
        let (body, range) = (&ship.body, ship.specs.gun_range);
        let cone = Cone::new(body.heading, self.cone.to_radians());
        let is_before_the_enemy = |hull: Hull| {
            let enemy = cx.agent.pilot().gun_target.and_then(|id| cx.world.contact(id));
            let reach = enemy.map_or(range, |enemy| range_to(cx, &enemy).min(range));
            hull.cast(body.at, body.heading * reach, 0.0).is_some()
        };
        cx.world.contacts_near(body.at, range, |other| {
            let offset = other.at - body.at;
            if cone.touches(offset, other.radius)
                && other.is_friend_of(body)
                && offset.length() <= range + other.radius
                && cx.world.hull(other).is_none_or(is_before_the_enemy)
            {
                friend = Some(friend.map_or(other.id, |first| first.min(other.id)));
            }
        });
        cx.explain(|| match friend {
            Some(id) => format!("{id} is in the line of fire"),
            None => format!("no friend within {}° and {range:.0} m", self.cone),
        });
        friend.is_some()
    }
}

/// Fires the next shot of a burst along the nose. Fails while the gun reloads, in the pause after a
/// full burst, and if a friend, hull or asteroid would get the shot.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Weapons")]
#[non_exhaustive]
pub struct FireBurst {
    /// The shots in a full burst.
    #[setting(default = 5, min = 1)]
    pub shots: u32,
    /// The pause after a full burst.
    #[setting(default = 3, min = 0, unit = "s")]
    pub pause: f64,
    /// While the gun has nothing to shoot at, its burst count runs down by one in this time.
    #[setting(default = 0.6, above = 0, unit = "s")]
    pub run_down: f64,
    /// The greatest random offset of a shot.
    #[setting(default = 1, min = 0, max = 45, unit = "°")]
    pub spread: f32,
}

impl<H: DroneHost> Action<H> for FireBurst {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let (Burst { mut shots, last_shot_at, mut busy_at }, now) = (cx.agent.pilot().burst, cx.time());
        if shots < self.shots {
            shots =
                shots.saturating_sub(((now - busy_at - f64::from(cx.dt())) / self.run_down + 1e-5) as u32);
        } else if cx.has_passed(last_shot_at, self.pause) {
            shots = 0;
        }
        busy_at = now;
        cx.explain(|| {
            format!("{shots} of {} shots fired, the last {:.1} s ago", self.shots, now - last_shot_at)
        });
        let fires = shots < self.shots && gun_is_ready(cx) && {
            let target = cx.agent.pilot().gun_target.and_then(|id| cx.world.contact(id));
            fire(cx, target.as_ref(), self.spread)
        };
        let last_shot_at = if fires { now } else { last_shot_at };
        cx.agent.split().1.burst = Burst { shots: shots + u32::from(fires), last_shot_at, busy_at };
        fires
    }
}

/// Returns the range to `other`, if it is within `range` and in `cone`, which lies along the nose. A big ship is
/// in the cone if its centre or its nearest point is, or if its hull is straight ahead.
#[inline(always)]
pub(super) fn range_in_cone<H: DroneHost>(
    cx: &Context<H>,
    other: &Contact,
    cone: &Cone,
    range: f32,
) -> Option<f32> {
    let body = &cx.agent.ship().body;
    let offset = cx.world.mark(other, body.at) - body.at;
    let holds = |offset| cone.touches(offset, 0.0);
    let hull_is_ahead = || {
        cx.world.hull(other).is_some_and(|hull| {
            holds(other.at - body.at) || hull.cast(body.at, body.heading * range, 0.0).is_some()
        })
    };
    (holds(offset) || hull_is_ahead()).then(|| offset.length()).filter(|&distance| distance <= range)
}
