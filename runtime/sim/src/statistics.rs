//! Means with 95 % confidence intervals, and the sign test that tells a gain from luck.
//!
//! Different seeds can give the very same run, and treating those as independent samples would make a result look
//! more certain than it is. So an interval's width and a p-value depend on the number of distinct runs.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::{Better, MetricKind};

/// The standard deviations that hold 95 % of a normal distribution.
const Z: f64 = 1.959_964;
/// A difference is beyond chance if its p-value is below this.
const SIGNIFICANCE: f64 = 0.05;

/// A mean, with its 95 % confidence interval. If there was only one run to go by, an end that has no bound is
/// infinite, which is `null` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The mean over the runs.
    pub mean: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Returns the interval for the mean of `values`, of which `distinct` come from different runs.
    pub(crate) fn of(kind: MetricKind, values: &[f64], distinct: u64) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        if kind == MetricKind::Flag {
            return Self::of_share(mean, distinct);
        }
        let freedom = distinct as f64 - 1.0;
        let variance = values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
        let spread =
            if distinct < 2 { f64::INFINITY } else { student(freedom) * (variance / freedom).sqrt() };
        if kind == MetricKind::Number {
            return Self { mean, low: mean - spread, high: mean + spread };
        }
        // Even if all the counts agree, this share of runs could differ from them by one.
        let spread = spread.max(Self::of_share(0.0, distinct).high);
        Self { mean, low: (mean - spread).max(0.0), high: mean + spread }
    }

    /// Returns Wilson's score interval, which stays accurate for few runs and for shares near 0 or 1.
    fn of_share(mean: f64, distinct: u64) -> Self {
        let count = distinct as f64;
        let centre = (mean * count + Z * Z / 2.0) / (count + Z * Z);
        let spread = Z * (count * mean * (1.0 - mean) + Z * Z / 4.0).sqrt() / (count + Z * Z);
        Self { mean, low: (centre - spread).clamp(0.0, mean), high: (centre + spread).clamp(mean, 1.0) }
    }

    /// Returns the interval as text, such as "55 % (40 to 69)", "5.2 (4.1 to 6.3)" or "5.0 (one run)".
    pub fn show(self, kind: MetricKind) -> String {
        let Self { mean, low, high } = self;
        if kind == MetricKind::Flag {
            return format!("{:.0} % ({:.0} to {:.0})", mean * 100.0, low * 100.0, high * 100.0);
        }
        // Enough decimals for two digits of the interval's width, or three of a mean that stands alone.
        let scale = if high.is_finite() && high > low { high - low } else { mean.abs() / 10.0 };
        let decimals =
            if scale > 0.0 { (1.0 - libm::log10(scale).floor()).clamp(1.0, 9.0) as usize } else { 1 };
        if high.is_finite() {
            format!("{mean:.decimals$} ({low:.decimals$} to {high:.decimals$})")
        } else {
            format!("{mean:.decimals$} (one run)")
        }
    }
}

/// Returns the 97.5th percentile of Student's t: from a table up to four degrees of freedom, and from a series
/// beyond.
fn student(freedom: f64) -> f64 {
    let expansion = Z + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
    [12.706, 4.303, 3.182, 2.776].get(freedom as usize - 1).copied().unwrap_or(expansion)
}

/// One metric, before and after a change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The mean before the change.
    pub before: Interval,
    /// The mean after the change.
    pub after: Interval,
    /// The number of distinct seeds on which the change did better.
    pub better: u64,
    /// The number of distinct seeds on which the change did worse.
    pub worse: u64,
    /// The chance that a change with no effect would split `better` and `worse` at least this unevenly, in either
    /// direction. This is the exact sign test. The value is never lower than it would be if repeated runs were
    /// counted too.
    pub p_value: f64,
}

impl Difference {
    /// `values` has each seed's value before and after. `distinct` has the index of one seed for each different pair
    /// of runs.
    pub(crate) fn new(kind: MetricKind, direction: Better, values: [&[f64]; 2], distinct: &[usize]) -> Self {
        let gain = |seed: usize| {
            let rise = values[1][seed].partial_cmp(&values[0][seed]).unwrap_or(Ordering::Equal);
            if direction == Better::Higher { rise } else { rise.reverse() }
        };
        let split = |seeds: &[usize]| {
            [Ordering::Greater, Ordering::Less]
                .map(|wanted| seeds.iter().filter(|&&seed| gain(seed) == wanted).count() as u64)
        };
        let [better, worse] = split(distinct);
        let [all_better, all_worse] = split(&Vec::from_iter(0..values[0].len()));
        // Many rare runs must not outvote one that most seeds give.
        let agrees = better.cmp(&worse) == all_better.cmp(&all_worse);
        let p_value =
            if agrees { sign_test(better, worse).max(sign_test(all_better, all_worse)) } else { 1.0 };
        let [before, after] = values.map(|values| Interval::of(kind, values, distinct.len() as u64));
        Self { before, after, better, worse, p_value }
    }

    /// Returns true if the [`p_value`](Self::p_value) is under 5 %.
    pub fn is_beyond_chance(&self) -> bool {
        self.p_value < SIGNIFICANCE
    }

    /// Returns true if the change did better, beyond chance.
    pub fn is_gain(&self) -> bool {
        self.is_beyond_chance() && self.better > self.worse
    }
}

/// Returns twice the lower tail of a fair coin's binomial distribution. Terms are computed as logarithms, because
/// the first can underflow.
fn sign_test(better: u64, worse: u64) -> f64 {
    let count = (better + worse) as f64;
    let (mut log_term, mut tail) = (-count * std::f64::consts::LN_2, 0.0);
    for heads in 0..=better.min(worse) {
        tail += libm::exp(log_term);
        log_term += libm::log((count - heads as f64) / (heads as f64 + 1.0));
    }
    (2.0 * tail).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sign_test_matches_the_binomial_distribution() {
        assert_eq!(sign_test(0, 0), 1.0);
        assert!((sign_test(6, 0) - 2.0 / 64.0).abs() < 1e-12);
        assert!((sign_test(2, 8) - 112.0 / 1024.0).abs() < 1e-12);
        assert!(sign_test(3000, 2000) < 1e-40);
    }

    #[test]
    fn intervals_match_their_textbook_values() {
        let share = Interval::of(MetricKind::Flag, &[[1.0; 8].as_slice(), &[0.0; 2]].concat(), 10);
        assert!((share.low - 0.490).abs() < 1e-3 && (share.high - 0.943).abs() < 1e-3, "{share:?}");
        let mean = Interval::of(MetricKind::Number, &[-3.0, -2.0, -1.0, 0.0, 1.0], 5);
        assert!((mean.low + 2.963).abs() < 1e-3 && (mean.high - 0.963).abs() < 1e-3, "{mean:?}");
        assert_eq!(mean.show(MetricKind::Number), "-1.0 (-3.0 to 1.0)");
        assert_eq!(Interval::of(MetricKind::Count, &[5.0; 9], 1).show(MetricKind::Count), "5.00 (one run)");
    }

    #[test]
    fn counts_that_all_agree_keep_a_margin_and_other_numbers_do_not() {
        let shown = |kind| Interval::of(kind, &[0.0; 10], 10).show(kind);
        assert_eq!(shown(MetricKind::Count), "0.00 (0.00 to 0.28)");
        assert_eq!(shown(MetricKind::Number), "0.0 (0.0 to 0.0)");
    }

    #[test]
    fn seeds_that_repeat_one_run_count_once() {
        let difference = |distinct: &[usize]| {
            Difference::new(MetricKind::Count, Better::Lower, [&[2.0; 20], &[1.0; 20]], distinct)
        };
        assert!(!difference(&[0]).is_beyond_chance());
        assert!(difference(&Vec::from_iter(0..20)).is_gain());
    }

    #[test]
    fn rare_runs_do_not_outvote_the_usual_one() {
        let after = [[0.0; 30].as_slice(), &[2.0; 10]].concat();
        let distinct = Vec::from_iter(29..40);
        let difference = Difference::new(MetricKind::Count, Better::Higher, [&[1.0; 40], &after], &distinct);
        assert_eq!((difference.better, difference.worse, difference.p_value), (10, 1, 1.0));
    }
}
