use serde_json::json;

use crate::Shell;

#[test]
fn json_has_a_line_for_each_problem_in_trees_and_scenarios() {
    let shell = Shell::with(&[
        ("ai/a.ron", "Tree(\n  params: {\"x\": 1},\n  root: FuelBelwo)"),
        ("ai/b.ron", r#"Scenario(ships: [Ship(team: "a", class: "fihgter", at: (0, 0, 0))])"#),
    ]);
    let ran = shell.run("check ai --json");
    let places: Vec<_> = ran
        .json()
        .iter()
        .map(|line| json!([line["severity"], line["file"], line["line"], line["column"]]))
        .collect();
    assert_eq!(
        json!(places),
        json!([["warning", "ai/a.ron", 2, 12], ["error", "ai/a.ron", 3, 9], ["error", "ai/b.ron", 1, 41]])
    );
    assert!(ran.status == 1 && ran.out.contains("did you mean `FuelBelow`?") && ran.err.is_empty());
}

#[test]
fn one_file_is_checked_with_its_subtrees_and_without_its_neighbours() {
    let shell = Shell::with(&[
        ("a.ron", r#"Tree(root: Fallback([Subtree(tree: "stay_alive"), Subtree(tree: "deep/b")]))"#),
        ("deep/b.ron", "Tree(root: Idle)"),
        ("broken.ron", "Tree("),
    ]);
    assert_eq!(shell.ok("check a.ron").err, "");
    shell.write("deep/b.ron", "Tree(root: Ilde)");
    shell.fails("check a.ron", 1, "deep/b.ron:1:12");
}

#[test]
fn file_deep_in_a_tree_folder_finds_names_from_its_top() {
    let shell = Shell::with(&[
        ("trees/guard/a.ron", r#"Tree(root: Subtree(tree: "guard/b"))"#),
        ("trees/guard/b.ron", "Tree(root: Idle)"),
    ]);
    shell.ok("check trees/guard/a.ron");
}

#[test]
fn upsetting_a_stock_caller_is_a_warning() {
    assert!(
        Shell::with(&[("ai/prowl.ron", "Tree(root: Idle)")])
            .ok("check ai")
            .err
            .contains("a stock tree that calls yours")
    );
}

#[test]
fn wrong_paths_are_named() {
    let shell = Shell::with(&[("empty/notes.txt", "")]);
    shell.fails("check nowhere.ron", 1, "nowhere.ron");
    shell.fails("check empty", 1, "no .ron files in empty");
    shell.fails("check empty --nodes nowhere.ron", 1, "missing");
}

#[test]
fn manifest_brings_a_games_leaves_to_every_command() {
    let manifest = r#"Manifest(version: 1, nodes: [Node(name: "Bake", kind: Task, doc: "Makes bread.", settings: [
        Setting(name: "loaves", takes: Number, default: "4", bounds: (max: 9)),
    ])])"#;
    let shell = Shell::with(&[
        ("export/game.ron", manifest),
        ("ai/baker.ron", "Tree(root: Bake)"),
        ("greedy.ron", "Tree(root: Bake(loaves: 10))"),
    ]);
    shell.fails("check ai", 1, "unknown node `Bake`");
    shell.ok("check ai export/game.ron --nodes export/game.ron");
    shell.fails("check greedy.ron --nodes export/game.ron", 1, "at most 9");
    assert!(shell.ok("nodes Bake --nodes export/game.ron").out.contains("Makes bread."));
    assert!(shell.ok("graph ai/baker.ron --nodes export/game.ron").out.contains("Bake"));
    assert!(shell.ok("trace ai/baker.ron --nodes export/game.ron").out.contains("in Bake"));

    shell.write("trees/nodes.ron", manifest);
    shell.write("trees/shop/baker.ron", "Tree(root: Bake)");
    for line in
        ["check trees", "check trees/shop/baker.ron", "nodes Bake", "graph shop/baker", "trace shop/baker"]
    {
        shell.ok(line);
    }
    shell.write("trees/old.ron", manifest);
    shell.fails("check trees", 1, "second manifest");
    shell.ok("check trees --nodes trees/nodes.ron");
}

#[test]
fn later_syntax_errors_are_reported_in_every_kind_of_file() {
    for kind in ["Scenario", "Tests", "Manifest"] {
        let text = format!("{kind}(\n    version: 1\n    a: [1, 2],\n    b: [3 4],\n)");
        let problems = Shell::with(&[("a.ron", &text)]).run("check a.ron --json").json();
        let lines: Vec<_> = problems.iter().map(|problem| problem["line"].as_u64().unwrap()).collect();
        assert!(lines.len() == 2 && lines[1] == 4, "{kind}: {problems:?}");
    }
}

#[test]
fn graph_reads_a_node_as_the_checker_does() {
    let tree =
        r#"Tree(params: {"on": false}, root: Race([Idle(name: Some("x")), Fail(enabled: Param("on"))]))"#;
    let graph = Shell::with(&[("a.ron", tree)]).ok("graph a.ron").out;
    assert!(graph.contains(r#"Idle\nname: \"x\"""#), "{graph}");
    assert!(graph.lines().all(|line| line.contains("Fail") == line.contains("dashed")), "{graph}");
}

#[test]
fn scenario_of_another_game_points_to_that_games_program_and_its_manifest() {
    let tests = r#"Tests(runs: [Run(name: "pays", scenario: "friday", expect: {"coins": (at_least: 1)})])"#;
    let shell = Shell::with(&[("trees/friday.ron", "Scenario(staff: 3)"), ("trees/tests.ron", tests)]);
    let note = "the game's own program, or have that program write `manifest";
    for line in ["test trees", "check trees", "run friday", "verify trees/friday.ron"] {
        shell.fails(line, 1, note);
    }
    shell.write("trees/friday.ron", r#"Scenario(ships: [Ship(team: "a", class: "fihgter", at: (0, 0, 0))])"#);
    let err = shell.run("check trees").err;
    assert!(err.contains("fihgter") && !err.contains(note), "{err}");
}
