//! The numbers by which a game's runs are judged.

use serde::{Deserialize, Serialize};

/// The metric that every game has: how often its agents met a fault.
pub(crate) const FAULTS: &str = "faults";

/// Which way a metric is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Better {
    /// More is better.
    Higher,
    /// Less is better.
    Lower,
}

/// The kind of a metric's values, which decides how its confidence interval is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MetricKind {
    /// 1 for yes and 0 for no. Its mean is the share of runs.
    Flag,
    /// A whole number that is not negative.
    Count,
    /// Any number.
    Number,
}

/// A metric's value: a `bool`, an integer or a float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount(f64, MetricKind);

impl From<bool> for Amount {
    fn from(value: bool) -> Self {
        Self(u8::from(value).into(), MetricKind::Flag)
    }
}

macro_rules! amounts {
    ($kind:ident: $($number:ty),*) => {$(
        impl From<$number> for Amount {
            fn from(value: $number) -> Self {
                Self(value as f64, MetricKind::$kind)
            }
        }
    )*};
}

amounts!(Count: u8, u16, u32, u64, usize);
amounts!(Number: i8, i16, i32, i64, isize, f64);

/// Keeps the digits that the `f32` prints with, so that 0.1 meets a test's bound of 0.1.
impl From<f32> for Amount {
    fn from(value: f32) -> Self {
        Self(value.to_string().parse().unwrap_or(value.into()), MetricKind::Number)
    }
}

/// A name, a number, and which way is better.
///
/// ```
/// use sortie_sim::Metric;
///
/// let metrics = [Metric::higher("food", 12.5), Metric::lower("deaths", 2_u32), Metric::higher("won", true)];
/// assert_eq!(metrics[2].value, 1.0);
/// ```
///
/// In a game with [sides](crate::Description::with_side), name a side's metrics `SIDE.NAME`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metric {
    /// The name by which commands and tests choose it.
    pub name: String,
    /// Its value now.
    pub value: f64,
    /// The kind of that value.
    pub kind: MetricKind,
    /// Which way is better.
    pub better: Better,
    /// Whether `compare` shows it when no metric is asked for. If no metric is a headline, all are shown.
    pub is_headline: bool,
}

impl Metric {
    /// Creates a metric of which more is better.
    pub fn higher(name: impl Into<String>, value: impl Into<Amount>) -> Self {
        let Amount(value, kind) = value.into();
        Self { name: name.into(), value, kind, better: Better::Higher, is_headline: false }
    }

    /// Creates a metric of which less is better.
    pub fn lower(name: impl Into<String>, value: impl Into<Amount>) -> Self {
        Self { better: Better::Lower, ..Self::higher(name, value) }
    }

    /// Sets [`is_headline`](Self::is_headline).
    #[must_use]
    pub fn headline(self) -> Self {
        Self { is_headline: true, ..self }
    }

    /// Returns the names of the metrics to show when none is asked for, for an edit that only `side` gets.
    pub fn shown_by_default(metrics: &[Self], side: Option<&str>) -> Vec<String> {
        /// Keeps the metrics that `keep` accepts, unless that would leave none.
        fn narrow<'m>(all: Vec<&'m Metric>, keep: &dyn Fn(&Metric) -> bool) -> Vec<&'m Metric> {
            let kept = Vec::from_iter(all.iter().copied().filter(|metric| keep(metric)));
            if kept.is_empty() { all } else { kept }
        }
        let own = narrow(metrics.iter().collect(), &|metric| metric.name != FAULTS);
        let of_side = |metric: &Self| metric.name.rsplit_once('.').is_some_and(|(own, _)| Some(own) == side);
        let shown = narrow(narrow(own, &of_side), &|metric| metric.is_headline);
        shown.into_iter().map(|metric| metric.name.clone()).collect()
    }
}

impl MetricKind {
    /// Returns `value` as JSON, in which a flag or a count has no decimal point.
    pub(crate) fn json(self, value: f64) -> serde_json::Value {
        if self == Self::Number { value.into() } else { (value as u64).into() }
    }

    /// Returns one run's `value` as text.
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Flag => if value > 0.0 { "yes" } else { "no" }.to_owned(),
            Self::Count => value.to_string(),
            Self::Number => round_to_digits(value, 5).to_string(),
        }
    }
}

/// Rounds to a number of significant digits, so that the result prints briefly.
pub(crate) fn round_to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
