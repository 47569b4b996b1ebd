//! A new game, and what the commands make of its sketches.

use crate::Shell;

const SKETCHES: &str = r#"Sketches(version: 1, nodes: [Node(name: "Sell", kind: Task)])"#;

#[test]
fn new_game_has_no_ships_and_its_sketches_serve_every_tool() {
    let shell = Shell::with(&[]);
    assert_eq!(shell.ok("init trees --empty").out, "wrote 2 files to trees\n");
    assert_eq!(shell.ok("init trees --empty").out, "wrote 0 files to trees\n");
    assert_eq!(shell.ok("check trees").out, "checked 2 files: 0 errors, 0 warnings\n");
    shell.fails("nodes FlyToGoal", 1, "unknown node");
    shell.fails("nodes --rust", 1, "there is no sketch");

    shell.write("trees/agent.ron", "Tree(root: Sell)");
    shell.write("trees/sketches.ron", SKETCHES);
    shell.write(
        "trees/tests.ron",
        r#"Tests(traces: [Trace(name: "sells", tree: "agent", steps: [At(running: ["Sell"])])])"#,
    );
    assert!(shell.ok("check trees").err.contains("a sketch: `Sell`"));
    shell.ok("test trees");
    let code = shell.ok("nodes --rust").out;
    assert!(code.contains("impl Task<Game> for Sell") && code.contains(r#"engine.spawn("agent")"#), "{code}");
    assert!(!shell.ok("nodes Sell --rust").out.contains("fn main"));

    shell.write("trees/nodes.ron", r#"Manifest(version: 3, nodes: [Node(name: "Sell", kind: Action)])"#);
    assert!(shell.ok("check trees").err.contains("is of the kind action, but the sketch says task"));
}

#[cfg(feature = "arena")]
#[test]
fn game_never_runs_a_sketch() {
    let scenario =
        r#"Scenario(seconds: 1, ships: [Ship(team: "blue", class: "fighter", tree: "shop", at: (0, 0, 0))])"#;
    let files = [
        ("trees/sketches.ron", SKETCHES),
        ("trees/shop.ron", "Tree(root: Sell)"),
        ("trees/fair.ron", scenario),
    ];
    Shell::with(&files).fails("run fair", 1, "unknown node `Sell`");
}
