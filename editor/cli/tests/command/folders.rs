//! Which tree folder a file belongs to, in every command and the editor.

use std::io::{BufRead, BufReader};

use sortie::{Manifest, Source};
use sortie_editor::{Editor, Options};

use crate::Shell;

const IDLE: &str = "Tree(root: Idle)";

fn scenario(tree: &str) -> String {
    format!(
        r#"Scenario(seconds: 0.1, ships: [Ship(team: "a", class: "fighter", tree: "{tree}", at: (0, 0, 0), goal: (900, 0, 0))])"#
    )
}

fn own_fighter() -> Shell {
    Shell::with(&[
        ("trees/fighter.ron", IDLE),
        ("trees/mine/s.ron", &scenario("fighter")),
        ("else/notes", ""),
    ])
}

/// The task of the one ship, after `sortie run` in `folder`.
fn flown(shell: &Shell, folder: &str, flags: &str) -> String {
    let ran = shell.run_in(folder, &format!("run {flags} --log {}", shell.0.path().join("log").display()));
    assert_eq!(ran.status, 0, "{flags}: {}", ran.err);
    let step: serde_json::Value = shell.read("log").lines().last().unwrap().parse().unwrap();
    step["bodies"][0]["doing"][0].as_str().unwrap().to_owned()
}

#[test]
fn scenario_flies_the_users_trees_from_anywhere_and_by_any_spelling() {
    let shell = own_fighter();
    let absolute = shell.0.path().join("trees/mine/s.ron").display().to_string();
    let spellings = [
        ("", "trees/mine/s.ron"),
        ("", "./else/../trees//mine/s.ron"),
        ("", "mine/s"),
        ("trees", "mine/s.ron"),
        ("trees", "mine/s"),
        ("trees/mine", "s.ron"),
        ("else", "../trees/mine/s.ron"),
        ("else", &absolute),
    ];
    for (folder, path) in spellings {
        assert_eq!(flown(&shell, folder, path), "Idle", "{path} in {folder}");
    }
    assert_eq!(flown(&shell, "", "trees/mine/s.ron --trees else"), "FlyToGoal");
}

#[test]
fn watch_reloads_the_whole_tree_folder() {
    let cases = [
        ("", "trees/mine/s.ron", "trees/fighter.ron", "reloaded fighter"),
        ("trees/mine", "s.ron", "trees/fighter.ron", "reloaded fighter"),
        ("trees", "mine/old.ron", "trees/mine/pilot.ron", "reloaded mine/pilot"),
    ];
    for (folder, path, edited, report) in cases {
        let shell = own_fighter();
        shell.write("trees/mine/old.ron", &scenario("mine/pilot"));
        shell.write("trees/mine/pilot.ron", IDLE);
        let mut command = shell.command(&format!("run {path} --watch --seconds 60"));
        let mut child = command.current_dir(shell.0.path().join(folder)).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.contains("watching")));
        shell.write(edited, "Tree(root: FlyToGoal)");
        assert!(lines.any(|line| line.contains(report)), "{path}");
        child.kill().and_then(|()| child.wait()).unwrap();
    }
}

#[test]
fn every_stock_file_passes_check_and_run_by_path() {
    for folder in ["trees", "stock"] {
        let shell = Shell::with(&[]);
        shell.ok(&format!("init {folder}"));
        for file in sortie_trees::sources() {
            let path = format!("{folder}/{}.ron", file.name());
            assert_eq!(shell.ok(&format!("check {path}")).err, "");
            if file.kind() == Some("Scenario") {
                assert_eq!(shell.ok(&format!("run {path} --seconds 0")).err, "");
            }
        }
    }
}

#[test]
fn stock_tree_never_flies_in_place_of_a_near_one_without_a_word() {
    let shell = Shell::with(&[("ai/fighter.ron", IDLE), ("ai/drills/s.ron", &scenario("fighter"))]);
    assert!(shell.ok("run ai/drills/s.ron").err.contains("the stock `fighter` is used, not ai/fighter.ron"));
    assert_eq!(flown(&shell, "", "ai/drills/s.ron --trees ai"), "Idle");
}

#[test]
fn files_beside_a_scenario_or_a_test_are_named_from_the_top_too() {
    let tests = r#"Tests(traces: [Trace(name: "t", tree: "pilot", expect: ["running"])],
        battles: [Battle(name: "b", scenario: "s", expect: {"a.alive": (at_least: 1)})])"#;
    let shell = Shell::with(&[
        ("trees/mine/s.ron", &scenario("pilot")),
        ("trees/mine/pilot.ron", r#"Tree(root: Subtree(tree: "rest"))"#),
        ("trees/mine/rest.ron", IDLE),
        ("trees/mine/tests.ron", tests),
    ]);
    for line in ["run trees/mine/s.ron", "test trees/mine/tests.ron", "check trees/mine/s.ron"] {
        shell.fails(line, 1, "unknown tree `pilot`");
        shell.ok(&format!("{line} --trees trees/mine"));
    }
}

fn two_slams() -> Shell {
    let tests = r#"Tests(traces: [Trace(name: "t", tree: "boss/phase", expect: ["running"])])"#;
    Shell::with(&[
        ("trees/boss/phase.ron", r#"Tree(root: Subtree(tree: "slam"))"#),
        ("trees/slam.ron", IDLE),
        ("trees/boss/slam.ron", "Tree(root: Invert(Chance(probability: 1)))"),
        ("trees/boss/tests.ron", tests),
    ])
}

#[test]
fn names_resolve_from_the_top_as_in_the_game() {
    let shell = two_slams();
    for (folder, tree) in [("", "trees/boss/phase.ron"), ("", "boss/phase"), ("trees/boss", "phase.ron")] {
        assert!(shell.run_in(folder, &format!("trace {tree}")).out.contains("in Idle"), "{tree}");
    }
    assert!(shell.ok("graph trees/boss").out.contains(r#""boss/phase" -> "slam""#));
    shell.ok("test trees/boss");
    shell.ok("test .");
}

#[test]
fn every_command_takes_the_tree_folder() {
    let shell = two_slams();
    assert!(shell.ok("trace trees/boss/phase.ron --trees trees/boss").out.contains("failure"));
    assert!(shell.ok("graph trees/boss --trees trees/boss").out.contains(r#""phase" -> "slam""#));
    shell.fails("test trees/boss --trees trees/boss", 1, "unknown tree `boss/phase`");
    for command in ["check trees", "test trees", "trace slam", "graph trees", "nodes", "run", "edit"] {
        shell.fails(&format!("{command} --trees nowhere"), 1, "cannot read the folder nowhere");
    }
}

#[test]
fn stock_tree_by_name_calls_the_users_subtrees() {
    let shell = Shell::with(&[("trees/stay_alive.ron", "Tree(root: Wait(seconds: 99))")]);
    assert!(shell.ok("trace fighter").out.contains("in Wait"));
}

#[test]
fn editor_and_check_agree_on_a_folder() {
    let shell = Shell::with(&[
        ("ai/nodes.ron", "Manifest(version: 1, nodes: [])"),
        ("ai/slam.ron", IDLE),
        (
            "ai/boss/phase.ron",
            r#"Tree(root: Sequence([Subtree(tree: "slam"), Subtree(tree: "roar"), Subtree(tree: "drone")]))"#,
        ),
        ("ai/boss/roar.ron", IDLE),
    ]);
    let cases = [
        ("", None, 2),
        ("ai", None, 2),
        ("ai/boss", None, 2),
        ("ai/boss/phase.ron", None, 2),
        ("ai/boss", Some("ai/boss"), 1),
    ];
    for (path, trees, errors) in cases {
        let within = |path: &str| shell.0.path().join(path);
        let mut options = Options::default().with_path(within(path)).with_state_folder(within(".state"));
        options.trees = trees.map(within);
        let editor = Editor::new(options).unwrap();
        let manifest = editor.sources().get("nodes").map_or_else(
            || sortie_drones::leaves::<sortie_drones::kit::SceneHost>().manifest().clone(),
            |file: &Source| Manifest::from_ron(file).unwrap(),
        );
        let shown = sortie::check(editor.sources(), &manifest);
        let shown: Vec<_> = shown.errors().map(|problem| problem.column() as u64).collect();
        let flag = trees.map(|trees| format!("--trees {trees}")).unwrap_or_default();
        let checked = shell.run(&format!("check ./{path} --json {flag}")).json();
        let checked = checked
            .iter()
            .filter(|line| line["severity"] == "error")
            .flat_map(|line| line["column"].as_u64());
        assert_eq!((shown.len(), shown), (errors, checked.collect()), "{path}");
    }
}

#[test]
fn another_programs_files_are_left_alone_but_a_misspelt_tree_is_an_error() {
    let tests = r#"Tests(traces: [Trace(name: "level", tree: "pilot", expect: ["running"])])"#;
    let shell = Shell::with(&[
        ("trees/pilot.ron", "Tree(root: FlyToGoal)"),
        ("trees/s.ron", &scenario("pilot")),
        ("trees/tests.ron", tests),
        ("trees/level.ron", "Level(tiles: [1, 2])"),
        ("trees/ui/font.ron", "(size: 3, ["),
    ]);
    assert_eq!(shell.ok("check trees").out, "checked 3 files: 0 errors, 0 warnings\n");
    for line in ["test trees", "run s", "run trees/s.ron", "graph trees"] {
        assert_eq!(shell.ok(line).err, "", "{line}");
    }
    let within = |path: &str| shell.0.path().join(path);
    let options = Options::default().with_path(within("trees")).with_state_folder(within(".state"));
    let editor = Editor::new(options).unwrap();
    let has = |name: &str| editor.sources().get(name).is_some();
    assert_eq!(["pilot", "level", "ui/font"].map(has), [true, false, false]);

    shell.fails("check trees/level.ron", 1, "found `Level`");
    shell.write("trees/guard.ron", "Tre(root: Idle)");
    shell.fails("check trees", 1, "found `Tre`");
}

/// How many reads a command makes, and of how many bytes. A shell's counts include its finished children's.
#[cfg(target_os = "linux")]
fn reads(shell: &Shell, line: &str) -> (u64, u64) {
    let script = format!("\"$0\" {line} >/dev/null && cat /proc/$$/io; true");
    let mut sh = std::process::Command::new("sh");
    let output =
        sh.args(["-c", &script, env!("CARGO_BIN_EXE_sortie")]).current_dir(&shell.0).output().unwrap();
    let counts = String::from_utf8(output.stdout).unwrap();
    let count = |key: &str| counts.lines().find_map(|line| line.strip_prefix(key)?.parse().ok()).expect(line);
    (count("syscr: "), count("rchar: "))
}

#[cfg(target_os = "linux")]
#[test]
fn files_named_one_by_one_are_read_no_more_than_their_folder() {
    let shell = Shell::with(&[]);
    (0..500).for_each(|number| shell.write(&format!("ai/t{number}.ron"), IDLE));
    let (together, apart) = (reads(&shell, "check ai").0, reads(&shell, "check ai/*.ron").0);
    assert!(together >= 500 && apart <= 3 * together, "{apart} against {together}");
}

#[cfg(target_os = "linux")]
#[test]
fn another_programs_huge_files_are_not_read() {
    let shell = Shell::with(&[("a.ron", IDLE)]);
    let level = format!("Level(tiles: [{}])", "1,".repeat(1 << 20));
    (0..3).for_each(|number| shell.write(&format!("level{number}.ron"), &level));
    for line in ["check a.ron", "trace a.ron", "graph a.ron"] {
        assert!(reads(&shell, line).1 < level.len() as u64, "{line}");
    }
}
