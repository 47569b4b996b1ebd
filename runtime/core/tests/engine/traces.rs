//! 120 trees with the exact trace that each must give, at 0.25 s a tick. Those marked `peer` give
//! the same statuses and events on BehaviorTree.CPP 4.10, apart from where in the tick a halt falls.

use serde_json::{Value, json};
use sortie::tools::{DryRun, Script};
use sortie::{Manifest, NodeKind, Sources};

#[test]
fn every_case_gives_its_trace() {
    let cases: Vec<Value> = include_str!("traces.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(cases.len(), 120);
    for case in cases {
        let scripts = case["stubs"].as_object().unwrap().iter().map(|(name, stub)| {
            let kind = match stub["kind"].as_str().unwrap() {
                "condition" => NodeKind::Condition,
                "action" => NodeKind::Action,
                _ => NodeKind::Task,
            };
            Script::new(kind, name, stub["pattern"].as_str().unwrap()).unwrap()
        });
        let tree = case["tree"].as_str().unwrap();
        let sources = Sources::new().with("case", tree);
        let mut run =
            DryRun::new("case", &sources, &Manifest::default(), &scripts.collect::<Vec<_>>(), 0).unwrap();
        for expected in case["trace"].as_array().unwrap() {
            let tick = run.tick(0.25).unwrap();
            assert_eq!(
                json!({"status": tick.status, "events": tick.events}),
                *expected,
                "tick {} of {tree}",
                tick.tick
            );
        }
    }
}
