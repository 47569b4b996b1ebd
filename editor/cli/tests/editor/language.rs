//! Tests of expressions, cards that read as sentences, list and `OneOf` vars, and fixes.

use std::fs;

use egui::{Event, Key, Modifiers};

use crate::desk::{Desk, GUARD};

const WARY: &str = r#"Tree(
    params: {"nerve": 0.3},
    vars: {
        // How it feels.
        "mood": OneOf(["calm", "angry"]),
        "route": [1],
    },
    root: Service(every: 0.5, children: [
        Set(var: Var("mood"), to: "calm"),
        Clear(list: Var("route")),
        While(when: "health < nerve", child: Idle),
    ]),
)
"#;

fn desk(text: &str) -> Desk {
    Desk::new(|folder, options| {
        fs::write(folder.join("wary.ron"), text).unwrap();
        (options.path, options.nodes) = (Some(folder.join("wary.ron")), Some(crate::assist::manifest()));
    })
}

/// Opens a tree with the `While`'s expression focused and its text selected.
fn typing() -> Desk {
    let mut desk = desk(WARY);
    desk.select("While");
    desk.click("when");
    desk.command(Key::A);
    desk
}

#[test]
fn an_expression_is_completed_by_key_and_by_click_and_applies_only_at_the_end() {
    let mut desk = typing();
    desk.type_keys("hea");
    desk.settle();
    assert!(desk.has("Complete health") && desk.says("How well it is."));
    desk.key(Key::Tab);
    desk.type_keys(" > 0 && mo\n == '");
    desk.settle();
    desk.click("Complete angry");
    desk.type_keys(" && true");
    assert_eq!(desk.text("wary"), WARY);
    desk.key(Key::Enter);
    assert_eq!(desk.text("wary"), WARY.replace("health < nerve", "health > 0 && mood == 'angry' && true"));
}

#[test]
fn escape_shuts_the_list_first_and_then_cancels() {
    let mut desk = typing();
    desk.send(Event::Text("he".into()));
    desk.key(Key::Escape);
    assert!(!desk.has("Complete health") && desk.says("unknown name"));
    desk.keys(Modifiers::CTRL, Key::Space);
    assert!(desk.has("Complete health"));
    (0..2).for_each(|_| desk.key(Key::Escape));
    assert!(!desk.says("unknown name") && desk.is_selected("While"));
    assert_eq!(desk.text("wary"), WARY);
}

#[test]
fn an_error_is_shown_while_typing_and_fixed_with_a_click() {
    let mut desk = typing();
    desk.write("health < 1 and nerve > 0");
    assert!(desk.says("and is not an operator") && desk.text("wary") == WARY);
    desk.key(Key::Enter);
    desk.click("Write &&");
    assert_eq!(desk.text("wary"), WARY.replace("health < nerve", "health < 1 && nerve > 0"));
    assert!(desk.has("No problems"));
}

#[test]
fn a_new_condition_is_typed_straight_away() {
    let mut desk = desk("Tree(root: Race([Idle]))");
    desk.key(Key::A);
    desk.enter("if");
    desk.fill("when", "health < 1");
    assert!(desk.text("wary").contains("\"health < 1\")") && desk.has("No problems"));
}

#[test]
fn the_source_pane_completes_nodes_settings_and_names() {
    let mut desk = desk(WARY);
    desk.command(Key::E);
    desk.go_to_line(10);
    desk.type_keys("\nSees\n(sen\nHe\n), if\nner\n > 0");
    desk.key(Key::End);
    desk.type_keys(",");
    let added = "route\")),\n        SeesEnemy(sense: Hearing), If(\"nerve > 0\"),";
    assert_eq!(desk.text("wary"), WARY.replace("route\")),", added));
}

#[test]
fn a_problem_in_the_list_is_fixed_in_one_step() {
    let broken = WARY.replace("health < nerve", "health < nerve && tired");
    let mut desk = desk(&broken);
    desk.click("Problems");
    desk.click("Declare the var tired");
    assert_eq!(desk.text("wary"), broken.replace("[1],\n", "[1],\n        \"tired\": false,\n"));
    desk.command(Key::Z);
    assert_eq!(desk.text("wary"), broken);
}

#[test]
fn cards_read_as_sentences_and_label_jobs_and_work() {
    let desk = desk(WARY);
    let cards = ["Service", "Set", "While"].map(|title| desk.words_on(title));
    assert_eq!(cards, ["Service every 0.5 s", "job: Set mood to 'calm'", "work: While health < nerve"]);
}

#[test]
fn the_words_of_a_var_are_added_reordered_removed_and_chosen_from() {
    let mut desk = desk(WARY);
    desk.click("Add to mood");
    desk.fill("mood word 3", "calm");
    assert!(desk.says("It has that word already."));
    desk.fill("mood word 3", "sad");
    desk.click("mood");
    desk.click("sad");
    desk.click("Remove angry");
    desk.select("Set");
    desk.click("to");
    desk.click("sad");
    assert_eq!(
        desk.text("wary"),
        WARY.replace(r#""calm", "angry""#, r#""sad", "calm""#).replace("to: \"calm", "to: \"sad")
    );
}

#[test]
fn a_word_is_renamed_with_its_uses_but_not_another_vars() {
    let text = r#"Tree(vars: {"mood": OneOf(["WORD", "angry"]), "sea": "calm"}, root: Switch(on: Var("mood"), children: [
        Case(is: "WORD", child: If("mood == 'WORD' && sea == 'calm' || mood != 'WORD'")),
        Set(var: Var("mood"), to: "WORD"),
    ]))"#;
    let mut desk = desk(&text.replace("WORD", "calm"));
    desk.fill("mood word 1", "still");
    assert_eq!(desk.text("wary"), text.replace("WORD", "still"));
}

#[test]
fn a_list_keeps_its_type_while_it_is_empty() {
    let mut desk = desk(WARY);
    desk.click("Options for route 1");
    desk.click("Remove");
    assert_eq!(desk.text("wary"), WARY.replace("[1]", "ListOf(Number)"));
    desk.click("route");
    desk.click("list of vector");
    desk.click("Add to route");
    desk.fill("route 1 y", "4");
    assert_eq!(desk.text("wary"), WARY.replace("[1]", "[(0, 4, 0)]"));
}

#[test]
fn a_var_is_shared_with_its_comment() {
    let mut desk = desk(WARY);
    desk.click("Options for mood");
    desk.click("Share with the group");
    let entry = "        // How it feels.\n        \"mood\": OneOf([\"calm\", \"angry\"]),\n";
    let expected =
        WARY.replace(entry, "").replace("    root:", &format!("    shared: {{\n{entry}    }},\n    root:"));
    assert_eq!(desk.text("wary"), expected);
}

#[test]
fn the_palette_and_the_picker_match_synonyms_from_other_tools() {
    let mut desk = Desk::guard();
    desk.select("Idle");
    desk.key(Key::W);
    desk.enter("inverter");
    desk.assert_guard(&[("Idle", "Invert(Idle)")]);
    desk.click("Palette");
    desk.fill("Search nodes", "selector");
    assert!(
        desk.rect("Add Fallback").top() < desk.rect("Add ReactiveFallback").top() && !desk.has("Add Wait")
    );
    desk.fill("Search nodes", "blackboard");
    assert!(desk.has("Add Set") && desk.has("Add If") && !desk.has("Add Compare"));
}

const OTHER: &str = "Tree(\n    root: Race([Subtree(tree: \"guard\", args: {\"patience\": 1})]),\n)\n";

#[test]
fn a_paste_offers_to_bring_the_params_and_vars_that_it_uses() {
    let mut desk = Desk::with(&[("guard", GUARD), ("other", OTHER)]);
    desk.select("Hunt");
    desk.send(Event::Copy);
    desk.open("other");
    desk.send(Event::Paste(desk.clipboard.clone()));
    assert!(desk.says("uses the param patience, the var alarm of guard"));
    desk.click("Bring them along");
    let header = "Tree(\n    params: {\n        \"patience\": 4.0,\n    },\n    vars: {\n        \"alarm\": false,\n    },\n";
    assert!(desk.text("other").starts_with(header), "{}", desk.text("other"));
    assert!(desk.has("No problems") && !desk.says("What you pasted"));
}

#[test]
fn an_overridden_param_links_to_the_caller_that_overrides_it() {
    let mut desk = Desk::with(&[("guard", GUARD), ("other", OTHER)]);
    desk.click("patience is overridden by other");
    assert!(desk.has("other tab") && desk.is_selected("guard"));
    assert_eq!(desk.words_on("guard"), "guard: subtree of 7 nodes");
}

const TESTS: &str = "Tests(traces: [\n    Trace(name: \"a\", tree: \"guard\", expect: [\"running\"]),\n    Trace(name: \"b\", tree: \"guard\", expect: [\"running\"]),\n])";

#[test]
fn find_goes_through_other_kinds_of_file() {
    let mut desk = Desk::with(&[("guard", GUARD), ("tests", TESTS)]);
    desk.command(Key::F);
    desk.enter("GUARD");
    desk.key(Key::F3);
    desk.write("x");
    assert_eq!(desk.text("tests"), TESTS.replace("\"b\", tree: \"guard", "\"b\", tree: \"x"));
}

#[test]
fn deleting_a_tree_in_use_asks_for_confirmation() {
    let mut desk = Desk::with(&[("guard", GUARD), ("other", OTHER), ("tests", TESTS)]);
    for (answer, left) in [("Cancel", GUARD), ("Delete anyway", "(no such file)")] {
        desk.click("File");
        desk.click("Delete file");
        assert!(desk.says("guard.ron is used by other.ron, tests.ron"));
        desk.click(answer);
        assert_eq!(desk.text("guard"), left);
    }
}

#[test]
fn a_new_tree_has_no_error_and_its_first_node_replaces_the_root() {
    let mut desk = Desk::guard();
    desk.command(Key::N);
    desk.enter("fresh");
    assert!(desk.has("No problems"));
    desk.click("Add the first node");
    desk.enter("sees");
    assert_eq!(desk.text("fresh"), "Tree(\n    version: 1,\n    root: SeesEnemy,\n)\n");
}
