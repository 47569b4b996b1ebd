//! The walk in docs/debugging.md, with the scenario that it prints.

use crate::driver::User;

#[test]
fn fighter_that_chases_the_bait_is_explained_and_cured() {
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/debugging.md")).unwrap();
    let scenario = page.split("```").find_map(|block| block.strip_prefix("ron")).unwrap();
    let mut user = User::opening(&[("bait", scenario)]);
    user.scenario_seconds = 40.0;
    user.sees_all(&["The scenario is over", "Ammo 200 + 2"]);
    user.goes_to(5.0);
    let kept = user.sees("KeepTarget succeeded: #1 scores 0.56, which is at least 0.15");
    user.clicks(&kept);
    user.clicks("PickBestTarget node");
    user.sees("not reached: Choose a target stopped at KeepTarget, which succeeded");
    user.clicks("Previous change");
    user.sees_time(0.05);
    user.sees("best");

    user.goes_to(5.0);
    user.sets("KeepTarget", "at_least", "0.6");
    user.clicks("Go on from here");
    user.sees_all(&["Chase running: #2", "Ammo 19"]);
}
