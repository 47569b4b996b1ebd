//! Tests that no keystroke is lost when the UI changes during typing, and that fields apply only finished text.

use std::fs;

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use crate::desk::{Desk, GUARD, key_events};

/// Opens `guard`, which calls `rest` and has a setting that is edited as RON.
fn calling() -> Desk {
    let guard =
        GUARD.replace("Idle,", "Subtree(tree: \"rest\", args: {\"pause\": 1}),\n        Odd(shape: [1]),");
    let guard = guard.replace("range: 30", "range: 30, teams: [\"red\"]");
    Desk::with(&[("guard", guard), ("rest", rest("pause"))])
}

fn rest(param: &str) -> String {
    format!("Tree(params: {{\"{param}\": 1}}, root: Wait(seconds: Param(\"{param}\")))")
}

/// Types one key per frame. Before each key, an outside change adds a problem to `guard` or removes it.
fn type_among_problems(desk: &mut Desk, text: &str) {
    for (letter, param) in text.chars().zip(["other", "pause"].into_iter().cycle()) {
        fs::write(desk.path("rest"), rest(param)).unwrap();
        desk.wait_for(|desk| desk.text("rest") == rest(param));
        desk.frame(key_events(letter));
    }
    desk.settle();
}

#[test]
fn every_key_lands_in_each_field_of_the_inspector_while_problems_come_and_go() {
    let fields = [
        ("rest", "Node name", "wax", "Subtree(tree", "Subtree(name: \"wax\", tree"),
        ("rest", "Node comment", "cut", "Subtree(", "// cut\n        Subtree("),
        ("SeesEnemy", "range", "4.5", "range: 30", "range: 4.5"),
        ("SeesEnemy", "eye x", "-12", "teams", "eye: (-12, 1, 0), teams"),
        ("SeesEnemy", "teams 1", "hue", "red", "hue"),
        ("Odd", "shape", "[2]", "[1]", "[2]"),
        ("", "patience", "2.5", "4.0", "2.5"),
        ("", "Name of alarm", "hex", "alarm", "hex"),
    ];
    for (node, field, typed, old, new) in fields {
        let mut desk = calling();
        let before = desk.text("guard").to_owned();
        if !node.is_empty() {
            desk.select(node);
        }
        desk.click(field);
        desk.tap(Modifiers::COMMAND, Key::A);
        type_among_problems(&mut desk, typed);
        assert_eq!(desk.text("guard"), before, "{field} is applied too soon");
        desk.key(Key::Enter);
        assert_eq!(desk.text("guard"), before.replace(old, new), "{field}");
    }
}

#[test]
fn every_key_lands_in_each_search_box_and_prompt_while_problems_come_and_go() {
    type Open = fn(&mut Desk);
    let boxes: [(&str, Open); 5] = [
        ("Search nodes", |desk| ["Palette", "Search nodes"].into_iter().for_each(|label| desk.click(label))),
        ("Add a node", |desk| desk.key(Key::A)),
        ("Go to a file", |desk| desk.command(Key::P)),
        ("File name", |desk| desk.command(Key::N)),
        ("Folder", |desk| desk.command(Key::O)),
    ];
    for (label, open) in boxes {
        let mut desk = calling();
        open(&mut desk);
        type_among_problems(&mut desk, "wax");
        assert_eq!(desk.harness.get_by_label(label).value().as_deref(), Some("wax"), "{label}");
    }
}

#[test]
fn every_key_lands_in_a_file_of_any_kind_while_its_banner_comes_and_goes() {
    for text in ["Scenario(\n    version: 1,\n)", "Tests(\n    version: 1,\n)", "Tree(\n    root: Idle,\n)"] {
        let mut desk = Desk::with(&[("a", text)]);
        if !desk.has("Source text") {
            desk.click("Source");
        }
        desk.go_to_line(2);
        desk.type_keys(" /");
        desk.frame([]);
        assert!(desk.has("Go to line 2"));
        desk.type_keys("/ a note");
        assert_eq!(desk.text("a"), text.replace(",\n", ", // a note\n"));
        assert!(!desk.has("Go to line 2"));
    }
}

#[test]
fn every_key_lands_while_text_becomes_a_tree() {
    let (mut desk, text) = (Desk::with(&[("a", "")]), "Tree(root: Wait) // at last");
    desk.go_to_line(1);
    desk.type_keys(text);
    assert_eq!(desk.text("a"), text);
    assert!(desk.has("Wait node"));
}

#[test]
fn keys_that_follow_a_shortcut_reach_its_field_however_soon() {
    let cases = [
        ("cwax cut\n", "// wax cut\n        Idle"),
        ("xwax\n", "Subtree(tree: \"wax\")"),
        ("tfail\n", "Fail"),
    ];
    for ((keys, new), a_frame) in cases.into_iter().flat_map(|case| [1, 2, 20].map(|a_frame| (case, a_frame)))
    {
        let mut desk = Desk::guard();
        desk.select("Idle");
        for letters in Vec::from_iter(keys.chars()).chunks(a_frame) {
            desk.frame(letters.iter().copied().flat_map(key_events));
        }
        desk.settle();
        assert_eq!(desk.text("guard"), GUARD.replace("Idle", new), "{a_frame} keys a frame");
    }
}

#[test]
fn the_question_about_a_change_on_disk_waits_for_the_typing() {
    let mut desk = Desk::with(&[("guard", GUARD), ("rest", "")]);
    desk.click("Source");
    desk.go_to_line(1);
    desk.type_keys(" An");
    change_outside(&mut desk);
    desk.type_keys("d back.");
    desk.assert_guard(&[("round.", "round. And back.")]);
    desk.command(Key::S);
    assert!(desk.has("Keep my edits"));
}

#[test]
fn a_change_on_disk_does_not_take_away_a_field_that_is_typed_in() {
    let mut desk = Desk::with(&[("guard", GUARD), ("rest", "")]);
    desk.select("Idle");
    desk.key(Key::F2);
    desk.type_keys("Do");
    change_outside(&mut desk);
    desk.type_keys("ze\n");
    desk.settle();
    desk.assert_guard(&[("Idle", "Idle(name: \"Doze\")")]);
    assert!(desk.has("Keep my edits"));
}

/// Changes `guard` and then `rest` on disk. Once the editor shows the new `rest`, it has noticed both.
fn change_outside(desk: &mut Desk) {
    ["guard", "rest"].into_iter().for_each(|name| fs::write(desk.path(name), "Tree(root: Fail)").unwrap());
    desk.wait_for(|desk| !desk.text("rest").is_empty());
}

/// Opens a tree and types `text` over a node's setting, without applying it.
fn typing(node: &str, field: &str, text: &str) -> Desk {
    let mut desk = Desk::guard();
    desk.select(node);
    desk.click(field);
    desk.type_keys(text);
    desk
}

#[test]
fn escape_cancels_what_was_typed() {
    for field in ["probability", "Node name", "Node comment"] {
        let mut desk = typing("Chance", field, "15%");
        desk.key(Key::Escape);
        desk.assert_guard(&[]);
        assert!(desk.is_selected("Chance"), "{field}");
    }
}

#[test]
fn each_way_of_leaving_a_field_applies_it() {
    let ways: [fn(&mut Desk); 9] = [
        |desk| desk.key(Key::Tab),
        |desk| desk.keys(Modifiers::SHIFT, Key::Tab),
        |desk| desk.select("Idle"),
        |desk| desk.drag_to_card("Hunt node", "Wait", 0.9),
        |desk| desk.click("Palette"),
        |desk| desk.click("Node name"),
        |desk| desk.command(Key::P),
        |desk| {
            desk.command(Key::S);
            assert!(desk.on_disk("guard").contains("0.25"));
        },
        |desk| {
            desk.ask_to_close();
            assert!(desk.has("Save edits"));
        },
    ];
    for (index, leave) in ways.into_iter().enumerate() {
        let mut desk = typing("Chance", "probability", "0.25");
        leave(&mut desk);
        assert_eq!(desk.text("guard"), GUARD.replace("0.5", "0.25"), "way {index}");
    }
}

#[test]
fn a_number_is_read_as_people_write_it() {
    for (typed, number) in
        [("0,75", "0.75"), ("0,125", "0.125"), ("15%", "0.15"), ("1,1 %", "0.011"), (" 1 ", "1.0")]
    {
        typing("Chance", "probability", &format!("{typed}\n")).assert_guard(&[("0.5", number)]);
    }
    typing("SeesEnemy", "range", "12 m\n").assert_guard(&[("30", "12")]);
}

#[test]
fn a_number_that_does_not_fit_is_refused_with_the_reason() {
    let mut desk = Desk::with(&[("a", "Tree(root: SeesEnemy(limit: 3))")]);
    desk.select("SeesEnemy");
    let cases = [
        ("range", "101", "from 0 to 100"),
        ("range", "15%", "not a number"),
        ("weight", "1,000", "1000 or 1.000"),
        ("limit", "2.5", "a whole number"),
        ("limit", "-1", "from 0 to 4294967295"),
        ("eye x", "1e39", "It must be from"),
        ("eye x", "inf", "not a finite number"),
    ];
    for (field, typed, reason) in cases {
        desk.fill(field, typed);
        assert!(desk.says(reason), "{typed}");
        desk.key(Key::Escape);
        assert_eq!(desk.text("a"), "Tree(root: SeesEnemy(limit: 3))");
    }
}

#[test]
fn a_refused_number_can_be_corrected_and_is_reported_if_abandoned() {
    let mut desk = typing("SeesEnemy", "range", "450\n");
    desk.key(Key::Backspace);
    desk.key(Key::Enter);
    desk.assert_guard(&[("30", "45")]);
    desk.click("range");
    desk.type_keys("far");
    desk.select("Idle");
    assert!(desk.says("\"far\" was not applied. That is not a number."));
}

#[test]
fn dragging_and_the_arrow_keys_apply_at_once() {
    let mut desk = typing("SeesEnemy", "range", "");
    desk.key(Key::ArrowUp);
    desk.assert_guard(&[("30", "30.5")]);
    desk.key(Key::Escape);
    let field = desk.rect("range").center();
    desk.hold(field, field + vec2(400.0, 0.0));
    desk.assert_guard(&[("30", "100.0")]);
}

#[test]
fn typing_replaces_the_old_name_or_the_placeholder_of_a_new_expression() {
    let mut desk = Desk::guard();
    desk.select("Hunt");
    desk.key(Key::F2);
    desk.type_keys("Chase\n");
    desk.select("Idle");
    desk.type_keys("wwhile\n!alarm\n");
    desk.settle();
    desk.select("Wait");
    desk.click("Options for seconds");
    desk.click("Use an expression");
    desk.type_keys("2 + 3\n");
    desk.settle();
    let wait = (r#"Param("patience")"#, r#"Expr("2 + 3")"#);
    desk.assert_guard(&[("Hunt", "Chase"), ("Idle", r#"While(when: "!alarm", child: Idle)"#), wait]);
    desk.type_keys("aif\nalarm\n");
    desk.settle();
    assert!(desk.text("guard").contains(r#"If(when: "alarm")"#), "{}", desk.text("guard"));
}
