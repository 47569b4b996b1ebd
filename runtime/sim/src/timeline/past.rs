//! A battle's past: a few snapshots, and all that was done to it from outside. The arena is
//! deterministic, so any step between them can be flown again.

use std::sync::Arc;

use sortie::tools::link::send_event;
use sortie::{AgentId, Report, Sources, Value};
use sortie_arena::{Arena, BodyId, Intervention, Options, Order, Snapshot};

/// The most memory that snapshots and inputs take. Past it snapshots are thinned out, which makes
/// going back slower but loses nothing.
pub(super) const BUDGET_BYTES: usize = 256 << 20;
/// The steps that are kept, which bounds the selected ship's history.
const MOST_STEPS: u64 = 72_000;
const STEPS_APART: u64 = 40;

/// Something done to a battle between two steps.
#[derive(Clone)]
pub(super) enum Input {
    Reload(Sources),
    SetVar(AgentId, String, Value),
    SetList(AgentId, String, Arc<[Value]>),
    Send(AgentId, String, Option<Value>),
    Intervene(Arc<[BodyId]>, &'static [Intervention]),
    /// To each of these ships, and so to its squadron.
    Order(Arc<[BodyId]>, Order),
}

impl Input {
    pub(super) fn apply(&self, arena: &mut Arena) -> Result<Option<Report>, sortie::Error> {
        match self {
            Self::Reload(trees) => return Ok(Some(arena.engine_mut().load(trees))),
            Self::SetVar(agent, name, value) => arena.engine_mut().set_var(*agent, name, *value)?,
            Self::SetList(agent, name, items) => {
                arena.engine_mut().set_list(*agent, name, items.iter().copied())?
            }
            Self::Send(agent, event, value) => send_event(arena.engine_mut(), *agent, event, *value)?,
            Self::Order(ships, order) => ships.iter().for_each(|&ship| _ = arena.order(ship, order)),
            Self::Intervene(ships, changes) => {
                for &change in *changes {
                    ships.iter().for_each(|&ship| _ = arena.intervene(ship, change));
                }
            }
        }
        Ok(None)
    }

    fn bytes(&self) -> usize {
        /// A parsed tree takes about this many times the bytes of its text.
        const PARSED: usize = 10;
        size_of::<Entry>()
            + match self {
                Self::Reload(trees) => trees.iter().map(|tree| PARSED * tree.text().len()).sum(),
                Self::SetVar(_, name, _) | Self::Send(_, name, _) => name.len(),
                Self::SetList(_, name, items) => name.len() + size_of_val(&**items),
                Self::Intervene(ships, _) | Self::Order(ships, _) => size_of_val(&**ships),
            }
    }
}

#[derive(Clone)]
struct Entry {
    /// The steps flown before it.
    step: u64,
    input: Input,
    label: Arc<str>,
}

/// Clones share their snapshots.
#[derive(Clone)]
pub(super) struct Recording {
    /// In order, and never none. Each is from before the inputs of its step.
    snapshots: Vec<(Snapshot, usize)>,
    entries: Vec<Entry>,
    last: u64,
    budget: usize,
}

impl Recording {
    pub(super) fn begin(arena: &Arena, budget: usize) -> Self {
        Self { snapshots: vec![sized(arena)], entries: Vec::new(), last: arena.steps(), budget }
    }

    pub(super) fn first(&self) -> u64 {
        self.snapshots[0].0.steps()
    }

    pub(super) fn last(&self) -> u64 {
        self.last
    }

    pub(super) fn bytes(&self) -> usize {
        let inputs = self.entries.iter().map(|entry| entry.input.bytes());
        self.snapshots.iter().map(|(_, bytes)| *bytes).chain(inputs).sum()
    }

    pub(super) fn labels(&self) -> Vec<(u64, Arc<str>)> {
        self.entries.iter().map(|entry| (entry.step, Arc::clone(&entry.label))).collect()
    }

    /// Whether the user had given any order by `step`.
    pub(super) fn has_orders_by(&self, step: u64) -> bool {
        self.entries.iter().any(|entry| entry.step <= step && matches!(entry.input, Input::Order(..)))
    }

    /// `arena` has just flown the step after the last.
    pub(super) fn add_step(&mut self, arena: &Arena) {
        self.last = arena.steps();
        if self.last.is_multiple_of(STEPS_APART) {
            self.snapshots.push(sized(arena));
            self.keep_to_budget();
        }
    }

    /// `input` has just been applied, after the last step.
    pub(super) fn add_input(&mut self, input: Input, label: String) {
        self.entries.push(Entry { step: self.last, input, label: label.into() });
        self.keep_to_budget();
    }

    fn keep_to_budget(&mut self) {
        while self.snapshots.len() > 1 {
            let step = |index: usize| self.snapshots[index].0.steps();
            let is_too_old = self.last - step(1) >= MOST_STEPS;
            if !is_too_old && self.bytes() <= self.budget {
                break;
            }
            // The one that is missed least: the recent past stays the quickest to reach.
            let loss = |&index: &usize| {
                let age = (self.last - step(index)) as f64 + 10.0 * STEPS_APART as f64;
                ((step(index + 1) - step(index - 1)) as f64 / age.sqrt() * 1e3) as u64
            };
            let spare = (1..self.snapshots.len() - 1).min_by_key(loss).filter(|_| !is_too_old);
            self.snapshots.remove(spare.unwrap_or(0));
            let first = self.first();
            self.entries.retain(|entry| entry.step >= first);
        }
    }

    /// Ends this at `step`, and returns what it takes to fly the future that is cut off.
    pub(super) fn cut(&mut self, step: u64) -> Self {
        let kept = self.index_before(step) + 1;
        let future = Self { snapshots: vec![self.snapshots[kept - 1].clone()], ..self.clone() };
        self.snapshots.truncate(kept);
        self.entries.retain(|entry| entry.step <= step);
        self.last = step;
        future
    }

    fn index_before(&self, step: u64) -> usize {
        self.snapshots.partition_point(|(snapshot, _)| snapshot.steps() <= step).saturating_sub(1)
    }

    /// The step of the last snapshot at or before `step`, or else of the first.
    pub(super) fn start_before(&self, step: u64) -> u64 {
        self.snapshots[self.index_before(step)].0.steps()
    }

    /// The battle at [`start_before`](Self::start_before), with the trees that it had then.
    pub(super) fn arena_before(&self, step: u64, options: &Options) -> Result<Arena, sortie_arena::Error> {
        let (mut arena, _) =
            Arena::resume(&self.snapshots[self.index_before(step)].0, &Sources::new(), options)?;
        self.repeat_inputs(&mut arena);
        Ok(arena)
    }

    /// Does to `arena` what was done after the step that it has just flown again.
    pub(super) fn repeat_inputs(&self, arena: &mut Arena) {
        let step = arena.steps();
        let later = &self.entries[self.entries.partition_point(|entry| entry.step < step)..];
        for entry in later.iter().take_while(|entry| entry.step == step) {
            // Only inputs that worked are recorded, and they meet the same state again.
            let _ = entry.input.apply(arena);
        }
    }
}

fn sized(arena: &Arena) -> (Snapshot, usize) {
    let snapshot = arena.snapshot();
    let bytes = snapshot.bytes_in_memory();
    (snapshot, bytes)
}

#[cfg(test)]
mod tests {
    use sortie_arena::Scenario;

    use super::*;

    #[test]
    fn thinned_recording_keeps_its_budget_and_still_replays_each_step_as_it_was() {
        let text = r#"Scenario(ships: [Ship(team: "a", class: "fighter", tree: "fighter", at: (0, 0, 0), goal: (9000, 0, 0))])"#;
        let (files, options) = (sortie_trees::sources().with("lone", text), Options::default());
        let mut arena =
            Arena::new(&Scenario::read(files.get("lone").unwrap()).unwrap(), &files, &options).unwrap();
        let budget = 5 * arena.snapshot().bytes_in_memory();
        let (mut recording, mut hashes) = (Recording::begin(&arena, budget), vec![arena.hash()]);
        for step in 1..=1000 {
            arena.step();
            recording.add_step(&arena);
            if step % 120 == 0 {
                let input = Input::Intervene([BodyId(0)].into(), &[Intervention::Fuel(0.5)]);
                input.apply(&mut arena).unwrap();
                recording.add_input(input, String::new());
            }
            assert!(recording.bytes() <= budget);
            hashes.push(arena.hash());
        }
        for step in [0, 1, 120, 121, 599, 960, 1000] {
            let mut past = recording.arena_before(step, &options).unwrap();
            while past.steps() < step {
                past.step();
                recording.repeat_inputs(&mut past);
            }
            assert_eq!(past.hash(), hashes[step as usize], "at step {step}");
        }
    }
}
