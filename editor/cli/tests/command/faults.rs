//! Faults in `trace`, `test` and `run`.

use crate::Shell;

const LOST: &str = r#"Tree(vars: {"route": [4], "next": 0, "goal": 0}, root: Sequence([
    Set(var: Var("goal"), to: Expr("route[next]")),
    Add(var: Var("next"), amount: 1),
]))"#;

#[test]
fn trace_lists_the_faults_of_each_tick() {
    let shell = Shell::with(&[("lost.ron", LOST)]);
    let ticks = shell.ok("trace lost.ron --ticks 3 --json").json();
    assert_eq!(Vec::from_iter(ticks.iter().map(|tick| tick["faults"].as_array().unwrap().len())), [0, 1, 1]);
    assert!(ticks[1]["faults"][0].as_str().unwrap().contains("the index 1 is out of range"));
    assert!(shell.ok("trace lost.ron --ticks 2").out.contains("the index 1 is out of range"));
}

#[test]
fn test_that_meets_a_fault_fails_unless_it_expects_it() {
    for (steps, status, words) in [
        ("At(tick: 1, result: Failure)", 1, "the index 1 is out of range"),
        (r#"At(tick: 1, faults: ["out of range"])"#, 0, "1 passed"),
        (r#"At(faults: ["out of range"])"#, 1, "expected a fault"),
    ] {
        let tests = format!(r#"Tests(traces: [Trace(name: "n", tree: "lost", steps: [{steps}])])"#);
        let ran = Shell::with(&[("trees/lost.ron", LOST), ("trees/tests.ron", &tests)]).run("test trees");
        assert!(ran.status == status && ran.out.contains(words), "{steps}: {}{}", ran.out, ran.err);
    }
}

#[test]
fn battle_reports_its_faults() {
    let scenario =
        r#"Scenario(seconds: 1, ships: [Ship(team: "blue", class: "fighter", tree: "lost", at: (0, 0, 0))])"#;
    let tests =
        r#"Tests(battles: [Battle(name: "n", scenario: "alone", expect: {"crashed": (at_most: 0)})])"#;
    let shell = Shell::with(&[
        ("old/lost.ron", "Tree(root: Idle)"),
        ("trees/lost.ron", LOST),
        ("trees/alone.ron", scenario),
        ("trees/tests.ron", tests),
    ]);
    for line in ["run alone", "run alone --runs 2", "compare alone --before old --runs 2"] {
        assert_eq!(shell.ok(line).err.matches("the index 1 is out of range").count(), 1, "{line}");
    }
    let ran = shell.run("test trees");
    assert!(ran.status == 1 && ran.out.contains("the index 1 is out of range"), "{}", ran.out);
}
