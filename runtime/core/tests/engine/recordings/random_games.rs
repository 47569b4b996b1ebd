//! A recording equals the live traces of the same game.

use std::collections::BTreeMap;

use proptest::prelude::*;
use sortie::{AgentId, AgentOptions, Engine, GroupId, Note, Place, Snapshot, Sources, Trace};

use super::{CHUNK_FRAMES, Spot, skip_frames, ticks};
use crate::properties::ping;
use crate::random_trees::{Shape, folder, inputs, leaves, shape};
use crate::support::{Diary, Game, seeded};

const STEPS: usize = 18;

/// One of the two copies of a game.
struct Run {
    engine: Engine<Game>,
    is_observed: bool,
    diary: Diary,
    saved: Snapshot,
}

impl Run {
    fn new(trees: &Sources, is_observed: bool) -> Self {
        let mut engine = Engine::new(leaves());
        _ = engine.load(trees);
        let mut run = Self { saved: engine.snapshot(), engine, is_observed, diary: Diary::new() };
        (0..80).for_each(|nth| run.spawn(nth));
        run.saved = run.engine.snapshot();
        run
    }

    fn spawn(&mut self, nth: usize) {
        let options = AgentOptions::new()
            .with_var("n", (nth % 5) as f64)
            .with_group(GroupId::new(nth as u64 % 9))
            .with_interval(if nth % 11 == 3 { 2.5 } else { 0.0 });
        self.engine.spawn_with(if nth % 7 == 2 { "sub" } else { "main" }, &options).unwrap();
    }

    /// Does something between two frames. `chance` chooses what, and to whom.
    fn meddle(&mut self, chance: usize, edited: &Sources) {
        let agents = self.observe();
        let (engine, agent) = (&mut self.engine, agents[chance / 12 % agents.len()]);
        match chance % 12 {
            0 | 1 => _ = engine.load(edited),
            2 => self.saved = engine.snapshot(),
            3 => _ = engine.restore(&self.saved).unwrap(),
            4 => (0..3).for_each(|nth| self.spawn(chance + nth)),
            5 => _ = engine.despawn(agent, &mut self.diary, ""),
            6 => _ = engine.forget(agent),
            7 => engine.set_tree(agent, ["main", "sub"][chance / 12 % 2], &mut self.diary, "").unwrap(),
            8 => engine.set_interval(agent, 1.5).unwrap(),
            9 => engine.set_list(agent, "xs", [chance as f64]).unwrap(),
            10 => engine.set_var(agent, "spare", chance as f64).unwrap(),
            _ => engine.set_group(agent, GroupId::new(chance as u64 % 5)).unwrap(),
        }
    }

    /// Observes every agent, if this is the observed copy. Returns the agents.
    fn observe(&mut self) -> Vec<AgentId> {
        let agents = Vec::from_iter(self.engine.agents());
        self.engine.observe(agents.iter().copied().filter(|_| self.is_observed));
        agents
    }

    /// Ticks most of the agents, in a way that `chance` chooses.
    fn tick(&mut self, chance: usize, on: &str) {
        let mut agents = self.observe();
        agents.truncate(agents.len() - chance % 7);
        ping(&mut self.engine, on);
        let (mut diaries, dt) = (vec![Diary::new(); agents.len()], [1.0, 1.0, 0.3][chance / 7 % 3]);
        let crowd = agents.into_iter().zip(&mut diaries);
        match chance % 3 {
            0 => crowd.for_each(|(id, diary)| _ = self.engine.tick(id, diary, on, dt)),
            #[cfg(feature = "threads")]
            1 => self.engine.par_tick_all(crowd, on, dt),
            _ => self.engine.tick_all(crowd, on, dt),
        }
        self.diary.extend(diaries.concat());
    }
}

/// Returns false for a rest, which has no live trace, and for a halt that found nothing running, which looks the same.
fn is_eventful(trace: &Trace) -> bool {
    !(trace.events.is_empty() && trace.halted_by_reload.is_empty())
}

/// Leaves what an agent without reasons has: no facts, and faults that know their node's place but not its visit. A
/// live trace has no note for an event that is pushed out.
fn without_reasons(mut trace: Trace) -> (Trace, Vec<(Place, String)>) {
    let mut faults = Vec::new();
    for event in &mut trace.events {
        faults.extend(event.notes.drain(..).filter_map(|note| match note {
            Note::Fault(text) if !text.contains("is lost") => {
                Some((trace.outline.nodes[event.node].place.clone(), text))
            }
            _ => None,
        }));
    }
    faults.sort();
    trace.facts.clear();
    (trace, faults)
}

fn edited(trees: &[Shape; 2], step: usize, chance: usize, other: &Shape) -> Sources {
    let mut trees = trees.clone();
    trees[step % 2].edit(&[chance % 48, chance / 48][..step % 3], other.clone());
    folder(&trees, &"\n".repeat(step % 2))
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { max_shrink_iters: 4, ..seeded(10) })]

    #[test]
    fn recording_equals_the_live_traces_and_changes_no_decision(
        trees in [shape(), shape()],
        other in shape(),
        inputs in inputs(STEPS),
        chances in prop::collection::vec([0..10_000_usize, 0..10_000, 0..10_000], STEPS),
        reasons in prop::sample::select(&[0, 40, u32::MAX][..]),
    ) {
        let (spot, mut live) = (Spot::new(), BTreeMap::<AgentId, Vec<Trace>>::new());
        let [mut observed, mut recorded] = [true, false].map(|is_observed| Run::new(&folder(&trees, ""), is_observed));
        recorded.engine.record(spot.options().with_reasons_for(reasons)).unwrap();
        for (step, (on, [first, second, way])) in inputs.into_iter().zip(chances).enumerate() {
            if step % 8 == 1 {
                skip_frames(&mut recorded.engine, CHUNK_FRAMES - 4 - way % 8);
            }
            let edited = edited(&trees, step, way, &other);
            for run in [&mut observed, &mut recorded] {
                run.meddle(first, &edited);
                run.meddle(second, &edited);
                run.tick(way, on);
            }
            observed.engine.take_traces().for_each(|trace| live.entry(trace.agent).or_default().push(trace));
        }
        prop_assert!(observed.diary == recorded.diary && observed.engine.snapshot() == recorded.engine.snapshot());

        let recording = spot.finish(&mut recorded.engine);
        prop_assert!(recording.gaps().is_empty() && recording.stretch_at(1) != recording.frames());
        for (agent, live) in live {
            let live = Vec::from_iter(live.into_iter().filter(is_eventful));
            let mut stored = ticks(&recording, agent, |tick| (tick.trace(), tick.has_reasons));
            stored.retain(|(trace, _)| is_eventful(trace));
            prop_assert_eq!(stored.len(), live.len());
            for ((stored, has_reasons), live) in stored.into_iter().zip(live) {
                prop_assert!(reasons == 40 || has_reasons == (reasons > 0));
                if has_reasons {
                    prop_assert_eq!(stored, live);
                } else {
                    let mut notes = stored.events.iter().flat_map(|event| &event.notes);
                    prop_assert!(stored.facts.is_empty() && notes.all(|note| matches!(note, Note::Fault(_) | Note::Log(_))));
                    prop_assert_eq!(without_reasons(stored), without_reasons(live));
                }
            }
        }
    }
}
