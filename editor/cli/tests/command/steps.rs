//! Tree tests with `steps`, and their coverage.

use crate::Shell;

pub(crate) const MANIFEST: &str = r#"Manifest(
    version: 1,
    nodes: [
        Node(name: "WalkTo", kind: Task, settings: [Setting(name: "spot", takes: Input(Some(Vector)))]),
        Node(name: "Attack", kind: Task),
        Node(name: "RunAway", kind: Task),
        Node(name: "LookRound", kind: Action, settings: [Setting(name: "into", takes: Output(Some(Entity)))]),
    ],
    facts: [
        Fact(name: "health", gives: Number),
        Fact(name: "distance_to", doc: "How far.", unit: Some("m"), takes: [Entity], gives: Number),
    ],
    events: [Event(name: "noise", carries: Some(Vector)), Event(name: "alarm")],
)"#;

const GUARD: &str = r#"Tree(
    params: {"nerve": 0.3},
    vars: {"noise_at": (0, 0, 0), "foe": NoEntity, "mood": OneOf(["calm", "angry"])},
    root: Service(every: 0, children: [
        Subtree(tree: "look", args: {"seen": Var("foe")}),
        ReactiveFallback([
            While(name: "Flee", when: "health < nerve", child: RunAway),
            While(name: "Fight", when: "foe != NoEntity && distance_to(foe) < 20", child: Attack),
            On(name: "Investigate", event: "noise", into: Var("noise_at"), child: WalkTo(spot: Var("noise_at"))),
            On(event: "alarm", child: Set(name: "Anger", var: Var("mood"), to: "angry")),
            Sequence(name: "Patrol", children: [WalkTo(spot: (1, 0, 0)), Wait(seconds: 1), Idle(enabled: false)]),
        ]),
    ]),
)"#;

fn with(fields: &str) -> Shell {
    Shell::with(&[
        ("ai/nodes.ron", MANIFEST),
        ("ai/guard.ron", GUARD),
        ("ai/look.ron", r#"Tree(vars: {"seen": NoEntity}, root: LookRound(into: Var("seen")))"#),
        ("ai/tests.ron", &format!(r#"Tests(traces: [Trace(name: "n", tree: "guard", {fields})])"#)),
    ])
}

fn healthy(steps: &str) -> Shell {
    with(&format!(r#"steps: [At(set: {{"health": 1}}), {steps}]"#))
}

#[test]
fn facts_events_and_vars_are_set_by_tick() {
    healthy(
        r#"At(until: 4, running: ["Patrol"], not_running: ["Flee"], result: Running),
        At(send: {"noise": (3, 0, 0)}, running: ["Investigate/WalkTo"], happens: ["Patrol halt"], vars: {"noise_at": (3, 0, 0)}),
        At(tick: 9, set: {"foe": Entity(7), "distance_to": 5}, running: ["Fight"], never: ["Flee success"]),
        At(set: {"foe": NoEntity}, send: {"alarm": ()}, vars: {"mood": "angry"}, result: Success)"#,
    )
    .ok("test ai");
    with(r#"args: {"nerve": 2}, steps: [At(set: {"health": 1}, running: ["Flee"])]"#).ok("test ai");
}

#[test]
fn each_kind_of_expectation_can_fail() {
    for (step, said) in [
        (r#"At(running: ["Flee"])"#, "tick 1: expected `Flee` to be running"),
        (r#"At(not_running: ["Patrol"])"#, "expected `Patrol` not to be running"),
        (r#"At(happens: ["Anger success"])"#, "expected `Anger success` to happen"),
        (r#"At(never: ["LookRound success"])"#, "expected `LookRound success` not to happen"),
        (r#"At(vars: {"mood": "angry"})"#, r#"expected `mood` to be "angry", but it is "calm""#),
        ("At(result: Failure)", "expected the result failure, but it is running"),
        (
            r#"At(until: 9, running: ["Patrol"]), At(tick: 6, set: {"health": 0})"#,
            "tick 6: expected `Patrol`",
        ),
    ] {
        let ran = healthy(step).run("test ai");
        assert!(ran.status == 1 && ran.out.contains(said), "{step}: {}{}", ran.out, ran.err);
    }
}

#[test]
fn failure_says_why_and_what_ran_instead() {
    let out =
        healthy(r#"At(tick: 3, send: {"noise": (1, 2, 3)}, set: {"health": 0.5}, running: ["RunAway"])"#)
            .run("test ai")
            .out;
    assert_eq!(
        out.lines().skip(2).map(str::trim).collect::<Vec<_>>(),
        [
            "`RunAway` was not visited",
            "`Flee` failed: health (0.5) < nerve (0.3)",
            "what was running",
            "ticks 0 to 2: Patrol > WalkTo",
            "tick 3: Investigate > WalkTo",
            "0 passed, 1 failed"
        ]
    );
}

#[test]
fn one_node_of_a_type_is_scripted_apart_from_the_rest() {
    healthy(
        r#"At(script: {"WalkTo": "R", "WalkTo#1": "F, RS"}, send: {"noise": (1, 1, 1)}, happens: ["Investigate failure"], running: ["Patrol"]),
        At(send: {"noise": (1, 1, 1)}, running: ["Investigate"]),
        At(happens: ["Investigate success"]),
        At(running: ["Patrol/WalkTo"]),
        At(script: {"Patrol/WalkTo": "S"}, running: ["Wait"])"#,
    )
    .ok("test ai");
}

#[test]
fn scripted_branch_that_fails_at_once_pre_empts_nothing() {
    with(
        r#"steps: [At(script: {"Flee": "F"}), At(until: 3, running: ["Patrol"], never: ["Patrol halt"]),
            At(script: {"Flee": "RS"}, running: ["Flee"], not_running: ["RunAway", "Patrol"]), At(result: Success)]"#,
    )
    .ok("test ai");
}

#[test]
fn scripted_leaf_writes_through_its_output_with_or_without_a_manifest() {
    let steps = r#"steps: [At(set: {"health": 1, "distance_to": 3}, send: {"noise": (0, 0, 0), "alarm": ()}, vars: {"foe": NoEntity}),
        At(write: {"LookRound.into": Entity(7)}, vars: {"foe": Entity(7)}, running: ["Fight"])]"#;
    with(steps).ok("test ai");
    let shell = with(&format!(
        r#"actions: {{"LookRound": "S"}}, tasks: {{"WalkTo": "R", "Attack": "R", "RunAway": "R"}}, {steps}"#
    ));
    std::fs::remove_file(shell.0.path().join("ai/nodes.ron")).unwrap();
    shell.ok("test ai");
}

#[test]
fn mistakes_in_steps_are_errors_with_the_likely_fix() {
    for (step, cause) in [
        (r#"running: ["Patorl"]"#, "did you mean `Patrol`?"),
        (r#"not_running: ["Flee/Attack"]"#, "there is no `Attack` below `Flee`"),
        (r#"running: ["WalkTo#3"]"#, "count from 1 to 2"),
        (r#"set: {"helth": 1}"#, "did you mean `health`?"),
        (r#"set: {"health": true}"#, "expected a number"),
        (r#"set: {"nerve": 1}"#, "a test gives it in `args`"),
        (r#"send: {"nosie": ()}"#, "did you mean `noise`?"),
        (r#"send: {"noise": ()}"#, "needs a value of type vector"),
        (r#"vars: {"modo": "calm"}"#, "did you mean `mood`?"),
        (r#"vars: {"mood": "clam"}"#, "did you mean `calm`?"),
        (r#"script: {"Atack": "S"}"#, "did you mean `Attack`?"),
        (r#"script: {"LookRound": "R"}"#, "`R` is not a result of the action"),
        (r#"script: {"Flee": "S"}"#, "give it a script at tick 0 too"),
        (r#"write: {"LookRound.itno": NoEntity}"#, "did you mean `into`?"),
        (r#"write: {"LookRound.into": 3}"#, "wrong type"),
        (r#"write: {"WalkTo.spot": (0, 0, 0)}"#, "writes no var"),
        (r#"happens: ["Flee"]"#, "expected a node, and then"),
        ("tick: 5, until: 4", "comes before"),
        ("tick: 999999999", "out of range"),
    ] {
        let shell = healthy(&format!("At({step}, result: Running)"));
        shell.fails("test ai", 1, cause);
        shell.fails("check ai/tests.ron", 1, cause);
    }
    healthy("At(tick: 3)").fails("test ai", 1, "expects nothing");
    with(r#"args: {"nevre": 2}, steps: [At(result: Running)]"#).fails(
        "check ai/tests.ron",
        1,
        "did you mean `nerve`?",
    );
}

#[test]
fn coverage_names_the_topmost_nodes_that_no_test_reached() {
    let shell =
        with(r#"steps: [At(set: {"health": 1}, send: {"noise": (0, 0, 0)}, running: ["Investigate"])]"#);
    shell.write("ai/dog.ron", "Tree(root: Invert(Idle))");
    let out = shell.ok("test ai --coverage").out;
    let places: Vec<&str> =
        out.lines().filter_map(|line| line.strip_prefix("not reached: ai/")?.split(": ").next()).collect();
    assert_eq!(
        places,
        ["dog.ron:1:12", "guard.ron:7:64", "guard.ron:8:91", "guard.ron:10:13", "guard.ron:11:13"],
        "{out}"
    );
    assert!(out.contains("the whole tree") && out.contains("Patrol (Sequence), and 2 nodes below"), "{out}");
    assert!(out.contains("reached 8 of 17 nodes"), "{out}");
}

#[test]
fn battles_count_towards_coverage() {
    let tests = r#"Tests(battles: [Battle(name: "n", scenario: "skirmish", seconds: 0.2, expect: {"crashed": (at_most: 0)})])"#;
    let out = Shell::with(&[("tests.ron", tests)]).ok("test tests.ron --coverage").out;
    assert!(out.contains("not reached: drone.ron") && !out.contains("reached 0 of"), "{out}");
}
