//! An axis that fits any numbers, with its ticks at round values.

use sortie_sim::{Interval, MetricKind};

pub(super) struct Axis {
    low: f64,
    high: f64,
    /// The distance between two ticks.
    step: f64,
    is_percent: bool,
}

impl Axis {
    /// Returns an axis that holds each finite number of `values`.
    pub(super) fn over(values: impl Iterator<Item = f64>) -> Self {
        let finite = values.filter(|value| value.is_finite()).map(|value| (value, value));
        let (low, high) = finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        // Numbers that are all but equal get some room on both sides.
        let is_flat = high - low <= high.abs() * 1e-9;
        let room = if is_flat { (high.abs() / 10.0).max(1.0) } else { 0.0 };
        let (low, high) = (low - room, high + room);
        let least_step = high / 5.0 - low / 5.0;
        let power = 10_f64.powf(least_step.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
        let step = steps.into_iter().find(|&step| step >= least_step).unwrap_or(10.0 * power);
        Self { low: (low / step).floor() * step, high: (high / step).ceil() * step, step, is_percent: false }
    }

    /// Returns an axis for a metric's means, with their intervals. It need not reach zero, which would flatten
    /// their differences.
    pub(super) fn of_metric(kind: MetricKind, intervals: impl Iterator<Item = Interval>) -> Self {
        if kind == MetricKind::Flag {
            return Self { low: 0.0, high: 1.0, step: 0.25, is_percent: true };
        }
        Self::over(intervals.flat_map(drawn_ends))
    }

    /// Returns the position of `value`, from 0 at the low end to 1 at the high end.
    pub(super) fn share(&self, value: f64) -> f32 {
        let share = (value - self.low) / (self.high - self.low);
        if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) as f32 }
    }

    pub(super) fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Returns each tick's [share](Self::share) and its label.
    pub(super) fn ticks(&self) -> impl Iterator<Item = (f32, String)> {
        let gaps = (((self.high - self.low) / self.step).round() as usize).min(10);
        let decimals = (-self.step.log10().floor()).clamp(0.0, 12.0) as usize;
        (0..=gaps).map(move |index| {
            // Adding zero turns -0 into 0.
            let value = ((self.low / self.step).round() + index as f64) * self.step + 0.0;
            let label = match value {
                _ if self.is_percent => format!("{:.0} %", value * 100.0),
                _ if value.abs() >= 1e7 => format!("{value:.2e}"),
                _ => format!("{value:.decimals$}"),
            };
            (self.share(value), label)
        })
    }
}

/// Returns the ends of an interval as it is drawn. An unbounded interval is drawn as its mean alone.
pub(super) fn drawn_ends(Interval { mean, low, high }: Interval) -> [f64; 2] {
    if low.is_finite() && high.is_finite() { [low, high] } else { [mean, mean] }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64]) -> String {
        Vec::from_iter(Axis::over(values.iter().copied()).ticks().map(|(_, label)| label)).join(" ")
    }

    #[test]
    fn axis_of_a_count_fits_its_intervals() {
        let interval = Interval { mean: 70.0, low: 62.0, high: 79.0 };
        let axis = Axis::of_metric(MetricKind::Count, [interval].into_iter());
        assert_eq!((axis.low, axis.high), (60.0, 80.0));
    }

    #[test]
    fn ticks_are_round_and_cover_any_numbers() {
        assert_eq!(labels(&[-7.0, 12.0]), "-10 -5 0 5 10 15");
        assert_eq!(labels(&[-0.031, -0.012]), "-0.035 -0.030 -0.025 -0.020 -0.015 -0.010");
        assert_eq!(labels(&[0.0, 0.0]), "-1.0 -0.5 0.0 0.5 1.0");
        assert_eq!(labels(&[f64::NAN, f64::INFINITY]), "0.0 0.2 0.4 0.6 0.8 1.0");
    }
}
