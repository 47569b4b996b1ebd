//! Pausing on what happens to a node.

use crate::driver::{SENTRY, User};

#[test]
fn breakpoint_for_any_agent_survives_a_reload_and_a_rewind_and_selects_its_ship() {
    let mut user = User::after_patrol();
    user.toggles_breakpoint("Rest", "any", "start");
    user.sees_node("Rest", "has a breakpoint");
    let edited = format!("// Moves every node.\n{}", SENTRY.replace("0.1", "0.48"));
    std::fs::write(user.folder.path().join("sentry.ron"), edited).unwrap();
    user.sees("reloaded sentry");
    user.clicks("Next agent");
    user.sees("Fuel 9");
    user.goes_to(1.0);
    user.sees_node("Rest", "has a breakpoint");
    user.clicks("Go on from here");
    user.sees("paused at a breakpoint: Rest started in blue fighter #0");
    user.sees("FuelBelow succeeded: fuel 0.480 is below 0.48");
    user.clicks("Breakpoints (1)");
    user.sees("Idle (sentry.ron:5) on start, for any agent");
    user.clicks("Clear breakpoint");
    user.sees("Right-click a node");
}

#[test]
fn breakpoint_for_one_agent_ignores_the_others() {
    let mut user = User::after_patrol();
    user.toggles_breakpoint("FlyToGoal", "this", "halt");
    user.clicks("Next agent");
    user.sees("Fuel 9");
    user.goes_to(18.0);
    user.clicks("Drain");
    user.sees_no("in the past");
    user.clicks("Play");
    user.sees("The scenario is over");
    user.clicks("Previous agent");
    user.clicks("Drain");
    user.clicks("Play");
    user.sees("paused at a breakpoint: FlyToGoal was halted in blue fighter #0");
    user.sees_time(20.05);
}

#[test]
fn success_and_failure_each_pause() {
    let mut user = User::after_patrol();
    user.toggles_breakpoint("FuelBelow", "this", "failure");
    user.clicks("Play");
    user.sees("FuelBelow failed in blue fighter #0");
    user.toggles_breakpoint("FuelBelow", "this", "success");
    user.clicks("Drain");
    user.clicks("Play");
    user.sees("FuelBelow succeeded in blue fighter #0");
    user.sees_time(20.1);
}

#[test]
fn branch_that_is_checked_on_every_tick_pauses_only_as_it_begins_to_run() {
    let mut user = User::after_patrol();
    user.toggles_breakpoint("Tired", "this", "run");
    user.goes_to(18.0);
    user.goes_on_to_the_end();
    user.goes_to(18.0);
    user.clicks("Drain");
    user.sees_no("in the past");
    user.clicks("Play");
    user.sees("paused at a breakpoint: Tired began to run in blue fighter #0");
    user.sees_time(18.05);
    user.clicks("Play");
    user.sees("The scenario is over");
}
