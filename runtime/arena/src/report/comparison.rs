//! Compares two versions of a battle, to tell whether a change is more than luck.
//!
//! Both versions run on the same seeds, and a sign test counts the seeds on which the result got better or worse.
//! Comparing two independent confidence intervals would hide real gains, because results vary much more between
//! seeds than between versions. Seeds that give the same pair of battles count once, so that a scenario with little
//! randomness does not look more certain than it is.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{Problem, Problems, Sources, Span};

use super::runs::{Interval, RunResult, first_fault_per_place};
use crate::limits::MAX_RUNS;
use crate::options::within;
use crate::{Arena, Error, Options, Scenario};

/// A difference is significant if its p-value is below this.
const SIGNIFICANCE: f64 = 0.05;

/// How one team did before and after a change. A battle is won as in [`Runs`](crate::Runs).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The team's name.
    pub team: String,
    /// The fraction of battles that the team won.
    pub wins: Difference,
    /// The number of ships that the team lost per battle.
    pub losses: Difference,
    /// How many different pairs of battles the seeds gave. Seeds on which every ship flies the same tracks
    /// repeat one pair, which counts once towards the verdict and the width of an interval.
    pub distinct: u64,
    /// The result of each seed, in order.
    pub seeds: Vec<SeedPair>,
    /// Each node of either version that met a fault. JSON leaves this out.
    #[serde(skip)]
    pub faults: Problems,
}

/// One statistic, before and after the change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The mean before the change.
    pub before: Interval,
    /// The mean after the change.
    pub after: Interval,
    /// The number of [distinct](Comparison::distinct) seeds on which the change did better.
    pub better: u64,
    /// The number of distinct seeds on which the change did worse.
    pub worse: u64,
    /// The chance that a change with no effect would split `better` and `worse` at least this unevenly, in either
    /// direction. This is the exact sign test (McNemar's test, for wins). The value is never lower than it would be
    /// if repeated battles were counted too.
    pub p_value: f64,
}

/// The two battles of one seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SeedPair {
    /// The seed.
    pub seed: u64,
    /// Whether the team won, before and after.
    pub won: [bool; 2],
    /// The number of ships that the team lost, before and after.
    pub losses: [u64; 2],
}

impl Comparison {
    /// Runs both versions on `runs` seeds, and compares how `team` did. The first seed comes from `options`, or
    /// else from the second scenario. The thread count never changes the result.
    ///
    /// `should_continue` is called after every step, with `true` if that step ended a battle. If it returns
    /// `false`, the comparison is cancelled and the result is `Ok(None)`.
    ///
    /// # Errors
    /// If a version cannot be flown, or lacks the team.
    pub fn fly(
        versions: [(&Scenario, &Sources); 2],
        team: &str,
        options: &Options,
        runs: u64,
        should_continue: impl Fn(bool) -> bool + Sync,
    ) -> Result<Option<Self>, Error> {
        within("runs", Some(runs as f64), 1.0, MAX_RUNS as f64)?;
        options.check()?;
        let first = options.seed.unwrap_or(versions[1].0.seed());
        let start = |(scenario, trees): (&Scenario, &Sources), seed| {
            let arena = Arena::new(scenario, trees, &options.clone().with_seed(seed).with_threads(1))?;
            let index = arena.teams().iter().position(|name| name == team).ok_or_else(|| {
                let problem =
                    Problem::error(scenario.source(), Span::default(), format!("there is no team `{team}`"));
                Error::Files(problem.with_help(format!("the teams are: {}", arena.teams().join(", "))).into())
            })?;
            Ok::<_, Error>((arena, index))
        };
        versions.into_iter().try_for_each(|version| start(version, first).map(drop))?;
        // `Err(None)` means that the caller cancelled.
        let fly = |version, seed| {
            let (arena, team) = start(version, seed).map_err(Some)?;
            let outcome = RunResult::fly(arena, &should_continue).ok_or(None)?;
            Ok::<_, Option<Error>>((outcome, team))
        };
        let fly_pair = |run| {
            let seed = first.wrapping_add(run);
            let pair = [fly(versions[0], seed)?, fly(versions[1], seed)?];
            let won = pair.each_ref().map(|(outcome, team)| outcome.winner() == Some(*team));
            let losses = pair.each_ref().map(|(outcome, team)| outcome.teams[*team].destroyed);
            let fingerprints = pair.each_ref().map(|(outcome, _)| outcome.fingerprint);
            Ok(((fingerprints, SeedPair { seed, won, losses }), pair.map(|(outcome, _)| outcome.faults)))
        };
        let fly_all = || (0..runs).into_par_iter().map(fly_pair).collect::<Result<Vec<_>, Option<Error>>>();
        match options.pool()?.map_or_else(fly_all, |pool| pool.install(fly_all)) {
            Ok(flown) => {
                let (flown, faults): (Vec<_>, Vec<_>) = flown.into_iter().unzip();
                let faults = first_fault_per_place(faults.iter().flatten().flatten());
                Ok(Some(Self { faults, ..Self::of(team, &flown) }))
            }
            Err(error) => error.map_or(Ok(None), Err),
        }
    }

    /// Computes the statistics. `flown` pairs each seed's result with the fingerprints of its two battles.
    fn of(team: &str, flown: &[([u64; 2], SeedPair)]) -> Self {
        let seeds: Vec<SeedPair> = flown.iter().map(|&(_, pair)| pair).collect();
        let unique: Vec<SeedPair> = flown.iter().copied().collect::<BTreeMap<_, _>>().into_values().collect();
        let distinct = unique.len() as u64;
        let share = |version: usize| {
            let wins = seeds.iter().filter(|pair| pair.won[version]).count();
            Interval::of_share(wins as f64 / seeds.len() as f64, distinct)
        };
        let mean = |version: usize| {
            Interval::of_mean(seeds.iter().map(|pair| pair.losses[version] as f64), distinct)
        };
        Self {
            team: team.to_owned(),
            wins: Difference::new([0, 1].map(share), &unique, &seeds, |pair| pair.won[1].cmp(&pair.won[0])),
            losses: Difference::new([0, 1].map(mean), &unique, &seeds, |pair| {
                pair.losses[0].cmp(&pair.losses[1])
            }),
            faults: Problems::default(),
            distinct,
            seeds,
        }
    }
}

impl Difference {
    /// `gain` returns `Greater` for a seed that did better.
    fn new(
        [before, after]: [Interval; 2],
        unique: &[SeedPair],
        all: &[SeedPair],
        gain: fn(&SeedPair) -> Ordering,
    ) -> Self {
        let split = |pairs: &[SeedPair]| {
            [Ordering::Greater, Ordering::Less]
                .map(|wanted| pairs.iter().filter(|pair| gain(pair) == wanted).count() as u64)
        };
        let ([better, worse], [all_better, all_worse]) = (split(unique), split(all));
        // Many rare battles must not outvote one that most seeds give.
        let agrees = better.cmp(&worse) == all_better.cmp(&all_worse);
        let p_value =
            if agrees { sign_test(better, worse).max(sign_test(all_better, all_worse)) } else { 1.0 };
        Self { before, after, better, worse, p_value }
    }

    /// Whether the [`p_value`](Self::p_value) is under 5 %.
    pub fn is_beyond_chance(&self) -> bool {
        self.p_value < SIGNIFICANCE
    }
}

/// Returns twice the lower tail of a fair coin's binomial distribution. Terms are computed as logarithms, because
/// the first can underflow.
fn sign_test(better: u64, worse: u64) -> f64 {
    let count = (better + worse) as f64;
    let (mut log_term, mut tail) = (-count * std::f64::consts::LN_2, 0.0);
    for heads in 0..=better.min(worse) {
        tail += log_term.exp();
        log_term += ((count - heads as f64) / (heads as f64 + 1.0)).ln();
    }
    (2.0 * tail).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sign_test_gives_the_binomial_tails() {
        for (better, worse, p) in [(0, 0, 1.0), (5, 5, 1.0), (6, 0, 2.0 / 64.0), (2, 8, 112.0 / 1024.0)] {
            assert!((sign_test(better, worse) - p).abs() < 1e-12, "{better} to {worse}");
        }
        // 1.98 standard deviations, by the normal approximation.
        assert!((sign_test(5100, 4900) - 0.0466).abs() < 2e-4);
    }

    #[test]
    fn pairing_finds_a_gain_that_overlapping_intervals_hide() {
        let pair = |seed| ([seed; 2], SeedPair { seed, won: [seed < 16, seed < 22], losses: [seed, seed] });
        let Comparison { wins, losses, .. } = Comparison::of("blue", &Vec::from_iter((0..40).map(pair)));
        assert!(wins.before.high > wins.after.low && wins.is_beyond_chance());
        assert_eq!((wins.better, wins.worse, losses.is_beyond_chance()), (6, 0, false));
    }

    #[test]
    fn repeated_battles_count_once_but_keep_their_weight_in_the_mean() {
        // The change loses one battle that comes up 30 times, and wins ten that come up once.
        let pair =
            |seed: u64| ([seed.max(29); 2], SeedPair { seed, won: [seed < 30, seed >= 30], losses: [0, 0] });
        let Comparison { wins, distinct, .. } = Comparison::of("blue", &Vec::from_iter((0..40).map(pair)));
        assert_eq!((distinct, wins.better, wins.worse), (11, 10, 1));
        assert_eq!((wins.before.mean, wins.after.mean, wins.is_beyond_chance()), (0.75, 0.25, false));
    }
}
