//! "Try a range", from the inspector to the value that is taken.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;

use crate::compare::{PILOT, ROCKS};
use crate::driver::User;

const BEST: &str = "seconds at 0.1: blue.won 100 % (61 to 100), the best";

/// Tries three values for the timeout, of which only the first is short enough to avoid the rock.
fn after_a_range() -> User {
    let mut user = User::opening(&[("pilot", PILOT), ("skirmish", ROCKS)]);
    user.sees("The scenario is over");
    user.clicks("Timeout node");
    user.clicks("Try a range for seconds");
    for (field, text) in [("From", "0.1"), ("To", "20.1"), ("Steps", "3"), ("Seeds", "6")] {
        user.types(field, text);
    }
    user.clicks("Try the range");
    user.sees(BEST);
    user
}

fn undo(user: &mut User) {
    user.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    user.harness.run_steps(2);
}

#[test]
fn range_is_plotted_and_its_best_value_is_watched_taken_and_undone() {
    let mut user = after_a_range();
    user.sees_all(&[
        "The best is 0.1. Confirmed against the present 60 on 6 fresh seeds.",
        "seconds at 10.1: blue.won 0 % (0 to 39)",
        "seconds at 20.1: blue.won 0 % (0 to 39)",
    ]);
    user.clicks(BEST);
    user.sees("With seconds at 0.1. The scenario is over");
    user.sees_node("Stop", "running");
    assert_eq!(user.text_of("pilot"), PILOT);

    user.clicks("Take 0.1");
    assert_eq!(user.text_of("pilot"), PILOT.replace("60", "0.1"));
    user.sees("Before it became 0.1: The best is 0.1.");
    user.sees_no("The files have changed");
    undo(&mut user);
    assert_eq!(user.text_of("pilot"), PILOT);

    user.clicks("seconds at 10.1: blue.won 0 % (0 to 39)");
    user.clicks("Take 10.1");
    assert_eq!(user.text_of("pilot"), PILOT.replace("60", "10.1"));
}

#[test]
fn value_is_taken_after_other_edits_but_not_once_its_number_has_gone() {
    let mut user = after_a_range();
    user.clicks("Options for seconds");
    user.clicks("Make a new param");
    let with_param = user.text_of("pilot");
    user.clicks("Take 0.1");
    user.sees("Cannot take the value: pilot.ron has changed, and the number cannot be found in it");
    assert_eq!(user.text_of("pilot"), with_param);

    undo(&mut user);
    user.sets("Timeout", "Node name", "Patience");
    let named = user.text_of("pilot");
    assert!(named.contains("Patience"), "{named}");
    user.sees("The files have changed since this result");
    user.clicks("Take 0.1");
    assert_eq!(user.text_of("pilot"), named.replace("60", "0.1"));
}

#[test]
fn default_is_written_into_the_file_before_its_range_is_tried() {
    let mut user = User::opening(&[("pilot", PILOT), ("skirmish", &ROCKS.replace("step: 0.05, ", ""))]);
    user.sees("The scenario is over");
    user.opens("skirmish");
    user.find("step");
    user.harness.get_by_role_and_label(Role::SpinButton, "step").click_secondary();
    user.clicks("Try a range");
    assert!(user.text_of("skirmish").contains("step: "));

    for (field, text) in [("From", "0.05"), ("To", "0.04"), ("Steps", "2"), ("Seeds", "2")] {
        user.types(field, text);
    }
    user.clicks("Try the range");
    user.sees("Cannot try the range: the range 0.05..0.04 must go from low to high.");
    user.types("From", "0.02");
    user.chooses("Metric", "shots");
    user.clicks("Try the range");
    user.sees_all(&["step at 0.02: shots", "step at 0.04: shots", "this number has no effect"]);
}
