//! Going back, and on from there.

use crate::driver::User;

#[test]
fn going_on_after_an_edit_ends_differently_and_without_one_ends_alike() {
    let mut user = User::after_patrol();
    let unbroken = user.hash();
    user.goes_to(7.0);
    assert_ne!(user.hash(), unbroken);
    assert_eq!(user.goes_on_to_the_end(), unbroken);
    user.sees_node("FlyToGoal", "running");

    user.goes_to(7.0);
    let before_the_edit = user.hash();
    user.sets("FuelBelow", "fraction", "0.6");
    user.sees("changed sentry: go on to run it from here");
    assert_eq!(user.hash(), before_the_edit);
    assert_ne!(user.goes_on_to_the_end(), unbroken);
    user.sees_node("Rest", "running");

    user.goes_to(9.0);
    user.sees("ghost");
    user.goes_to(6.0);
    user.sees("is not below 0.10");
}

#[test]
fn reloads_var_edits_and_buttons_replay_as_they_happened() {
    let mut user = User::after_patrol();
    user.goes_to(3.0);
    user.clicks("Vars");
    user.clicks("Value of alarm");
    user.sees_no("in the past");
    user.clicks("Play");
    user.sees("The scenario is over");
    user.goes_to(8.0);
    user.clicks("Drain");
    user.sees_no("in the past");
    user.clicks("Play");
    user.sees("The scenario is over");
    user.goes_to(13.0);
    user.sets("FuelBelow", "fraction", "0.01");
    let end = user.goes_on_to_the_end();

    for (seconds, task) in [(2.0, "FlyToGoal"), (15.0, "Hide"), (10.0, "Rest"), (5.0, "Hide")] {
        user.goes_to(seconds);
        user.sees_node(task, "running");
    }
    user.goes_to(1.0);
    user.clicks("Replay");
    user.sees("The scenario is over");
    assert_eq!(user.hash(), end);
}

#[test]
fn ship_selected_late_has_its_whole_history() {
    let mut user = User::after_patrol();
    user.clicks("Next agent");
    user.sees("Fuel 9");
    user.goes_to(4.0);
    user.clicks("Drain");
    user.sees_no("in the past");
    user.clicks("Play");
    user.sees("The scenario is over");
    user.clicks("Previous agent");
    user.sees_node("FlyToGoal", "running");
    user.clicks("Next agent");
    user.sees_node("Rest", "running");
    // The history comes in the background, and until then the jump goes to the start.
    user.until("the change of task", |user| {
        user.clicks("Previous change");
        let past = user.sees("in the past");
        user.clicks("Latest");
        user.sees("The scenario is over");
        (past == "15.95 s in the past").then_some(())
    });
    user.goes_to(1.0);
    user.clicks("Next change");
    user.sees_time(4.05);
    user.clicks("Step back");
    user.sees_node("FlyToGoal", "running");
}

#[test]
fn a_moment_before_an_edit_says_so_and_is_not_kept_as_a_test() {
    let mut user = User::after_patrol();
    user.goes_to(15.0);
    user.sets("FuelBelow", "fraction", "0.9");
    user.sees("This moment ran an earlier text");
    user.harness.key_press_modifiers(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, egui::Key::T);
    user.sees("This moment ran another text of sentry");
    user.goes_on_to_the_end();
    user.sees_no("This moment ran an earlier text");
}
