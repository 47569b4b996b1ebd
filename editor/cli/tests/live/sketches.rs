//! A tree with no game: a new game, sketches, Try it, and the manifest that comes later. Also forces and facts.

use egui::{Event, Key, Modifiers};

use egui_kittest::kittest::NodeT;

use crate::driver::{PATROL, SENTRY, User};

const NO_NODES: (&str, &str) = ("nodes", "Manifest(version: 3, nodes: [])");
const SHOP: &str = r#"Tree(root: ReactiveFallback([
    While(when: "!is_open", child: Doze),
    On(event: "customer", child: Sequence([Greet, Sell(price: 3)])),
    While(when: "stock < 2", child: Restock),
    Sweep,
]))"#;

impl User {
    fn sketches(&mut self, typed: &str, choice: &str) {
        self.clicks("Add node");
        self.harness.event(Event::Text(typed.to_owned()));
        self.clicks(&format!("Choose Sketch {choice}"));
    }

    fn trying_the_shop() -> Self {
        let mut user = Self::opening(&[NO_NODES, ("shop", SHOP)]);
        user.clicks("Problems");
        user.clicks("Sketch them all");
        user.sees("No problems");
        user.clicks("Try it");
        user.sees_node("Doze", "running");
        user
    }
}

#[test]
fn empty_folder_asks_and_starts_a_game_with_no_ships() {
    let mut user = User::opening(&[]);
    user.types("First tree", "shop");
    user.sees("Idle node");
    let names = Vec::from_iter(user.harness.state().sources().iter().map(|file| file.name().to_owned()));
    assert_eq!(names, ["nodes", "shop"]);
    assert!(user.folder.path().join("nodes.ron").exists() && !user.texts().contains(&"Restart".to_owned()));

    user.sketches("sell(price: 3)", "Sell as an action");
    user.sees_node("Sell", "a sketch");
    user.types("New setting", "haggles: true");
    assert!(
        user.text_of("sketches").contains(r#"name: "haggles", doc: "", takes: Input(Bool), default: "true""#)
    );
    user.sees("No problems");
    user.harness.ctx.memory_mut(egui::Memory::stop_text_input);
    user.harness.run_steps(2);
    (0..2).for_each(|_| user.presses(Modifiers::COMMAND, Key::Z));
    assert!(!user.harness.state().has_unsaved_edits(), "the node and its sketch are one step");
}

#[test]
fn tree_is_played_by_hand_rewound_and_kept_as_a_test() {
    let mut user = User::trying_the_shop();
    user.clicks("Value of is_open");
    user.sees_node("Restock", "running");
    user.types("Value of stock", "5");
    user.sees_node("Sweep", "running");
    user.clicks("Pause");
    user.clicks("Send customer");
    user.clicks("Step");
    user.sees_node("Greet", "running");
    user.clicks("Succeed Greet now");
    user.clicks("Step");
    user.sees("Greet succeeded: forced by hand");
    user.clicks("Step back");
    user.sees_node("Greet", "running");
    user.clicks("Step");
    user.sees_node("Sell", "running");

    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::T);
    user.sees("1 passed");
    assert!(
        user.text_of("shop_tests").contains("shop goes from Greet to Sell"),
        "{}",
        user.text_of("shop_tests")
    );
}

#[test]
fn choices_outlast_a_restart_and_each_agent_has_its_own() {
    let mut user = User::trying_the_shop();
    user.clicks("Value of is_open");
    user.clicks("Restock fails");
    user.sees_node("Sweep", "running");
    user.chooses("Number of agents", "2 agents");
    user.sees_all(&["1 in Sweep", "1 in While"]);
    user.clicks("Next agent");
    user.sees_node("Doze", "running");
    user.clicks("Stop trying");
    user.sees_no("Restart");
}

#[test]
fn manifest_from_outside_clears_the_errors_and_replaces_the_battle() {
    let mut user = User::opening(&[("shop", "Tree(root: Sell)")]);
    user.sees_all(&["1 error", "Restart"]);
    let manifest = r#"Manifest(version: 3, nodes: [Node(name: "Sell", kind: Task)])"#;
    std::fs::write(user.folder.path().join("nodes.ron"), manifest).unwrap();
    user.sees("No problems");
    user.sees_no("Restart");
    assert!(user.harness.state().sources().get("fighter").is_none());
}

#[test]
fn deleting_an_edited_stock_tree_says_that_the_built_in_one_runs() {
    let mut user =
        User::opening(&[("sentry", SENTRY), ("skirmish", PATROL), ("kamikaze", "Tree(root: Idle)")]);
    user.sees("Restart");
    std::fs::remove_file(user.folder.path().join("kamikaze.ron")).unwrap();
    user.sees("Deleted on disk, so the built-in one now runs: kamikaze.ron");
}

#[test]
fn node_of_a_battle_is_forced_and_that_is_replayed() {
    let mut user = User::after_patrol();
    user.goes_to(5.0);
    user.find("FuelBelow node").click_secondary();
    let submenu = user.sees("Force for this agent");
    user.clicks(&submenu);
    user.clicks("Always succeed");
    user.sees("Forcing FuelBelow to succeed");
    user.clicks("Play");
    user.sees("The scenario is over");
    user.goes_to(15.0);
    user.sees_node("Rest", "running");
    user.clicks("Stop forcing FuelBelow");
    user.clicks("Step");
    user.sees_node("FlyToGoal", "running");
}

#[test]
fn facts_that_the_tree_never_reads_have_values_units_and_docs() {
    let mut user = User::after_patrol();
    user.clicks("Vars");
    user.types("Search vars, events and facts", "last hit");
    user.sees_all(&["since_hit", "inf s", "How long ago an enemy last hit it"]);
    user.sees_no("missile_in");
}

#[test]
fn why_names_entities_and_gives_the_values_for_a_node_that_is_not_reached() {
    let tree = r#"Tree(root: ReactiveFallback([While(when: "distance_to(nearest_enemy) < 5", child: Idle(name: "Duck")), FlyToGoal]))"#;

    let mut user = User::opening(&[("sentry", tree), ("skirmish", PATROL)]);
    user.sees("The scenario is over");
    user.clicks("Duck node");
    let line =
        user.sees("Duck not reached: While did not tick its child; distance_to(nearest_enemy) < 5, where");
    assert!(line.contains("nearest_enemy = red bomber #2, distance_to(nearest_enemy) = "), "{line}");
}

#[test]
fn renaming_a_file_in_a_battle_halts_no_task() {
    let caller = r#"Tree(root: ReactiveFallback([Fail, Timeout(seconds: 99, child: Subtree(tree: "leg"))]))"#;
    let leg = r#"Tree(vars: {"laps": 0}, root: Sequence([Add(var: Var("laps"), amount: 1), FlyToGoal]))"#;
    let mut user = User::opening(&[("sentry", caller), ("leg", leg), ("skirmish", PATROL)]);
    user.sees("The scenario is over");
    user.opens("leg");
    user.clicks("File");
    user.clicks("Rename file…");
    user.types("File name", "cruise");
    let report = user.sees("reloaded");
    assert!(report.contains("3 agents went on, 0 tasks halted"), "{report}");
    user.clicks("Step");
    user.clicks("Vars");
    user.sees("cruise/laps");
    assert_eq!(user.find("Value of cruise/laps").accesskit_node().numeric_value(), Some(1.0));
}
