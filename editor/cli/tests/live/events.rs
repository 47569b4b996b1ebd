//! Events, lists and shared vars in a battle.

use egui_kittest::kittest::Queryable;

use crate::driver::{PATROL, User};

const LISTENER: &str = r#"Tree(
    vars: { "foe": NoEntity, "stops": [1, 2], "mood": OneOf(["calm", "cross"]) },
    shared: { "alert": false },
    root: ReactiveFallback([
        While(when: "alert", child: Idle(name: "Hide")),
        While(when: "count(stops) == 3 && stops[2] == 7", child: Idle(name: "Tour")),
        While(when: "mood == 'cross'", child: Idle(name: "Sulk")),
        On(name: "Stung", event: "hit", into: Var("foe"), child: Idle(name: "Flinch")),
        FlyToGoal,
    ]),
)"#;

fn listening() -> User {
    let mut user = User::opening(&[("sentry", LISTENER), ("skirmish", PATROL)]);
    user.sees("The scenario is over");
    user
}

#[test]
fn sent_event_is_taken_marked_on_the_timeline_and_replayed() {
    let mut user = listening();
    let unbroken = user.hash();
    assert!(!user.texts().contains(&"taken".to_owned()));
    user.goes_to(15.0);
    user.clicks("Vars");
    user.types("Value of the event hit", "2");
    user.clicks("Send hit");
    user.sees("sent hit with Entity(2)");
    user.clicks("Why");
    user.clicks("Step");
    user.sees_all(&["The event hit with red bomber #2 was taken by Stung", "Flinch running"]);
    user.find("event arrived");
    user.find("taken");
    user.clicks("Play");
    user.sees("The scenario is over");
    let end = user.hash();
    assert_ne!(end, unbroken);

    user.goes_to(14.0);
    user.sees_node("FlyToGoal", "running");
    user.clicks("Replay");
    user.sees("The scenario is over");
    assert_eq!(user.hash(), end);
}

#[test]
fn event_that_no_node_takes_is_seen_to_expire() {
    let mut user = listening();
    user.clicks("Vars");
    user.clicks("Value of alert");
    user.clicks("Send hit");
    user.clicks("Step");
    user.clicks("Step");
    user.find("expired");
}

#[test]
fn words_lists_and_shared_vars_are_edited_while_paused() {
    let mut user = listening();
    user.clicks("Vars");
    user.clicks("Value of mood");
    user.clicks("cross");
    user.clicks("Step");
    user.sees_node("Sulk", "running");

    user.clicks("stops: 2 items");
    user.clicks("Add an item to stops");
    user.types("Value of stops[2]", "7");
    user.until("the new item", |user| {
        user.harness.get_by_label("Value of stops[2]").value().filter(|item| item.starts_with('7'))
    });
    user.clicks("Step");
    user.sees_node("Tour", "running");
    user.clicks("Remove stops[0]");
    user.clicks("stops: 2 items");

    user.sees("SHARED WITH ITS GROUP");
    user.clicks("Value of alert");
    user.clicks("Step");
    user.sees_node("Hide", "running");
    // Each team is a group, so only the two blue ships hide.
    user.sees("2 in While");
    user.sees("1 in FlyToGoal");
}
