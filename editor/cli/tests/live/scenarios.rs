//! Giving ships a tree, and the inspector of a scenario.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;

use crate::driver::User;

const FLEETS: &str = r#"Scenario(
    seconds: 1,
    ships: [
        Ship(team: "blue", class: "bomber", tree: "old", at: (0, 0, -200)), // The scout.
        Ship(name: "base", team: "blue", class: "carrier", at: (-900, 0, 0)),
    ],
    squadrons: [
        Squadron(team: "blue", class: "fighter", tree: "old", at: (0, 0, 0), flight_size: 3),
        Squadron(team: "red", class: "fighter", tree: "old", at: (900, 0, 0), flight_size: 2),
    ],
)"#;

fn editing(file: &str) -> User {
    let trees = [("old", "Tree(root: Idle)"), ("bold", r#"Tree(root: Idle(name: "Dare"))"#)];
    let mut user = User::opening(&[trees[0], trees[1], ("skirmish", FLEETS)]);
    user.sees("The scenario is over");
    user.opens(file);
    user
}

#[test]
fn tree_is_flown_on_a_team_in_one_step_that_can_be_undone() {
    let mut user = editing("old");
    assert!(!user.texts().contains(&"Run this tree".to_owned()));
    user.opens("bold");
    user.clicks("Run this tree");
    user.clicks("All blue drones");
    user.sees("4 in Dare");
    user.sees_no("restart to run it");
    assert_eq!(user.text_of("skirmish"), FLEETS.replacen(r#""old""#, r#""bold""#, 2));
    user.sees_no("Run this tree");
    user.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    user.harness.run_steps(2);
    assert_eq!(user.text_of("skirmish"), FLEETS);
}

#[test]
fn tree_is_flown_on_one_member_and_then_on_its_squadron() {
    let mut user = editing("bold");
    user.clicks("Agents");
    user.find("blue fighter #3: runs old, 100 % health").click_secondary();
    user.clicks("Only blue fighter #3");
    user.sees("1 in Dare");
    assert!(
        user.text_of("skirmish")
            .contains(r#"flight_size: 3, mix: [Mix(members: [1], class: "fighter", tree: "bold")])"#)
    );
    user.find("blue fighter #3: runs bold, 100 % health").click_secondary();
    user.clicks("Its squadron");
    user.sees("3 in Dare");
    user.sees("blue bomber #0: runs old");
}

#[test]
fn tree_is_not_given_to_ships_that_the_text_has_since_moved() {
    let mut user = editing("bold");
    let moved = FLEETS.replace("flight_size: 3", "flight_size: 4");
    std::fs::write(user.folder.path().join("skirmish.ron"), &moved).unwrap();
    user.sees("the scenario has changed");
    user.clicks("Run this tree");
    user.clicks("All blue drones");
    user.sees("skirmish.ron has changed since it was started. Restart it first.");
    assert_eq!(user.text_of("skirmish"), moved);
}

#[test]
fn inspector_changes_only_the_bytes_of_a_value_and_flies_the_result() {
    let mut user = editing("skirmish");
    user.types("seconds", "2");
    user.clicks("red, fighter, old");
    user.types("flight_size", "0");
    user.sees("It must be from 1 to 1000");
    user.types("flight_size", "4");
    user.chooses("tree", "bold");
    user.chooses("class", "scrambler");
    let expected = FLEETS.replace("seconds: 1", "seconds: 2").replace(
        r#""fighter", tree: "old", at: (900, 0, 0), flight_size: 2"#,
        r#""scrambler", tree: "bold", at: (900, 0, 0), flight_size: 4"#,
    );
    assert_eq!(user.text_of("skirmish"), expected);
    user.clicks("Run it");
    user.sees("red: 4 flying");
}

#[test]
fn inspector_adds_and_removes_records_and_fields() {
    let mut user = editing("skirmish");
    // The whole form must be in view, as only what is on the screen can be clicked.
    user.harness.set_size(egui::vec2(1600.0, 1600.0));
    user.clicks("Add to swarms");
    user.clicks("Add a field");
    user.clicks("mission");
    let text = user.text_of("skirmish");
    let swarm = r#"Swarm(team: "blue", class: "fighter", tree: "old", at: (0, 0, 0), count: 1, radius: 1, mission: "base"),"#;
    assert!(text.contains(&format!("    swarms: [\n        {swarm}\n    ],\n")), "{text}");
    user.clicks("Reset mission");
    assert!(!user.text_of("skirmish").contains("mission"));
    user.clicks("Remove swarms 1");
    assert!(!user.text_of("skirmish").contains("Swarm("));
    assert!(user.text_of("skirmish").contains("// The scout."));
}

#[test]
fn inspector_sets_flat_groups_and_allies() {
    let mut user = editing("skirmish");
    user.harness.get_by_role_and_label(Role::CheckBox, "flat").click();
    user.sees("the scenario has changed");
    user.chooses("groups", "Squadron");
    user.clicks("Add to allies");
    for (field, team) in [("allies 1 1", "blue"), ("allies 1 2", "red")] {
        user.clicks("Add to allies 1");
        user.chooses(field, team);
    }
    user.sees("No problems");
    let text = user.text_of("skirmish");
    for field in ["flat: true", "groups: Squadron", r#"["blue", "red"]"#] {
        assert!(text.contains(field), "{text}");
    }
}

#[test]
fn tree_with_errors_is_refused_and_its_old_text_does_not_run() {
    let mut user = editing("bold");
    std::fs::write(user.folder.path().join("bold.ron"), "Tree(root: Dare)").unwrap();
    user.sees("1 error");
    user.clicks("Run this tree");
    user.clicks("All blue drones");
    user.sees("bold cannot run: unknown node");
    assert_eq!(user.text_of("skirmish"), FLEETS);
}
