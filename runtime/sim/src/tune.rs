//! Finds the best value for one number in a tree or a scenario.
//!
//! Each value runs on the same seeds. The best of many values owes part of its score to luck, so it then runs against
//! the present value on fresh seeds, and only that second result can confirm it.

use serde::{Deserialize, Serialize};
use sortie::{Problems, Source, Span};
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::{Section, each_value};
use sortie_language::wording::nearest;

use crate::error::check_range;
use crate::{
    AnyGame, Batch, Better, Comparison, Divergence, Error, Interval, Launch, MetricKind, Progress, Versions,
};

const MAX_STEPS: f64 = 1000.0;

/// A number that is written in a tree or a scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Knob {
    file: Source,
    span: Span,
    value: f64,
}

impl Knob {
    /// Returns the number that is written at `span`, if one is.
    pub fn at(file: &Source, span: Span) -> Option<Self> {
        let mut value = None;
        each_value(&file.syntax().ok()?.root, &mut |expr| {
            if let (ExprKind::Number(number), true) = (&expr.kind, expr.span == span) {
                value = Some(number.value());
            }
        });
        Some(Self { file: file.clone(), span, value: value? })
    }

    /// Returns a tree's param or a var's first value, or a scenario's top-level field, by its name.
    ///
    /// # Errors
    /// If the file has no such number.
    pub fn named(file: &Source, name: &str) -> Result<Self, Error> {
        let root = file.syntax().map_err(Problems::from)?.root.as_call();
        let mut named: Vec<(&str, &Expr)> = Vec::new();
        if let Some(root) = root {
            let declared =
                [Section::Params, Section::Vars].into_iter().flat_map(|section| section.declared(root));
            named.extend(declared.map(|(name, _, value)| (name, value)));
            named.extend(root.field(name).filter(|_| !file.is_tree()).map(|value| (name, value)));
        }
        named.retain(|(_, value)| matches!(value.kind, ExprKind::Number(_)));
        let knob =
            named.iter().find(|(known, _)| *known == name).and_then(|(_, value)| Self::at(file, value.span));
        knob.ok_or_else(|| {
            let names = named.iter().map(|(name, _)| *name);
            let help = match nearest(name, names.clone()) {
                Some(near) => format!("did you mean `{near}`?"),
                None if !file.is_tree() => "write the field in the file, with its present value".to_owned(),
                None if named.is_empty() => "declare it in `params`, and use it as `Param(..)`".to_owned(),
                None => format!("its numbers are: {}", Vec::from_iter(names).join(", ")),
            };
            Error::Refused(format!("`{}` has no number called `{name}`; {help}", file.name()))
        })
    }

    /// Returns the file as it is now.
    pub fn file(&self) -> &Source {
        &self.file
    }

    /// Returns the number's place in the file.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Returns the number as it is now.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// Returns the file with `value` in place of the number.
    pub fn file_with(&self, value: f64) -> Source {
        let mut text = self.file.text().to_owned();
        text.replace_range(self.span.range(), &value.to_string());
        self.file.with_text(text)
    }
}

/// The values to try for a [`Knob`], and how to judge them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// The number to change.
    pub knob: Knob,
    /// The lowest value.
    pub from: f64,
    /// The highest value.
    pub to: f64,
    /// How many values to try, evenly spaced. A setting that takes whole numbers gets them rounded.
    pub steps: u64,
    /// The name of the metric to judge by.
    pub metric: String,
    /// The side that gets each value, as in [`Versions`].
    pub side: Option<String>,
}

/// One value, and the metric's mean with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tried {
    /// The value.
    pub value: f64,
    /// The metric's mean.
    pub interval: Interval,
    /// The seed whose result is nearest to that mean.
    pub typical_seed: u64,
    /// What was run.
    pub launch: Launch,
}

/// The result of a [`Sweep`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The kind of the metric.
    pub kind: MetricKind,
    /// Which way the metric is better.
    pub better: Better,
    /// Each value, from the lowest.
    pub tried: Vec<Tried>,
    /// The value with the best mean. Of several that are as good, it is the nearest to the present value.
    pub best: f64,
    /// The present value against the best, on fresh seeds. It is `None` if the two are one.
    pub confirmation: Option<Comparison>,
    /// Each node that met a fault with any value.
    pub faults: Problems,
    /// Where two runs of the first seed differed, if they did.
    pub divergence: Option<Divergence>,
}

impl Tuning {
    /// Returns true if the best value beat the present one again on fresh seeds, beyond chance.
    pub fn is_confirmed(&self) -> bool {
        self.confirmation.iter().flat_map(Comparison::chosen).any(|metric| metric.difference.is_gain())
    }

    /// Returns false if every value gave the same result, so that none is really the best.
    pub fn has_effect(&self) -> bool {
        self.tried.iter().any(|tried| tried.interval != self.tried[0].interval) || self.is_confirmed()
    }

    /// Returns the result in a few sentences. `present` is the number as it is written.
    pub fn verdict(&self, present: f64) -> String {
        let best = self.best;
        if !self.has_effect() {
            return "Every value gave the same result, so this number has no effect on the metric here."
                .to_owned();
        }
        let Some(metric) = self.confirmation.iter().flat_map(Comparison::chosen).next() else {
            return format!("The present value, {present}, is the best of these.");
        };
        let (seeds, verdict) = (metric.values[0].len(), metric.verdict());
        let finding = if self.is_confirmed() { "Confirmed" } else { "Not confirmed" };
        format!(
            "The best is {best}. {finding} against the present {present} on {seeds} fresh seeds.\n{verdict}"
        )
    }
}

impl Sweep {
    /// Returns the values to try, all rounded to the decimals that give three digits of the gap between them.
    fn values(&self, is_whole: bool) -> Vec<f64> {
        let gap = (self.to - self.from) / (self.steps - 1) as f64;
        // No `f64` has a digit that counts beyond the upper limit.
        let decimals = (2.0 - libm::log10(gap).floor()).clamp(0.0, 330.0) as usize;
        let value = |step: u64| {
            let exact = self.from + gap * step as f64;
            match step {
                _ if is_whole => exact.round() + 0.0,
                0 => self.from,
                _ if step == self.steps - 1 => self.to,
                _ => format!("{exact:.decimals$}").parse().unwrap_or(exact) + 0.0,
            }
        };
        let mut values: Vec<f64> = (0..self.steps).map(value).collect();
        values.dedup();
        values
    }

    fn versions(&self, present: &Launch, value: f64) -> Versions {
        let (file, mut after) = (self.knob.file_with(value), present.clone());
        if file.is_tree() {
            after.trees.insert(file);
        } else {
            after.scenario = file;
        }
        Versions { before: present.clone(), after, side: self.side.clone() }
    }
}

impl AnyGame {
    /// Tries each value of `sweep` on the same seeds, and then the best against the present value on fresh seeds.
    ///
    /// # Errors
    /// If the range is empty, a value does not fit its setting, the metric or the side is unknown, or a run fails.
    pub fn tune(
        &self,
        present: &Launch,
        sweep: &Sweep,
        batch: impl Into<Batch>,
        progress: &Progress,
    ) -> Result<Tuning, Error> {
        let (batch, chosen) =
            (batch.into(), self.choose_metrics(present, std::slice::from_ref(&sweep.metric))?);
        check_range("steps", sweep.steps as f64, 2.0, MAX_STEPS)?;
        if !(sweep.from < sweep.to && (sweep.to - sweep.from).is_finite()) {
            return Err(Error::OutOfRange(format!(
                "the range {}..{} must go from low to high",
                sweep.from, sweep.to
            )));
        }
        let file = sweep.knob.file();
        if !file.is_tree() && file.name() != present.scenario.name() {
            return Err(Error::Refused(format!("`{}` is not the scenario that is run", file.name())));
        }
        let launches = self.launches_of(present, sweep, false).or_else(|error| {
            // Only the checker knows which settings take whole numbers, and a param may reach several.
            let may_be_whole =
                [sweep.from, sweep.to, sweep.knob.value].iter().all(|value| value.fract() == 0.0);
            if may_be_whole { self.launches_of(present, sweep, true) } else { Err(error) }
        })?;

        let seed = self.first_seed(present)?;
        progress.add_work(batch.runs.saturating_mul(launches.len() as u64 + 2));
        let runs =
            self.run_all(&Vec::from_iter(launches.iter().map(|(_, launch)| launch)), seed, batch, progress)?;
        let metrics = runs.iter().map(|runs| runs.metric(&sweep.metric)).collect::<Option<Vec<_>>>();
        let metrics = metrics.ok_or_else(|| Error::Game(format!("some values lack `{}`", sweep.metric)))?;
        let tried = std::iter::zip(launches, &metrics).map(|((value, launch), metric)| {
            let distance = |&run: &usize| (metric.values[run] - metric.interval.mean).abs();
            let typical = (0..metric.values.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let typical_seed = seed.wrapping_add(typical.unwrap_or(0) as u64);
            Tried { value, interval: metric.interval, typical_seed, launch }
        });
        let (tried, kind, better): (Vec<Tried>, _, _) = (tried.collect(), metrics[0].kind, metrics[0].better);

        let sign = if better == Better::Higher { -1.0 } else { 1.0 };
        let rank = |tried: &Tried| (sign * tried.interval.mean, (tried.value - sweep.knob.value).abs());
        let best = tried.iter().reduce(|best, other| if rank(other) < rank(best) { other } else { best });
        let best = best.expect("there are at least two steps").value;
        let mut confirmation = None;
        if best != sweep.knob.value {
            let ([before, after], _) = sweep.versions(present, best).launches(self)?;
            let fresh = self.run_all(&[&before, &after], seed.wrapping_add(batch.runs), batch, progress)?;
            confirmation = Some(Comparison::new([before, after], [&fresh[0], &fresh[1]], chosen));
        }
        let mut places = std::collections::BTreeSet::new();
        let faults = runs.iter().flat_map(|runs| runs.faults.iter());
        let faults =
            faults.filter(|fault| places.insert((fault.source.name(), fault.line()))).cloned().collect();
        Ok(Tuning { kind, better, tried, best, confirmation, faults, divergence: runs[0].divergence.clone() })
    }

    /// Returns each value with its launch, once it is known that the changed file has no errors.
    fn launches_of(
        &self,
        present: &Launch,
        sweep: &Sweep,
        is_whole: bool,
    ) -> Result<Vec<(f64, Launch)>, Error> {
        let launch_of = |value: f64| {
            let ([_, launch], _) = sweep.versions(present, value).launches(self)?;
            let (mut run, name) = (self.start(&launch)?, sweep.knob.file.name());
            // A broken tree that no agent has at the start would be left out in silence.
            let errors = run.engine().problems().errors().filter(|error| error.source.name() == name);
            let errors: Problems = errors.cloned().collect();
            if errors.has_errors() { Err(Error::Files(errors)) } else { Ok((value, launch)) }
        };
        sweep.values(is_whole).into_iter().map(launch_of).collect()
    }
}
