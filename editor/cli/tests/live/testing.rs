//! The Tests pane, and tests that are made from a battle.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::driver::{PATROL, SENTRY, User};

const TESTS: &str = r#"Tests(
    traces: [Trace(name: "it hides", tree: "sentry", steps: [At(set: {"alarm": true}, running: ["Hide"])])],
    battles: [Battle(name: "none crash", scenario: "skirmish", seconds: 1, expect: {"crashed": (at_most: 0)})],
)"#;

/// The tests replace the stock ones.
fn with_tests(tests: &str) -> User {
    User::opening(&[("sentry", SENTRY), ("skirmish", PATROL), ("tree_tests", tests)])
}

fn open_pane(user: &mut User) {
    user.clicks("View");
    let entry = user.sees("Tree tests");
    user.clicks(&entry);
}

fn is_shaded(user: &User, node: &str) -> bool {
    user.harness.get_by_label(&format!("{node} node")).value().unwrap().contains("no test reaches it")
}

#[test]
fn edit_that_breaks_a_test_shows_in_the_pane_and_in_problems_until_undone() {
    let mut user = with_tests(TESTS);
    user.sees("The scenario is over");
    assert!(["Tests", "Compare"].iter().all(|tab| user.texts().contains(&tab.to_string())));
    open_pane(&mut user);
    user.sees_all(&["it hides: passed", "1 passed, 0 failed"]);
    user.clicks("FuelBelow node");
    user.harness.key_press(Key::W);
    user.harness.run_steps(3);
    user.harness.event(egui::Event::Text("Invert".into()));
    user.harness.run_steps(2);
    user.harness.key_press(Key::Enter);
    user.sees_all(&["it hides: failed", "tick 0: expected Hide to be running", "tick 0: Tired > Rest"]);
    user.clicks("Problems");
    user.sees("tree_tests.ron:2 the test `it hides` fails");
    user.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    user.sees_no("the test `it hides` fails");
}

#[test]
fn nodes_that_no_test_reaches_are_shaded_while_the_pane_is_open() {
    let mut user = with_tests(TESTS);
    open_pane(&mut user);
    user.sees("Tests reach 6 of 8 nodes in sentry");
    assert_eq!(["Rest", "FlyToGoal", "Hide"].map(|node| is_shaded(&user, node)), [true, true, false]);
    user.sees("none crash: not run");
    user.clicks("Run 1 scenario test");
    user.sees_all(&["none crash: passed", "Tests reach 7 of 8 nodes"]);
    assert!(is_shaded(&user, "Rest") && !is_shaded(&user, "FlyToGoal"));
    user.clicks("Hide this pane");
    assert!(!is_shaded(&user, "Rest"));
}

#[test]
fn mistake_in_a_test_is_an_error_and_its_row_leads_to_the_file() {
    let mut user = with_tests(&TESTS.replace(r#"["Hide"]"#, r#"["Hdie"]"#));
    user.sees("1 error");
    open_pane(&mut user);
    user.sees("did you mean Hide?");
    user.clicks("it hides: cannot run");
    user.sees("tree_tests tab");
}

#[test]
fn moment_becomes_a_test_that_passes_and_a_second_joins_it() {
    let mut user = with_tests(TESTS);
    user.clicks("Pause");
    user.clicks("Restart");
    user.sees_time(0.0);
    for (button, seconds) in [(None, 0.05), (Some("Drain"), 0.1), (None, 0.15)] {
        button.into_iter().for_each(|button| user.clicks(button));
        user.clicks("Step");
        user.sees_time(seconds);
    }
    open_pane(&mut user);
    user.clicks("Make a test from this moment");
    user.sees("sentry goes from FlyToGoal to Rest: passed");
    let text = |user: &User| user.harness.state().sources().get("sentry_tests").unwrap().text().to_owned();
    assert!(
        text(&user).contains(r#"At(script: { "FuelBelow": "S" }, running: ["Tired", "Rest"])"#),
        "{}",
        text(&user)
    );
    user.goes_to(0.05);
    user.clicks("Make a test from this moment");
    user.sees_all(&["sentry keeps to FlyToGoal: passed", "3 passed, 0 failed"]);
    assert_eq!(text(&user).matches("Trace(").count(), 2);
}
