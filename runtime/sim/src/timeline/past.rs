//! A run's past: how it started, all that was done to it from outside, a few saves, and hashes of its states.
//!
//! A game is deterministic, so any step can be reached again: from the last save before it, or else from the
//! start. A replay whose hashes differ from the first run's stops with a [`ReplayError::Mismatch`].

use std::sync::Arc;
use std::time::{Duration, Instant};

use sortie::draw::Drawing;
use sortie::tools::AgentInput;
use sortie::{AgentId, Sources};

use super::trails::{MOST_TRAILS, Trails};
use crate::controls::Action;
use crate::run::Checkpoint;
use crate::verify::Lockstep;
use crate::{AnyGame, Divergence, DivergenceCause, Error, Launch, Progress, Run};

/// The most memory that saves take. Past it they are thinned out, which makes going back slower but loses nothing.
pub(super) const BUDGET_BYTES: usize = 256 << 20;
/// The steps that the timeline shows, which bounds the selected agent's history.
const MOST_STEPS: u64 = 72_000;
/// Saves are at least this many steps apart.
const STEPS_APART: u64 = 40;
/// The steps between two saves take at least this many times as long as a save.
const STEP_TIME_PER_SAVE_TIME: u32 = 25;
/// Hashing a state costs a good part of a step, so only one step in this many is sure to be hashed.
const STEPS_PER_HASH: u64 = 32;

/// Something done to a run between two steps.
#[derive(Clone)]
pub(crate) enum PastInput {
    Reload(Sources),
    Agent(AgentId, AgentInput),
    Game(Action),
}

impl PastInput {
    fn repeat(&self, run: &mut Run) {
        // Each input meets the same state as it did at first, and any error has been told then.
        match self {
            Self::Reload(trees) => _ = run.engine().load(trees),
            Self::Agent(agent, input) => _ = run.engine().tell(*agent, input),
            Self::Game(action) => _ = run.act(action),
        }
    }
}

#[derive(Clone)]
struct Entry {
    /// The steps taken before it.
    step: u64,
    input: PastInput,
    label: Arc<str>,
}

/// Why a replay cannot go on.
#[derive(Clone, Debug)]
pub(crate) enum ReplayError {
    /// The state after the step `at` is not what it was. The replay began at the save of the step `from`, if any.
    Mismatch {
        from: Option<u64>,
        at: u64,
    },
    Failed(Error),
}

impl From<Error> for ReplayError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Clones share their saves.
#[derive(Clone)]
pub(super) struct Past {
    game: AnyGame,
    launch: Launch,
    /// In order. Each is from before the inputs of its step, as is each hash.
    saves: Vec<Checkpoint>,
    entries: Vec<Entry>,
    /// The hashed steps in order, each with the hash of its state.
    hashes: Vec<(u64, u64)>,
    last: u64,
    /// Whether the game was small at its last hash. Each step of a small game that the user sees is hashed, and its
    /// bodies are drawn for their trails.
    is_small: bool,
    /// The stepping time that must yet pass before the next save, or `None` if no saves are to be taken.
    until_save: Option<Duration>,
}

impl Past {
    /// `run` has just been started from `launch`.
    pub(super) fn begin(game: &AnyGame, launch: &Launch, run: &mut Run) -> Result<Self, Error> {
        let (drawing, hash) = run.sample()?;
        let (game, launch, hashes) = (game.clone(), launch.clone(), vec![(0, hash)]);
        let (saves, entries) = (Vec::new(), Vec::new());
        Ok(Self {
            game,
            launch,
            saves,
            entries,
            hashes,
            last: 0,
            is_small: is_small(&drawing, run),
            until_save: Some(Duration::ZERO),
        })
    }

    pub(super) fn first(&self) -> u64 {
        self.last.saturating_sub(MOST_STEPS)
    }

    pub(super) fn last(&self) -> u64 {
        self.last
    }

    pub(super) fn bytes(&self) -> usize {
        self.saves.iter().map(Checkpoint::bytes).sum()
    }

    pub(super) fn labels(&self) -> Vec<(u64, Arc<str>)> {
        self.entries_from(self.first()).iter().map(|entry| (entry.step, Arc::clone(&entry.label))).collect()
    }

    fn entries_from(&self, step: u64) -> &[Entry] {
        &self.entries[self.entries.partition_point(|entry| entry.step < step)..]
    }

    /// Takes in the step after the last, which `run` has just taken in the time `took`. `is_shown` says whether the
    /// user will see this very step. Returns the bodies, if they were drawn.
    pub(super) fn add_step(
        &mut self,
        run: &mut Run,
        took: Duration,
        is_shown: bool,
    ) -> Result<Option<Drawing>, Error> {
        self.until_save = self.until_save.map(|left| left.saturating_sub(took));
        let is_due = run.steps >= self.hashes.last().map_or(0, |(step, _)| step + STEPS_PER_HASH);
        if !(is_due || (is_shown && self.is_small)) {
            let drawing = self.draw_for_trails(run)?;
            self.last = run.steps;
            return Ok(drawing);
        }
        let (drawing, hash) = run.sample()?;
        self.hashes.push((run.steps, hash));
        (self.last, self.is_small) = (run.steps, is_small(&drawing, run));
        let is_far_enough = self.last >= self.saves.last().map_or(0, |save| save.step) + STEPS_APART;
        if is_far_enough && self.until_save == Some(Duration::ZERO) {
            let (began, _) = (Instant::now(), self.until_save.take());
            if let Some(save) = run.checkpoint()? {
                self.until_save = Some(began.elapsed() * STEP_TIME_PER_SAVE_TIME);
                self.saves.push(save);
                self.keep_to_budget();
            }
        }
        Ok(Some(drawing))
    }

    fn draw_for_trails(&self, run: &mut Run) -> Result<Option<Drawing>, Error> {
        let is_due = self.is_small && run.steps.is_multiple_of(Trails::steps_apart(run.step_seconds));
        is_due.then(|| run.draw(Drawing::bodies_only())).transpose()
    }

    /// Takes in an input that has just been applied, after the last step.
    pub(super) fn add_input(&mut self, input: PastInput, label: String) {
        self.entries.push(Entry { step: self.last, input, label: label.into() });
    }

    fn keep_to_budget(&mut self) {
        let too_old = self.saves.partition_point(|save| save.step <= self.first()).saturating_sub(1);
        self.saves.drain(..too_old);
        while self.saves.len() > 1 && self.bytes() > BUDGET_BYTES {
            let step = |index: usize| self.saves[index].step;
            // The save that is missed least goes, so the recent past stays the quickest to reach.
            let loss = |&index: &usize| {
                let age = (self.last - step(index)) as f64 + 10.0 * STEPS_APART as f64;
                ((step(index + 1) - step(index - 1)) as f64 / age.sqrt() * 1e3) as u64
            };
            self.saves.remove((1..self.saves.len() - 1).min_by_key(loss).unwrap_or(0));
        }
    }

    /// Stops using the game's saves. Returns false if there were none.
    pub(super) fn drop_saves(&mut self) -> bool {
        self.until_save = None;
        !std::mem::take(&mut self.saves).is_empty()
    }

    /// Ends this past at `step`, and returns what it takes to replay the future that is cut off.
    pub(super) fn cut(&mut self, step: u64) -> Self {
        let future = Self { saves: Vec::from_iter(self.save_before(step).cloned()), ..self.clone() };
        self.saves.retain(|save| save.step <= step);
        self.entries.retain(|entry| entry.step <= step);
        self.hashes.retain(|(sampled, _)| *sampled <= step);
        self.last = step;
        future
    }

    fn save_before(&self, step: u64) -> Option<&Checkpoint> {
        self.saves[..self.saves.partition_point(|save| save.step <= step)].last()
    }

    /// Returns the step at which a replay towards `step` begins.
    pub(super) fn start_before(&self, step: u64) -> u64 {
        self.save_before(step).map_or(0, |save| save.step)
    }

    /// Returns the run as it was at [`start_before`](Self::start_before), with the step of its save. The caller
    /// must [`check`](Self::check) it.
    pub(super) fn run_before(
        &self,
        step: u64,
        threads: Option<usize>,
    ) -> Result<(Run, Option<u64>), ReplayError> {
        let (mut run, save) =
            (self.game.start(&Launch { threads, ..self.launch.clone() })?, self.save_before(step));
        save.map_or(Ok(()), |save| run.restore(save))?;
        Ok((run, save.map(|save| save.step)))
    }

    /// Checks the state of a replay against its hash, and then repeats the inputs of its step. Returns the bodies, if
    /// they were drawn.
    pub(super) fn check(&self, run: &mut Run, from: Option<u64>) -> Result<Option<Drawing>, ReplayError> {
        let drawing = match self.hash_at(run.steps) {
            Some(expected) => match run.sample()? {
                (drawing, hash) if hash == expected => Some(drawing),
                _ => return Err(ReplayError::Mismatch { from, at: run.steps }),
            },
            None => self.draw_for_trails(run)?,
        };
        self.repeat_inputs(run);
        Ok(drawing)
    }

    pub(super) fn hash_at(&self, step: u64) -> Option<u64> {
        self.hashes.binary_search_by_key(&step, |(step, _)| *step).ok().map(|index| self.hashes[index].1)
    }

    fn repeat_inputs(&self, run: &mut Run) {
        let step = run.steps;
        let due = self.entries_from(step).iter().take_while(|entry| entry.step == step);
        due.for_each(|entry| entry.input.repeat(run));
    }

    /// Finds the cause of a [`ReplayError::Mismatch`], and the first step and agent that differ.
    pub(super) fn diagnose(
        &self,
        from: Option<u64>,
        at: u64,
        cancellation: &Progress,
    ) -> Result<Divergence, Error> {
        let (mut unlike_first, mut seconds) = (None, 0.0);
        let check = Lockstep { game: &self.game, launch: &self.launch, saves: from.as_slice() };
        let found = check.run(
            at,
            |run| self.repeat_inputs(run),
            |run| {
                cancellation.check()?;
                let (expected, actual) = (self.hash_at(run.steps), run.sample()?.1);
                (unlike_first, seconds) =
                    (expected.filter(|&hash| hash != actual).map(|_| run.steps), run.time());
                Ok(unlike_first.is_none())
            },
        )?;
        // The replays may agree with each other and not with the first run, of which only hashes are left.
        let cause =
            from.filter(|_| unlike_first.is_none()).map_or(DivergenceCause::Seed, DivergenceCause::Save);
        let difference = "the replays agree with each other but not with the first run, of which too little is \
                          kept to name an agent (the command `verify` may name one)";
        let (step, difference) = (unlike_first.unwrap_or(at), difference.to_owned());
        Ok(found.unwrap_or(Divergence { cause, step, seconds, agent: None, difference }))
    }
}

fn is_small(drawing: &Drawing, run: &mut Run) -> bool {
    drawing.bodies.len().max(run.engine().agents().len()) <= MOST_TRAILS
}

#[cfg(test)]
mod tests {
    use sortie::draw::Body;
    use sortie::{Engine, Host, Leaves};

    use super::*;
    use crate::{Game, GameResult, Save, Setup, Simulation};

    /// A cart that rolls one unit in each step. Five of its saves fit the budget.
    struct Cart {
        engine: Engine<Self>,
        place: f32,
    }

    impl Host for Cart {
        type Agent<'a> = ();
        type World<'w> = ();
        type Command = ();
    }

    impl Simulation for Cart {
        type Host = Self;
        type Scenario = ();

        fn leaves() -> Leaves<Self> {
            Leaves::new()
        }

        fn start((): &(), setup: &Setup<Self>) -> GameResult<Self> {
            Ok(Self { engine: setup.engine(), place: 0.0 })
        }

        fn step(&mut self, _: f32) -> GameResult {
            self.place += 1.0;
            Ok(())
        }

        fn engine(&mut self) -> &mut Engine<Self> {
            &mut self.engine
        }

        fn draw(&self, drawing: &mut Drawing) {
            drawing.body(Body::thing(0, [self.place, 0.0]));
        }

        fn save(&self) -> Option<Save> {
            Some(Save::of_value(self.place, BUDGET_BYTES / 5))
        }

        fn restore(&mut self, save: &Save) -> GameResult {
            self.place = *save.value::<f32>()?;
            Ok(())
        }
    }

    #[test]
    fn thinned_past_keeps_its_budget_and_still_replays_each_step_as_it_was() {
        let game = AnyGame::from(Game::<Cart>::new());
        let launch = Launch::new(None, Sources::new().with("cart", "Tree(root: Wait(seconds: 1))"));
        let mut run = game.start(&launch).unwrap();
        let mut past = Past::begin(&game, &launch, &mut run).unwrap();
        for _ in 0..400 {
            run.step().unwrap();
            // A step that seems slow makes every save worth its time.
            past.add_step(&mut run, Duration::from_secs(3600), true).unwrap();
            assert!(past.bytes() <= BUDGET_BYTES);
        }
        assert_eq!(past.saves.len(), 5);
        assert_eq!([past.saves[0].step, past.saves[4].step], [STEPS_APART, 400]);
        for step in 0..=400 {
            let (mut replay, from) = past.run_before(step, None).unwrap();
            while replay.steps < step {
                replay.step().unwrap();
            }
            let drawing = past.check(&mut replay, from).unwrap().unwrap();
            assert_eq!(drawing.bodies[0].at[0], step as f32);
        }
    }
}
