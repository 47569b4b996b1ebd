//! The village's tests under plain `sortie`, which has the village's manifest but not its code.

use crate::{Ran, Shell, repository};

fn test_village() -> Ran {
    let trees = repository().join("examples/village/trees");
    Shell::with(&[]).run_in(trees.to_str().unwrap(), "test . --coverage")
}

#[test]
fn traces_of_the_village_reach_every_node() {
    let Ran { out, err, .. } = test_village();
    assert!(out.contains("reached") && !out.contains("not reached"), "{out}{err}");
}

#[test]
fn traces_of_the_village_pass_and_its_scenario_tests_are_refused() {
    let Ran { status, out, err } = test_village();
    let failed = Vec::from_iter(out.lines().filter_map(|line| line.strip_prefix("FAILED tests: ")));
    let scenario_tests = [
        "the guards find the thief, and fight before the chest is lost",
        "a strong thief gets away with the chest",
    ];
    assert_eq!(failed, scenario_tests, "{out}{err}");
    assert!(status == 1 && out.ends_with("10 passed, 2 failed\n"), "{status}\n{out}{err}");
    let reason = "error: a test of a scenario needs the game's code; use the `test` command";
    assert_eq!(err.matches(reason).count(), scenario_tests.len(), "{err}");
}
