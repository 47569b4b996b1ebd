//! Running a folder's tree tests from `cargo test`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use sortie_sim::{Game, Simulation, run_tests, run_tests_with_nodes};

use crate::assert_has;
use crate::files::{folder, walk};
use crate::toy::Toy;

/// Calls `run` on a folder that has `tests`, and returns the report if it panics.
fn report_of(tests: &str, run: impl FnOnce(&Path)) -> Option<String> {
    let folder = folder(&[
        ("walker", &walk(0.25, 0.0)),
        ("spoilt", r#"Tree(root: Spoil(child: Wait(seconds: 0)))"#),
        ("short", "Scenario(seconds: 1, goal: 2.75)"),
        ("stormy", "Scenario(seconds: 3, panics_in: 25)"),
        ("tests", tests),
    ]);
    let panic = catch_unwind(AssertUnwindSafe(|| run(folder.path()))).err()?;
    Some(*panic.downcast::<String>().unwrap())
}

fn with_game(folder: &Path) {
    Game::<Toy>::new().run_tests(folder);
}

fn with_manifest(folder: &Path) {
    run_tests(folder, Toy::leaves().manifest());
}

/// Returns a test of the scenario `short`, in which Ann walks 2.5.
fn expecting(bounds: &str) -> String {
    format!(r#"Tests(runs: [Run(name: "a walk", scenario: "short", expect: {{ {bounds} }})])"#)
}

#[test]
fn bounds_are_floats_and_include_their_ends() {
    let bounds =
        r#""blue.distance": (at_least: 2.5, at_most: 2.5), "miss": (at_most: 0.3), "arrived": (at_most: 0)"#;
    assert_eq!(report_of(&expecting(bounds), with_game), None);
}

#[test]
fn a_bound_that_is_missed_is_reported_with_its_place() {
    let report =
        report_of(&expecting(r#""miss": (at_most: 0.2), "red.distance": (at_least: 2.6)"#), with_game)
            .unwrap();
    assert_has(&report, "FAILED tests: a walk");
    assert_has(&report, "miss: expected at most 0.2 | actual 0.25");
    assert_has(&report, "red.distance: expected at least 2.6 | actual 2.5");
    assert_has(&report, "tests.ron:1:");
}

#[test]
fn a_test_with_a_mistake_fails() {
    for (bounds, mistake) in [
        (r#""mis": (at_most: 1)"#, "did you mean `miss`?"),
        (r#""miss": (at_least: 2, at_most: 1)"#, "allow everything or nothing"),
        (r#""pushes": (at_least: 0)"#, "allow everything or nothing"),
        ("", "this test expects nothing"),
    ] {
        assert_has(report_of(&expecting(bounds), with_game).unwrap(), mistake);
    }
}

#[test]
fn the_stored_spelling_of_a_scenario_test_still_runs() {
    let battle = |least: u32| {
        let expect = format!(r#"{{ "blue.distance": (at_least: {least}) }}"#);
        format!(r#"Tests(battles: [Battle(name: "old", scenario: "short", seconds: 2, expect: {expect})])"#)
    };
    assert_eq!(report_of(&battle(5), with_game), None);
    assert_has(report_of(&battle(6), with_game).unwrap(), "expected at least 6 | actual 5");
}

#[test]
fn a_panic_of_the_game_fails_the_test() {
    let tests = expecting(r#""miss": (at_most: 99)"#).replace("short", "stormy");
    assert_has(report_of(&tests, with_game).unwrap(), "panicked in step 25");
}

#[test]
fn a_scenario_test_does_not_pass_without_the_game() {
    assert_has(
        report_of(&expecting(r#""miss": (at_most: 1)"#), with_manifest).unwrap(),
        "needs the game's code",
    );
}

fn trace(tree: &str, result: &str) -> String {
    format!(r#"Tests(traces: [Trace(name: "one tick", tree: "{tree}", steps: [At(result: {result})])])"#)
}

#[test]
fn a_trace_passes_or_fails_with_only_a_manifest() {
    assert_eq!(report_of(&trace("walker", "Running"), with_manifest), None);
    assert_has(report_of(&trace("walker", "Success"), with_manifest).unwrap(), "FAILED tests: one tick");
}

#[test]
fn a_trace_runs_the_real_code_of_a_decorator() {
    let with_nodes =
        |folder: &Path| run_tests_with_nodes(folder, Toy::leaves().manifest(), Toy::control_nodes);
    for run in [with_game, with_nodes] {
        assert_eq!(report_of(&trace("spoilt", "Failure"), run), None);
        assert_has(report_of(&trace("spoilt", "Success"), run).unwrap(), "FAILED tests: one tick");
    }
    assert_has(report_of(&trace("spoilt", "Failure"), with_manifest).unwrap(), "Spoil");
}

#[test]
fn a_folder_with_no_tests_or_a_broken_tree_fails() {
    assert_has(report_of("Tree(root: Idle)", with_game).unwrap(), "there is no test in");
    assert_has(report_of("Tree(root: Wakl(speed: 1))", with_game).unwrap(), "the trees have errors");
}
