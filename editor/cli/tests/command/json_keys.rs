//! The keys that scripts read from `--json` and from the flight log, with their types. More keys may be added.

use serde_json::{Value, json};

use crate::Shell;

/// Whether `value` has every key of `sample`, with the same type. For an array, any one item may match.
fn has_shape(value: &Value, sample: &Value) -> bool {
    match (value, sample) {
        (Value::Object(fields), Value::Object(wanted)) => {
            wanted.iter().all(|(key, sample)| fields.get(key).is_some_and(|field| has_shape(field, sample)))
        }
        (Value::Array(items), Value::Array(wanted)) => {
            wanted.iter().all(|sample| items.iter().any(|item| has_shape(item, sample)))
        }
        _ => std::mem::discriminant(value) == std::mem::discriminant(sample),
    }
}

#[track_caller]
fn assert_prints(shell: &Shell, line: &str, sample: Value) {
    let printed = &shell.run(line).json()[0];
    assert!(has_shape(printed, &sample), "sortie {line} printed {printed}");
}

#[test]
fn check_prints_its_keys() {
    let shell = Shell::with(&[("a.ron", "Tree(root: Ilde)")]);
    let problem = json!({"severity": "", "file": "", "line": 0, "column": 0, "message": ""});
    assert_prints(&shell, "check a.ron --json", problem);
}

#[test]
fn run_prints_its_keys() {
    let team = json!({"alive": 0, "destroyed": 0, "recovered": 0});
    let summary = json!({
        "seed": 0, "steps": 0, "seconds": 0, "hash": "", "ms_per_step": 0, "teams": {"blue": team, "red": team},
        "collisions": 0, "crashed": 0, "shots": 0, "missiles": 0, "hits": 0,
    });
    assert_prints(&Shell::with(&[]), "run --seconds 0.1 --json", summary);
}

#[test]
fn many_runs_print_their_keys() {
    let estimate = json!({"mean": 0, "low": 0, "high": 0});
    let team = json!({"wins": 0, "win_rate": estimate, "losses": estimate, "recovered": estimate});
    let summary = json!({
        "seed": 0, "runs": 0, "draws": 0, "collisions": estimate, "crashed": estimate,
        "teams": {"blue": team, "red": team},
    });
    assert_prints(&Shell::with(&[]), "run --runs 2 --seconds 0.1 --json", summary);
}

#[test]
fn compare_prints_its_keys() {
    let estimate = json!({"mean": 0, "low": 0, "high": 0});
    let change = json!({"before": estimate, "after": estimate, "better": 0, "worse": 0, "p_value": 0});
    let comparison = json!({
        "team": "", "wins": change, "losses": change, "seeds": [{"seed": 0, "won": [false], "losses": [0]}],
    });
    let shell = Shell::with(&[("trees/fighter.ron", "Tree(root: Idle)")]);
    assert_prints(&shell, "compare --runs 2 --seconds 0.1 --json", comparison);
}

#[test]
fn trace_prints_its_keys() {
    let shell = Shell::with(&[("a.ron", r#"Tree(vars: {"at": (0, 0, 0), "foe": NoEntity}, root: Walk)"#)]);
    let tick = json!({"tick": 0, "agent": 0, "status": "", "events": [[""]], "faults": [], "vars": {"at": [0], "foe": ""}});
    assert_prints(&shell, "trace a.ron --task Walk=R --agents 2 --vars --json", tick);
}

/// Every kind of event happens in this scenario, each in a place of its own.
const EVENTFUL: &str = r#"Scenario(
    seconds: 40,
    classes: [Class(name: "carrier", rearm: 1), Class(name: "sitter", strength: 10)],
    ships: [
        Ship(name: "home", team: "blue", class: "carrier", at: (0, 0, 0)),
        Ship(team: "blue", class: "fighter", tree: "fighter", at: (0, 300, 0), fuel: 0.05),
        Ship(team: "blue", class: "scrambler", tree: "scrambler", at: (0, 0, 5000)),
        Ship(team: "red", class: "sitter", at: (300, 0, 5000)),
        Ship(team: "blue", class: "fighter", tree: "interceptor", at: (0, 0, 10000), ammo: 0, mission: "prize"),
        Ship(name: "prize", team: "red", class: "mothership", at: (1500, 0, 10000)),
        Ship(team: "red", class: "fighter", at: (0, 0, 15000), speed: 100),
    ],
    squadrons: [Squadron(team: "blue", class: "fighter", tree: "courier", at: (0, 0, 20000), flight_size: 2)],
    asteroids: [Asteroid(at: (100, 0, 15000), radius: 20)],
)"#;

#[test]
fn flight_log_has_its_keys() {
    let shell = Shell::with(&[("eventful.ron", EVENTFUL)]);
    shell.ok("run eventful.ron --log log.jsonl");
    let lines: Vec<Value> = shell.read("log.jsonl").lines().map(|line| line.parse().unwrap()).collect();

    let header = json!({"version": 0, "step": 0, "bodies": [
        {"id": 0, "name": "", "class": "", "team": "", "radius": 0},
        {"hull": [{"centre": [0], "half": [0]}], "zones": [{"approach": [0], "touchdown": [0]}]},
        {"squadron": 0, "flight": 0},
        {"on": 0},
    ]});
    assert!(has_shape(&lines[0], &header), "{}", lines[0]);

    for body in [
        json!({"id": 0, "at": [0], "velocity": [0], "heading": [0], "up": [0]}),
        json!({"doing": [""], "fuel": 0, "ammo": 0, "structure": 0}),
        json!({"target": 0}),
        json!({"leader": 0}),
        json!({"gear": true}),
        json!({"disabled": true}),
    ] {
        let step = json!({"t": 0, "bodies": [body]});
        assert!(lines.iter().any(|line| has_shape(line, &step)), "no line has {step}");
    }

    let events: Vec<&Value> = lines[1..].iter().flat_map(|line| line["events"].as_array().unwrap()).collect();
    let with_target = json!({"by": 0, "target": 0});
    let targeted = ["shot", "missile", "collision", "gear", "touchdown", "recovered", "launched"];
    let others = [
        ("hit", json!({"by": 0, "target": 0, "with": "", "damage": 0})),
        ("disabled", json!({"by": 0})),
        ("destroyed", json!({"by": 0, "cause": "", "killer": 0})),
    ];
    for (kind, sample) in targeted.map(|kind| (kind, with_target.clone())).into_iter().chain(others) {
        assert!(events.iter().any(|event| event["event"] == kind && has_shape(event, &sample)), "{kind}");
    }
    for (key, word) in [("with", "shot"), ("with", "missile"), ("cause", "collision")] {
        assert!(events.iter().any(|event| event[key] == word), "no event has {key}: {word}");
    }
}
