//! Picking and keeping a target.

use sortie::{Action, Condition, Context, EntityId, Input, Leaf};

use super::scoring::{Scoring, is_sniper, table};
use super::turrets::visit_hard_points;
use super::{is_or_not, named_body, range_to, stance, target};
use crate::{BodyId, Cockpit, Contact, DroneHost, Kind, Space};

/// How many candidates `PickBestTarget` lists while the agent is being watched.
const CANDIDATES_SHOWN: usize = 5;

/// Succeeds if the ship has a target that is still in the game.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Targets")]
#[non_exhaustive]
pub struct HasTarget;

impl<H: DroneHost> Condition<H> for HasTarget {
    fn check(&self, cx: &Context<H>) -> bool {
        let Some(target) = target(cx) else { return false };
        cx.explain(|| format!("{} {} at {:.0} m", target.class, target.id, range_to(cx, &target)));
        true
    }
}

/// Succeeds while the target is worth having, so that no search is needed.
///
/// A target that is dead, out of sight or without weight is dropped. One that merely scores low
/// stays until a pick replaces it.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Targets")]
#[non_exhaustive]
pub struct KeepTarget {
    /// The least score worth keeping.
    #[setting(default = 0.15, min = 0)]
    pub at_least: f32,
    /// What makes a good target.
    #[setting(default = Scoring())]
    pub scoring: Scoring,
}

impl<H: DroneHost> Action<H> for KeepTarget {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let Some(target) = target(cx) else { return pick(cx, None) };
        let Some(score) = self.scoring.score(cx, &target) else {
            cx.explain(|| format!("{} is out of sight, or has no weight", target.id));
            return pick(cx, None);
        };
        let keep = score.total >= self.at_least;
        cx.explain(|| {
            format!(
                "{} scores {:.2}, which {} at least {:.2}",
                score.id,
                score.total,
                is_or_not(keep),
                self.at_least
            )
        });
        keep
    }
}

/// Succeeds for some seconds after a pick, so that no search is needed. A target that is dead or
/// out of sight is dropped, unless it is the living mission target.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Targets")]
#[non_exhaustive]
pub struct HoldTarget {
    /// How long a pick holds.
    #[setting(default = 3, min = 0, unit = "s")]
    pub seconds: f64,
}

impl<H: DroneHost> Action<H> for HoldTarget {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let Some(target) = target(cx) else { return pick(cx, None) };
        let (ship, picked_at) = (cx.agent.ship(), cx.agent.pilot().picked_at);
        if range_to(cx, &target) > ship.specs.sight && !is_sniper(cx, target.id) {
            cx.explain(|| format!("{} is out of sight", target.id));
            if ship.mission != Some(target.id) {
                pick(cx, None);
            }
            return false;
        }
        cx.explain(|| {
            format!("{} has been held for {:.1} s of {} s", target.id, cx.time() - picked_at, self.seconds)
        });
        !cx.has_passed(picked_at, self.seconds)
    }
}

/// Takes the enemy in sight with the best score. Fails, leaving no target, if there is none.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Targets")]
#[non_exhaustive]
pub struct PickBestTarget {
    /// What makes a good target.
    #[setting(default = Scoring())]
    pub scoring: Scoring,
}

impl<H: DroneHost> Action<H> for PickBestTarget {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let ranking = self.scoring.rank(cx, if cx.is_watched() { CANDIDATES_SHOWN } else { 1 });
        cx.explain(|| table(cx, &ranking, |place| if place == 0 { "best" } else { "" }.to_owned()));
        pick(cx, ranking.first().map(|score| score.id))
    }
}

/// Ranks the enemies in sight and draws among the best, with weights 5:4:3:2:1 for five of them.
/// Fails, leaving no target, if there is none.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Targets")]
#[non_exhaustive]
pub struct PickWeightedTarget {
    /// How many to draw among.
    #[setting(default = 5, min = 1, max = 16)]
    pub best: usize,
    /// What makes a good target.
    #[setting(default = Scoring())]
    pub scoring: Scoring,
}

impl<H: DroneHost> Action<H> for PickWeightedTarget {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let ranking = self.scoring.rank(cx, self.best);
        let count = ranking.len();
        // The draw is a lottery. This counts the tickets that the first `places` candidates hold between them.
        let tickets = |places: usize| places * (2 * count + 1 - places) / 2;
        let ticket = if count > 0 { (cx.random() * tickets(count) as f64) as usize } else { 0 };
        let drawn = (0..count).find(|&place| ticket < tickets(place + 1));
        cx.explain(|| {
            table(cx, &ranking, |place| {
                let draw =
                    if drawn == Some(place) { format!(", drew {}", ticket + 1) } else { String::new() };
                format!("{} in {}{draw}", count - place, tickets(count))
            })
        });
        pick(cx, drawn.map(|place| ranking[place].id))
    }
}

/// Takes the target of the ship's mission, however far away. Fails if there is none, if it is
/// gone or a friend, or if the ship is passive.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Targets")]
#[non_exhaustive]
pub struct PickMissionTarget {
    /// Also fails while it is out of sight.
    #[setting(default = false)]
    pub in_sight: bool,
    /// Takes the hard points of a big ship first, each time the one that is easiest to reach.
    #[setting(default = false)]
    pub hard_points: bool,
}

impl<H: DroneHost> Action<H> for PickMissionTarget {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let mission = cx.agent.ship().mission.and_then(|id| cx.world.contact(id));
        let mission = mission.filter(|mission| {
            may_attack(cx, mission) && !(self.in_sight && range_to(cx, mission) > cx.agent.ship().specs.sight)
        });
        let Some(mission) = mission else {
            cx.explain(|| "no mission target".to_owned());
            return false;
        };
        let hard_point = if self.hard_points { next_hard_point(cx, &mission) } else { None };
        cx.explain(|| match hard_point {
            Some(id) => format!("the mission is {}, which has the hard point {id}", mission.id),
            None => format!("the mission is {}", mission.id),
        });
        pick(cx, hard_point.or(Some(mission.id)))
    }
}

/// Returns the hard point of `owner` that the ship is attacking already, or else the one whose run starts nearest.
fn next_hard_point<H: DroneHost>(cx: &Context<H>, owner: &Contact) -> Option<BodyId> {
    let (at, mut best) = (cx.agent.ship().body.at, None);
    let run_up = cx.agent.ship().specs.gun_range;
    visit_hard_points(cx.world, owner, |point, _| {
        let rank = (
            cx.agent.pilot().target != Some(point.id),
            (point.at + point.heading * run_up).distance(at),
            point.id,
        );
        if best.is_none_or(|best| rank < best) && stance::allows(cx, point) {
            best = Some(rank);
        }
    });
    best.map(|(.., id)| id)
}

/// Makes a body the target, however far away. Fails, changing nothing, if it is gone, a friend or an
/// asteroid, or if the ship's stance rules it out.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Targets")]
#[non_exhaustive]
pub struct SetTarget {
    /// The new target.
    pub to: Input<Option<EntityId>>,
}

impl<H: DroneHost> Action<H> for SetTarget {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let Some(other) = named_body(cx, self.to) else { return false };
        let is_allowed = may_attack(cx, &other);
        cx.explain(|| format!("{} {} a ship that it may attack", other.id, is_or_not(is_allowed)));
        is_allowed && pick(cx, Some(other.id))
    }
}

fn may_attack<H: DroneHost>(cx: &Context<H>, other: &Contact) -> bool {
    let body = &cx.agent.ship().body;
    other.kind != Kind::Asteroid
        && other.id != body.id
        && !other.is_friend_of(body)
        && stance::allows(cx, other)
}

/// Sets the target, and returns whether it is `Some`.
#[inline]
fn pick<H: DroneHost>(cx: &mut Context<H>, target: Option<BodyId>) -> bool {
    let now = cx.time();
    cx.agent.split().1.set_target(target, now);
    target.is_some()
}
