use crate::Shell;

/// A fighter heads for a rock that is some five seconds away.
const ROCK: &str = r#"Scenario(seed: 3, step: 0.05, seconds: 12,
    squadrons: [
        Squadron(team: "blue", class: "fighter", tree: "pilot", at: (0, 0, 0), heading: (1, 0, 0), speed: 100,
                 flight_size: 1, scatter: 20),
    ],
    asteroids: [Asteroid(at: (600, 0, 0), radius: 80)],
)"#;

/// The pilot brakes after `delay` seconds. Nothing depends on `luck`.
const PILOT: &str = r#"Tree(
    params: {"delay": 10, "luck": 1},
    root: Sequence([Race([Wait(seconds: Param("delay")), Drift]), Stop, Wait(seconds: Param("luck"))]),
)"#;

fn shell() -> Shell {
    Shell::with(&[("trees/rock.ron", ROCK), ("trees/pilot.ron", PILOT)])
}

#[test]
fn best_value_is_found_and_confirmed_on_fresh_seeds() {
    let line = "tune rock --param pilot:delay=0..12 --metric crashed --steps 3 --runs 6";
    let json = shell().ok(&format!("{line} --json")).json().remove(0);
    let tried = json["tried"].as_array().unwrap();
    let column = |key: &str| Vec::from_iter(tried.iter().map(|tried| tried[key].as_f64().unwrap()));
    assert_eq!((column("value"), column("mean")), (vec![0.0, 6.0, 12.0], vec![0.0, 1.0, 1.0]));
    assert!(column("low")[1] < 1.0 && column("high")[1] > 1.0, "{json}");
    assert_eq!((json["best"].as_f64(), json["confirmed"].as_bool()), (Some(0.0), Some(true)));

    let out = shell().ok(line).out;
    assert!(out.contains("The best is 0. Confirmed against the present 10 on 6 fresh seeds."), "{out}");
}

#[test]
fn number_that_changes_nothing_is_not_confirmed() {
    let line = "tune rock --param pilot:luck=2..4 --metric crashed --steps 3 --runs 6 --json";
    assert_eq!(shell().ok(line).json()[0]["confirmed"], false);
}

#[test]
fn wrong_params_ranges_and_metrics_name_their_cause() {
    let shell = shell();
    for (flags, status, cause) in [
        ("--param delay --metric crashed", 2, "TREE:NAME=FROM..TO"),
        ("--param pilot:delay=9..1 --metric crashed", 2, "from low to high"),
        ("--param pilot:delay=0..9 --metric crashed --steps 1", 2, "steps must be"),
        ("--param pilto:delay=0..9 --metric crashed", 1, "did you mean `pilot`?"),
        ("--param pilot:dealy=0..9 --metric crashed", 1, "did you mean `delay`?"),
        ("--param pilot:delay=0..9 --metric crashd", 1, "did you mean `crashed`?"),
        ("--param pilot:delay=-9..9 --metric crashed", 1, "seconds"),
    ] {
        shell.fails(&format!("tune rock {flags}"), status, cause);
    }
}

#[test]
fn values_have_even_decimals_and_none_is_best_if_all_do_alike() {
    let out = shell().ok("tune rock --param pilot:luck=2..2.5 --metric crashed --steps 3 --runs 2").out;
    let values = Vec::from_iter(out.lines().skip(3).take(3).filter_map(|row| row.split(' ').next()));
    assert_eq!(values, ["2.00", "2.25", "2.50"], "{out}");
    assert!(out.contains("Every value gave the same result") && !out.contains("best"), "{out}");
}
