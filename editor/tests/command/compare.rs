use crate::Shell;

/// Both teams fly at a rock of their own, and crash unless the subtree that they share stops them.
const ROCKS: &str = r#"Scenario(seed: 3, step: 0.05, seconds: 8,
    ships: [
        Ship(team: "blue", class: "fighter", tree: "pilot", at: (0, 0, 0), heading: (1, 0, 0), speed: 100),
        Ship(team: "red", class: "fighter", tree: "pilot", at: (0, 0, 5000), heading: (1, 0, 0), speed: 100),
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
        out.contains("Wins: red wins more, beyond chance. Better on 6 seeds, worse on 0 (p = 0.031)."),
        "{out}"
    );
    let json = shell.ok("compare trees/rocks.ron --before old --runs 2 --json").json().remove(0);
    assert_eq!(json["seeds"][1], serde_json::json!({"seed": 4, "won": [false, true], "losses": [1, 0]}));
}

#[test]
fn too_few_seeds_prove_nothing_and_a_change_for_the_worse_is_called_so() {
    let shell = mended();
    assert!(
        shell.ok("compare rocks --before old --runs 5").out.contains("Wins: the difference could be chance")
    );
    shell.write("old/rocks.ron", ROCKS);
    let out = shell.ok("compare old/rocks.ron --before trees --runs 6").out;
    assert!(out.contains("Wins: the same on every seed") && out.contains("blue loses more ships"), "{out}");
}

#[test]
fn comparison_that_means_nothing_is_refused() {
    let shell = mended();
    shell.fails("compare rocks --before trees", 1, "neither rocks nor any tree that blue flies");
    shell.fails("compare rocks --before old --team bleu", 1, "the teams are: blue, red");
    shell.fails("compare rocks --before nowhere", 1, "cannot read the folder nowhere");
    shell.fails("compare rocks --before old --runs 0", 2, "runs must be");
    shell.write("old/reflex.ron", "Tree(root: Drfit)");
    shell.fails("compare rocks --before old", 1, "did you mean `Drift`?");
}
