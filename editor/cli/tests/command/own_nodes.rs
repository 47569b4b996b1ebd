//! A game's own decorators and composites in tree tests and traces, where their code is missing.

use crate::Shell;

const MANIFEST: &str = r#"Manifest(version: 2, nodes: [
    Node(name: "Quorum", kind: Composite),
    Node(name: "WithToken", kind: Decorator, settings: [Setting(name: "holders", takes: Number)]),
    Node(name: "Work", kind: Task),
    Node(name: "Rest", kind: Task),
])"#;
const TREE: &str = r#"Tree(vars: {"busy": true}, root: ReactiveFallback([
    While(when: "busy", child: WithToken(holders: 2, child: Quorum([Work, Rest]))),
    Idle,
]))"#;

fn with(steps: &str) -> Shell {
    let tests = format!(r#"Tests(traces: [Trace(name: "t", tree: "a", steps: [{steps}])])"#);
    Shell::with(&[("nodes.ron", MANIFEST), ("a.ron", TREE), ("t.ron", &tests)])
}

#[test]
fn test_fails_when_it_ticks_one_that_has_no_script() {
    for (steps, cause) in [
        ("At(result: Running)", "tick 0: `WithToken` is the game's own decorator"),
        (r#"At(script: {"WithToken": "1"}, result: Failure)"#, "`Quorum` is the game's own composite"),
        (r#"At(set: {"busy": false}), At(set: {"busy": true}, result: Running)"#, "tick 1: `WithToken`"),
        (r#"At(script: {"WithToken": "2"}, result: Running)"#, "ticks child 2, which it lacks"),
    ] {
        let ran = with(steps).run("test t.ron");
        assert!(ran.status == 1 && ran.out.contains(cause), "{steps}: {}{}", ran.out, ran.err);
    }
}

#[test]
fn test_passes_when_each_is_scripted_or_is_not_reached() {
    for steps in [
        r#"At(set: {"busy": false}, running: ["Idle"])"#,
        r#"At(script: {"WithToken": "S"}, result: Success)"#,
        r#"At(set: {"busy": false}),
        At(set: {"busy": true}, script: {"WithToken": "1", "Quorum": "12"}, running: ["Work"]),
        At(happens: ["Work halt"], running: ["Rest"]),
        At(script: {"WithToken": "F"}, happens: ["Rest halt"], running: ["Idle"])"#,
    ] {
        assert_eq!(with(steps).ok("test t.ron").err, "");
    }
}

#[test]
fn trace_stops_at_one_that_has_no_script() {
    let shell = with("");
    let ran = shell.run("trace a.ron --set 0:busy=false --set 2:busy=true --json");
    assert_eq!((ran.status, ran.json().len()), (1, 2));
    assert!(ran.err.contains("tick 2: `WithToken`") && ran.err.contains("--branch"), "{}", ran.err);
    shell.fails("trace a.ron --branch Qourum=1", 2, "did you mean `Quorum`?");
    shell.fails("trace a.ron --branch Quorum=0", 2, "the number of a child");
    shell.fails("trace a.ron --task Work=1", 2, "`1` is not a result");
}

#[test]
fn trace_follows_the_script_of_a_branch() {
    let scripts = "--branch WithToken=1 --branch Quorum=1,2 --task Work=S --task Rest=R";
    let out = with("").ok(&format!("trace a.ron --ticks 2 {scripts}")).out;
    let rows: Vec<&str> = out.lines().skip(1).map(|row| &row[15..]).collect();
    assert_eq!(
        rows,
        [
            "success: Work start, Work success  (busy = true)",
            "running: Rest start, Rest running  (busy = true)"
        ]
    );
}
