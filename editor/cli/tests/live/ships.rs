//! Orders, losses and the list of ships.

use egui::{Event, Modifiers, PointerButton, vec2};

use crate::driver::User;

const HUNT: &str = r#"Scenario(seconds: 20, ships: [
    Ship(name: "prey", team: "red", class: "fighter", tree: "idler", at: (0, 0, 0), structure: 0.05),
    Ship(team: "red", class: "bomber", tree: "idler", at: (0, 0, 4000)),
    Ship(team: "blue", class: "fighter", tree: "fighter", at: (-900, 0, 0), speed: 60, mission: "prey", missiles: 0),
])"#;

fn flown(scenario: &str) -> User {
    let mut user = User::opening(&[("idler", "Tree(root: Idle)"), ("skirmish", scenario)]);
    user.sees("The scenario is over");
    user
}

#[test]
fn lost_ship_stays_selected_and_says_who_killed_it_with_what_and_when() {
    let mut user = flown(HUNT);
    user.sees_all(&["prey (destroyed)", "destroyed here"]);
    user.find("destroyed");
    let told = user.sees("Destroyed at ");
    let (when, cause) = told["Destroyed at ".len()..].split_once(" s ").unwrap();
    assert_eq!(cause, "by a shot from blue fighter #2.");
    user.clicks("Go to the seconds before");
    user.sees_time(when.parse::<f64>().unwrap() - 3.0);
    user.sees_all(&["Later: destroyed at ", "Idle running"]);
}

#[test]
fn click_on_a_lost_ship_in_the_list_goes_to_before_its_end_which_a_new_future_forgets() {
    let mut user = flown(HUNT);
    user.clicks("Agents");
    user.clicks("red bomber #1: runs idler, 100 % health");
    user.find("red bomber #1");
    let row = user.sees("prey: destroyed at ");
    assert!(row.ends_with(" s by a shot from blue fighter #2"), "{row}");
    user.clicks(&row);
    user.sees("in the past");
    user.find("prey");
    user.sees("Structure 5 %");

    user.goes_to(0.05);
    let hunter = user.sees("blue fighter #2: runs fighter");
    user.clicks(&hunter);
    user.find("blue fighter #2");
    user.clicks("Empty");
    user.sees("prey: runs idler, 5 % health");
}

const PARADE: &str = r#"Scenario(seconds: 20, ships: [
    Ship(team: "blue", class: "fighter", tree: "fighter", at: (0, 0, 0), stance: Defensive),
    Ship(team: "blue", class: "fighter", tree: "fighter", at: (0, 0, 900)),
    Ship(team: "red", class: "bomber", tree: "idler", at: (6000, 0, 0)),
])"#;

fn parade() -> User {
    let mut user = flown(PARADE);
    user.goes_to(12.0);
    user
}

#[test]
fn order_to_a_point_is_obeyed_and_replayed() {
    let mut user = parade();
    let view = user.find("World").rect();
    let spot = view.center() + vec2(120.0, 40.0);
    user.presses_at(spot, PointerButton::Secondary);
    user.clicks("Go here");
    let told = user.sees("ordered blue fighter #0 to go to (");
    assert!(told.contains(", 0, "), "level with the ship: {told}");
    assert!(user.find("goal").rect().center().distance(spot) < 40.0);
    user.clicks("Play");
    user.sees("The scenario is over");
    let end = user.hash();
    user.goes_to(11.0);
    user.clicks("Replay");
    user.sees("The scenario is over");
    assert_eq!(user.hash(), end);

    user.goes_to(11.0);
    assert_ne!(user.goes_on_to_the_end(), end, "a new future has no order");
}

#[test]
fn ships_are_picked_one_by_one_or_in_a_box_and_sent_onto_a_target() {
    let mut user = parade();
    user.clicks("Show everything");
    user.harness.run_steps(8);
    user.find("blue fighter #1 in view").click_modifiers(Modifiers::SHIFT);
    user.sees("2 agents selected");
    user.find("blue fighter #1 in view").click_modifiers(Modifiers::COMMAND);
    user.sees_no("agents selected");

    let view = user.find("World").rect().shrink(4.0);
    let (button, modifiers) = (PointerButton::Primary, Modifiers::COMMAND);
    user.harness.hover_at(view.min);
    user.harness.event(Event::ModifiersChanged(modifiers));
    user.harness.event(Event::PointerButton { pos: view.min, button, pressed: true, modifiers });
    [view.center(), view.max].into_iter().for_each(|at| user.harness.hover_at(at));
    user.harness.event(Event::PointerButton { pos: view.max, button, pressed: false, modifiers });
    user.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    user.sees("2 agents selected");

    user.find("red bomber #2 in view").click_secondary();
    user.clicks("Attack red bomber #2");
    user.sees("ordered 2 ships to attack red bomber #2");
    user.clicks("Step");
    user.sees("mission #2");
    user.clicks("Next agent");
    user.find("blue fighter #1");
    user.sees_all(&["mission #2", "Mission"]);
}

#[test]
fn turrets_fire_is_their_ships_and_they_are_named_as_killers() {
    let mut user = flown(
        r#"Scenario(seconds: 20, ships: [
            Ship(team: "blue", class: "mothership", tree: "capital", at: (0, 0, 0)),
            Ship(team: "red", class: "bomber", at: (0, 350, 0), structure: 0.05),
        ])"#,
    );
    user.find("fired");
    user.clicks("Agents");
    user.sees("by a shot from a turret of blue mothership #0");
}

#[test]
fn rearmed_ship_is_seen_to_launch() {
    let mut user = flown(
        r#"Scenario(seconds: 20, classes: [Class(name: "carrier", rearm: 1)], ships: [
            Ship(team: "a", class: "carrier", at: (0, 0, 0), speed: 5),
            Ship(team: "a", class: "fighter", tree: "fighter", at: (100, 400, 0), goal: (900, 500, 0), fuel: 0.05),
        ])"#,
    );
    user.find("launched");
    user.find("a fighter #1 in view");
    user.until("the launch", |user| {
        user.clicks("Previous change");
        user.texts().contains(&"launched".to_owned()).then_some(())
    });
}
