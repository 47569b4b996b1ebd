//! Checks that a game is deterministic, and finds where two runs first differ.
//!
//! Several runs of one launch are stepped side by side, and compared in full after each step. The first is the
//! reference. The second starts in the same way, so a difference there comes from outside the seed. Each further run
//! is restored from a save of the reference, so a difference in one of those is something that the save left out.

use std::fmt;

use serde::{Deserialize, Serialize};
use sortie::AgentId;
use sortie::draw::{Body, Drawing};
use sortie::tools::link::Watched;

use crate::{AnyGame, Error, Launch, Metric, Progress, Run};

/// Which promise a game has broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DivergenceCause {
    /// Two runs from one seed differ.
    Seed,
    /// A run that was restored from the save of this step differs from the one that was saved.
    Save(u64),
}

/// Where two runs that should be alike first differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Divergence {
    /// Which promise is broken.
    pub cause: DivergenceCause,
    /// The first step after which the runs differ.
    pub step: u64,
    /// The time of that step, in seconds.
    pub seconds: f64,
    /// The first agent that differs, if one does.
    pub agent: Option<AgentId>,
    /// The difference, such as "Ann runs Eat in one and Sleep in the other".
    pub difference: String,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, seconds, difference, .. } = self;
        match self.cause {
            DivergenceCause::Seed => write!(
                f,
                "the game does not repeat from its seed. Two runs first differ at step {step} ({seconds:.2} s): \
                 {difference}. Look for a wall clock, a global random generator or the order of a HashMap"
            ),
            DivergenceCause::Save(saved) => write!(
                f,
                "the game's save leaves something out. Restored from step {saved}, a run first differs from the \
                 original at step {step} ({seconds:.2} s): {difference}"
            ),
        }
    }
}

impl AnyGame {
    /// Runs `launch` to its end, and returns where it first differs when run again from its seed or from a
    /// save.
    ///
    /// # Errors
    /// If the game cannot start, fails, or ends with a metric that is not finite.
    pub fn verify(&self, launch: &Launch, progress: &Progress) -> Result<Option<Divergence>, Error> {
        let last = self.start(launch)?.last_step;
        progress.add_work(last);
        let check = Lockstep { game: self, launch, saves: &[0, 1, 3, 5].map(|part| 1 + last * part / 7) };
        let goes_on = |reference: &mut Run| {
            progress.advance()?;
            if reference.is_over() {
                reference.final_metrics()?;
            }
            Ok(!reference.is_over())
        };
        check.run(last, |_| (), goes_on)
    }
}

pub(crate) struct Lockstep<'l> {
    pub(crate) game: &'l AnyGame,
    pub(crate) launch: &'l Launch,
    /// The steps at which the reference is saved, and a restored run joins in.
    pub(crate) saves: &'l [u64],
}

impl Lockstep<'_> {
    /// Compares the runs up to the step `last`, or until `goes_on` returns false for the reference. `between` is
    /// called on each run before each step.
    pub(crate) fn run(
        &self,
        last: u64,
        between: impl Fn(&mut Run),
        mut goes_on: impl FnMut(&mut Run) -> Result<bool, Error>,
    ) -> Result<Option<Divergence>, Error> {
        let mut reference = self.game.start(self.launch)?;
        let mut others = vec![(DivergenceCause::Seed, self.game.start(self.launch)?)];
        loop {
            let (step, seconds) = (reference.steps, reference.time());
            if self.saves.contains(&step)
                && let Some(checkpoint) = reference.checkpoint()?
            {
                let mut restored = self.game.start(self.launch)?;
                restored.restore(&checkpoint)?;
                others.push((DivergenceCause::Save(step), restored));
            }
            let expected = State::of(&mut reference)?;
            for (cause, other) in &mut others {
                if let Some((agent, difference)) =
                    expected.difference(&State::of(other)?, [&mut reference, other])
                {
                    return Ok(Some(Divergence { cause: *cause, step, seconds, agent, difference }));
                }
            }
            if !goes_on(&mut reference)? || step >= last {
                return Ok(None);
            }
            for run in others.iter_mut().map(|(_, run)| run).chain([&mut reference]) {
                between(run);
                run.step()?;
            }
        }
    }
}

/// All that can be seen of a run from outside.
struct State {
    agents: Vec<(AgentId, Option<u64>)>,
    bodies: Vec<Body>,
    metrics: Vec<Metric>,
}

/// Returns the first pair of items that differ. One of the pair is `None` if its list has ended.
fn first_unequal<T>(lists: [&[T]; 2], is_same: impl Fn(&T, &T) -> bool) -> Option<[Option<&T>; 2]> {
    let mut pairs = (0..lists[0].len().max(lists[1].len())).map(|index| lists.map(|list| list.get(index)));
    pairs.find(|[a, b]| !a.zip(*b).is_some_and(|(a, b)| is_same(a, b)))
}

fn contrast(subject: impl fmt::Display, [a, b]: [impl fmt::Display; 2]) -> String {
    format!("{subject} {a} in one and {b} in the other")
}

impl State {
    fn of(run: &mut Run) -> Result<Self, Error> {
        let engine = run.engine();
        let agents = engine.agents().into_iter().map(|agent| (agent, engine.checksum(agent))).collect();
        let mut metrics = run.metrics()?;
        // The last is the count of faults, which no snapshot holds.
        metrics.pop();
        Ok(Self { agents, bodies: run.draw(Drawing::bodies_only())?.bodies, metrics })
    }

    fn difference(&self, other: &Self, mut runs: [&mut Run; 2]) -> Option<(Option<AgentId>, String)> {
        if let Some(pair) = first_unequal([&self.agents, &other.agents], PartialEq::eq) {
            let agent = pair.into_iter().flatten().map(|&(agent, _)| agent).min()?;
            let name = runs[0].name_of(agent);
            return Some((
                Some(agent),
                agent_difference(&name, runs.each_mut().map(|run| run.engine().watched(agent))),
            ));
        }
        let seen =
            |body: &Body| (body.at.map(f32::to_bits), body.health.map(f32::to_bits), body.absence.is_some());
        if let Some(pair) = first_unequal([&self.bodies, &other.bodies], |a, b| seen(a) == seen(b)) {
            let body = pair.into_iter().flatten().min_by_key(|body| body.subject)?;
            let name =
                body.name.as_deref().map(str::to_owned).or(body.agent.map(|agent| runs[0].name_of(agent)));
            let name = name.unwrap_or_else(|| format!("the body {}", body.subject));
            let pair = pair.map(|side| side.filter(|side| side.subject == body.subject));
            return Some((body.agent, body_difference(&name, pair)));
        }
        let pair =
            first_unequal([&self.metrics, &other.metrics], |a, b| a.value.to_bits() == b.value.to_bits())?;
        let values =
            pair.map(|metric| metric.map_or("missing".to_owned(), |metric| metric.value.to_string()));
        Some((None, contrast(format_args!("the metric `{}` is", pair[0].or(pair[1])?.name), values)))
    }
}

/// Tells only what differs between two bodies of one subject.
fn body_difference(name: &str, pair: [Option<&Body>; 2]) -> String {
    let [Some(a), Some(b)] = pair else { return format!("{name} is drawn in only one of them") };
    if a.absence.is_some() != b.absence.is_some() {
        return contrast(
            format_args!("{name} is"),
            [a, b].map(|body| body.absence.as_deref().unwrap_or("present")),
        );
    }
    if a.at.map(f32::to_bits) != b.at.map(f32::to_bits) {
        return contrast(format_args!("{name} is"), [a, b].map(|body| format!("at {:?}", body.at)));
    }
    let health =
        |body: &Body| body.health.map_or("no health".to_owned(), |health| format!("health {health}"));
    contrast(format_args!("{name} has"), [a, b].map(health))
}

fn agent_difference(name: &str, pair: [Option<Watched>; 2]) -> String {
    let [Some(a), Some(b)] = &pair else { return format!("{name} exists in only one of them") };
    if let Some([Some((var, one)), Some((_, other))]) = first_unequal([&a.vars, &b.vars], PartialEq::eq) {
        return contrast(format_args!("{name} has `{var}` at"), [one, other]);
    }
    if let Some([Some((list, _)), _]) = first_unequal([&a.lists, &b.lists], PartialEq::eq) {
        return format!("{name} has other items in `{list}`");
    }
    let doing = |agent: &Watched| {
        let running = agent.running.iter().map(|&node| &agent.outline.nodes[node]);
        let told = running.filter(|node| node.name.is_some() || node.kind.is_leaf());
        let names: Vec<&str> = told.map(|node| node.name.as_deref().unwrap_or(&node.type_name)).collect();
        if names.is_empty() { "nothing".to_owned() } else { names.join(" > ") }
    };
    match [a, b].map(doing) {
        [one, other] if one == other => format!("{name} runs {one} in both, but in different nodes"),
        tasks => contrast(format_args!("{name} runs"), tasks),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_between_two_bodies_is_told() {
        let table = || Body::thing(9, [1.0, 2.0]).health(0.5);
        for (other, told) in [
            (Some(Body::thing(9, [1.0, 2.0])), "has health 0.5 in one and no health in the other"),
            (Some(table().health(0.25)), "has health 0.5 in one and health 0.25 in the other"),
            (
                Some(Body::thing(9, [3.0, 2.0]).health(0.5)),
                "is at [1.0, 2.0, 0.0] in one and at [3.0, 2.0, 0.0] in the other",
            ),
            (Some(table().absent("sold")), "is present in one and sold in the other"),
            (None, "is drawn in only one of them"),
        ] {
            assert_eq!(body_difference("table", [Some(&table()), other.as_ref()]), format!("table {told}"));
        }
    }
}
