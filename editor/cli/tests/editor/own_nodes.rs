//! A game's own decorators and composites, known only from the manifest in its tree folder.

use std::fs;

use egui::Key;
use egui_kittest::kittest::Queryable;
use sortie::control::{Children, Composite, Decorator, Next};
use sortie::{Context, Leaf, Leaves, Status};

use crate::desk::{Desk, Game, SeesEnemy};

/// Holds a token while its child runs.
#[derive(Leaf)]
#[expect(dead_code, reason = "only its declaration is used")]
struct WithToken {
    /// How many may hold one at once.
    #[setting(default = 1, min = 1)]
    holders: u32,
}

impl Decorator<Game> for WithToken {
    type State = ();
}

/// Runs its next child each time.
#[derive(Leaf)]
#[expect(dead_code, reason = "only its declaration is used")]
struct RoundRobin {
    /// How many children it moves on by.
    #[setting(default = 1, min = 1)]
    stride: u32,
}

impl Composite<Game> for RoundRobin {
    type State = ();

    fn next(&self, (): &mut (), _: &Children, _: &mut Context<Game>) -> Next {
        Next::Return(Status::Success)
    }
}

fn desk(root: &str) -> Desk {
    let leaves =
        Leaves::<Game>::new().decorator::<WithToken>().composite::<RoundRobin>().condition::<SeesEnemy>();
    Desk::new(|folder, options| {
        fs::write(folder.join("nodes.ron"), leaves.manifest().to_ron()).unwrap();
        fs::write(folder.join("guard.ron"), format!("Tree(root: {root})")).unwrap();
        options.path = Some(folder.join("guard.ron"));
    })
}

#[track_caller]
fn assert_root(desk: &Desk, root: &str) {
    let bare = |text: &str| text.split_whitespace().collect::<String>().replace(",]", "]").replace(",)", ")");
    assert_eq!(bare(desk.text("guard")), bare(&format!("Tree(root: {root})")));
}

#[test]
fn custom_nodes_are_in_the_palette_under_one_heading() {
    let mut desk = desk("Idle");
    desk.click("Palette");
    assert!(desk.has("Add RoundRobin") && desk.has("Add WithToken"));
    assert_eq!(desk.harness.query_all_by_label("GAME").count(), 1);
}

#[test]
fn custom_nodes_are_added_from_the_palette_and_take_children() {
    for (name, root) in [("RoundRobin", "RoundRobin([Fail])"), ("WithToken", "WithToken(Fail)")] {
        let mut desk = desk("Sequence([Idle])");
        desk.click("Palette");
        desk.click("Search nodes");
        desk.write(name);
        desk.drag_to_card(&format!("Add {name}"), "Idle", 0.9);
        desk.select(name);
        desk.key(Key::A);
        desk.enter("fail");
        assert_root(&desk, &format!("Sequence([Idle, {root}])"));
    }
}

#[test]
fn custom_nodes_wrap_a_node_and_are_unwrapped() {
    for (name, root) in [("RoundRobin", "RoundRobin([Idle])"), ("WithToken", "WithToken(Idle)")] {
        let mut desk = desk("Idle");
        desk.on_node("Idle", "Wrap in…");
        desk.enter(name);
        assert_root(&desk, root);
        desk.key(Key::U);
        assert_root(&desk, "Idle");
    }
}

#[test]
fn custom_nodes_settings_are_edited_in_the_inspector_and_saved() {
    let mut desk = desk("WithToken(RoundRobin([Idle, Fail]))");
    desk.select("WithToken");
    assert!(desk.says("Holds a token while its child runs.") && desk.says("How many may hold one at once."));
    desk.fill("holders", "3");
    desk.select("RoundRobin");
    assert!(desk.says("How many children it moves on by."));
    desk.fill("stride", "2");
    assert_root(&desk, "WithToken(holders: 3, child: RoundRobin(stride: 2, children: [Idle, Fail]))");
    desk.command(Key::S);
    assert_eq!(desk.on_disk("guard"), desk.text("guard"));
}

#[test]
fn a_new_file_of_tests_scripts_custom_nodes() {
    let mut desk = desk("WithToken(RoundRobin([Succeed, Fail]))");
    desk.click("File");
    desk.click("New tests…");
    desk.enter("tests");
    let step = r#"At(tick: 0, script: { "RoundRobin": "1", "WithToken": "1" }, result: Success)"#;
    assert!(desk.text("tests").contains(step), "{}", desk.text("tests"));
}
