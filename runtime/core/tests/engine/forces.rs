//! What a debugger can do beyond watching: force a node's result, and read facts that the tree does not.

use proptest::prelude::*;
use sortie::tools::{AgentInput, Force};
use sortie::{Engine, Place, Status, Value};

use crate::random_trees::{self, folder, inputs, shape};
use crate::support::{Diary, Solo, leaves, seeded, tree};

const WORK: &str = r#"Sequence([Job(id: "a"), Job(id: "b")])"#;

fn force(solo: &mut Solo, place: Option<&str>, succeeds: bool, is_once: bool) -> Force {
    let place = place.map(|node| Place { tree: "main".into(), offset: tree(WORK).find(node).unwrap() });
    let force = Force { type_name: "Job".into(), place, succeeds, is_once };
    AgentInput::Force(force.clone()).apply(&mut solo.engine, solo.id).unwrap();
    force
}

#[test]
fn forced_task_is_halted_and_gives_its_result_until_it_is_released() {
    let mut solo = Solo::new(WORK);
    let other = solo.engine.spawn("main").unwrap();
    assert_eq!(solo.tick(""), "start a, a 1");
    let forced = force(&mut solo, Some("Job"), false, false);
    assert_eq!((solo.tick(""), solo.status), ("halt a".to_owned(), Status::Failure));
    assert_eq!((solo.tick(""), solo.status), (String::new(), Status::Failure));
    assert_eq!(solo.engine.tick(other, &mut Diary::new(), "", 1.0), Some(Status::Running));
    AgentInput::Release(forced).apply(&mut solo.engine, solo.id).unwrap();
    assert_eq!(solo.tick(""), "start a, a 1");
}

#[test]
fn forced_node_counts_as_visited() {
    let mut solo = Solo::new(WORK);
    solo.engine.set_profiling(true);
    force(&mut solo, Some("Job"), true, false);
    solo.tick("");
    assert_eq!(Vec::from_iter(solo.engine.census()[0].nodes.iter().map(|node| node.visits)), [1, 1, 1]);
}

#[test]
fn force_for_once_ends_only_the_run_in_progress() {
    let mut solo = Solo::new(WORK);
    solo.tick("");
    force(&mut solo, None, true, true);
    assert_eq!(solo.tick(""), "halt a, start b, b 1");
    assert_eq!(solo.tick(""), "b 2");
    assert_eq!(solo.engine.forces(solo.id), []);
}

#[test]
fn force_follows_its_node_through_a_reload() {
    let mut solo = Solo::new(WORK);
    force(&mut solo, Some(r#"Job(id: "a")"#), true, false);
    _ = solo.reload(r#"Sequence([Job(id: "new", ticks: 1), Job(id: "a"), Job(id: "b")])"#);
    assert_eq!(solo.tick(""), "start new, end new, start b, b 1");
}

#[test]
fn polled_facts_are_in_the_trace_and_one_that_panics_is_dropped() {
    let facts = leaves()
        .fact(("heard", ""), |_, world| world.len())
        .list_fact::<f32>(("steps", ""), |_, _, list| list.extend([1.0, 2.0]))
        .fact::<bool>(("unguarded", ""), |_, _| panic!("there is no target"));
    let mut solo = Solo::with(facts, "Idle");
    solo.engine.observe([solo.id]);
    solo.engine.poll_facts();
    for (world, heard) in [("abc", 3.0), ("a", 1.0)] {
        solo.tick(world);
        let mut polled = solo.engine.take_traces().last().unwrap().polled_facts;
        polled.retain(|(name, _)| ["heard", "steps", "unguarded"].contains(&&**name));
        let numbers = |all: &[f64]| all.iter().copied().map(Value::Number).collect();
        assert_eq!(polled, [("heard".into(), numbers(&[heard])), ("steps".into(), numbers(&[1.0, 2.0]))]);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_start_pairs_with_one_finish_or_halt_under_any_forces(
        trees in [shape(), shape()],
        inputs in inputs(16),
        forces in prop::collection::vec((0..64_usize, 0..6_u8), 16),
    ) {
        let (mut engine, mut diary) = (Engine::new(random_trees::leaves()), Diary::new());
        _ = engine.load(&folder(&trees, ""));
        let id = engine.spawn("main").unwrap();
        let nodes = engine.outline(id).unwrap().nodes.clone();
        for (on, (node, how)) in inputs.into_iter().zip(forces) {
            if let Some(node) = nodes.get(node % nodes.len().max(1)) {
                let (type_name, place) = (node.type_name.clone(), Some(node.place.clone()));
                let force = Force { type_name, place, succeeds: how % 2 == 0, is_once: how < 2 };
                engine.set_forces(id, if how < 4 { vec![force] } else { Vec::new() });
            }
            crate::properties::ping(&mut engine, on);
            engine.tick(id, &mut diary, on, 1.0);
        }
        engine.despawn(id, &mut diary, "");
        let count = |prefix| diary.iter().filter(|entry| entry.starts_with(prefix)).count();
        prop_assert_eq!(count("start "), count("end ") + count("halt "));
    }
}
