//! The Compare pane.

use egui_kittest::kittest::NodeT;

use crate::driver::User;

/// Both teams fly one tree at a rock of their own, and crash unless they give up in time. On a tie nobody wins.
const PILOT: &str = "Tree(root: Sequence([ForceSuccess(Timeout(seconds: 60, child: Drift)), Stop]))";
const ROCKS: &str = r#"Scenario(seed: 3, step: 0.05, seconds: 8,
    squadrons: [
        Squadron(team: "blue", class: "fighter", tree: "pilot", at: (0, 0, 0), heading: (1, 0, 0), speed: 100,
                 flight_size: 1, scatter: 20),
        Squadron(team: "red", class: "fighter", tree: "pilot", at: (0, 0, 5000), heading: (1, 0, 0), speed: 100,
                 flight_size: 1, scatter: 20),
    ],
    asteroids: [Asteroid(at: (600, 0, 0), radius: 80), Asteroid(at: (600, 0, 5000), radius: 80)],
)"#;

fn at_the_pane(scenario: &str) -> User {
    let mut user = User::opening(&[("pilot", PILOT), ("skirmish", scenario)]);
    user.clicks("View");
    let entry = user.sees("Compare edits");
    user.clicks(&entry);
    user
}

#[test]
fn edit_is_flown_by_one_team_against_the_saved_tree_and_any_seed_opens() {
    let mut user = at_the_pane(ROCKS);
    user.clicks("Compare with saved");
    user.sees("Cannot compare: neither skirmish nor any tree that blue flies in it has changed");
    user.sets("Timeout", "seconds", "0.1");
    user.types("Seeds", "6");
    user.clicks("Compare with saved");
    user.sees_all(&[
        "Wins: blue wins more, beyond chance. Better on 6 seeds, worse on 0 (p = 0.031).",
        "Saved 0 % (0 to 39)",
        "Edited 100 % (61 to 100)",
        "Ships lost: blue loses fewer ships",
    ]);
    user.clicks("Seed 5, edited: won, 0 ships lost");
    user.sees("Only blue has the edits. The scenario is over");
    user.sees_node("Stop", "running");
    user.clicks("Seed 4, saved: not won, 1 ship lost");
    user.sees("All as saved. The scenario is over");
    user.until("seed 4", |user| {
        (user.find("Seed").accesskit_node().numeric_value() == Some(4.0)).then_some(())
    });
    user.clicks("Restart");
    user.sees_no("All as saved");
    user.sets("Timeout", "seconds", "0.2");
    user.sees("The files have changed since this comparison");
    user.sets("Timeout", "seconds", "0.1");
    user.sees_no("The files have changed");
    user.clicks("Save");
    user.clicks("Compare with saved");
    user.sees_all(&["Cannot compare", "Edited 100 %"]);
}

#[test]
fn battles_that_the_seed_does_not_change_count_once() {
    let mut user = at_the_pane(&ROCKS.replace("scatter: 20", "scatter: 0"));
    user.sets("Timeout", "seconds", "0.1");
    user.types("Seeds", "6");
    user.clicks("Compare with saved");
    user.sees_all(&[
        "The seed does not change this battle, so the 6 seeds count as one.",
        "Wins: the difference could be chance. Better on 1 seed, worse on 0 (p = 1.000).",
        "Saved 1.0 (one battle)",
    ]);
}

#[test]
fn long_comparison_shows_its_progress_and_can_be_cancelled() {
    let mut user = at_the_pane(&ROCKS.replace("seconds: 8", "seconds: 3000"));
    user.sets("Timeout", "seconds", "0.1");
    user.types("Seeds", "1000");
    user.clicks("Compare with saved");
    user.sees("of 2000 battles");
    user.clicks("Cancel");
    user.sees_no("of 2000 battles");
    user.find("Compare with saved");
}
