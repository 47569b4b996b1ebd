//! A measured value and its bound.

use std::fmt;

use rayon::prelude::*;

use super::Variant;

/// A measured value and what it must reach.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// What was measured, with its unit.
    pub what: &'static str,
    /// The measurement. NaN fails every bound.
    pub value: f64,
    bound: Bound,
    /// Whether the bound is only an aim, which the report shows but no test enforces.
    is_aim: bool,
}

#[derive(Clone, Copy, Debug)]
enum Bound {
    AtMost(f64),
    AtLeast(f64),
    /// No bound. The figure is shown for context, with its lowest value over the variants.
    None,
}

impl Figure {
    pub(super) fn at_most(what: &'static str, value: impl Into<f64>, bound: impl Into<f64>) -> Self {
        Self { what, value: value.into(), bound: Bound::AtMost(bound.into()), is_aim: false }
    }

    pub(super) fn at_least(what: &'static str, value: impl Into<f64>, bound: impl Into<f64>) -> Self {
        Self { what, value: value.into(), bound: Bound::AtLeast(bound.into()), is_aim: false }
    }

    /// Creates a figure for a count that must be zero.
    pub(super) fn none(what: &'static str, count: usize) -> Self {
        Self::at_most(what, count as f64, 0)
    }

    pub(super) fn context(what: &'static str, value: impl Into<f64>) -> Self {
        Self { what, value: value.into(), bound: Bound::None, is_aim: false }
    }

    /// Makes the bound an aim. Use it for a bound that was chosen near today's result, and that a good change
    /// to flight may miss.
    pub(super) fn aim(self) -> Self {
        Self { is_aim: true, ..self }
    }

    /// Returns whether the figure has a bound that tests enforce.
    pub fn is_required(&self) -> bool {
        !self.is_aim && !matches!(self.bound, Bound::None)
    }

    /// Returns whether the value is within its bound.
    pub fn holds(&self) -> bool {
        matches!(self.bound, Bound::None) || self.slack() >= 0.0
    }

    fn slack(&self) -> f64 {
        match self.bound {
            _ if self.value.is_nan() => f64::NEG_INFINITY,
            Bound::AtMost(bound) => bound - self.value,
            Bound::AtLeast(bound) => self.value - bound,
            Bound::None => self.value,
        }
    }
}

/// Formats the figure as three cells of a Markdown row.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let round = |value: f64| (value * 100.0).round() / 100.0;
        write!(f, "{} | {} | {}", self.what, round(self.value), if self.is_aim { "aim " } else { "" })?;
        match self.bound {
            Bound::AtMost(bound) => write!(f, "≤ {}", round(bound)),
            Bound::AtLeast(bound) => write!(f, "≥ {}", round(bound)),
            Bound::None => Ok(()),
        }
    }
}

/// Runs the first `variants` variants. Returns the worst value of each figure, and the variant that gave it.
pub fn worst_of(variants: usize, fly: impl Fn(&Variant) -> Vec<Figure> + Sync) -> Vec<(Figure, Variant)> {
    let flown: Vec<_> =
        (0..variants).into_par_iter().map(|index| (fly(&Variant::new(index)), Variant::new(index))).collect();
    let mut worst: Vec<(Figure, Variant)> = Vec::new();
    for (figure, variant) in
        flown.iter().flat_map(|(figures, variant)| figures.iter().map(|figure| (*figure, *variant)))
    {
        match worst.iter_mut().find(|(other, _)| other.what == figure.what) {
            Some(entry) if figure.slack() < entry.0.slack() => *entry = (figure, variant),
            Some(_) => {}
            None => worst.push((figure, variant)),
        }
    }
    worst
}
