use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::Shell;

const SOLO: &str = r#"Scenario(seconds: 600, ships: [Ship(team: "a<&\"", class: "fighter", tree: "pilot", at: (0, 0, 0), goal: (9000, 0, 0))])"#;

fn hash(shell: &Shell, flags: &str) -> Value {
    shell.ok(&format!("run --json {flags}")).json()[0]["hash"].clone()
}

#[test]
fn skirmish_flies_to_its_end_with_a_fight_and_landings() {
    let shell = Shell::with(&[]);
    let summary = &shell.ok("run --json --picture battle.svg").json()[0];
    assert!(["steps", "shots", "hits"].iter().all(|key| summary[key].as_u64() > Some(100)), "{summary}");
    let teams = summary["teams"].as_object().unwrap();
    assert!(
        ["destroyed", "recovered"]
            .iter()
            .all(|fate| teams.values().any(|team| team[fate].as_u64() > Some(0))),
        "{summary}"
    );
    assert!(shell.read("battle.svg").contains("</svg>"));
}

#[test]
fn resumed_run_ends_with_the_hash_of_the_unbroken_one() {
    let shell = Shell::with(&[]);
    let unbroken = hash(
        &shell,
        "--seconds 45 --threads 1 --save-at 0=a --save-at 20.05=b --save-at 37.5=c --save-at 45=d",
    );
    for flags in ["a --threads 2", "b --threads 1", "c --threads 2", "d"] {
        assert_eq!(hash(&shell, &format!("--resume {flags}")), unbroken, "{flags}");
    }
    assert_ne!(hash(&shell, "--seconds 45 --seed 8"), unbroken);
    shell.write(
        "mine/prowl.ron",
        &sortie_trees::sources().get("prowl").unwrap().text().replacen("Tree(", "// Edited.\nTree(", 1),
    );
    assert!(shell.ok("run --resume b --trees mine").err.contains("reloaded prowl"));
}

#[test]
fn users_file_replaces_the_stock_one_and_an_unrelated_broken_one_holds_up_nothing() {
    let shell = Shell::with(&[("mine/fighter.ron", "Tree(root: Idle)"), ("mine/draft.ron", "Tree(")]);
    assert_ne!(hash(&shell, "--seconds 2 --trees mine"), hash(&shell, "--seconds 2"));
    assert!(shell.ok("run --seconds 1 --trees mine").err.contains("draft.ron"));
    shell.write("mine/fighter.ron", "Tree(root: Ilde)");
    shell.fails("run --trees mine", 1, "mine/fighter.ron:1:12");
}

#[test]
fn scenario_file_finds_trees_beside_it_and_logs_each_step() {
    let shell = Shell::with(&[("s/solo.ron", SOLO), ("s/pilot.ron", "Tree(root: FlyToGoal)")]);
    shell.ok("run s/solo.ron --seconds 1 --log log.jsonl");
    let log: Vec<Value> = shell.read("log.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        (log.len(), &log[0]["bodies"][0]["team"], &log[20]["bodies"][0]["doing"][0]),
        (21, &"a<&\"".into(), &"FlyToGoal".into())
    );
}

#[test]
fn metrics_of_a_run_agree_with_its_summary() {
    let shell = Shell::with(&[]);
    let run = &shell.ok("run --json").json()[0];
    let metrics = &run["metrics"];
    assert!(metrics["shots"].as_u64() > Some(0) && metrics["blue.damage"].is_f64(), "{run}");
    assert_eq!((&metrics["shots"], &metrics["red.alive"]), (&run["shots"], &run["teams"]["red"]["alive"]));

    let runs = &shell.ok("run --runs 2 --seconds 1 --json").json()[0];
    assert_eq!(runs["metrics"]["red.won"], runs["teams"]["red"]["win_rate"]);
}

#[test]
fn many_runs_give_win_rates() {
    let runs = &Shell::with(&[]).ok("run --runs 3 --seconds 1 --json").json()[0];
    assert_eq!(
        (&runs["runs"], &runs["draws"], &runs["teams"]["red"]["wins"]),
        (&3.into(), &3.into(), &0.into())
    );
}

#[test]
fn watched_run_reports_a_broken_save_and_takes_a_good_one() {
    let shell = Shell::with(&[("mine/solo.ron", SOLO), ("mine/pilot.ron", "Tree(root: FlyToGoal)")]);
    let mut child = shell.command("run solo --trees mine --watch --seconds 120").spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut says = |words: &str| lines.any(|line| line.contains(words));
    assert!(says("watching"));
    shell.write("mine/pilot.ron", "Tree(root: FlyToGaol)");
    assert!(says("did you mean `FlyToGoal`?"));
    shell.write("mine/pilot.ron", "Tree(root: Idle)");
    assert!(says("reloaded pilot"));
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
fn watched_run_starts_again_once_an_edited_scenario_can_fly() {
    // The scenario is given by name, by a path outside the tree folder, and as a stock one to be replaced.
    for (given, file) in
        [("solo", "mine/solo.ron"), ("else/solo.ron", "else/solo.ron"), ("skirmish", "mine/skirmish.ron")]
    {
        let shell = Shell::with(&[
            ("mine/solo.ron", SOLO),
            ("else/solo.ron", SOLO),
            ("mine/pilot.ron", "Tree(root: Idle)"),
        ]);
        let mut child =
            shell.command(&format!("run {given} --trees mine --watch --json --log log")).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let mut says = |words: &str| lines.any(|line| line.contains(words));
        assert!(says("watching"));
        shell.write(file, &SOLO.replace("600", "0.5").replace("pilot", "ace"));
        assert!(says("unknown tree `ace`") && says("the run goes on"), "{given}");
        shell.write("mine/ace.ron", "Tree(root: FlyToGoal)");
        assert!(says("starts again"), "{given}");
        let summary: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!((summary["steps"].as_u64(), shell.read("log").lines().count()), (Some(10), 11));
    }
}

#[test]
fn wrong_flags_and_paths_name_their_cause() {
    let shell = Shell::with(&[("solo.ron", SOLO), ("junk", "junk")]);
    shell.fails("run skirmsh", 1, "did you mean `skirmish`?");
    shell.fails("run fighter", 1, "not a scenario");
    shell.fails("run solo.ron", 1, "unknown tree `pilot`");
    shell.fails("run --trees nowhere", 1, "nowhere");
    shell.fails("run --seconds 1,5", 2, "decimal point");
    shell.fails("run --seconds NaN", 2, "finite");
    shell.fails("run --threads 0", 2, "threads");
    shell.fails("run --runs 0", 2, "runs");
    shell.fails("run --watch", 2, "--trees");
    shell.fails("run --save-at 999=x", 2, "cannot save at 999 s");
    shell.fails("run --log nowhere/log", 1, "cannot write nowhere/log");
    shell.fails("run --log solo.ron", 2, "would be overwritten");
    shell.fails("run --resume junk", 1, "junk");
}

#[test]
fn scenario_with_warnings_says_so_and_flies() {
    let ship = |team: &str, x: u32| format!(r#"Ship(team: "{team}", class: "fighter", at: ({x}, 0, 0))"#);
    let shell = Shell::with(&[(
        "s.ron",
        &format!("Scenario(seconds: 1, ships: [{}, {}])", ship("blue", 0), ship("Blue", 90)),
    )]);
    for line in ["run s.ron", "run s.ron --runs 2", "check s.ron"] {
        assert!(shell.ok(line).err.contains(r#""Blue" and "blue" are different teams"#), "{line}");
    }
}
