//! Runs one scenario on many seeds, and reports means with 95 % confidence intervals.
//!
//! Each battle runs on one thread, and several run in parallel. Different seeds can give the very same battle, and
//! treating those as independent samples would make the intervals too narrow. So each battle gets a fingerprint,
//! and an interval's width depends on the number of distinct fingerprints.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize};
use sortie::{Fault, Problems, Sources};
use xxhash_rust::xxh3::Xxh3Default;

use crate::limits::MAX_RUNS;
use crate::options::within;
use crate::world::Totals;
use crate::{Arena, Error, Options, Scenario, Team, TeamSummary};

/// Standard deviations that hold 95 % of a normal distribution.
const Z: f64 = 1.959_964;

/// The outcome of many seeds. A run is won by the team that lost the smallest share of its ships,
/// unless it has a [`victor`](Arena::victor).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Runs {
    /// The number of runs.
    pub runs: u64,
    /// The number of different battles among the runs. Seeds on which every ship flies the same track repeat one
    /// battle, which counts once towards the width of an interval.
    pub distinct: u64,
    /// The first seed. The others count up from it.
    pub seed: u64,
    /// The number of runs without a single winner.
    pub draws: u64,
    /// Collisions in a run.
    pub collisions: Interval,
    /// Ships destroyed by a collision in a run.
    pub crashed: Interval,
    /// Each team by name.
    pub teams: BTreeMap<String, TeamRuns>,
    /// Each node that met a fault, as the first run that met it reported it. JSON leaves this out.
    #[serde(skip)]
    pub faults: Problems,
}

/// How one team did over many seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TeamRuns {
    /// The number of runs that the team won.
    pub wins: u64,
    /// The fraction of runs that the team won.
    pub win_rate: Interval,
    /// The team's ships destroyed per run.
    pub losses: Interval,
    /// The team's ships that landed, per run.
    pub recovered: Interval,
}

/// A mean, with its 95 % confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The mean over the runs.
    pub mean: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end. For a count it is infinite, or `null` in JSON, if there was only one battle to go by.
    #[serde(deserialize_with = "null_as_infinity")]
    pub high: f64,
}

fn null_as_infinity<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f64::INFINITY))
}

pub(super) struct RunResult {
    totals: Totals,
    pub(super) teams: Vec<TeamSummary>,
    victor: Option<Team>,
    /// A hash of every ship's track and of the result. Unlike [`Arena::hash`], it leaves out the random
    /// streams, so it is equal for two seeds that give the same battle.
    pub(super) fingerprint: u64,
    pub(super) faults: Vec<Fault>,
}

impl Runs {
    /// Runs `runs` seeds in parallel, starting from the seed in `options` or else the scenario's. `progress` is
    /// called after each run with the number finished so far. The thread count never changes the result.
    pub fn fly(
        scenario: &Scenario,
        trees: &Sources,
        options: &Options,
        runs: u64,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Self, Error> {
        within("runs", Some(runs as f64), 1.0, MAX_RUNS as f64)?;
        options.check()?;
        let seed = options.seed.unwrap_or(scenario.seed());
        let start = |run| {
            Arena::new(scenario, trees, &options.clone().with_seed(seed.wrapping_add(run)).with_threads(1))
        };
        let names = start(0)?.teams().to_vec();
        let done = AtomicU64::new(0);
        let fly = |run| {
            let outcome = RunResult::fly(start(run)?, |_| true).expect("nothing stops it");
            progress(done.fetch_add(1, Ordering::Relaxed) + 1);
            Ok(outcome)
        };
        let fly_all = || (0..runs).into_par_iter().map(fly).collect::<Result<Vec<_>, Error>>();
        let outcomes = options.pool()?.map_or_else(fly_all, |pool| pool.install(fly_all))?;

        let distinct = outcomes.iter().map(|run| run.fingerprint).collect::<BTreeSet<_>>().len() as u64;
        let mean = |of: &dyn Fn(&RunResult) -> u64| {
            Interval::of_mean(outcomes.iter().map(|run| of(run) as f64), distinct)
        };
        let team = |team: usize| {
            let wins = outcomes.iter().filter(|run| run.winner() == Some(team)).count() as u64;
            let (losses, recovered) =
                (mean(&|run| run.teams[team].destroyed), mean(&|run| run.teams[team].recovered));
            TeamRuns {
                wins,
                win_rate: Interval::of_share(wins as f64 / runs as f64, distinct),
                losses,
                recovered,
            }
        };
        Ok(Self {
            runs,
            distinct,
            seed,
            draws: outcomes.iter().filter(|run| run.winner().is_none()).count() as u64,
            collisions: mean(&|run| run.totals.collisions),
            crashed: mean(&|run| run.totals.crashed),
            teams: names.into_iter().enumerate().map(|(index, name)| (name, team(index))).collect(),
            faults: first_fault_per_place(outcomes.iter().flat_map(|run| &run.faults)),
        })
    }
}

impl RunResult {
    /// Runs `arena` to its end. After each step, `should_continue` is called with whether the battle is over; if it
    /// returns `false`, this returns `None`.
    pub(super) fn fly(mut arena: Arena, should_continue: impl Fn(bool) -> bool) -> Option<Self> {
        let mut hasher = Xxh3Default::new();
        while !arena.is_over() {
            arena.step();
            should_continue(arena.is_over()).then_some(())?;
            for ship in arena.bodies().iter().filter(|body| body.is_ship() && body.is_alive()) {
                hasher.update(ship.contact().at.to_array().map(f32::to_le_bytes).as_flattened());
            }
        }
        let (totals, teams, victor) = (arena.world.totals, arena.team_summaries(), arena.victor());
        hasher.update(&serde_json::to_vec(&(totals, &teams, victor)).expect("the result is plain data"));
        let faults = arena.engine().faults().cloned().collect();
        Some(Self { totals, teams, victor, fingerprint: hasher.digest(), faults })
    }

    pub(super) fn winner(&self) -> Option<usize> {
        if let Some(victor) = self.victor {
            return Some(victor.0.into());
        }
        let lost = |team: &TeamSummary| {
            team.destroyed as f64 / (team.alive + team.destroyed + team.recovered) as f64
        };
        let least = self.teams.iter().map(lost).reduce(f64::min)?;
        let mut best = (0..self.teams.len()).filter(|&team| lost(&self.teams[team]) == least);
        best.next().filter(|_| best.next().is_none() && self.teams.len() > 1)
    }
}

/// Returns the first fault at each place, as a problem in its file.
pub(super) fn first_fault_per_place<'f>(faults: impl Iterator<Item = &'f Fault>) -> Problems {
    let mut places = BTreeSet::new();
    faults.filter(|fault| places.insert(&fault.place)).map(Fault::problem).collect()
}

impl Interval {
    /// Returns Wilson's score interval, which stays accurate for few runs and for fractions near 0 or 1.
    pub(super) fn of_share(mean: f64, distinct: u64) -> Self {
        let count = distinct as f64;
        let centre = (mean * count + Z * Z / 2.0) / (count + Z * Z);
        let spread = Z * (count * mean * (1.0 - mean) + Z * Z / 4.0).sqrt() / (count + Z * Z);
        Self { mean, low: (centre - spread).clamp(0.0, mean), high: (centre + spread).clamp(mean, 1.0) }
    }

    /// Returns Student's interval for the mean of `values`, of which `distinct` come from different battles.
    pub(super) fn of_mean(values: impl ExactSizeIterator<Item = f64> + Clone, distinct: u64) -> Self {
        let count = values.len() as f64;
        let mean = values.clone().sum::<f64>() / count;
        if distinct < 2 {
            return Self { mean, low: 0.0, high: f64::INFINITY };
        }
        let freedom = distinct as f64 - 1.0;
        let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        // Even if all the counts agree, this share of battles could differ from them by one.
        let least_spread = Self::of_share(0.0, distinct).high;
        let spread = (student(freedom) * (variance / freedom).sqrt()).max(least_spread);
        Self { mean, low: (mean - spread).max(0.0), high: mean + spread }
    }
}

/// Returns the 97.5th percentile of Student's t: from a table up to four degrees of freedom, and from a series
/// beyond.
fn student(freedom: f64) -> f64 {
    let expansion = Z + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3);
    [12.706, 4.303, 3.182, 2.776].get(freedom as usize - 1).copied().unwrap_or(expansion)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_the_textbook() {
        let share = Interval::of_share(0.8, 10);
        assert!((share.low - 0.4902).abs() < 1e-4 && (share.high - 0.9433).abs() < 1e-4, "{share:?}");
        let mean = Interval::of_mean([2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].into_iter(), 8);
        assert!((mean.low - 3.2125).abs() < 2e-3 && (mean.high - 6.7875).abs() < 2e-3, "{mean:?}");
    }

    #[test]
    fn few_battles_give_no_interval_of_no_width() {
        let one = Interval::of_mean([5.0; 40].into_iter(), 1);
        assert_eq!(one, Interval { mean: 5.0, low: 0.0, high: f64::INFINITY });
        assert_eq!(serde_json::from_str::<Interval>(&serde_json::to_string(&one).unwrap()).unwrap(), one);
        let two = Interval::of_mean([5.0; 2].into_iter(), 2);
        assert!((two.low - 4.342).abs() < 1e-3 && (two.high - 5.658).abs() < 1e-3, "{two:?}");
    }
}
