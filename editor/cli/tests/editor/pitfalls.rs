//! Tests against bugs that users of other editors have met.

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::desk::{Desk, GUARD};

const CALLER: &str = "Tree(root: Race([Subtree(tree: \"guard\", args: {\"patience\": 2})]))";

#[test]
fn a_save_keeps_the_bytes_and_one_setting_is_one_line() {
    let odd = format!("\u{feff}#![enable(implicit_some)]\n{}", GUARD.trim_end())
        .replace('\n', "\r\n")
        .replace("    ", "\t");
    let mut desk = Desk::with(&[("guard", &odd)]);
    desk.select("SeesEnemy");
    desk.command(Key::S);
    assert_eq!(desk.on_disk("guard"), odd);
    desk.fill("range", "45");
    desk.command(Key::S);
    assert_eq!(desk.on_disk("guard"), odd.replace("range: 30", "range: 45"));
}

#[test]
fn callers_follow_a_renamed_param_and_one_undo_restores_all() {
    let mut desk = Desk::with(&[("guard", GUARD), ("caller", CALLER)]);
    desk.fill("Name of patience", "calm");
    assert_eq!(
        [desk.text("guard"), desk.text("caller")],
        [GUARD, CALLER].map(|text| text.replace("patience", "calm"))
    );
    desk.command(Key::Z);
    assert_eq!([desk.text("guard"), desk.text("caller")], [GUARD, CALLER]);
    desk.click("Add a param");
    desk.assert_guard(&[("4.0 }", "4.0, \"param\": 0 }")]);
}

#[test]
fn callers_follow_a_renamed_tree_and_one_undo_restores_all() {
    let mut desk = Desk::with(&[("guard", GUARD), ("caller", CALLER)]);
    desk.click("File");
    desk.click("Rename file…");
    desk.enter("sentry");
    desk.command(Key::S);
    assert_eq!([desk.on_disk("sentry"), desk.on_disk("caller")], [GUARD, &CALLER.replace("guard", "sentry")]);
    assert!(!desk.path("guard").exists() && desk.has("sentry tab"));
    desk.command(Key::Z);
    desk.command(Key::S);
    assert_eq!([desk.on_disk("guard"), desk.on_disk("caller")], [GUARD, CALLER]);
    assert!(!desk.path("sentry").exists() && desk.has("guard tab"));
}

#[test]
fn after_each_kind_of_edit_the_saved_tree_is_the_one_on_screen() {
    let cards = |desk: &Desk| {
        let all = desk.harness.query_all_by_role(egui::accesskit::Role::TreeItem);
        all.map(|card| (egui_kittest::kittest::NodeT::accesskit_node(&card).label(), card.value()))
            .collect::<Vec<_>>()
    };
    let (plain, command) = (Modifiers::NONE, Modifiers::COMMAND);
    let edits = [
        (plain, Key::A, "race"),
        (plain, Key::W, "invert"),
        (plain, Key::T, "fail"),
        (plain, Key::X, "part"),
        (plain, Key::F2, "Name"),
        (plain, Key::C, "Comment"),
        (plain, Key::E, ""),
        (plain, Key::Delete, ""),
        (command, Key::D, ""),
        (Modifiers::ALT, Key::ArrowUp, ""),
    ];
    for (modifiers, key, typed) in edits {
        let mut desk = Desk::guard();
        desk.select("Chance");
        desk.keys(modifiers, key);
        if !typed.is_empty() {
            desk.enter(typed);
        }
        desk.command(Key::S);
        let (shown, text) = (cards(&desk), desk.text("guard").to_owned());
        let desk = desk.reopen();
        assert_ne!(text, GUARD, "{key:?}");
        assert_eq!((cards(&desk), desk.text("guard")), (shown, text.as_str()), "{key:?}");
    }
}

#[test]
fn editing_a_pasted_copy_leaves_the_original() {
    let mut desk = Desk::guard();
    desk.select("SeesEnemy");
    desk.send(Event::Copy);
    desk.send(Event::Paste(desk.clipboard.clone()));
    desk.fill("range", "5");
    desk.assert_guard(&[("(range: 30),\n", "(range: 30),\n            SeesEnemy(range: 5),\n")]);
}

#[test]
fn undo_in_one_tree_leaves_another_alone() {
    let mut desk = Desk::with(&[("guard", GUARD), ("rest", "Tree(root: Race([Fail, Idle]))")]);
    desk.select("Idle");
    desk.key(Key::Delete);
    desk.open("rest");
    desk.select("Idle");
    desk.key(Key::Delete);
    desk.click("guard tab");
    desk.command(Key::Z);
    desk.command(Key::Z);
    assert_eq!([desk.text("guard"), desk.text("rest")], [GUARD, "Tree(root: Race([Fail]))"]);
}

#[test]
fn an_undo_that_would_spoil_later_edits_elsewhere_is_refused() {
    let mut desk = Desk::with(&[("guard", GUARD), ("caller", CALLER)]);
    desk.fill("Name of patience", "calm");
    desk.open("caller");
    desk.select("guard");
    desk.fill("calm", "7");
    desk.click("guard tab");
    desk.command(Key::Z);
    assert!(desk.says("also changed caller") && desk.text("caller").contains("\"calm\": 7"));
}

#[test]
fn ten_edits_and_undos_on_two_thousand_nodes_restore_the_original_bytes() {
    let branch = format!("    Sequence([\n{}    ]),\n", "        Wait(seconds: 1),\n".repeat(19));
    let text = format!("Tree(root: Fallback([\n{}]))\n", branch.repeat(100));
    let mut desk = Desk::with(&[("big", &text)]);
    desk.click("View");
    desk.click("Unfold all");
    [Key::ArrowDown, Key::ArrowRight, Key::ArrowRight].into_iter().for_each(|key| desk.key(key));
    let in_view = desk.harness.query_all_by_label("Wait node").count();
    assert!((1..60).contains(&in_view), "only the cards in view are made: {in_view}");
    (0..10).for_each(|_| desk.tap(Modifiers::COMMAND, Key::D));
    assert_eq!(desk.text("big").matches("Wait").count(), 1910);
    (0..10).for_each(|_| desk.tap(Modifiers::COMMAND, Key::Z));
    assert!(desk.text("big") == text);
}

#[test]
fn a_half_built_tree_saves_with_its_problems_listed() {
    let mut desk = Desk::guard();
    desk.select("Chance");
    desk.key(Key::A);
    desk.enter("race");
    desk.command(Key::S);
    desk.click("Problems");
    assert!(desk.on_disk("guard").contains("        Race,\n") && desk.says("guard.ron:14 `Race` is empty"));
}

#[test]
fn a_comment_moves_with_its_node() {
    let mut desk = Desk::guard();
    desk.drag_to_card("Hunt node", "Idle", 0.9);
    let (first, second) =
        ("        Chance(probability: 0.5), // a whim\n        Idle,\n", "        // Seen one!\n");
    desk.assert_guard(&[(first, ""), (second, &format!("{first}{second}"))]);
}
