use crate::Shell;

fn with_tests(tests: &str) -> Shell {
    Shell::with(&[
        ("ai/guard.ron", "Tree(root: Sequence([Sees, Walk]))"),
        ("ai/tests.ron", &format!("Tests({tests})")),
    ])
}

fn trace(expect: &str) -> String {
    format!(
        r#"traces: [Trace(name: "walks", tree: "guard", conditions: {{"Sees": "S"}}, tasks: {{"Walk": "RS"}}, expect: [{expect}])]"#
    )
}

#[test]
fn stock_trees_pass_their_tests() {
    let shell = Shell::with(&[]);
    shell.ok("init stock");
    assert!(shell.ok("test stock").out.lines().filter(|line| line.starts_with("ok")).count() >= 8);
}

#[test]
fn failure_shows_expected_beside_actual_at_the_first_difference() {
    with_tests(&trace(r#""running: Sees success, Walk start, Walk running", "success: Walk success""#))
        .ok("test ai/tests.ron");
    let ran = with_tests(&trace(
        r#""running: Sees success, Walk start, Walk running", "running: Walk running", "failure""#,
    ))
    .run("test ai");
    let shown: Vec<&str> = ran.out.lines().map(str::trim).collect();
    assert_eq!(ran.status, 1);
    assert!(shown[1].starts_with("tick 1 differs, at ai/tests.ron:1:"), "{}", ran.out);
    assert_eq!(
        shown[2..],
        [
            "expected         | actual",
            "> Walk running     | Walk success",
            "result: running  | result: success",
            "0 passed, 1 failed"
        ]
    );
}

#[test]
fn battle_fails_outside_its_bounds() {
    let ran = with_tests(r#"battles: [Battle(name: "n", scenario: "skirmish", seconds: 1, expect: {"red.destroyed": (at_least: 5)})]"#).run("test ai");
    assert!(
        ran.status == 1 && ran.out.contains("red.destroyed: expected at least 5 | actual 0"),
        "{}",
        ran.out
    );
}

#[test]
fn tests_that_are_wrong_or_cannot_fail_are_errors() {
    let battle =
        |expect: &str| format!(r#"battles: [Battle(name: "n", scenario: "skirmish", expect: {{{expect}}})]"#);
    let cases = [
        (String::new(), "no tests"),
        ("version: 2".into(), "newer"),
        (trace(""), "expects nothing"),
        (trace(r#""runing""#), "a line starts with"),
        (trace(r#""running: Wlak start""#), "`Wlak` has no script"),
        (trace(r#""running: Walk""#), "after `Walk`"),
        (battle(r#""hits": ()"#), "allow everything"),
        (battle(r#""red.alvie": (at_most: 1)"#), "did you mean `red.alive`?"),
    ];
    for (tests, cause) in cases {
        let shell = with_tests(&tests);
        shell.fails("test ai", 1, cause);
        shell.fails("check ai/tests.ron", 1, cause);
    }
}

#[test]
fn misspelt_script_is_an_error_with_the_nearest_name() {
    let shell = with_tests(
        r#"traces: [Trace(name: "n", tree: "fighter", conditions: {"FuelBelwo": "S"}, expect: ["running"])]"#,
    );
    shell.fails("test ai", 1, "did you mean `FuelBelow`?");
    shell.fails("check ai/tests.ron", 1, "did you mean `FuelBelow`?");
    shell.fails("trace fighter --condition FuelBelwo=S", 2, "did you mean `FuelBelow`?");
}

#[test]
fn script_that_is_only_spare_fails_no_test() {
    let shell = with_tests(
        r#"traces: [Trace(name: "n", tree: "guard", conditions: {"Sees": "F", "FuelBelow": "S", "Hears": "S"},
            tasks: {"Walk": "R", "Walking": "R"}, expect: ["failure: Sees failure"])]"#,
    );
    shell.write("ai/dog.ron", "Tree(root: Hears)");
    let err = shell.ok("test ai").err;
    assert!(err.matches("warning").count() == 1 && err.contains("`Walking`"), "{err}");
}

#[test]
fn misspelt_subtree_is_put_right_from_the_whole_folder() {
    let shell = with_tests(&trace(r#""running""#));
    shell.write("ai/guard.ron", r#"Tree(root: Sequence([Sees, Walk, Subtree(tree: "patorl")]))"#);
    shell.write("ai/patrol.ron", "Tree(root: Idle)");
    shell.fails("test ai/tests.ron", 1, "did you mean `patrol`?");
    shell.fails("check ai/guard.ron", 1, "did you mean `patrol`?");
}
