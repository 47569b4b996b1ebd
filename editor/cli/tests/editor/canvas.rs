//! Tests of viewing a tree: layout, the camera, folds and subtrees.

use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, vec2};

use crate::desk::{Desk, GUARD};

const CALLER: &str = "Tree(root: Sequence([\n    Fail,\n    Subtree(tree: \"guard\"),\n]))\n";

#[test]
fn children_stand_in_order_to_the_right_of_their_parent() {
    let desk = Desk::guard();
    let [root, hunt, chance, idle, wait] =
        ["Fallback", "Hunt", "Chance", "Idle", "Wait"].map(|title| desk.rect(&format!("{title} node")));
    assert!(root.right() < hunt.left() && hunt.right() < wait.left());
    assert!(hunt.bottom() < chance.top() && chance.bottom() < idle.top());
}

#[test]
fn the_view_pans_zooms_and_fits_again() {
    let mut desk = Desk::guard();
    let (first, empty) = (desk.rect("Idle node"), desk.rect("Canvas").left_top() + vec2(30.0, 30.0));
    desk.drag(empty, empty + vec2(60.0, 40.0));
    assert!(desk.rect("Idle node").min.distance(first.min + vec2(60.0, 40.0)) < 1.0);
    desk.send(Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, -5.0),
        phase: TouchPhase::Move,
        source: egui::MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    });
    assert!(desk.rect("Idle node").min.distance(first.min + vec2(60.0, 35.0)) < 1.0);
    desk.send(Event::Zoom(0.5));
    assert!((desk.rect("Idle node").width() - first.width() / 2.0).abs() < 1.0);
    desk.key(Key::F);
    assert!(desk.rect("Idle node").min.distance(first.min) < 1.0);
    desk.assert_guard(&[]);
}

#[test]
fn a_folded_branch_opens_when_a_node_in_it_is_found() {
    let mut desk = Desk::guard();
    desk.click("Fold Hunt");
    assert!(!desk.has("Wait node"));
    desk.command(Key::F);
    desk.enter("patience");
    assert!(desk.is_selected("Wait"));
}

#[test]
fn folding_all_leaves_the_root_and_its_children() {
    let mut desk = Desk::guard();
    desk.select("Wait");
    desk.click("View");
    desk.click("Fold all");
    assert!(desk.has("Hunt node") && !desk.has("Wait node"));
}

#[test]
fn a_subtree_is_edited_and_undone_where_it_is_unfolded() {
    let mut desk = Desk::with(&[("caller", CALLER), ("guard", GUARD)]);
    desk.click("Unfold guard");
    desk.select("Idle");
    desk.key(Key::Delete);
    desk.assert_guard(&[("        Idle,\n", "")]);
    desk.command(Key::Z);
    desk.drag_to_card("Fail node", "Idle", 0.9);
    desk.assert_guard(&[("Idle,\n", "Idle,\n        Fail,\n")]);
    assert_eq!(desk.text("caller"), CALLER.replace("    Fail,\n", ""));
    assert!(!desk.has("guard tab"));
}

#[test]
fn a_double_click_opens_a_subtree_in_a_tab() {
    let mut desk = Desk::with(&[("caller", CALLER), ("guard", GUARD)]);
    desk.double_click("guard node");
    assert!(desk.has("guard tab") && desk.has("Hunt node") && !desk.has("Fail node"));
    desk.click("Close guard");
    assert!(desk.has("Fail node"));
}

#[test]
fn a_tree_that_calls_itself_is_not_unfolded_for_ever() {
    let mut desk =
        Desk::with(&[("a", "Tree(root: Subtree(tree: \"b\"))"), ("b", "Tree(root: Subtree(tree: \"a\"))")]);
    desk.click("View");
    desk.click("Unfold all");
    assert_eq!(desk.state_of("a"), "has an error");
}

#[test]
fn nodes_of_unknown_type_are_shown_and_kept() {
    let odd = "Juggle(balls: 0x3, child: Spin('x'))";
    let mut desk = Desk::with(&[("a", format!("Tree(root: Race([{odd}, Idle]))"))]);
    assert!(desk.state_of("Juggle") == "has an error" && desk.has("Spin node"));
    desk.drag_to_card("Juggle node", "Idle", 0.9);
    desk.command(Key::S);
    assert_eq!(desk.on_disk("a"), format!("Tree(root: Race([Idle, {odd}]))"));
}
