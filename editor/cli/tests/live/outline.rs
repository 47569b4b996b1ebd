//! The outline beside a running game.

use crate::driver::User;

#[test]
fn outline_opens_the_way_to_what_is_running() {
    let mut user = User::after_patrol();
    user.harness.key_press(egui::Key::O);
    user.find("FlyToGoal in the outline, running");
    user.clicks("Drain");
    user.clicks("Play");
    user.find("Rest in the outline, running");
    user.find("FlyToGoal in the outline");
}
