//! `nodes` and `graph`.

use crate::{Shell, repository};

#[test]
fn node_reference_is_current() {
    let page = std::fs::read_to_string(repository().join("docs/nodes.md")).unwrap();
    assert!(Shell::with(&[]).ok("nodes").out == page, "run `cargo run -- nodes > docs/nodes.md`");
}

#[test]
fn one_node_is_found_by_name_or_suggested() {
    let shell = Shell::with(&[]);
    assert!(
        shell
            .ok("nodes Cooldown")
            .out
            .contains("| `seconds` | a number or a `Var`, in s, at least 0 | `1` |")
    );
    shell.fails("nodes cooldown", 1, "did you mean `Cooldown`?");
}

#[test]
fn graph_of_a_tree_keeps_names_as_text() {
    let shell = Shell::with(&[(
        "a.ron",
        r#"Tree(root: Sequence(name: "x\"] &lt; \\N", children: [Wait(seconds: /* soon */ 2), Invert(Idle)]))"#,
    )]);
    let dot = shell.ok("graph a.ron").out;
    assert!(dot.contains(r#"label="Sequence\nname: \"x\\\"] &amp;lt; \\\\N\"""#), "{dot}");
    assert!(dot.contains(r#"label="Wait\nseconds: 2""#));
    assert_eq!(dot.matches(" -> ").count(), 3);
}

#[test]
fn graph_of_a_folder_shows_its_calls_into_the_stock_trees() {
    let dot = Shell::with(&[("ai/ace.ron", r#"Tree(root: Subtree(tree: "drone"))"#)]).ok("graph ai").out;
    assert!(
        dot.contains(r#""ace" -> "drone""#)
            && dot.contains(r#""drone" -> "prowl""#)
            && !dot.contains("bomber"),
        "{dot}"
    );
}

#[test]
fn facts_and_events_are_listed_and_found_by_name() {
    let shell = Shell::with(&[("nodes.ron", crate::steps::MANIFEST)]);
    let (fact, event) = ("| `distance_to(entity)` | number, in m | How far. |", "| `noise` | vector |  |");
    let page = shell.ok("nodes").out;
    assert!(page.contains(fact) && page.contains(event), "{page}");
    assert!(shell.ok("nodes distance_to").out.contains(fact));
    shell.fails("nodes nosie", 1, "did you mean `noise`?");
}
