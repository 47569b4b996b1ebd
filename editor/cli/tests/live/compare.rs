//! The Compare pane.

use egui_kittest::kittest::NodeT;

use crate::driver::User;

/// Both teams fly one tree at a rock of their own, and crash unless they give up in time. A tie is no win.
pub(crate) const PILOT: &str =
    "Tree(root: Sequence([ForceSuccess(Timeout(seconds: 60, child: Drift)), Stop]))";
pub(crate) const ROCKS: &str = r#"Scenario(seed: 3, step: 0.05, seconds: 8,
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
fn edit_is_run_by_one_side_against_the_saved_tree_and_any_seed_opens() {
    let mut user = at_the_pane(ROCKS);
    user.clicks("Compare with saved");
    user.sees("Cannot compare: neither skirmish nor any tree that blue runs in it has changed");
    user.sets("Timeout", "seconds", "0.1");
    user.types("Seeds", "6");
    user.clicks("Compare with saved");
    user.sees_all(&[
        "blue.won: better, beyond chance. Better on 6 seeds, worse on 0 (p = 0.031).",
        "blue.won, saved: 0 % (0 to 39)",
        "blue.won, edited: 100 % (61 to 100)",
        "blue.destroyed: better, beyond chance",
    ]);
    user.clicks("Seed 5, edited: blue.won yes");
    user.sees("Only blue has the edits. The scenario is over");
    user.sees_node("Stop", "running");
    user.clicks("Seed 4, saved: blue.destroyed 1");
    user.sees("All as saved. The scenario is over");
    user.until("seed 4", |user| {
        (user.find("Seed").accesskit_node().numeric_value() == Some(4.0)).then_some(())
    });
    user.clicks("Restart");
    user.sees_no("All as saved");
    user.sets("Timeout", "seconds", "0.2");
    user.sees("The files have changed since this result");
    user.sets("Timeout", "seconds", "0.1");
    user.sees_no("The files have changed");
    user.clicks("Save");
    user.clicks("Compare with saved");
    user.sees_all(&["Cannot compare", "blue.won, edited: 100 %"]);
}

#[test]
fn each_result_records_what_was_compared_and_can_be_reopened() {
    let mut user = at_the_pane(ROCKS);
    user.sets("Timeout", "seconds", "0.1");
    user.types("Seeds", "2");
    user.clicks("Compare with saved");
    user.sees_all(&["pilot.ron", &format!("1 - {PILOT}"), &format!("1 + {}", PILOT.replace("60", "0.1"))]);

    user.sets("Timeout", "seconds", "0.2");
    user.chooses("Side", "red");
    user.clicks("Compare with saved");
    user.sees_all(&["red.won, edited: 100 %", &format!("1 + {}", PILOT.replace("60", "0.2"))]);
    user.sees_no("blue.won, ");

    user.chooses("Results", "1. Edits to pilot, in skirmish, for blue, seeds 3 to 4");
    user.sees_all(&["blue.won, edited: 100 %", "The files have changed since this result"]);
    user.sees(&format!("1 + {}", PILOT.replace("60", "0.1")));
}

#[test]
fn metrics_can_be_chosen_before_a_comparison_and_after_it() {
    let mut user = at_the_pane(ROCKS);
    user.sets("Timeout", "seconds", "0.1");
    user.types("Seeds", "2");
    user.clicks("Metrics");
    user.clicks("blue.alive");
    user.clicks("blue.won");
    user.clicks("Metrics");
    user.clicks("Compare with saved");
    user.sees("blue.alive, edited: 1.0");
    user.sees_no("blue.won, ");
    user.clicks("Metrics");
    user.clicks("shots");
    user.sees("shots: the same on every seed.");
}

#[test]
fn runs_that_the_seed_does_not_change_count_once() {
    let mut user = at_the_pane(&ROCKS.replace("scatter: 20", "scatter: 0"));
    user.sets("Timeout", "seconds", "0.1");
    user.types("Seeds", "6");
    user.clicks("Compare with saved");
    user.sees_all(&[
        "The seed does not change this run, so the 6 seeds count as one.",
        "blue.won: the difference could be chance. Better on 1 seed, worse on 0 (p = 1.000).",
        "blue.destroyed, saved: 1.00 (one run)",
    ]);
}

#[test]
fn long_comparison_shows_its_progress_and_can_be_cancelled() {
    let mut user = at_the_pane(&ROCKS.replace("seconds: 8", "seconds: 3000"));
    user.sets("Timeout", "seconds", "0.1");
    user.types("Seeds", "1000");
    user.clicks("Compare with saved");
    user.sees("of 2000 runs");
    user.clicks("Cancel");
    user.sees_no("of 2000 runs");
    user.find("Compare with saved");
}
