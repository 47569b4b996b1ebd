//! Overrides for one run of a scenario.

use glam::Quat;

use crate::Error;
use crate::limits::{MAX_SECONDS, MAX_STEP, MAX_STEPS, MAX_THREADS, MIN_STEP};
use crate::world::{World, steps_in};

/// What to change about a scenario when flying it. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Replaces the scenario's seed.
    pub seed: Option<u64>,
    /// Replaces the scenario's length.
    pub seconds: Option<f64>,
    /// Replaces the scenario's step, in seconds.
    pub step: Option<f64>,
    /// Replaces the scenario's time between ticks of each tree, in seconds. 0 is every step.
    pub think: Option<f64>,
    /// The number of threads; by default, one for each core. The result is the same on any number.
    pub threads: Option<usize>,
    /// Turns the whole scenario about the origin, to show whether a tree relies on the axes.
    pub rotation: Option<Quat>,
    /// Multiplies every cruising, top and starting speed. Thrust, turning and shots stay as they are.
    pub pace: Option<f32>,
}

impl Options {
    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets [`seconds`](Self::seconds).
    #[must_use]
    pub fn with_seconds(self, seconds: f64) -> Self {
        Self { seconds: Some(seconds), ..self }
    }

    /// Sets [`step`](Self::step).
    #[must_use]
    pub fn with_step(self, step: f64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// Sets [`think`](Self::think).
    #[must_use]
    pub fn with_think(self, think: f64) -> Self {
        Self { think: Some(think), ..self }
    }

    /// Sets [`threads`](Self::threads).
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets [`rotation`](Self::rotation).
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation: Some(rotation), ..self }
    }

    /// Sets [`pace`](Self::pace).
    #[must_use]
    pub fn with_pace(self, pace: f32) -> Self {
        Self { pace: Some(pace), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        within("seconds", self.seconds, 0.0, MAX_SECONDS)?;
        within("step", self.step, MIN_STEP, MAX_STEP)?;
        within("think", self.think, 0.0, MAX_STEP)?;
        within("threads", self.threads.map(|threads| threads as f64), 1.0, MAX_THREADS as f64)?;
        within("the length of the rotation", self.rotation.map(|turn| turn.length().into()), 0.999, 1.001)?;
        within("pace", self.pace.map(f64::from), 0.1, 10.0)
    }

    /// Applies the options that can still change in a resumed battle, and returns an error if any other would
    /// change it.
    pub(crate) fn apply_to_resumed(&self, world: &mut World) -> Result<(), Error> {
        self.check()?;
        let changes = [
            ("the seed", self.seed.is_some_and(|seed| seed != world.seed)),
            ("the step", self.step.is_some_and(|step| step != world.step)),
            ("the time between ticks", self.think.is_some()),
            ("the rotation", self.rotation.is_some()),
            ("the pace", self.pace.is_some()),
        ];
        if let Some((name, _)) = changes.into_iter().find(|&(_, is_changed)| is_changed) {
            return Err(Error::TooLate(name));
        }
        world.last_step = self.seconds.map_or(world.last_step, |seconds| steps_in(seconds, world.step));
        within("the number of steps", Some(world.last_step as f64), 0.0, MAX_STEPS as f64)
    }

    /// Builds a pool of the requested size. Returns `None` if no size was set, which means rayon's current pool.
    pub(crate) fn pool(&self) -> Result<Option<rayon::ThreadPool>, Error> {
        let pool = self.threads.map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        pool.transpose().map_err(|error| Error::Threads(error.to_string()))
    }
}

pub(crate) fn within(name: &'static str, value: Option<f64>, min: f64, max: f64) -> Result<(), Error> {
    match value {
        Some(value) if !(min..=max).contains(&value) => Err(Error::OutOfRange { name, value, min, max }),
        _ => Ok(()),
    }
}
