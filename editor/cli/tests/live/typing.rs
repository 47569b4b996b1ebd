//! Typing beside a battle.

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::driver::{PATROL, SENTRY, User};

#[test]
fn every_key_lands_in_the_seed_and_the_vars_while_problems_come_and_go() {
    let mut user = User::after_patrol();
    user.clicks("Vars");
    let fields =
        [("Value of laps", "0,75", "0.75"), ("Value of mood", "a, b", "a, b"), ("Seed", "41", "seed 41")];
    let mut changes =
        [("Tree(", "1 error, 4 warnings"), ("Tree(root: Idle)", "4 warnings")].into_iter().cycle();
    for (label, typed, shown) in fields {
        user.focuses(label);
        for (letter, (text, summary)) in typed.chars().zip(&mut changes) {
            std::fs::write(user.folder.path().join("other.ron"), text).unwrap();
            user.until(summary, |user| user.harness.query_by_label(summary).map(drop));
            user.harness.event(Event::Text(letter.into()));
            user.harness.step();
        }
        user.harness.key_press(Key::Enter);
        user.harness.run_steps(2);
        user.until(shown, |user| user.harness.get_by_label(label).value().filter(|value| value == shown));
    }
}

#[test]
fn a_breakpoint_in_another_file_waits_for_the_typing() {
    let mut user = User::opening(&[("sentry", SENTRY), ("skirmish", PATROL), ("notes", "Tests() //")]);
    user.sees("The scenario is over");
    user.toggles_breakpoint("FuelBelow", "this", "failure");
    user.clicks("Files");
    user.clicks("Open notes");
    user.focuses("Source text");
    user.harness.key_press_modifiers(Modifiers::COMMAND, Key::End);
    user.harness.key_press(Key::F5);
    user.sees("paused at a breakpoint");
    for letter in " wax".chars() {
        user.harness.event(Event::Text(letter.into()));
        user.harness.step();
    }
    assert_eq!(user.text_of("notes"), "Tests() // wax");
    user.harness.key_press(Key::Escape);
    user.sees_node("FuelBelow", "has a breakpoint");
}
