//! `graph --svg`

use crate::Shell;

#[test]
fn text_stays_text() {
    let shell = Shell::with(&[(
        "a.ron",
        "Tree(root: Race([\n// <script>\nIdle(name: \"</text>&\\u{1}\\u{202e}\"), Fail(name: \"The widest card\")]))",
    )]);
    let svg = shell.ok("graph a.ron --svg").out;
    assert!(svg.contains(">&lt;/text&gt;&amp;\u{fffd}") && svg.contains(">&lt;script&gt;<"), "{svg}");
    assert!(!svg.contains(['\u{202e}', '\\']), "{svg}");
}

#[test]
fn changes_are_marked_against_the_last_commit() {
    let shell = Shell::with(&[("trees/ai/a.ron", "Tree(root: Wait(seconds: 1))")]);
    shell.fails("graph trees --svg", 2, "one tree");
    shell.fails("graph trees/ai/a.ron --svg --changes", 1, "not in a git repository");
    for line in ["init", "add .", "-c user.name=test -c user.email=test@example.com commit -m first"] {
        let mut git = std::process::Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(shell.0.path());
        assert!(git.args(line.split(' ')).output().unwrap().status.success());
    }
    shell.write("trees/ai/a.ron", "Tree(root: Wait(seconds: 2))");
    assert!(shell.ok("graph trees/ai/a.ron --svg --changes").out.contains(">seconds: 2 (was 1)<"));
    assert!(!shell.ok("graph trees/ai/a.ron --svg").out.contains("(was"));
}
