use crate::Shell;

/// Both teams fly at a rock of their own, and crash unless the subtree that they share stops them.
const ROCKS: &str = r#"Scenario(seed: 3, step: 0.05, seconds: 8,
    squadrons: [
        Squadron(team: "blue", class: "fighter", tree: "pilot", at: (0, 0, 0), heading: (1, 0, 0), speed: 100,
                 flight_size: 1, scatter: 20),
        Squadron(team: "red", class: "fighter", tree: "pilot", at: (0, 0, 5000), heading: (1, 0, 0), speed: 100,
                 flight_size: 1, scatter: 20),
    ],
    asteroids: [Asteroid(at: (600, 0, 0), radius: 80), Asteroid(at: (600, 0, 5000), radius: 80)],
)"#;
const PILOT: &str = r#"Tree(root: Subtree(tree: "reflex"))"#;

fn mended() -> Shell {
    Shell::with(&[
        ("old/pilot.ron", PILOT),
        ("old/reflex.ron", "Tree(root: Drift)"),
        ("trees/rocks.ron", ROCKS),
        ("trees/pilot.ron", PILOT),
        ("trees/reflex.ron", "Tree(root: Stop)"),
    ])
}

#[test]
fn only_the_chosen_team_gets_the_change() {
    let shell = mended();
    let out = shell.ok("compare rocks --before old --runs 6 --team red").out;
    assert!(
        out.contains("red.won: better, beyond chance. Better on 6 seeds, worse on 0 (p = 0.031)."),
        "{out}"
    );
    let json = shell.ok("compare trees/rocks.ron --before old --runs 2 --json").json().remove(0);
    assert_eq!(json["seeds"][1], serde_json::json!({"seed": 4, "won": [false, true], "losses": [1, 0]}));
}

#[test]
fn too_few_seeds_prove_nothing_and_a_change_for_the_worse_is_called_so() {
    let shell = mended();
    assert!(
        shell
            .ok("compare rocks --before old --runs 5")
            .out
            .contains("blue.won: the difference could be chance")
    );
    shell.write("old/rocks.ron", ROCKS);
    let out = shell.ok("compare old/rocks.ron --before trees --runs 6").out;
    assert!(
        out.contains("blue.won: the same on every seed")
            && out.contains("blue.destroyed: worse, beyond chance"),
        "{out}"
    );
}

#[test]
fn metrics_that_are_asked_for_replace_the_usual_ones() {
    let (shell, line) =
        (mended(), "compare rocks --before old --runs 6 --metric crashed --metric blue.alive");
    let out = shell.ok(line).out;
    assert!(out.contains("crashed: better, beyond chance") && !out.contains("blue.won"), "{out}");

    let json = shell.ok(&format!("{line} --json")).json().remove(0);
    assert_eq!(Vec::from_iter(json["metrics"].as_object().unwrap().keys()), ["blue.alive", "crashed"]);
    let figures = ["/before/mean", "/after/mean", "/better", "/worse"]
        .map(|key| json["metrics"]["crashed"].pointer(key).unwrap().as_f64().unwrap());
    assert_eq!(figures, [2.0, 1.0, 6.0, 0.0]);
    assert!(json["metrics"]["crashed"]["p_value"].as_f64().unwrap() < 0.05, "{json}");
    assert_eq!(json["wins"]["better"], 6, "the arena's own keys stay");
    shell.fails("compare rocks --before old --metric crashd", 1, "did you mean `crashed`?");
}

#[test]
fn team_that_the_edit_has_added_is_refused() {
    let shell = mended();
    shell.write("old/rocks.ron", &ROCKS.replace("red", "green"));
    shell.fails(
        "compare rocks --before old --team red",
        1,
        "there is no team `red` in rocks before the change",
    );
}

#[test]
fn comparison_that_means_nothing_is_refused() {
    let shell = mended();
    shell.fails("compare rocks --before trees", 1, "neither rocks nor any tree that blue runs");
    shell.fails("compare rocks --before old --team bleu", 1, "the teams are: blue, red");
    shell.fails("compare rocks --before nowhere", 1, "cannot read the folder nowhere");
    shell.fails("compare rocks --before old --runs 0", 2, "runs must be");
    shell.write("old/reflex.ron", "Tree(root: Drfit)");
    shell.fails("compare rocks --before old", 1, "did you mean `Drift`?");
}

/// Nothing in this battle is random, and a change of 1 mm in a margin changes how many ships are lost.
const UNSEEDED: &str = r#"Scenario(seconds: 30, classes: [Class(name: "torp", warhead: 200)], squadrons: [
    Squadron(team: "blue", class: "fighter", tree: "courier", at: (0, 0, 0), speed: 60, flights: 2,
             route: [(900, 0, 0), (900, 0, 900), (0, 100, 900), (0, 0, 0)]),
    Squadron(team: "red", class: "torp", tree: "kamikaze", at: (1500, 70, 300), goal: (0, 0, 0), speed: 60, flights: 2),
])"#;

#[test]
fn battles_that_the_seed_does_not_change_count_once() {
    let stock = sortie_trees::sources().get("stay_alive").unwrap().text().to_owned();
    let edited = stock.replace("margin: 8,", "margin: 7.999,");
    let shell = Shell::with(&[("trees/torps.ron", UNSEEDED), ("trees/stay_alive.ron", &edited)]);
    let out = shell.ok("compare torps --runs 6").out;
    assert!(out.contains("the 6 seeds count as one") && !out.contains("beyond chance"), "{out}");

    let shell = mended();
    shell.write("trees/rocks.ron", &ROCKS.replace("scatter: 20", "scatter: 0"));
    let json = shell.ok("compare rocks --before old --runs 8 --json").json().remove(0);
    let figures =
        ["/distinct", "/wins/better", "/wins/p_value"].map(|key| json.pointer(key).unwrap().as_f64());
    assert_eq!(figures, [Some(1.0); 3]);
    assert!(shell.ok("run rocks --runs 8").out.contains("the 8 seeds count as one"));
}

#[test]
fn one_run_gives_no_interval_for_a_count() {
    let shell = mended();
    for line in ["compare rocks --before old --runs 1", "run rocks --runs 1"] {
        let out = shell.ok(line).out;
        assert!(out.contains("0.0 (one run)") && !out.contains("0.0 to 0.0"), "{out}");
    }
    assert!(shell.ok("run rocks --runs 1 --json").json()[0]["collisions"]["high"].is_null());
}

#[test]
fn old_tree_folder_is_found_within_a_project() {
    let (shell, line) = (mended(), "compare rocks --before project --runs 6");
    shell.write("project/assets/ai/pilot.ron", PILOT);
    shell.write("project/assets/ai/reflex.ron", "Tree(root: Drift)");
    let ran = shell.ok(line);
    assert_eq!(ran.out, shell.ok("compare rocks --before old --runs 6").out);
    assert!(ran.out.contains("changed, for blue: reflex\n"), "{}", ran.out);
    assert!(ran.err.contains("the old tree folder is project"), "{}", ran.err);

    shell.write("project/backup/reflex.ron", "Tree(root: Idle)");
    shell.fails(line, 1, "project holds several tree folders");
}
