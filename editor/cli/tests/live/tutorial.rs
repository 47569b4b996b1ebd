//! The designer's tutorial, and the walk in docs/debugging.md.

use egui::{Event, Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;

use crate::driver::User;

fn ron_sample_of(page: &str) -> String {
    let page = std::fs::read_to_string(format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    page.split("```").find_map(|block| block.strip_prefix("ron\n")).unwrap().to_owned()
}

impl User {
    fn enters(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.run_steps(2);
        self.presses(Modifiers::NONE, Key::Enter);
    }

    fn adds(&mut self, node: &str) {
        self.clicks("Add node");
        self.enters(node);
    }

    fn sees_the_thief_come_and_go(&mut self) {
        self.clicks("Succeed WalkToGate now");
        self.sees_node("WalkToTower", "running");
        self.clicks("Value of sees_thief");
        self.sees_node("Chase", "running");
        self.clicks("Value of sees_thief");
    }
}

#[test]
fn designer_builds_plays_and_tests_a_guard() {
    let mut user = User::opening(&[]);
    user.types("First tree", "agent");
    for node in ["ReactiveFallback", "Sequence", "WalkToGate", "Wait", "WalkToTower"] {
        user.adds(node);
    }
    user.clicks("Try it");
    user.clicks("Succeed WalkToGate now");
    user.clicks("Succeed WalkToTower now");
    user.sees_node("WalkToGate", "running");

    user.clicks("ReactiveFallback node");
    user.adds("While");
    user.enters("sees_thief");
    user.clicks("Sketch as a fact");
    user.adds("Chase");
    user.clicks("Value of sees_thief");
    user.clicks("Chase node");
    user.sees("Chase not reached: ReactiveFallback stopped at Sequence, which is running");
    user.clicks("While node");
    user.presses(Modifiers::ALT, Key::ArrowUp);
    user.sees_node("Chase", "running");

    user.clicks("Value of sees_thief");
    user.sees_the_thief_come_and_go();
    user.sees_node("WalkToGate", "running");
    user.clicks("Sequence node");
    user.find("resume");
    user.harness.get_by_role_and_label(Role::CheckBox, "resume").click();
    user.sees_the_thief_come_and_go();
    user.sees_node("WalkToTower", "running");

    user.clicks("Value of sees_thief");
    user.sees_node("Chase", "running");
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::T);
    user.sees("1 passed");
    assert_eq!(user.text_of("agent"), ron_sample_of("tutorial-designer.md"));
}

#[test]
fn fighter_that_chases_the_bait_is_explained_and_cured() {
    let mut user = User::opening(&[("bait", &ron_sample_of("debugging.md"))]);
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
