//! `--record` and `why`.

use std::fs;
use std::ops::ControlFlow;

use serde_json::json;
use sortie::recording::Recording;

use crate::Shell;

const PAIR: &str = r#"Scenario(seconds: 20, ships: [
    Ship(name: "Ace", team: "blue", class: "fighter", tree: "pilot", at: (0, 0, 0)),
    Ship(name: "Baron", team: "blue", class: "fighter", tree: "idler", at: (0, 900, 0)),
])"#;

/// Runs `Ace` on the tree `pilot` beside an idle `Baron`, into `run.sortie`.
fn recorded(pilot: &str) -> Shell {
    let files =
        [("trees/pair.ron", PAIR), ("trees/pilot.ron", pilot), ("trees/idler.ron", "Tree(root: Idle)")];
    let shell = Shell::with(&files);
    shell.ok("run trees/pair.ron --record run.sortie");
    shell
}

fn files_in(shell: &Shell) -> Vec<String> {
    let entries =
        fs::read_dir(&shell.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(entries);
    names.sort();
    names
}

const LAPS: &str = r#"Tree(vars: {"laps": 0}, root: Sequence([
    Add(var: Var("laps"), amount: 1), Wait(seconds: 4), Wait(seconds: 4),
]))"#;

#[test]
fn why_says_what_an_agent_did_and_since_when() {
    let shell = recorded(LAPS);
    let answer = &shell.ok("why run.sortie --agent Ace --at 6 --json").json()[0];
    let expected =
        json!({"agent": "Ace", "time": 6.0, "tree": "pilot", "running": ["Wait"], "vars": {"laps": 1}});
    assert!(expected.as_object().unwrap().iter().all(|(key, value)| answer[key] == *value), "{answer}");
    // The second `Wait` is another node than the first, though of the same type.
    assert!((3.9..4.3).contains(&answer["since"].as_f64().unwrap()), "{answer}");
    let text = shell.ok("why run.sortie --agent Ace --at 6").out;
    let lines =
        ["Ace at 6.00 s, on pilot\n", "In pilot, running Wait since 4.", "  Wait running", "  laps = 1\n"];
    assert!(lines.iter().all(|line| text.contains(line)), "{text}");
}

#[test]
fn agent_is_found_by_its_id_and_by_its_bodys() {
    let shell = recorded(LAPS);
    let recording = Recording::open(shell.0.path().join("run.sortie")).unwrap();
    let (drawings, _) = recording.scene(1..=1).unwrap();
    let body = drawings[0].1.bodies.iter().find(|body| body.name.as_deref() == Some("Baron")).unwrap();
    let (id, body_id) = (body.agent.unwrap().to_string(), body.subject.to_string());
    for name in [id.as_str(), body_id.as_str(), &body_id[1..]] {
        let output = shell.command("why run.sortie --at 1 --agent").arg(name).output().unwrap();
        assert!(output.stdout.starts_with(b"Baron at 1.00 s, on idler"), "{name}: {output:?}");
    }
}

#[test]
fn wrong_names_times_and_files_are_explained() {
    let shell = recorded(LAPS);
    shell.fails("why run.sortie --agent Barron --at 1", 1, "no agent `Barron`; did you mean `Baron`?");
    shell.fails("why run.sortie --agent Zeppelin", 1, "it has Ace, Baron");
    shell.fails("why run.sortie --agent Ace --at 21", 1, "to 20.00 s");
    shell.fails("why run.sortie --agent Ace --at -1", 2, "at least 0");
    shell.fails("why run.sortie --at 1", 2, "--agent");
    shell.fails("why trees/pilot.ron", 1, "this is not a Sortie recording");
    shell.fails("why missing.sortie", 1, "cannot read missing.sortie");
}

#[test]
fn planted_fault_is_listed_under_the_ships_name() {
    let lost =
        r#"Tree(vars: {"route": [4], "goal": 3}, root: Set(var: Var("goal"), to: Expr("route[goal]")))"#;
    let shell = recorded(lost);
    let list = shell.ok("why run.sortie --json").json();
    assert!(list.len() == 1 && list[0]["agent"] == "Ace" && list[0]["kind"] == "fault", "{list:?}");
    assert!(shell.ok("why run.sortie --agent Ace").out.starts_with("Ace: fault at Set in pilot"));
    assert!(shell.ok("why run.sortie --agent Baron").out.starts_with("Baron does not look stuck"));
}

#[test]
fn planted_failing_task_is_listed_and_since_follows_its_retries() {
    let shell = Shell::with(&[("a.ron", "Tree(root: Walk)")]);
    shell.ok("trace a.ron --task Walk=RRRF --ticks 100 --record a.sortie");
    let list = shell.ok("why a.sortie --json").json();
    let expected = json!({"agent": "agent 0", "node": "Walk", "kind": "failing", "from": 0.4, "to": 10.0});
    assert!(expected.as_object().unwrap().iter().all(|(key, value)| list[0][key] == *value), "{list:?}");
    assert_eq!(shell.ok("why a.sortie --agent 0 --at 5.1 --json").json()[0]["since"], 4.9);
}

#[test]
fn nobody_is_stuck_in_the_stock_skirmish() {
    let shell = Shell::with(&[]);
    shell.ok("run --record run.sortie");
    assert_eq!(shell.ok("why run.sortie --json").out, "");
    assert!(shell.ok("why run.sortie").out.starts_with("Nobody looks stuck"));
}

#[test]
fn file_that_is_cut_short_opens_up_to_the_cut() {
    let shell = Shell::with(&[("a.ron", "Tree(root: Walk)")]);
    shell.ok("trace a.ron --task Walk=R --ticks 2000 --record a.sortie");
    let whole = fs::read(shell.0.path().join("a.sortie")).unwrap();
    fs::write(shell.0.path().join("a.sortie"), &whole[..whole.len() - 10]).unwrap();
    let ran = shell.ok("why a.sortie --agent 0 --at 100 --json");
    assert!(ran.err.contains("cut short") && ran.json()[0]["since"] == 0.1, "{}{}", ran.out, ran.err);
    shell.fails("why a.sortie --agent 0 --at 200", 1, "the recording has no moment at 200 s");
}

#[test]
fn agent_without_reasons_is_said_to_have_none() {
    let shell = Shell::with(&[("a.ron", "Tree(root: Walk)")]);
    shell.ok("trace a.ron --task Walk=R --agents 300 --record a.sortie");
    assert!(shell.ok("why a.sortie --agent 299 --at 0.5").out.contains("not its reasons"));
    assert!(!shell.ok("why a.sortie --agent 0 --at 0.5").out.contains("not its reasons"));
}

#[test]
fn names_in_a_recording_cannot_give_the_terminal_orders() {
    let shell = Shell::with(&[("a.ron", r#"Tree(root: Sequence(name: "a\u{1b}[2Jb", children: [Idle]))"#)]);
    shell.ok("trace a.ron --record a.sortie");
    let text = shell.ok("why a.sortie --agent 0 --at 0.5").out;
    assert!(text.contains("[2Jb") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn recording_replaces_an_old_one_and_leaves_no_other_file() {
    let shell = recorded(LAPS);
    shell.ok("run trees/pair.ron --seconds 2 --record run.sortie");
    assert!(shell.ok("why run.sortie").out.ends_with("to 2.00 s.\n"));
    shell.ok("trace trees/pilot.ron --record run.sortie");
    assert!(shell.ok("why run.sortie").out.ends_with("to 1.00 s.\n"));
    assert_eq!(files_in(&shell), ["run.sortie", "trees"]);
}

#[test]
fn recording_and_other_files_do_not_overwrite_each_other() {
    let shell = recorded(LAPS);
    fs::copy(shell.0.path().join("run.sortie"), shell.0.path().join("bare")).unwrap();
    for flag in ["--log run.sortie", "--picture bare", "--save-at 0=run.sortie"] {
        shell.fails(&format!("run trees/pair.ron {flag}"), 2, "is a recording, and would be overwritten");
    }
    shell.fails("run trees/pair.ron --record trees/pilot.ron", 2, "would be overwritten");
    shell.fails("trace trees/pilot.ron --record trees/pilot.ron", 2, "would be overwritten");
    shell.fails("run trees/pair.ron --record both --log both", 2, "is given for two outputs");
    shell.fails("run trees/pair.ron --record many.sortie --runs 2", 2, "--runs");
    shell.fails("run trees/pair.ron --record trees", 1, "a recording needs a file of its own");
    shell.fails("run trees/pair.ron --record nowhere/run.sortie", 1, "its folder does not exist");
    assert!(shell.ok("why run.sortie").out.ends_with("to 20.00 s.\n"));
}

#[test]
fn failed_task_is_a_reason_and_checks_of_one_type_are_told_apart() {
    let tree = "Tree(root: Fallback([\nNear,\nUnload,\nNear,\n]))";
    let shell = Shell::with(&[("a.ron", tree)]);
    shell.ok("trace a.ron --condition Near=F --task Unload=F --agents 300 --record a.sortie");
    let answer = &shell.ok("why a.sortie --agent 299 --at 0.5 --json").json()[0];
    assert_eq!(answer["reasons"], json!(["Near failed: on line 4 of a", "Unload failed"]));
    assert_eq!(answer["other_checks"], json!(["Near failed: on line 2 of a"]));
}

#[test]
fn whole_moment_is_explained_though_its_work_began_before_some_damage() {
    let shell = Shell::with(&[("a.ron", "Tree(root: Walk)")]);
    shell.ok("trace a.ron --task Walk=R --ticks 2000 --record a.sortie");
    let path = shell.0.path().join("a.sortie");
    let (whole, agent) =
        (fs::read(&path).unwrap(), Recording::open(&path).unwrap().cast(1).unwrap()[0].agent);
    let damages_early_ticks = |at: usize| {
        let mut bytes = whole.clone();
        bytes[at] ^= 1;
        fs::write(&path, bytes).unwrap();
        Recording::open(&path).is_ok_and(|recording| {
            recording.warning().is_none()
                && recording.ticks(agent, 100..=100, |_| ControlFlow::Continue(())).is_err()
        })
    };
    assert!((0..whole.len()).any(damages_early_ticks));
    let text = shell.ok("why a.sortie --agent 0 --at 199").out;
    assert!(text.contains("running Walk since before "), "{text}");
    shell.fails("why a.sortie --agent 0 --at 10", 1, "damaged");
}

#[test]
fn agent_that_was_lost_is_said_to_be() {
    let crash = r#"Scenario(seconds: 20, asteroids: [Asteroid(at: (100, 0, 0), radius: 20)], ships: [
        Ship(team: "blue", class: "fighter", tree: "idler", at: (0, 0, 0), speed: 100),
        Ship(team: "blue", class: "fighter", tree: "idler", at: (0, 900, 0)),
    ])"#;
    let shell = Shell::with(&[("trees/crash.ron", crash), ("trees/idler.ron", "Tree(root: Idle)")]);
    shell.ok("run trees/crash.ron --record run.sortie");
    let text = shell.ok("why run.sortie --agent 0").out;
    assert!(text.contains("\nLost: destroyed at ") && !text.contains("20.00 s"), "{text}");
}
