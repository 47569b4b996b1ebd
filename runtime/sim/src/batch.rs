//! Many runs at once: each on one thread, and as many side by side as there are cores.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::Hasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{Place, Problem, Problems};
use sortie_language::wording::nearest;
use xxhash_rust::xxh3::Xxh3Default;

use crate::error::check_range;
use crate::game::MAX_THREADS;
use crate::verify::Lockstep;
use crate::{AnyGame, Better, Divergence, Error, Interval, Launch, Metric, MetricKind};

const MAX_RUNS: f64 = 1_000_000.0;
/// A run's fingerprint takes in its state once in this many steps. Runs that have parted seldom meet again so soon.
const FINGERPRINT_STEPS: u64 = 20;

/// Tells a caller how far long work has come, and lets the caller cancel it. Clones share it.
#[derive(Clone, Default)]
pub struct Progress {
    /// The units of work that are done, and all of them.
    counts: Arc<[AtomicU64; 2]>,
    is_cancelled: Arc<AtomicBool>,
    listener: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
}

impl Progress {
    /// Calls `listener`, on any thread, with the units of work that are done and the number of all.
    #[must_use]
    pub fn with_listener(self, listener: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Makes the work end with [`Error::Cancelled`] after its current step.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn add_work(&self, units: u64) {
        self.counts[1].fetch_add(units, Ordering::Relaxed);
        self.report(self.counts[0].load(Ordering::Relaxed));
    }

    pub(crate) fn advance(&self) -> Result<(), Error> {
        self.report(self.counts[0].fetch_add(1, Ordering::Relaxed) + 1);
        self.check()
    }

    fn report(&self, done: u64) {
        self.listener.iter().for_each(|listener| listener(done, self.counts[1].load(Ordering::Relaxed)));
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Progress").field(&self.counts).finish()
    }
}

/// How many seeds to run, and on how many threads. The threads never change a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    /// The number of seeds. They count up from the launch's seed.
    pub runs: u64,
    /// The number of threads; by default one for each core.
    pub threads: Option<usize>,
}

impl From<u64> for Batch {
    fn from(runs: u64) -> Self {
        Self { runs, threads: None }
    }
}

/// One metric at the end of each of many runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Values {
    /// The metric's name.
    pub name: String,
    /// Whether the metric is a yes or no, a count or any number.
    pub kind: MetricKind,
    /// Whether higher or lower values of the metric are better.
    pub better: Better,
    /// The metric's final value in each run, in the order of the seeds.
    pub values: Vec<f64>,
    /// The mean of `values`, with its confidence interval.
    pub interval: Interval,
}

/// The results of one launch on many seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Runs {
    /// The first seed. The others count up from it.
    pub seed: u64,
    /// The number of runs.
    pub runs: u64,
    /// The number of different runs. Seeds that give the same run count once towards the width of an interval.
    pub distinct: u64,
    /// Each metric, in the game's order.
    pub metrics: Vec<Values>,
    /// Each node that met a fault, as the first run that met it reported it.
    pub faults: Problems,
    /// Where two runs of the first seed differed, if they did. The statistics still hold, but no run can be
    /// watched again.
    pub divergence: Option<Divergence>,
    /// For each seed, a hash that is equal for two seeds that give the same run.
    pub(crate) fingerprints: Vec<u64>,
}

impl Runs {
    /// Returns the metric of this name.
    pub fn metric(&self, name: &str) -> Option<&Values> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    fn of(seed: u64, ends: &[RunEnd]) -> Result<Self, Error> {
        let fingerprints: Vec<u64> = ends.iter().map(|end| end.fingerprint).collect();
        let distinct = BTreeSet::from_iter(&fingerprints).len() as u64;
        let mut names = BTreeSet::new();
        let all = ends.iter().flat_map(|end| &end.metrics).filter(|metric| names.insert(&metric.name));
        let metrics = all.map(|&Metric { ref name, kind, better, .. }| {
            let values = ends.iter().map(|end| end.value(name)).collect::<Result<Vec<_>, _>>()?;
            let interval = Interval::of(kind, &values, distinct);
            Ok(Values { name: name.clone(), kind, better, values, interval })
        });
        let (metrics, mut places) = (metrics.collect::<Result<_, Error>>()?, BTreeSet::new());
        let faults = ends.iter().flat_map(|end| &end.faults).filter(|&(place, _)| places.insert(place));
        let faults = faults.map(|(_, problem)| problem.clone()).collect();
        Ok(Self { seed, runs: ends.len() as u64, distinct, metrics, faults, divergence: None, fingerprints })
    }
}

struct RunEnd {
    seed: u64,
    metrics: Vec<Metric>,
    fingerprint: u64,
    faults: Vec<(Place, Problem)>,
}

impl RunEnd {
    fn value(&self, name: &str) -> Result<f64, Error> {
        let missing =
            || Error::Game(format!("seed {} lacks the metric `{name}`, which others give", self.seed));
        self.metrics.iter().find(|metric| metric.name == name).map(|metric| metric.value).ok_or_else(missing)
    }
}

/// Returns the error for a metric `name` that is not among `known`.
pub(crate) fn unknown_metric<'k>(name: &str, known: impl Iterator<Item = &'k str> + Clone) -> Error {
    let help = match nearest(name, known.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the metrics are: {}", Vec::from_iter(known).join(", ")),
    };
    Error::Refused(format!("unknown metric `{name}`; {help}"))
}

impl AnyGame {
    /// Runs `launch` to its end on many seeds, and returns each metric's mean.
    ///
    /// # Errors
    /// If any run cannot start, or fails.
    pub fn runs(&self, launch: &Launch, batch: impl Into<Batch>, progress: &Progress) -> Result<Runs, Error> {
        let batch = batch.into();
        progress.add_work(batch.runs);
        let mut all = self.run_all(&[launch], self.first_seed(launch)?, batch, progress)?;
        Ok(all.remove(0))
    }

    pub(crate) fn first_seed(&self, launch: &Launch) -> Result<u64, Error> {
        Ok(launch.seed.unwrap_or(self.describe(&launch.scenario)?.seed))
    }

    /// Runs each launch on the same seeds. The first run of the first launch is done twice, to check
    /// determinism.
    pub(crate) fn run_all(
        &self,
        launches: &[&Launch],
        seed: u64,
        Batch { runs, threads }: Batch,
        progress: &Progress,
    ) -> Result<Vec<Runs>, Error> {
        check_range("runs", runs as f64, 1.0, MAX_RUNS)?;
        check_range("threads", threads.unwrap_or(1) as f64, 1.0, MAX_THREADS)?;
        let launch_of = |task: u64| Launch {
            seed: Some(seed.wrapping_add(task % runs)),
            threads: Some(1),
            ..launches[(task / runs) as usize].clone()
        };
        // Tests' and games' threads may have small stacks, and a deep tree needs more.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(8 << 20).build();
        let pool = pool.map_err(|cause| Error::Refused(format!("could not start the threads: {cause}")))?;
        let finish =
            |task| self.finish(&launch_of(task), progress).and_then(|end| progress.advance().map(|()| end));
        let tasks = (0..launches.len() * runs as usize).into_par_iter().with_max_len(1);
        let (ends, again) = pool.join(
            || tasks.map(|task| finish(task as u64)).collect::<Result<Vec<_>, Error>>(),
            || self.finish(&launch_of(0), progress),
        );
        // The error of the first seed is the same on any number of threads, so it is told first.
        let (again, ends) = (again?, ends?);
        let all = ends.chunks(runs as usize).map(|ends| Runs::of(seed, ends));
        let mut all = all.collect::<Result<Vec<_>, _>>()?;
        if again.fingerprint != ends[0].fingerprint {
            let check = Lockstep { game: self, launch: &launch_of(0), saves: &[] };
            all[0].divergence =
                check.run(u64::MAX, |_| (), |run| progress.check().map(|()| !run.is_over()))?;
        }
        Ok(all)
    }

    fn finish(&self, launch: &Launch, progress: &Progress) -> Result<RunEnd, Error> {
        let (mut run, mut hasher) = (self.start(launch)?, Xxh3Default::new());
        while !run.is_over() {
            progress.check()?;
            run.step()?;
            if run.steps.is_multiple_of(FINGERPRINT_STEPS) || run.is_over() {
                hasher.write_u64(run.sample()?.1);
            }
        }
        let metrics = run.final_metrics()?;
        metrics.iter().for_each(|metric| hasher.write_u64(metric.value.to_bits()));
        Ok(RunEnd { seed: run.seed, metrics, fingerprint: hasher.finish(), faults: run.faults() })
    }
}
