//! One run of a game of any type, with its clock. Every call into the game's code goes through here, under a guard.

use std::any::Any;
use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};

use sortie::draw::{Drawing, Subject};
use sortie::{AgentId, Fault, Place, Problem, Problems};
use sortie_language::wording::printable;
use xxhash_rust::xxh3::Xxh3Default;

use crate::controls::Action;
use crate::error::{check_range, guard};
use crate::metric::FAULTS;
use crate::{
    Aim, AnyEngine, Assignment, Error, GameResult, Gauge, Gauges, MenuItem, Metric, Orders, Save, Simulation,
};

const MAX_SECONDS: f64 = 1_000_000.0;
const MAX_STEPS: f64 = 100_000_000.0;

/// A [`Simulation`] without its types.
pub(crate) trait Instance: Any {
    fn step(&mut self, dt: f32) -> GameResult;
    fn engine(&mut self) -> &mut dyn AnyEngine;
    fn is_over(&self) -> bool;
    fn metrics(&self) -> Vec<Metric>;
    fn draw(&self, drawing: &mut Drawing);
    fn save(&self) -> Option<Save>;
    fn restore(&mut self, save: &Save) -> GameResult;
    fn orders(&self, selected: &[Subject], aim: Aim) -> Vec<(MenuItem, Option<Action>)>;
    fn gauges(&self, subject: Subject, selected: &[Subject]) -> Vec<(Gauge, Option<Action>)>;
    fn assignments(&self, subject: Subject, tree: &str) -> Vec<Assignment>;
}

impl<S: Simulation> Instance for S {
    fn step(&mut self, dt: f32) -> GameResult {
        Simulation::step(self, dt)
    }

    fn engine(&mut self) -> &mut dyn AnyEngine {
        Simulation::engine(self)
    }

    fn is_over(&self) -> bool {
        Simulation::is_over(self)
    }

    fn metrics(&self) -> Vec<Metric> {
        Simulation::metrics(self)
    }

    fn draw(&self, drawing: &mut Drawing) {
        Simulation::draw(self, drawing);
    }

    fn save(&self) -> Option<Save> {
        Simulation::save(self)
    }

    fn restore(&mut self, save: &Save) -> GameResult {
        Simulation::restore(self, save)
    }

    fn orders(&self, selected: &[Subject], aim: Aim) -> Vec<(MenuItem, Option<Action>)> {
        let mut orders = Orders::new(selected, aim);
        Simulation::orders(self, &mut orders);
        orders.items
    }

    fn gauges(&self, subject: Subject, selected: &[Subject]) -> Vec<(Gauge, Option<Action>)> {
        let mut gauges = Gauges::new(subject, selected);
        Simulation::gauges(self, &mut gauges);
        gauges.items
    }

    fn assignments(&self, subject: Subject, tree: &str) -> Vec<Assignment> {
        Simulation::assignments(self, subject, tree)
    }
}

/// A game in progress. Get one from [`AnyGame::start`](crate::AnyGame::start).
pub struct Run {
    pub(crate) game: Box<dyn Instance>,
    pub(crate) seed: u64,
    pub(crate) steps: u64,
    pub(crate) last_step: u64,
    pub(crate) step_seconds: f64,
    /// What the game's `is_over` said after the last step.
    pub(crate) has_ended: bool,
    pub(crate) warnings: Problems,
}

/// Returns the fewest steps that last `seconds`. A small tolerance lets a step typed as 0.016667 count as 1/60.
pub(crate) fn steps_in(seconds: f64, step: f64) -> Result<u64, Error> {
    check_range("seconds", seconds, 0.0, MAX_SECONDS)?;
    check_range("the step", step, 1e-6, MAX_SECONDS)?;
    let steps = seconds / step;
    let steps = (steps - (1e-4 * steps).min(0.25)).ceil();
    check_range("the number of steps", steps, 0.0, MAX_STEPS)?;
    Ok(steps as u64)
}

impl Run {
    /// Moves the game on by one step, even if it [is over](Self::is_over). If the engine is recording, the
    /// step is one frame, and the game's drawing is recorded too.
    ///
    /// # Errors
    /// If the game fails or panics. Its state means nothing after that.
    pub fn step(&mut self) -> Result<(), Error> {
        self.steps += 1;
        let (seed, steps, time, dt) = (self.seed, self.steps, self.time(), self.step_seconds as f32);
        let when = || format!("in step {steps} ({time:.2} s) of seed {seed}");
        self.has_ended = guard(when, || {
            self.game.engine().begin_frame(time, dt.into());
            self.game.step(dt).map(|()| self.game.is_over())
        })?;
        if self.engine().wants_drawing() {
            let drawing = self.draw(Drawing::default())?;
            self.engine().draw(drawing);
        }
        Ok(())
    }

    /// Returns true if the time is up, or the game has ended.
    pub fn is_over(&self) -> bool {
        self.steps >= self.last_step || self.has_ended
    }

    /// Returns the seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Returns the number of steps so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Returns the game's time in seconds, rounded to the nanosecond to hide floating-point noise.
    pub fn time(&self) -> f64 {
        (self.steps as f64 * self.step_seconds * 1e9).round() / 1e9
    }

    /// Returns the game's engine.
    pub fn engine(&mut self) -> &mut dyn AnyEngine {
        self.game.engine()
    }

    /// Returns the game itself, if it is an `S`.
    pub fn game<S: Simulation>(&self) -> Option<&S> {
        (&*self.game as &dyn Any).downcast_ref()
    }

    /// Returns the game's metrics, and then `faults`.
    ///
    /// # Errors
    /// If the game panics, or gives a name twice.
    pub fn metrics(&mut self) -> Result<Vec<Metric>, Error> {
        let faults: u64 = self.engine().faults().iter().map(|fault| fault.count).sum();
        self.call("metrics", |game| {
            let (mut metrics, mut names) = (game.metrics(), BTreeSet::new());
            metrics.push(Metric::lower(FAULTS, faults));
            match metrics.iter().find(|metric| !names.insert(metric.name.clone())) {
                Some(twice) => Err(format!("there are two metrics called `{}`", twice.name).into()),
                None => Ok(metrics),
            }
        })
    }

    /// Returns the metrics that the run is judged by. Only these must be finite: earlier, a mean may be one of nothing.
    pub(crate) fn final_metrics(&mut self) -> Result<Vec<Metric>, Error> {
        let metrics = self.metrics()?;
        match metrics.iter().find(|metric| !metric.value.is_finite()) {
            Some(Metric { name, value, .. }) => {
                Err(Error::Game(format!("the metric `{name}` is {value} at the end of seed {}", self.seed)))
            }
            None => Ok(metrics),
        }
    }

    /// Returns the name of the agent's body, or else the agent's own name, or else its id.
    pub(crate) fn name_of(&mut self, agent: AgentId) -> String {
        // A `draw` that fails is reported where the drawing is needed.
        let bodies = self.draw(Drawing::bodies_only()).unwrap_or_default().bodies;
        let of_body =
            bodies.iter().find(|body| body.agent == Some(agent)).and_then(|body| body.name.as_deref());
        of_body.or(self.engine().name(agent)).map_or_else(|| agent.to_string(), printable)
    }

    /// Returns each fault with its place, as an error that [names](Self::name_of) the first agent to meet it.
    pub(crate) fn faults(&mut self) -> Vec<(Place, Problem)> {
        let faults = self.engine().faults();
        let with_name = |fault: Fault| {
            let problem = fault.problem_naming(self.name_of(fault.agent));
            (fault.place, problem)
        };
        faults.into_iter().map(with_name).collect()
    }

    /// Has the game fill `drawing`, and sorts the bodies by subject.
    ///
    /// # Errors
    /// If the game panics, or draws one subject twice.
    pub fn draw(&mut self, mut drawing: Drawing) -> Result<Drawing, Error> {
        self.call("draw", |game| {
            game.draw(&mut drawing);
            drawing.bodies.sort_by_key(|body| body.subject);
            match drawing.bodies.windows(2).find(|pair| pair[0].subject == pair[1].subject) {
                Some(pair) => Err(format!("it gave two bodies to {}", pair[0].subject).into()),
                None => Ok(drawing),
            }
        })
    }

    /// Calls the game's `method` under a guard.
    pub(crate) fn call<T>(
        &mut self,
        method: &str,
        call: impl FnOnce(&mut dyn Instance) -> GameResult<T>,
    ) -> Result<T, Error> {
        let (seed, time) = (self.seed, self.time());
        guard(|| format!("in `{method}` at {time:.2} s of seed {seed}"), || call(&mut *self.game))
    }

    /// Gives an order that the game has offered.
    pub(crate) fn act(&mut self, action: &Action) -> Result<(), Error> {
        let when = || format!("when you {}", action.report);
        guard(when, || (action.change)(&mut *self.game as &mut dyn Any))
    }

    /// Returns the bodies, and a hash of them, of the metrics, and of every agent's running nodes and vars.
    pub(crate) fn sample(&mut self) -> Result<(Drawing, u64), Error> {
        let (drawing, mut hasher) = (self.draw(Drawing::bodies_only())?, Xxh3Default::new());
        for body in &drawing.bodies {
            (body.at.map(f32::to_bits), body.health.map(f32::to_bits), body.absence.is_some())
                .hash(&mut hasher);
        }
        // A `metrics` that fails is reported where the metrics are shown, and need not stop the run.
        let metrics = self.call("metrics", |game| Ok(game.metrics())).unwrap_or_default();
        metrics.iter().for_each(|metric| hasher.write_u64(metric.value.to_bits()));
        let engine = self.engine();
        for agent in engine.agents() {
            (agent, engine.checksum(agent)).hash(&mut hasher);
        }
        Ok((drawing, hasher.finish()))
    }

    /// Saves the run, unless the game has no saves.
    pub(crate) fn checkpoint(&mut self) -> Result<Option<Checkpoint>, Error> {
        let Some(save) = self.call("save", |game| Ok(game.save()))? else { return Ok(None) };
        let (step, has_ended, engine) = (self.steps, self.has_ended, self.game.engine());
        let named = |agent| Some((agent, engine.name(agent)?.to_owned()));
        let names = engine.agents().into_iter().filter_map(named).collect();
        let forced = engine.agents().into_iter().filter(|&agent| !engine.forces(agent).is_empty());
        let forces = forced.map(|agent| (agent, engine.forces(agent).to_vec())).collect();
        Ok(Some(Checkpoint { step, has_ended, save, trees: engine.trees().clone(), names, forces }))
    }

    /// Takes a run that has just started to `checkpoint`.
    pub(crate) fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        (self.steps, self.has_ended) = (checkpoint.step, checkpoint.has_ended);
        if *self.engine().trees() != checkpoint.trees {
            _ = self.engine().load(&checkpoint.trees);
        }
        self.call("restore", |game| game.restore(&checkpoint.save))?;
        checkpoint.names.iter().for_each(|(agent, name)| self.engine().set_name(*agent, name));
        checkpoint.forces.iter().for_each(|(agent, forces)| self.engine().set_forces(*agent, forces));
        Ok(())
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("seed", &self.seed).field("steps", &self.steps).finish_non_exhaustive()
    }
}

/// A game's save, with what the game cannot be expected to keep in it.
#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub(crate) step: u64,
    has_ended: bool,
    save: Save,
    trees: sortie::Sources,
    /// An engine's snapshot has no names or forces.
    names: std::sync::Arc<[(AgentId, String)]>,
    forces: Vec<(AgentId, Vec<sortie::tools::Force>)>,
}

impl Checkpoint {
    /// Estimates its size in memory. The trees' text is shared, and is not counted.
    pub(crate) fn bytes(&self) -> usize {
        self.save.bytes() + 2 * size_of_val(&*self.names)
    }
}
