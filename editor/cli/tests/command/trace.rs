use serde_json::{Value, json};

use crate::{Shell, repository};

const GUARD: &str =
    r#"Tree(root: ReactiveFallback([Sequence([SeesEnemy(range: 30), Chase]), Subtree(tree: "patrol")]))"#;
const SCRIPTS: &str = "--condition SeesEnemy=FFFS --task Chase=R --task Walk=R";

fn guard() -> Shell {
    Shell::with(&[("guard.ron", GUARD), ("patrol.ron", "Tree(root: Walk)")])
}

#[test]
fn json_has_a_line_a_tick_with_the_events_in_order() {
    let out = guard().ok(&format!("trace guard.ron --ticks 4 --json {SCRIPTS}")).out;
    let last = r#"{"tick":3,"status":"running","events":[["SeesEnemy","success"],["Walk","halt"],["Chase","start"],["Chase","running"]],"faults":[]}"#;
    assert_eq!(out.lines().skip(3).collect::<Vec<_>>(), [last]);
}

#[test]
fn swap_halts_first_and_a_broken_one_is_reported_and_passed_over() {
    let shell = guard();
    shell.write("edits/broken.txt", "Tree(root: Sequnce([Walk]))");
    shell.write("edits/new.txt", "Tree(root: Sequence([SeesEnemy]))");
    let ran = shell
        .ok(&format!("trace guard.ron --ticks 3 {SCRIPTS} --swap 1=edits/broken.txt --swap 2=edits/new.txt"));
    let rows: Vec<&str> = ran.out.lines().skip(2).collect();
    assert_eq!(
        rows,
        [
            "   1     0.20  running: SeesEnemy failure, Walk running",
            "   2     0.30  failure: Walk halt, SeesEnemy failure"
        ]
    );
    assert!(ran.err.contains("edits/broken.txt:1:12") && ran.err.contains("reloaded guard"), "{}", ran.err);
}

#[test]
fn script_replaces_a_stock_leaf_and_the_rest_are_named() {
    let ran = guard().ok("trace fighter --ticks 1 --condition FuelBelow=S");
    assert!(ran.out.contains("FuelBelow success") && ran.err.contains("IsDisabled"));
}

#[test]
fn wrong_scripts_and_trees_are_refused() {
    let shell = guard();
    shell.fails("trace guard.ron", 1, "unknown node `SeesEnemy`");
    shell.fails("trace guard.ron --condition SeesEnemy=SR", 2, "`R` is not a result");
    shell.fails("trace guard.ron --task Sequence=R", 2, "built in");
    shell.fails("trace guard.ron --task Walk", 2, "NAME=LETTERS");
    shell.fails("trace guard.ron --task Walk=R --action Walk=S", 2, "scripted twice");
    shell.fails("trace guard.ron --dt -1", 2, "at least 0");
    shell.fails("trace guard.ron --swap soon=x", 2, "`soon`");
    shell.fails(&format!("trace guard.ron {SCRIPTS} --swap 1=missing.ron"), 1, "missing.ron");
    shell.fails("trace figther", 1, "did you mean `fighter`?");
}

/// All numbers as floats, so that `1` and `1.0` are equal.
fn plain(json: &Value) -> Value {
    match json {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.iter().map(plain).collect(),
        Value::Object(fields) => fields.iter().map(|(key, item)| (key.clone(), plain(item))).collect(),
        other => other.clone(),
    }
}

#[test]
fn every_case_of_the_language_gives_its_trace() {
    let cases =
        std::fs::read_to_string(repository().join("runtime/core/tests/engine/language.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 109);
    let shell = Shell::with(&[]);
    for case in cases.lines().map(|line| line.parse::<Value>().unwrap()) {
        let tree = case["tree"].as_str().unwrap();
        let flags: Vec<&str> =
            case["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap()).collect();
        let agents: usize = flags.windows(2).find(|pair| pair[0] == "--agents").unwrap()[1].parse().unwrap();
        shell.write("case.ron", tree);
        let lines = shell.ok(&format!("trace case.ron {}", flags.join(" "))).json();
        assert_eq!(lines.len(), case["trace"].as_array().unwrap().len());
        for (number, line) in lines.iter().enumerate() {
            let mut expected = case["trace"][number].clone();
            (expected["tick"], expected["agent"]) = (json!(number / agents), json!(number % agents));
            expected["faults"] = json!([]);
            assert_eq!(plain(line), plain(&expected), "{tree}");
        }
    }
}

fn sentry() -> Shell {
    let sentry = r#"Tree(
        params: {"nerve": 1},
        vars: {"at": (0, 0.1, 0), "foe": NoEntity, "mood": OneOf(["calm", "angry"]), "route": [1]},
        root: Sequence([Subtree(tree: "count"), If("range_to(foe) < nerve"), On(event: "gong", child: Succeed)]))"#;
    let count = r#"Tree(vars: {"own": 0}, shared: {"pot": 0}, root: Add(var: Var("pot"), amount: 1))"#;
    Shell::with(&[("sentry.ron", sentry), ("count.ron", count)])
}

#[test]
fn flags_set_vars_and_declare_facts_with_arguments_and_events() {
    let flags = r#"--set 0:range_to=5 --set 1:range_to=0 --event 0:gong --event 1:gong --set 1:foe=Entity(7) --set 1:mood="angry" --set 1:route=[]"#;
    let ran = sentry().ok(&format!("trace sentry.ron --ticks 2 --json --vars {flags}"));
    assert_eq!(
        ran.json(),
        [
            json!({"tick": 0, "status": "failure", "events": [], "faults": [], "vars": {"at": [0, 0.1, 0], "foe": "NoEntity", "mood": "calm", "route": [1], "pot": 1}}),
            json!({"tick": 1, "status": "success", "events": [], "faults": [], "vars": {"at": [0, 0.1, 0], "foe": "Entity(7)", "mood": "angry", "route": [], "pot": 2}}),
        ]
    );
    assert!(!ran.err.contains("changes nothing"), "{}", ran.err);
}

#[test]
fn wrong_values_are_refused_before_the_first_tick() {
    let (shell, sound) = (sentry(), "trace sentry.ron --set 0:range_to=5 --event 0:gong");
    for (flag, cause) in [
        ("--set mood=1", "expected TICK:NAME=VALUE"),
        ("--set x:mood=1", "`x` is not the number of a tick"),
        ("--set 1:mood=angry", "put it in quotes"),
        (r#"--set 1:mood="angyr""#, "did you mean `angry`?"),
        ("--set 1:range_to=true", "expected a number"),
        ("--set 1:route=3", "expected a list"),
        ("--set 1:at=(1,2", "in `--set 1:at`"),
        ("--event 1:gong=3", "carries no value"),
        ("--event 1:bell=3 --event 2:bell", "needs a value of type number"),
        ("--event 1:", "expected TICK:NAME"),
        ("--agents 0", "--agents"),
    ] {
        let ran = shell.run(&format!("{sound} {flag}"));
        assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains(cause), "{flag}: {}", ran.err);
    }
    let err = shell.ok(&format!(r#"{sound} --set 0:modo="calm" --set 0:nerve=2 --set 1:ruote=[3]"#)).err;
    assert!(err.contains("did you mean `route`?"), "{err}");
    assert!(err.contains("did you mean `mood`?") && err.contains("`nerve` is a param"), "{err}");
}

#[test]
fn each_agent_counts_its_own_starts_of_a_script() {
    let out = guard().ok("trace patrol.ron --ticks 3 --agents 2 --task Walk=F,RS").out;
    let results: Vec<&str> = out.lines().skip(1).map(|row| &row[19..]).collect();
    assert_eq!(
        results,
        [
            "0  failure: Walk start, Walk failure",
            "1  failure: Walk start, Walk failure",
            "0  running: Walk start, Walk running",
            "1  running: Walk start, Walk running",
            "0  success: Walk success",
            "1  success: Walk success",
        ]
    );
}

#[test]
fn unknown_name_says_which_tree_folder_was_taken_and_why() {
    let lost = r#"Tree(root: Subtree(tree: "nowhere"))"#;
    let shell = Shell::with(&[
        ("a/trees/sub/lost.ron", lost),
        ("b/lost.ron", "Tree(root: Dance)"),
        ("c/sub/lost.ron", lost),
        ("c/nodes.ron", "Manifest(version: 1, nodes: [])"),
        ("b/tests.ron", r#"Tests(traces: [Trace(name: "n", tree: "nowhere", expect: ["running"])])"#),
    ]);
    for command in ["check", "trace", "graph"] {
        shell.fails(
            &format!("{command} a/trees/sub/lost.ron"),
            1,
            "`a/trees`, as it is the nearest that is called `trees`",
        );
        shell.fails(&format!("{command} b/lost.ron"), 1, "`b`, as nothing at or above it");
        shell.fails(
            &format!("{command} c/sub/lost.ron"),
            1,
            "`c`, as it is the nearest that holds a manifest; the leaves are those of c/nodes.ron",
        );
    }
    shell.fails("test b/tests.ron", 1, "the tree folder is `b`");
    shell.fails("trace nowhere", 1, "there is no tree folder");
    shell.fails("run nowhere --trees b", 1, "`b`, as `--trees` says so");
    assert!(!shell.run("check c/nodes.ron").err.contains("note"));
}
