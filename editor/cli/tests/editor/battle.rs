//! Tests of the canvas beside a running battle.

use std::fs;

use egui::accesskit::Role;
use egui::{Key, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::desk::Desk;

const PILOT: &str = "Tree(root: ReactiveFallback([
    Idle(name: \"Coast\"),
    Stop(name: \"Brake\"),
]))";

const PAIR: &str = r#"Scenario(ships: [
    Ship(team: "blue", class: "fighter", tree: "pilot", at: (0, 0, 0), heading: (1, 0, 0), speed: 60),
    Ship(team: "blue", class: "fighter", tree: "pilot", at: (0, 0, 900), heading: (1, 0, 0), speed: 60),
])"#;

/// Opens a battle of two ships that run the tree `pilot`.
fn pair() -> Desk {
    Desk::new(|folder, options| {
        fs::write(folder.join("pilot.ron"), PILOT).unwrap();
        fs::write(folder.join("skirmish.ron"), PAIR).unwrap();
        options.path = Some(folder.to_owned());
    })
}

#[test]
fn dragging_a_branch_changes_what_the_running_ships_do() {
    let mut desk = pair();
    desk.wait_for(|desk| desk.has("2 in Coast") && desk.state_of("Brake").starts_with("never reached"));
    assert_eq!(desk.state_of("Coast"), "running");
    desk.drag_to_card("Brake node", "Coast", 0.1);
    desk.wait_for(|desk| desk.says("reloaded pilot"));
    desk.wait_for(|desk| desk.has("2 in Brake") && !desk.has("2 in Coast"));
    assert!(desk.state_of("Brake").starts_with("running"));
    assert_eq!(desk.on_disk("pilot"), PILOT, "nothing was saved");
}

#[test]
fn a_change_on_disk_reaches_the_battle_unless_it_has_errors() {
    let mut desk = pair();
    fs::write(desk.path("pilot"), PILOT.replace("    Idle", "    Wiat,\n    Idle")).unwrap();
    desk.wait_for(|desk| desk.says("held back pilot"));
    assert!(desk.has("2 in Coast"), "the cards are matched to the tree that still runs");
    fs::write(desk.path("pilot"), PILOT).unwrap();
    desk.wait_for(|desk| !desk.has("Wiat node") && !desk.says("held back"));
    fs::write(desk.path("pilot"), "Tree(root: Stop)").unwrap();
    desk.wait_for(|desk| desk.has("2 in Stop"));
}

#[test]
fn cards_show_shares_of_visits_and_time() {
    let mut desk = pair();
    desk.click("Visits");
    desk.wait_for(|desk| desk.has("Coast: 100% of ticks") && desk.has("Brake: 0% of ticks"));
    desk.click("Time");
    desk.wait_for(|desk| desk.has("ReactiveFallback: 100% of time"));
}

#[test]
fn the_first_window_shows_a_whole_running_tree_beside_the_battle() {
    let mut desk = Desk::new(|_, _| {});
    assert!(desk.has("No problems") && desk.has("World"));
    let [first, canvas] = ["Prowl node", "Canvas"].map(|label| desk.rect(label));
    let cards: Vec<_> = desk.harness.query_all_by_role(Role::TreeItem).map(|card| card.rect()).collect();
    for (index, card) in cards.iter().enumerate() {
        assert!(
            canvas.contains_rect(*card) && card.height() >= 24.0,
            "{card:?} is cut off or too small to read"
        );
        assert!(cards[..index].iter().all(|other| !other.intersects(*card)));
    }
    desk.wait_for(|desk| desk.state_of("ReactiveFallback") == "running");
    desk.harness.set_size(vec2(1920.0, 1080.0));
    desk.settle();
    assert!(desk.rect("Prowl node").height() > first.height());
}

#[test]
fn clicking_a_count_selects_those_ships() {
    let mut desk = Desk::new(|folder, options| {
        fs::write(
            folder.join("pilot.ron"),
            PILOT.replace("Idle(name: \"Coast\")", "Sequence(name: \"Thrift\", children: [FuelBelow, Idle])"),
        )
        .unwrap();
        fs::write(folder.join("skirmish.ron"), PAIR.replace("(0, 0, 900)", "(0, 0, 900), fuel: 0.05"))
            .unwrap();
        options.path = Some(folder.to_owned());
    });
    for branch in ["Thrift", "Brake"] {
        desk.wait_for(|desk| desk.has(&format!("1 in {branch}")));
        desk.click(&format!("1 in {branch}"));
        desk.wait_for(|desk| desk.state_of(branch) == "running");
        let lit = desk
            .harness
            .query_all_by_role(Role::TreeItem)
            .filter(|card| card.value().as_deref() == Some("running"));
        let lit: Vec<String> = lit.filter_map(|card| card.accesskit_node().label()).collect();
        assert_eq!(lit.contains(&"Brake node".to_owned()), branch == "Brake");
    }
}

#[test]
fn saving_the_stock_trees_asks_for_a_folder_and_overwrites_nothing() {
    let mut desk = Desk::new(|folder, _| fs::write(folder.join("land.ron"), "Tree(root: Stop)").unwrap());
    desk.click("Pause");
    desk.fill("low_fuel", "0.4");
    desk.command(Key::S);
    desk.fill("Folder", desk.root.path().join("trees").to_str().unwrap());
    assert!(desk.on_disk("drone").contains("\"low_fuel\": 0.4,") && desk.path("skirmish").is_file());
    assert_eq!([desk.on_disk("land").as_str(), desk.text("land")], ["Tree(root: Stop)"; 2]);
    assert!(!desk.harness.state().has_unsaved_edits());
}

#[test]
fn no_battle_is_shown_for_a_games_own_nodes() {
    let desk = Desk::guard();
    assert!(!desk.has("World") && desk.has("No problems"));
    assert!(desk.rect("Canvas").width() > 950.0);
}

const CHOOSY: &str = r#"Tree(
    params: {"nerve": 0.5},
    vars: {"mood": OneOf(["calm", "angry"]), "urge": 0.25},
    root: Switch(on: Var("mood"), children: [
        Case(name: "Angry", is: "angry", child: Stop),
        Case(name: "Calm", is: "calm", child: Best([
            Scored(name: "Low", score: "urge", child: Drift),
            Scored(name: "High", score: "urge + nerve", child: Claim(name: "Turn", key: "turn", slots: 2, child: Idle)),
        ])),
    ]),
)"#;

fn pair_flying(files: &[(&str, &str)]) -> Desk {
    Desk::new(|folder, options| {
        files.iter().for_each(|(name, text)| fs::write(folder.join(format!("{name}.ron")), text).unwrap());
        fs::write(folder.join("skirmish.ron"), PAIR).unwrap();
        options.path = Some(folder.join(format!("{}.ron", files[0].0)));
    })
}

#[test]
fn cards_show_scores_the_active_case_and_a_claims_holders() {
    let mut desk = pair_flying(&[("pilot", CHOOSY)]);
    desk.wait_for(|desk| {
        ["Low: 0.25", "High: 0.75", "Calm: active", "Turn: 2 holders"].iter().all(|words| desk.has(words))
    });
    assert!(!desk.has("Angry: active"));
    desk.fill("nerve", "0.125");
    desk.wait_for(|desk| desk.has("High: 0.38"));
}

#[test]
fn an_expression_shows_the_selected_ships_values_for_its_names() {
    let pilot = r#"Tree(vars: {"zeal": 7}, root: Race([Subtree(tree: "choosy", args: {"nerve": 2, "urge": Var("zeal")})]))"#;
    let mut desk = pair_flying(&[("choosy", CHOOSY), ("pilot", pilot)]);
    desk.wait_for(|desk| desk.has("High: 9.00"));
    desk.select("High");
    assert!(desk.has("urge is 7") && desk.has("nerve is 2"));
    desk.click("score");
    desk.command(Key::A);
    desk.write("mood == ");
    assert!(desk.has("mood is 'calm'") && !desk.has("urge is 7"));
}

#[test]
fn the_view_follows_the_running_node_until_it_is_panned() {
    let tall = format!("Tree(root: ReactiveFallback([{}Idle(name: \"Last\")]))", "IsDisabled, ".repeat(60));
    let mut desk = pair_flying(&[("pilot", &tall)]);
    let is_seen =
        |desk: &Desk| desk.has("Last node") && desk.rect("Canvas").contains_rect(desk.rect("Last node"));
    assert!(!is_seen(&desk));
    desk.click("Follow node");
    desk.wait_for(is_seen);
    let empty = desk.rect("Canvas").left_top() + vec2(4.0, 4.0);
    desk.drag(empty, empty + vec2(0.0, 400.0));
    desk.settle();
    assert!(!is_seen(&desk));
    desk.key(Key::L);
    desk.wait_for(is_seen);
}

#[test]
fn the_first_view_offers_only_params_that_reach_the_ships() {
    let mut desk = Desk::new(|_, _| {});
    desk.click("Pause");
    assert!(desk.has("low_fuel") && !desk.has("drones"));
    let folded = desk.harness.get_by_label_contains("set by every caller").rect();
    desk.click_at(folded.center(), egui::PointerButton::Primary, egui::Modifiers::NONE);
    assert!(desk.has("drones is overridden by fighter"));
}

#[test]
fn a_scenario_is_completed_from_its_declaration() {
    let mut desk = pair_flying(&[("pilot", PILOT)]);
    desk.open("skirmish");
    // The lines would wrap beside the game.
    desk.command(Key::B);
    desk.go_to_line(3);
    desk.type_keys("Sh\ntre\npil\n");
    assert_eq!(desk.text("skirmish"), PAIR.replace("60),\n]", "60),Ship(tree: \"pilot\")\n]"));
}
