//! Explanations and vars.

use crate::driver::{PATROL, SENTRY, User};
use egui_kittest::kittest::Queryable;

#[test]
fn failed_condition_shows_the_values_of_that_tick() {
    let mut user = User::after_patrol();
    user.clicks("FuelBelow node");
    let late = user.sees("FuelBelow failed: fuel 0.4");
    user.goes_to(0.05);
    assert_eq!(user.sees("FuelBelow failed"), "FuelBelow failed: fuel 0.500 is not below 0.10");
    assert_ne!(late, user.sees("FuelBelow failed"));
    user.clicks("Rest node");
    user.sees("Rest not reached: Tired stopped at FuelBelow, which failed");
    user.clicks("Tired node");
    user.sees("Tired failed: after FuelBelow, which failed (fuel 0.500 is not below 0.10)");
}

#[test]
fn halt_names_its_cause() {
    let mut user = User::after_patrol();
    user.clicks("Drain");
    user.clicks("Step");
    user.sees("FlyToGoal halted: pre-empted by Rest in Tired");
    user.sees_node("FlyToGoal", "halted");
    let text =
        user.harness.state().sources().get("sentry").unwrap().text().replace(r#"Idle(name: "Rest")"#, "Fail");
    std::fs::write(user.folder.path().join("sentry.ron"), text).unwrap();
    user.sees("reloaded sentry: 2 agents went on, 1 task halted");
    user.clicks("Step");
    user.sees("Rest halted: a reload took it away");
}

#[test]
fn target_pick_shows_its_candidates_and_the_draw() {
    let scenario = r#"Scenario(seconds: 0.05, ships: [
        Ship(team: "blue", class: "fighter", tree: "picker", at: (0, 0, 0)),
        Ship(team: "red", class: "fighter", at: (300, 0, 0)),
        Ship(team: "red", class: "bomber", at: (-500, 0, 0)),
    ])"#;
    let mut user = User::opening(&[("picker", "Tree(root: PickWeightedTarget)"), ("skirmish", scenario)]);
    user.sees("The scenario is over");
    user.sees_all(&["PickWeightedTarget succeeded", "2 in 3", "1 in 3", ", drew "]);
}

#[test]
fn each_type_of_var_is_edited_while_paused() {
    let mut user = User::after_patrol();
    user.clicks("Vars");
    let edits = [("laps", "12"), ("mood", "cross"), ("post y", "7"), ("foe", "2")];
    let value =
        |user: &User, name: &str| user.harness.get_by_label(&format!("Value of {name}")).value().unwrap();
    for (name, text) in edits {
        user.types(&format!("Value of {name}"), text);
        user.until(name, |user| value(user, name).starts_with(text).then_some(()));
    }
    user.types("Value of foe", "nobody");
    user.types("Value of mood", &"x".repeat(31));
    user.clicks("Value of alarm");
    user.clicks("Step");
    user.sees_node("Hide", "running");
    assert!(edits.iter().all(|(name, text)| value(&user, name).starts_with(text)));
    user.clicks("Play");
    user.sees("Pause to edit them.");
}

#[test]
fn reason_for_the_running_task_leads_and_the_checks_that_failed_are_folded() {
    let mut user = User::after_patrol();
    user.clicks("Vars");
    user.clicks("Value of alarm");
    user.clicks("Why");
    user.clicks("Step");
    user.clicks("Step");
    user.sees_time(20.1);
    user.sees_all(&["In Alarmed, running Hide", "Hide running", "Compare succeeded"]);
    assert!(user.texts().iter().all(|text| !text.contains("FuelBelow failed") && !text.contains("hash")));
    user.clicks("1 check that led nowhere");
    user.sees("FuelBelow failed");
    user.clicks("since 20.05 s");
    user.sees("FlyToGoal halted: pre-empted by Hide in Alarmed");
}

#[test]
fn ship_that_thinks_at_intervals_is_explained_between_its_ticks_too() {
    let mut user =
        User::opening(&[("sentry", SENTRY), ("skirmish", &PATROL.replace("seed: 3", "think: 0.5"))]);
    user.sees("The scenario is over");
    for seconds in [7.0, 7.05] {
        user.goes_to(seconds);
        user.sees_all(&["FlyToGoal running", "since 0."]);
    }
}

#[test]
fn fault_is_in_problems_and_in_why() {
    let lost = r#"Tree(vars: {"route": [4], "next": 3}, root: If(name: "Look", when: "route[next] > 0"))"#;
    let mut user = User::opening(&[("sentry", lost), ("skirmish", PATROL)]);
    user.sees("The scenario is over");
    user.sees("Look failed: fault: the index 3 is out of range");
    user.clicks("Problems");
    let problem = user.sees("it has been met");
    assert!(problem.contains("first by blue fighter"), "{problem}");
}
