//! Compares two versions of a game's files, to tell whether a change is more than luck.
//!
//! Both versions run on the same seeds, and a sign test counts the seeds on which a metric got better or worse.
//! Comparing two independent confidence intervals would hide real gains, because results vary much more between
//! seeds than between versions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sortie::{Problems, Source, Sources};
use sortie_language::BEFORE_PREFIX;
use sortie_language::folder::needed_by;
use sortie_language::wording::count;

use crate::batch::unknown_metric;
use crate::{
    AnyGame, Batch, Better, Difference, Divergence, Error, Launch, Metric, MetricKind, Progress, Runs, Side,
};

/// A launch before an edit, and the same launch after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Versions {
    /// The launch before the edit. It takes any tree that it lacks from `after`.
    pub before: Launch,
    /// The launch after the edit.
    pub after: Launch,
    /// The side that gets the edited trees; by default the first. The other sides keep the old trees. In a game with
    /// no sides, every agent gets the edit.
    pub side: Option<String>,
}

impl Versions {
    /// Returns the two launches as they are run, and the side that gets the edit.
    pub(crate) fn launches(&self, game: &AnyGame) -> Result<([Launch; 2], Option<Side>), Error> {
        let (mut before, mut after) = (self.before.clone(), self.after.clone());
        before.trees = after.trees.iter().chain(before.trees.iter()).cloned().collect();
        let description = game.describe(&after.scenario)?;
        if let Some(names) =
            description.trees().filter(|names| names.iter().all(|name| after.trees.get(name).is_some()))
        {
            after.trees = needed_by(&after.trees, names);
        }
        let mut others = description.sides;
        let chosen = others.iter().position(|side| self.side.as_ref().is_none_or(|name| *name == side.name));
        let Some(side) = chosen.map(|index| others.remove(index)) else {
            return match (&self.side, Vec::from_iter(others.iter().map(|side| side.name.as_str())).join(", "))
            {
                (None, _) => Ok(([before, after], None)),
                (Some(name), known) if known.is_empty() => {
                    Err(Error::Refused(format!("there is no team `{name}`, as this game has no sides")))
                }
                (Some(name), known) => {
                    let scenario = after.scenario.name();
                    Err(Error::Refused(format!(
                        "there is no team `{name}` in {scenario}; the teams are: {known}"
                    )))
                }
            };
        };
        let old_sides = game.describe(&before.scenario)?.sides;
        if old_sides.iter().all(|old| old.name != side.name) {
            let (name, scenario) = (&side.name, before.scenario.name());
            return Err(Error::Refused(format!("there is no team `{name}` in {scenario} before the change")));
        }
        for other in &others {
            let old = trees_of(Some(other), &before.trees);
            after
                .trees
                .extend(old.trees().map(|tree| tree.with_name(format!("{BEFORE_PREFIX}{}", tree.name()))));
        }
        after.edited_side = Some(side.name.clone());
        Ok(([before, after], Some(side)))
    }
}

/// Returns the trees among `files` that the agents of `side` may run.
fn trees_of(side: Option<&Side>, files: &Sources) -> Sources {
    match side.and_then(|side| side.trees.as_ref()) {
        Some(names) => needed_by(files, names.iter().map(String::as_str)),
        None => files.trees().filter(|tree| !tree.name().starts_with(BEFORE_PREFIX)).cloned().collect(),
    }
}

/// One metric in a [`Comparison`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MetricComparison {
    /// The metric's name.
    pub name: String,
    /// Whether the metric is a yes or no, a count or any number.
    pub kind: MetricKind,
    /// Whether higher or lower values of the metric are better.
    pub better: Better,
    /// The metric's value for each seed, before the edit and after it.
    pub values: [Vec<f64>; 2],
    /// The means, and the sign test.
    pub difference: Difference,
}

impl MetricComparison {
    /// Returns the result in a sentence or two.
    pub fn verdict(&self) -> String {
        let (name, Difference { better, worse, p_value, .. }) = (&self.name, self.difference);
        let finding = match self.difference.is_beyond_chance() {
            _ if better + worse == 0 => return format!("{name}: the same on every seed."),
            true if better > worse => "better, beyond chance",
            true => "worse, beyond chance",
            false => "the difference could be chance",
        };
        let p = if p_value < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p_value:.3}") };
        format!("{name}: {finding}. Better on {}, worse on {worse} ({p}).", count(better as usize, "seed"))
    }
}

/// How a game did before and after an edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// What was run, before the edit and after it. Give one a seed to see that run again.
    pub launches: [Launch; 2],
    /// The first seed. The others count up from it.
    pub seed: u64,
    /// The number of seeds.
    pub runs: u64,
    /// The number of different pairs of runs. Seeds that repeat a pair count once.
    pub distinct: u64,
    /// Every metric that both versions have.
    pub metrics: Vec<MetricComparison>,
    /// The names of the metrics that were asked for, or else of the [default](Metric::shown_by_default) ones.
    pub chosen: Vec<String>,
    /// Each node of either version that met a fault.
    pub faults: Problems,
    /// Where two runs of the first seed differed, if they did.
    pub divergence: Option<Divergence>,
}

impl Comparison {
    /// Returns the side that got the edit, if the game has sides.
    pub fn side(&self) -> Option<&str> {
        self.launches[1].edited_side()
    }

    /// Returns the metric of this name.
    pub fn metric(&self, name: &str) -> Option<&MetricComparison> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    /// Returns the [`chosen`](#structfield.chosen) metrics.
    pub fn chosen(&self) -> impl Iterator<Item = &MetricComparison> {
        self.chosen.iter().filter_map(|name| self.metric(name))
    }

    /// Returns each file that the edit changed, before it and after it.
    pub fn changed_files(&self) -> impl Iterator<Item = [&Source; 2]> {
        let [before, after] = &self.launches;
        let trees = after.trees.trees().filter_map(|new| Some([before.trees.get(new.name())?, new]));
        trees.chain([[&before.scenario, &after.scenario]]).filter(|[old, new]| old.text() != new.text())
    }

    /// Explains why results rest on only `distinct` runs, if that is fewer than the `seeds` that were run.
    pub fn note_on_repeats(distinct: u64, seeds: u64) -> Option<String> {
        let finding = match distinct {
            _ if distinct == seeds => return None,
            1 => format!("The seed does not change this run, so the {seeds} seeds count as one."),
            _ => format!("The {seeds} seeds give only {distinct} different runs, and each counts once."),
        };
        Some(format!("{finding} Some chance in the scenario, such as a scattered start, makes them differ."))
    }

    pub(crate) fn new(launches: [Launch; 2], [before, after]: [&Runs; 2], chosen: Vec<String>) -> Self {
        let pairs = std::iter::zip(&before.fingerprints, &after.fingerprints);
        let distinct = Vec::from_iter(BTreeMap::from_iter(pairs.zip(0..)).into_values());
        let metrics = after.metrics.iter().filter_map(|new| {
            let values = [before.metric(&new.name)?.values.clone(), new.values.clone()];
            let difference = Difference::new(new.kind, new.better, [&values[0], &values[1]], &distinct);
            Some(MetricComparison {
                name: new.name.clone(),
                kind: new.kind,
                better: new.better,
                values,
                difference,
            })
        });
        Self {
            launches,
            seed: after.seed,
            runs: after.runs,
            distinct: distinct.len() as u64,
            metrics: metrics.collect(),
            chosen,
            faults: before.faults.iter().chain(after.faults.iter()).cloned().collect(),
            divergence: before.divergence.clone(),
        }
    }
}

impl AnyGame {
    /// Runs both versions on many seeds, and compares them by `metrics`, or with none by the game's default ones.
    ///
    /// # Errors
    /// If nothing has changed, a metric or the side is unknown, or a run cannot start or fails.
    pub fn compare(
        &self,
        versions: &Versions,
        metrics: &[String],
        batch: impl Into<Batch>,
        progress: &Progress,
    ) -> Result<Comparison, Error> {
        let (([before, after], side), batch) = (versions.launches(self)?, batch.into());
        self.choose_metrics(&before, metrics)?;
        let chosen = self.choose_metrics(&after, metrics)?;
        let [old, new] = [&before, &after].map(|launch| trees_of(side.as_ref(), &launch.trees));
        // A tree that only the old version has is no change, as the new one starts without it.
        let has_same_trees = new.iter().all(|tree| old.get(tree.name()) == Some(tree));
        if before.scenario.text() == after.scenario.text() && has_same_trees {
            let whose = side.map(|side| format!(" that {} runs in it", side.name)).unwrap_or_default();
            return Err(Error::Refused(format!(
                "neither {} nor any tree{whose} has changed",
                after.scenario.name()
            )));
        }
        progress.add_work(batch.runs.saturating_mul(2));
        let runs = self.run_all(&[&before, &after], self.first_seed(&after)?, batch, progress)?;
        Ok(Comparison::new([before, after], [&runs[0], &runs[1]], chosen))
    }

    /// Returns `wanted` or else the default metrics. It starts the launch, so that a mistake is told before any wait.
    pub(crate) fn choose_metrics(&self, launch: &Launch, wanted: &[String]) -> Result<Vec<String>, Error> {
        let known = self.start(launch)?.metrics()?;
        let names = known.iter().map(|metric| metric.name.as_str());
        match wanted.iter().find(|name| names.clone().all(|known| known != *name)) {
            Some(name) => Err(unknown_metric(name, names)),
            None if wanted.is_empty() => Ok(Metric::shown_by_default(&known, launch.edited_side())),
            None => Ok(wanted.to_vec()),
        }
    }
}
