//! Tests of editing settings, params, vars and args in the inspector.

use egui::{Key, vec2};

use crate::desk::{Desk, GUARD};

#[test]
fn dragging_a_number_stays_in_range_and_is_one_step() {
    let mut desk = Desk::guard();
    desk.select("SeesEnemy");
    assert!(desk.says("How far it looks."));
    let field = desk.rect("range").center();
    desk.drag(field, field + vec2(400.0, 0.0));
    desk.assert_guard(&[("range: 30", "range: 100")]);
    desk.drag(field, field - vec2(40.0, 0.0));
    assert!(!desk.text("guard").contains("range: 100"));
    desk.command(Key::Z);
    desk.assert_guard(&[("range: 30", "range: 100")]);
    desk.command(Key::Z);
    desk.assert_guard(&[]);
}

#[test]
fn a_short_drag_is_a_small_change_however_wide_the_range() {
    let mut desk = Desk::guard();
    desk.select("SeesEnemy");
    let field = desk.rect("weight").center();
    desk.drag(field, field + vec2(40.0, 0.0));
    let (_, rest) = desk.text("guard").split_once("weight: ").unwrap();
    let weight: f64 = rest[..rest.find(')').unwrap()].parse().unwrap();
    assert!(weight > 1.0 && weight < 3.0, "{weight}");
}

#[test]
fn each_type_of_setting_has_its_widget() {
    let mut desk = Desk::guard();
    desk.select("SeesEnemy");
    desk.click("blind");
    desk.click("sense");
    desk.click("Hearing");
    desk.fill("eye y", "1.8");
    desk.fill("angle", "60");
    desk.click("Add to teams");
    desk.fill("teams 1", "red");
    desk.click("None");
    let settings = r#"range: 30, sense: Hearing, blind: true, eye: (0, 1.8, 0), cone: Cone(angle: 60), teams: ["red"], limit: 0"#;
    desk.assert_guard(&[("range: 30", settings)]);
    assert!(desk.has("No problems"));
}

#[test]
fn what_is_not_a_finite_number_is_not_written() {
    let mut desk = Desk::guard();
    desk.select("Chance");
    ["NaN", "half", ""].into_iter().for_each(|typed| desk.fill("probability", typed));
    desk.assert_guard(&[]);
}

#[test]
fn reset_takes_the_setting_out() {
    let mut desk = Desk::guard();
    desk.select("SeesEnemy");
    desk.click("Reset range");
    desk.assert_guard(&[("SeesEnemy(range: 30)", "SeesEnemy")]);
}

#[test]
fn a_setting_is_bound_to_a_param_or_a_var_and_back() {
    let mut desk = Desk::guard();
    desk.select("Chance");
    desk.click("Options for probability");
    assert!(desk.has("Use the param patience") && !desk.has("Use the var alarm"));
    desk.click("Make a new var");
    let declared = ("\"alarm\": false", "\"alarm\": false, \"probability\": 0.5");
    desk.assert_guard(&[("probability: 0.5", "probability: Var(\"probability\")"), declared]);
    desk.click("probability is the var probability");
    desk.click("Use the param patience");
    desk.assert_guard(&[("probability: 0.5", "probability: Param(\"patience\")"), declared]);
    desk.click("Options for probability");
    desk.click("Use a constant");
    desk.assert_guard(&[("probability: 0.5", "probability: 4.0"), declared]);
}

#[test]
fn params_and_vars_are_changed_added_and_removed() {
    let mut desk = Desk::guard();
    desk.fill("patience", "6");
    desk.click("Add a var");
    desk.click("Options for var");
    desk.click("Change to vector");
    desk.assert_guard(&[("4.0", "6.0"), ("false }", "false, \"var\": (0, 0, 0) }")]);
    desk.click("Options for var");
    desk.click("Remove");
    desk.assert_guard(&[("4.0", "6.0")]);
}

#[test]
fn a_var_is_renamed_with_its_uses_unless_the_name_is_taken() {
    let mut desk = Desk::guard();
    desk.fill("Name of alarm", "patience");
    assert!(desk.says("There is a param called patience already."));
    desk.fill("Name of alarm", "alert");
    assert_eq!(desk.text("guard"), GUARD.replace("alarm", "alert"));
}

#[test]
fn a_subtree_offers_the_params_and_vars_of_its_tree() {
    let caller =
        |args: &str| format!("Tree(vars: {{\"fuss\": true}}, root: Race([Subtree(tree: \"guard\"{args})]))");
    let mut desk = Desk::with(&[("caller", caller("").as_str()), ("guard", GUARD)]);
    desk.select("guard");
    desk.fill("patience", "9");
    desk.click("Options for alarm");
    desk.click("Use the var fuss");
    assert_eq!(desk.text("caller"), caller(r#", args: {"patience": 9.0, "alarm": Var("fuss")}"#));
    assert!(desk.has("No problems"));
}

const MOODY: &str = r#"Tree(
    vars: {"mood": OneOf(["calm", "angry"]), "route": [1, 2], "seen": ListOf(Entity)},
    shared: {"alarm": 0},
    root: Race([If("alarm > 1"), Wait(seconds: 2), Set(var: Var("mood"), to: Expr("'angry'")), Clear(list: Var("route"))]),
)"#;

#[test]
fn an_expression_is_typed_without_its_quotes_and_keeps_its_form() {
    let mut desk = Desk::with(&[("a", MOODY)]);
    desk.select("If");
    desk.fill("when", "mood == 'calm'");
    desk.select("Set");
    desk.fill("to", "mood");
    desk.select("Wait");
    desk.click("Options for seconds");
    desk.click("Use an expression");
    desk.fill("seconds", "2 * alarm");
    let changes = [
        ("alarm > 1", "mood == 'calm'"),
        ("\"'angry'\"", "\"mood\""),
        ("seconds: 2", "seconds: Expr(\"2 * alarm\")"),
    ];
    assert_eq!(
        desk.text("a"),
        changes.iter().fold(MOODY.to_owned(), |text, (old, new)| text.replace(old, new))
    );
}

#[test]
fn shared_vars_lists_and_words_are_edited() {
    let mut desk = Desk::with(&[("a", MOODY)]);
    desk.fill("Name of alarm", "fuss");
    desk.fill("mood word 1", "sad");
    desk.fill("route 2", "5");
    desk.click("Add a shared var");
    desk.select("Clear");
    desk.click("Options for list");
    assert!(!desk.has("Use the var mood") && !desk.has("Use the shared var fuss"));
    desk.click("Use the var seen");
    let changes = [
        ("alarm", "fuss"),
        ("calm", "sad"),
        ("1, 2", "1, 5"),
        (": 0}", ": 0, \"shared_var\": 0}"),
        ("Var(\"route", "Var(\"seen"),
    ];
    assert_eq!(
        desk.text("a"),
        changes.iter().fold(MOODY.to_owned(), |text, (old, new)| text.replace(old, new))
    );
}
