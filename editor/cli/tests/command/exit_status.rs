//! Each command exits with 0 when it is done, 1 if its input has errors or a test fails, and 2 for wrong usage.

use crate::Shell;

fn project() -> Shell {
    Shell::with(&[
        ("good/rest.ron", r#"Tree(vars: {"unused": 0}, root: Idle)"#),
        ("good/tests.ron", r#"Tests(traces: [Trace(name: "rests", tree: "rest", expect: ["running:"])])"#),
        ("failing/rest.ron", "Tree(root: Idle)"),
        ("failing/tests.ron", r#"Tests(traces: [Trace(name: "ends", tree: "rest", expect: ["success:"])])"#),
        ("broken/fighter.ron", "Tree(root: Ilde)"),
        ("changed/fighter.ron", "Tree(root: Idle)"),
    ])
}

fn assert_status(status: i32, lines: &[&str]) {
    let shell = project();
    for line in lines {
        let ran = shell.run(line);
        assert_eq!(ran.status, status, "sortie {line}\n{}{}", ran.out, ran.err);
    }
}

#[test]
fn finished_command_exits_with_zero_even_after_a_warning() {
    assert_status(
        0,
        &[
            "--version",
            "--help",
            "help run",
            "init fresh",
            "check good",
            "check good --json",
            "test good --coverage",
            "trace good/rest.ron",
            "run --seconds 0.1",
            "run --trees changed --watch --seconds 0.1",
            "compare --trees changed --runs 2 --seconds 0.1",
            "nodes",
            "graph good",
        ],
    );
}

#[test]
fn wrong_input_or_a_failed_test_exits_with_one() {
    assert_status(
        1,
        &[
            "init good/rest.ron",
            "check broken",
            "check broken --json",
            "test failing",
            "trace broken/fighter.ron",
            "run --trees broken",
            "compare --trees broken",
            "nodes Ilde",
            "graph nowhere",
        ],
    );
}

#[test]
fn unknown_flag_exits_with_two() {
    let shell = project();
    for command in ["", "edit", "init", "check", "test", "trace", "run", "compare", "nodes", "graph", "lsp"] {
        shell.fails(&format!("{command} --no-such-flag"), 2, "--no-such-flag");
    }
}
