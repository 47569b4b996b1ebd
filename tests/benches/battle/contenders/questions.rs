//! The queries that make up the sensing workload. Both contenders answer them through the same code.

use std::hash::{DefaultHasher, Hash, Hasher};

use sortie::Leaf;
use sortie_arena::{Body, BodyId};
use sortie_drones::geometry::Clearance;
use sortie_drones::leaves::CollisionAhead;
use sortie_drones::{Ship, Space};

/// One ship in this many looks for a target in a step.
const SHIPS_PER_SEARCHER: usize = 30;
/// The weight of being ahead in a target's score. The rest of the weight is for being near.
const AHEAD_WEIGHT: f32 = 0.35;

/// The results of the queries, in the order of the ships' ids.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Answers {
    /// A ship, its soonest threat, and the bits of the time to it.
    pub(crate) threats: Vec<(BodyId, BodyId, u32)>,
    /// The five best enemies of each ship that searched for a target.
    pub(crate) targets: Vec<[Option<BodyId>; 5]>,
    /// The total number of enemies that the searching ships had in sight.
    pub(crate) in_sight: usize,
}

impl Answers {
    pub(crate) fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.threats, &self.targets, self.in_sight).hash(&mut hasher);
        hasher.finish()
    }
}

/// Returns the clearance that the stock trees use.
pub(crate) fn clearance() -> Clearance {
    let CollisionAhead { horizon, margin, .. } = CollisionAhead::defaults();
    Clearance { horizon, margin }
}

/// Finds the soonest threat to every ship that has a tree. Some of those ships also score every enemy in sight.
pub(crate) fn ask(space: &impl Space, bodies: &[Body], answers: &mut Answers) {
    let clearance = clearance();
    answers.threats.clear();
    answers.targets.clear();
    answers.in_sight = 0;
    for (index, body) in bodies.iter().enumerate().filter(|(_, body)| body.agent().is_some()) {
        if let Some(threat) = space.soonest_threat(body.ship(), clearance) {
            answers.threats.push((body.id(), threat.id, threat.seconds.to_bits()));
        }
        if index.is_multiple_of(SHIPS_PER_SEARCHER) {
            answers.targets.push(best_five(space, body.ship(), &mut answers.in_sight));
        }
    }
}

fn best_five(space: &impl Space, ship: &Ship, in_sight: &mut usize) -> [Option<BodyId>; 5] {
    let (ours, sight, mut best) = (&ship.body, ship.specs.sight, [(-1.0, None); 5]);
    space.enemies_near(ours, sight, |other| {
        let offset = other.at - ours.at;
        let range = offset.length();
        if range > sight || !other.is_enemy_of(ours) {
            return;
        }
        *in_sight += 1;
        let ahead = 0.5 + 0.5 * offset.dot(ours.heading) / range.max(f32::MIN_POSITIVE);
        let mut entry = ((1.0 - AHEAD_WEIGHT) * (1.0 - range / sight) + AHEAD_WEIGHT * ahead, Some(other.id));
        if entry.0 >= best[4].0 {
            for rival in &mut best {
                if entry > *rival {
                    std::mem::swap(&mut entry, rival);
                }
            }
        }
    });
    best.map(|(_, id)| id)
}
