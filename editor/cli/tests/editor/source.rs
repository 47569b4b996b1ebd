//! Tests of the source pane and the list of problems.

use egui::{Key, Modifiers};

use crate::desk::{Desk, GUARD};

#[test]
fn typing_reaches_the_canvas_and_keeps_the_line_endings() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut desk = Desk::with(&[("guard", windows(GUARD))]);
    desk.click("Source");
    desk.go_to_line(14);
    desk.tap(Modifiers::NONE, Key::Enter);
    desk.write("Fail");
    assert_eq!(desk.text("guard"), windows(&GUARD.replace("Idle,\n", "Idle,\n        Fail\n")));
    assert!(desk.is_selected("Fail"));
    desk.command(Key::Z);
    assert_eq!(desk.text("guard"), windows(GUARD));
}

#[test]
fn the_cursor_selects_the_node_that_it_is_in() {
    let mut desk = Desk::guard();
    desk.click("Source");
    desk.go_to_line(9);
    desk.key(Key::ArrowLeft);
    assert!(desk.is_selected("SeesEnemy"));
}

#[test]
fn the_source_scrolls_to_the_selected_node() {
    let mut desk = Desk::with(&[("a", format!("Tree(root: Race([Fail,{}Idle]))", "\n".repeat(200)))]);
    desk.click("Source");
    let top = desk.rect("Source text").top();
    desk.select("Idle");
    desk.settle();
    assert!(desk.rect("Source text").top() < top - 2000.0);
}

#[test]
fn a_syntax_error_leaves_the_last_tree_on_show_and_the_text_alone() {
    let mut desk = Desk::guard();
    desk.click("Source");
    desk.go_to_line(14);
    desk.write("(");
    desk.key(Key::Escape);
    desk.key(Key::F);
    desk.drag_to_card("Idle node", "Hunt", 0.1);
    desk.assert_guard(&[("Idle,", "Idle,(")]);
    assert!(desk.has("1 error") && desk.says("Mend guard.ron first"));
}

#[test]
fn a_problem_marks_its_node_and_the_list_jumps_to_it() {
    let mut desk =
        Desk::with(&[("guard", GUARD), ("rest", "Tree(root: Sequence([\n    Chance,\n    Wiat,\n]))")]);
    desk.click("1 error");
    desk.click("rest.ron:3 unknown node `Wiat`; did you mean `Wait`?");
    assert!(desk.is_selected("Wiat"));
    assert_eq!((desk.state_of("Wiat").as_str(), desk.state_of("Chance").as_str()), ("has an error", ""));
    desk.key(Key::T);
    desk.enter("wait");
    assert!(desk.has("No problems"));
}

#[test]
fn a_scenario_is_edited_as_text() {
    let mut desk = Desk::with(&[("duel", "Scenario(\n    version: 1,\n)\n")]);
    desk.go_to_line(2);
    desk.write(" seed: 3,");
    desk.command(Key::S);
    assert_eq!(desk.on_disk("duel"), "Scenario(\n    version: 1, seed: 3,\n)\n");
}

#[test]
fn long_line_wraps_within_the_pane() {
    let mut desk = Desk::with(&[("a", format!("// {}\nTree(root: Idle)", "word ".repeat(100)))]);
    desk.command(Key::E);
    assert!(desk.rect("Source text").right() <= desk.harness.ctx.content_rect().right());
}
