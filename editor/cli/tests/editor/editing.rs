//! Tests of each editing gesture on nodes.

use egui::{Event, Key, Modifiers, PointerButton};

use crate::desk::{Desk, GUARD};

const WHIM: &str = "        Chance(probability: 0.5), // a whim\n";
const IDLE: &str = "        Idle,\n";

#[test]
fn a_tree_is_built_from_nothing_by_keyboard() {
    let mut desk = Desk::with(&[] as &[(&str, &str)]);
    desk.command(Key::N);
    desk.enter("sentry");
    for query in ["seq", "intruder", "wait"] {
        desk.key(Key::A);
        desk.enter(query);
    }
    desk.command(Key::S);
    let expected =
        "Tree(\n    version: 1,\n    root: Sequence([\n        SeesEnemy,\n        Wait,\n    ]),\n)\n";
    assert_eq!(desk.on_disk("sentry"), expected);
    assert!(desk.has("No problems"));
}

#[test]
fn the_picker_shows_the_doc_of_the_highlighted_node() {
    let mut desk = Desk::guard();
    desk.click("Add node");
    desk.write("sees");
    assert!(desk.says("Succeeds when an intruder is near.") && desk.says("How far it looks."));
    desk.click("Choose SeesEnemy");
    desk.assert_guard(&[(IDLE, "        Idle,\n        SeesEnemy,\n")]);
}

#[test]
fn letters_typed_right_after_a_shortcut_reach_the_picker() {
    let mut desk = Desk::guard();
    desk.select("Idle");
    let letter = |key, text: &str| {
        [
            Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE },
            Event::Text(text.into()),
        ]
    };
    desk.frame([letter(Key::A, "a"), letter(Key::F, "f")].concat());
    desk.frame(letter(Key::A, "a"));
    desk.enter("il");
    desk.assert_guard(&[(IDLE, "        Idle,\n        Fail,\n")]);
}

#[test]
fn a_node_is_dragged_from_the_palette() {
    let mut desk = Desk::guard();
    desk.click("Palette");
    desk.click("Search nodes");
    desk.write("fail");
    desk.drag_to_card("Add Fail", "Idle", 0.1);
    desk.assert_guard(&[(IDLE, "        Fail,\n        Idle,\n")]);
}

#[test]
fn a_tree_is_dragged_from_the_files_to_call_it() {
    let mut desk = Desk::with(&[("guard", GUARD), ("rest", "Tree(root: Idle)")]);
    desk.click("Files");
    desk.drag_to_card("Open rest", "Idle", 0.9);
    desk.assert_guard(&[(IDLE, "        Idle,\n        Subtree(tree: \"rest\"),\n")]);
}

#[test]
fn dragging_reorders_and_is_one_step_to_undo() {
    let mut desk = Desk::guard();
    desk.drag_to_card("Idle node", "Hunt", 0.1);
    desk.assert_guard(&[(IDLE, ""), ("        // Seen", "        Idle,\n        // Seen")]);
    let moved = desk.text("guard").to_owned();
    desk.command(Key::Z);
    desk.assert_guard(&[]);
    desk.keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(desk.text("guard"), moved);
}

#[test]
fn dropping_on_a_composite_reparents_and_indents() {
    let mut desk = Desk::guard();
    desk.drag_to_card("Chance node", "Hunt", 0.5);
    desk.assert_guard(&[(WHIM, ""), ("        ]),\n", &format!("    {WHIM}        ]),\n"))]);
}

#[test]
fn a_cancelled_drag_or_a_drop_on_itself_changes_nothing() {
    let mut desk = Desk::guard();
    desk.drag_to_card("Hunt node", "Wait", 0.9);
    let to = desk.rect("Hunt node").center();
    desk.hold(desk.rect("Idle node").center(), to);
    desk.key(Key::Escape);
    desk.press_button(to, PointerButton::Primary, false, Modifiers::NONE);
    desk.assert_guard(&[]);
}

#[test]
fn keys_walk_the_tree_and_move_nodes() {
    let mut desk = Desk::guard();
    [Key::ArrowDown, Key::ArrowRight, Key::ArrowDown, Key::ArrowDown]
        .into_iter()
        .for_each(|key| desk.key(key));
    assert!(desk.is_selected("Idle"));
    desk.keys(Modifiers::ALT, Key::ArrowUp);
    desk.assert_guard(&[(IDLE, ""), (WHIM, &format!("{IDLE}{WHIM}"))]);
    desk.keys(Modifiers::ALT, Key::ArrowRight);
    desk.assert_guard(&[(IDLE, ""), ("        ]),\n", "            Idle,\n        ]),\n")]);
    desk.keys(Modifiers::ALT, Key::ArrowLeft);
    desk.keys(Modifiers::ALT, Key::ArrowDown);
    desk.assert_guard(&[]);
}

#[test]
fn wrapping_and_unwrapping_undo_each_other() {
    let mut desk = Desk::guard();
    desk.on_node("Idle", "Wrap in…");
    desk.enter("timeout");
    desk.assert_guard(&[("Idle", "Timeout(Idle)")]);
    desk.key(Key::U);
    desk.assert_guard(&[]);
}

#[test]
fn several_nodes_are_wrapped_together() {
    let mut desk = Desk::guard();
    desk.select("Chance");
    desk.click_at(desk.rect("Idle node").center(), PointerButton::Primary, Modifiers::COMMAND);
    desk.key(Key::W);
    desk.enter("race");
    desk.assert_guard(&[(IDLE, ""), (WHIM, &format!("        Race([\n    {WHIM}    {IDLE}        ]),\n"))]);
}

#[test]
fn a_change_of_type_keeps_name_and_children() {
    let mut desk = Desk::guard();
    desk.select("Hunt");
    desk.key(Key::T);
    desk.enter("rs");
    desk.assert_guard(&[("Sequence(name", "ReactiveSequence(name")]);
}

#[test]
fn a_duplicate_gets_a_name_of_its_own() {
    let mut desk = Desk::with(&[("a", r#"Tree(root: Race([Idle(name: "Rest")]))"#)]);
    desk.select("Rest");
    desk.command(Key::D);
    assert_eq!(desk.text("a"), r#"Tree(root: Race([Idle(name: "Rest"), Idle(name: "Rest 2")]))"#);
}

#[test]
fn disabling_writes_out_the_children_field_and_enabling_restores_the_text() {
    let mut desk = Desk::guard();
    desk.select("Fallback");
    desk.key(Key::E);
    desk.assert_guard(&[("Fallback([", "Fallback(enabled: false, children: [")]);
    assert_eq!(desk.state_of("Idle"), "disabled");
    desk.click("Enabled");
    desk.assert_guard(&[]);
}

#[test]
fn deleting_takes_the_comment_too() {
    let mut desk = Desk::guard();
    desk.select("Chance");
    desk.key(Key::Delete);
    desk.assert_guard(&[(WHIM, "")]);
    assert!(desk.is_selected("Idle"));
}

#[test]
fn a_node_is_named_and_commented_from_the_keyboard() {
    let mut desk = Desk::guard();
    desk.select("Idle");
    desk.key(Key::C);
    desk.write("All quiet.");
    desk.keys(Modifiers::SHIFT, Key::Enter);
    desk.enter("For now.");
    desk.key(Key::F2);
    desk.write("Doze ");
    desk.enter("\"off\"");
    desk.assert_guard(&[(
        IDLE,
        "        // All quiet.\n        // For now.\n        Idle(name: \"Doze \\\"off\\\"\"),\n",
    )]);
    desk.command(Key::Z);
    desk.command(Key::Z);
    desk.assert_guard(&[]);
}

#[test]
fn the_clipboard_holds_ron() {
    let mut desk = Desk::guard();
    desk.select("Chance");
    desk.send(Event::Cut);
    assert_eq!(desk.clipboard, "Chance(probability: 0.5) // a whim");
    desk.send(Event::Paste(desk.clipboard.clone()));
    desk.assert_guard(&[(WHIM, ""), (IDLE, &format!("{IDLE}{WHIM}"))]);
}

#[test]
fn pasting_what_is_not_a_node_says_so() {
    let mut desk = Desk::guard();
    for text in ["Dear Sir (", "3", "", "Idle] [Idle"] {
        desk.send(Event::Paste(text.into()));
        assert!(desk.says("not RON") || desk.says("no nodes"), "{text}");
    }
    desk.assert_guard(&[]);
}

#[test]
fn an_extracted_subtree_is_handed_its_params_and_vars() {
    let mut desk = Desk::guard();
    desk.on_node("Hunt", "Extract to subtree…");
    desk.click("Extract");
    let call = "Subtree(name: \"Hunt\", tree: \"hunt\", args: {\n            \"patience\": Param(\"patience\"),\n            \"alarm\": Var(\"alarm\"),\n        }),\n        Chance";
    assert!(desk.text("guard").contains(&format!("// Seen one!\n        {call}")), "{}", desk.text("guard"));
    assert!(
        desk.text("hunt")
            .contains("    root: Sequence(name: \"Hunt\", children: [\n        SeesEnemy(range: 30),\n")
    );
    assert!(desk.has("No problems"));
    desk.command(Key::Z);
    desk.assert_guard(&[]);
    assert!(!desk.harness.state().has_unsaved_edits());
}

#[test]
fn find_goes_through_every_tree() {
    let mut desk = Desk::with(&[("guard", GUARD), ("rest", "Tree(root: Race([Fail, Wait]))")]);
    desk.command(Key::F);
    desk.enter("wait");
    assert!(desk.is_selected("Wait") && desk.has("Hunt node"));
    desk.key(Key::F3);
    assert!(desk.is_selected("Wait") && desk.has("Race node"));
}

#[test]
fn deleting_a_decorator_keeps_its_branch_but_cutting_takes_it() {
    let text = "Tree(root: Race([Invert(Repeat(Sequence([Fail]))), Idle]))";
    let mut desk = Desk::with(&[("a", text)]);
    desk.select("Invert");
    desk.key(Key::Delete);
    assert!(
        desk.text("a") == "Tree(root: Race([Repeat(Sequence([Fail])), Idle]))" && desk.is_selected("Repeat")
    );
    desk.command(Key::Z);
    assert_eq!(desk.text("a"), text);
    desk.on_node("Invert", "Cut");
    assert_eq!(desk.text("a"), "Tree(root: Race([Idle]))");
}
