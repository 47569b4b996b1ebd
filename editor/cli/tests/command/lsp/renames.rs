//! Renames that could reach too far, or not far enough.

use super::client::Client;
use super::{GUARD, MANIFEST, TESTS};

#[test]
fn a_var_cannot_take_the_name_of_a_fact_that_a_test_may_set() {
    let tests =
        r#"Tests(traces: [Trace(name: "t", tree: "guard", steps: [At(set: {"health": 1, "thirst": 1})])])"#;
    let mut client = Client::new(&[MANIFEST, (TESTS.0, tests)]);
    for new in ["health", "thirst"] {
        let response =
            client.ask_whole("rename", GUARD.0, r#"Tree(vars: {"n": 0}, root: If("|n < 1"))"#, new);
        assert!(response["error"].to_string().contains("would hide"), "{response}");
    }
}

#[test]
fn a_rename_follows_a_tree_that_a_test_reaches_through_an_argument() {
    let tests = r#"Tests(traces: [Trace(name: "t", tree: "guard", args: {"part": "nap"}, steps: [At(running: ["nap/Wait"])])])"#;
    let guard = r#"Tree(params: {"part": "idle"}, root: Subtree(tree: Param("part")))"#;
    let nap = ("ai/nap.ron", "Tree(root: Wait(seconds: 2))");
    let mut client = Client::new(&[
        MANIFEST,
        (GUARD.0, guard),
        ("ai/idle.ron", "Tree(root: Idle)"),
        nap,
        (TESTS.0, tests),
    ]);
    let edit = client.ask("rename", nap.0, &format!("|{}", nap.1));
    assert_eq!(client.applied(&edit)[TESTS.0], tests.replace("nap", "renamed"));
}

#[cfg(unix)]
#[test]
fn a_file_with_two_names_is_edited_once() {
    let rest = ("ai/rest.ron", r#"Tree(params: {"pause": 2}, root: Wait(seconds: Param("pause")))"#);
    let guard = r#"Tree(root: Race([Subtree(tree: "rest", args: {"pause": 3}), Subtree(tree: "nap", args: {"pause": 4})]))"#;
    let mut client = Client::new(&[MANIFEST, rest, (GUARD.0, guard)]);
    for (link, target) in [("ai/nap.ron", "rest.ron"), ("ai/watch.ron", "guard.ron")] {
        std::os::unix::fs::symlink(target, client.shell.0.path().join(link)).unwrap();
    }
    let edit = client.ask("rename", rest.0, &rest.1.replacen("pause", "pa|use", 1));
    let renamed =
        [rest, (GUARD.0, guard)].map(|(file, text)| (file.into(), text.replace("pause", "renamed")));
    assert_eq!(client.applied(&edit), renamed.into());

    let moved = client.ask_whole("rename", rest.0, &format!("|{}", rest.1), "doze");
    assert!(moved["error"].to_string().contains("nap.ron is the same file"), "{moved}");
}
