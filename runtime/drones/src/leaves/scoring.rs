//! Scores and ranks enemies as targets.
//!
//! An enemy's score is a blend of how near and how far ahead it is, times its weights. Scoring every enemy in
//! sight is slow in a crowd, so a ranking first searches nearby. It searches the full range of sight only if
//! a more distant enemy could still make the list.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;
use sortie::{Context, Note, Setting};

use super::stance;
use crate::{BodyId, Cockpit, Contact, DroneHost, Kind, Space, Stance};

/// The most candidates that a pick ranks.
const MAX_RANKED: usize = 16;
/// The score, before weights, of the worst-placed enemy in sight. It is above 0, so that enemy is still a
/// candidate.
const MIN_SCORE: f32 = 0.05;
/// The share of its sight that a ship searches first.
const NEARBY_SHARE: f32 = 0.4;

/// What makes a good target. An enemy in sight scores up to 1 for being near and ahead, times its
/// weights. An enemy with no weight is never a target.
#[derive(Clone, Debug, Setting)]
#[non_exhaustive]
pub struct Scoring {
    /// The share of the score that is for being ahead. The rest is for being near.
    #[setting(default = 0.35, min = 0, max = 1)]
    pub ahead: f32,
    /// The weight of small ships.
    #[setting(default = 1, min = 0, max = 1000000)]
    pub drones: f32,
    /// The weight of big ships.
    #[setting(default = 0.3, min = 0, max = 1000000)]
    pub big_ships: f32,
    /// The weight of hard points.
    #[setting(default = 0.4, min = 0, max = 1000000)]
    pub hard_points: f32,
    /// A further weight on ships that are disabled.
    #[setting(default = 1, min = 0, max = 1000000)]
    pub disabled: f32,
    /// A further weight on the enemy that last hit the ship.
    #[setting(default = 1, min = 0, max = 1000000)]
    pub attacker: f32,
    /// A further weight on an enemy that a crowd of other ships is after already. The first ship of a squadron
    /// never finds its own target crowded.
    #[setting(default = 1, min = 0, max = 1000000)]
    pub crowded: f32,
    /// How many other ships make a crowd.
    #[setting(default = 4, min = 1)]
    pub crowd: u32,
    /// Further weights by class name, such as `{"bomber": 2}`.
    #[setting(default = {}, min = 0, max = 1000000)]
    pub classes: BTreeMap<String, f32>,
}

/// One enemy's score, term by term.
#[derive(Clone, Copy, Debug)]
pub(super) struct Score {
    pub(super) id: BodyId,
    pub(super) total: f32,
    range: f32,
    near: f32,
    ahead: f32,
    weight: f32,
}

/// The best candidates, best first.
pub(super) type Ranking = ArrayVec<Score, MAX_RANKED>;

impl Scoring {
    /// Returns the score of `other`, if it is an enemy in sight that has some weight and that the stance allows.
    #[inline(always)]
    pub(super) fn score<H: DroneHost>(&self, cx: &Context<H>, other: &Contact) -> Option<Score> {
        let ship = cx.agent.ship();
        let weight = if other.is_enemy_of(&ship.body) { self.weight(cx, other) } else { 0.0 };
        if weight <= 0.0 {
            return None;
        }
        let offset = cx.world.mark(other, ship.body.at) - ship.body.at;
        let range = offset.length();
        if range > ship.specs.sight && !is_sniper(cx, other.id) || !stance::allows(cx, other) {
            return None;
        }
        let near = (1.0 - range / ship.specs.sight.max(f32::MIN_POSITIVE)).max(0.0);
        let ahead = 0.5 + 0.5 * offset.dot(ship.body.heading) / range.max(f32::MIN_POSITIVE);
        let placing = (1.0 - self.ahead) * near + self.ahead * ahead;
        Some(Score {
            id: other.id,
            total: weight * (MIN_SCORE + (1.0 - MIN_SCORE) * placing),
            range,
            near,
            ahead,
            weight,
        })
    }

    #[inline]
    fn weight<H: DroneHost>(&self, cx: &Context<H>, other: &Contact) -> f32 {
        let kind = match other.kind {
            Kind::Drone => self.drones,
            Kind::BigShip => self.big_ships,
            Kind::HardPoint => self.hard_points,
            Kind::Asteroid => 0.0,
        };
        let class = if self.classes.is_empty() { None } else { self.classes.get(other.class.as_str()) };
        let (ship, is_ours) = (cx.agent.ship(), cx.agent.pilot().target == Some(other.id));
        let is_attacker = ship.struck.is_some_and(|hit| hit.by == other.id);
        // A squadron may be told to attack its leader's target, and the leader must not then flee its own crowd.
        let has_first_claim = is_ours && ship.seat.is_some() && ship.leader.is_none();
        let is_crowded = self.crowded != 1.0
            && !has_first_claim
            && cx.world.pursuers(other.id).saturating_sub(is_ours.into()) >= self.crowd;
        let further =
            [(other.disabled, self.disabled), (is_attacker, self.attacker), (is_crowded, self.crowded)];
        let weight = kind * class.unwrap_or(&1.0);
        further
            .into_iter()
            .fold(weight, |weight, (applies, factor)| if applies { weight * factor } else { weight })
    }

    /// Returns the best `count` enemies in sight, or a sniper if there are none. The lower id wins a tie.
    pub(super) fn rank<H: DroneHost>(&self, cx: &Context<H>, count: usize) -> Ranking {
        let (sight, count) = (cx.agent.ship().specs.sight, count.clamp(1, MAX_RANKED));
        if cx.agent.ship().stance == Stance::Passive {
            return Ranking::new();
        }
        let nearby = self.rank_within(cx, NEARBY_SHARE * sight, count);
        let is_unbeatable = nearby.get(count - 1).is_some_and(|last| last.total > self.best_beyond_nearby());
        let mut ranking = if is_unbeatable { nearby } else { self.rank_within(cx, sight, count) };
        if ranking.is_empty() {
            let sniper = cx.agent.ship().sniped.and_then(|hit| cx.world.contact(hit.by));
            ranking.extend(sniper.and_then(|sniper| self.score(cx, &sniper)));
        }
        ranking
    }

    /// Returns a strict upper bound on the score of any enemy beyond [`NEARBY_SHARE`] of sight.
    fn best_beyond_nearby(&self) -> f32 {
        let kind = self.drones.max(self.big_ships).max(self.hard_points);
        let weight = kind
            * self.classes.values().copied().fold(1.0, f32::max)
            * self.disabled.max(1.0)
            * self.attacker.max(1.0)
            * self.crowded.max(1.0);
        let placing = (1.0 - self.ahead) * (1.0 - NEARBY_SHARE) + self.ahead;
        1.001 * weight * (MIN_SCORE + (1.0 - MIN_SCORE) * placing)
    }

    fn rank_within<H: DroneHost>(&self, cx: &Context<H>, range: f32, count: usize) -> Ranking {
        let (mut ranking, sight) = (Ranking::new(), cx.agent.ship().specs.sight);
        cx.world.enemies_near(&cx.agent.ship().body, range, |other| {
            // A search may visit more than it was asked for. Skip a sniper beyond sight, so the result is the
            // same either way.
            let Some(score) = self.score(cx, other).filter(|score| score.range <= sight) else { return };
            let beats = |rival: &Score| (score.total, rival.id) > (rival.total, score.id);
            if ranking.len() < count || ranking.last().is_some_and(beats) {
                ranking.truncate(count - 1);
                ranking.insert(ranking.partition_point(|rival| !beats(rival)), score);
            }
        });
        ranking
    }
}

/// Returns whether a body is a sniper: an enemy out of sight that gave itself away by a recent hit.
#[inline]
pub(super) fn is_sniper<H: DroneHost>(cx: &Context<H>, id: BodyId) -> bool {
    cx.agent.ship().sniped.is_some_and(|hit| hit.by == id)
}

/// Returns the candidates as a table. `verdict` fills the last column from each candidate's index.
pub(super) fn table<H: DroneHost>(
    cx: &Context<H>,
    ranking: &Ranking,
    verdict: impl Fn(usize) -> String,
) -> Note {
    if ranking.is_empty() {
        return format!("no enemy with any weight within {} m", cx.agent.ship().specs.sight).into();
    }
    let rows = ranking.iter().enumerate().map(|(place, score)| {
        let class = cx.world.contact(score.id).map(|other| other.class).unwrap_or_default();
        let mut row = vec![format!("{} {class}", score.id), format!("{:.0} m", score.range)];
        row.extend([score.near, score.ahead, score.weight, score.total].map(|term| format!("{term:.2}")));
        row.push(verdict(place));
        row
    });
    let columns = ["enemy", "range", "near", "ahead", "weight", "score", "pick"];
    Note::Table { columns: columns.map(String::from).into(), rows: rows.collect() }
}
