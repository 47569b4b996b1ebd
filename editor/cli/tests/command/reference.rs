//! `nodes` and `graph`.

use crate::{Shell, repository};

#[test]
fn node_references_are_current() {
    for (part, path) in [("built-in", "docs/nodes.md"), ("game", "docs/drone-nodes.md")] {
        let page = std::fs::read_to_string(repository().join(path)).unwrap();
        let command = format!("nodes --only {part}");
        assert!(Shell::with(&[]).ok(&command).out == page, "run `cargo run -- {command} > {path}`");
    }
}

#[test]
fn built_in_nodes_are_listed_apart_from_the_games() {
    let has = |command| {
        let page = Shell::with(&[]).ok(command).out;
        ["### Cooldown", "### FuelBelow", "## Facts"].map(|heading| page.contains(heading))
    };
    assert_eq!(has("nodes"), [true, true, true]);
    assert_eq!(has("nodes --only built-in"), [true, false, false]);
    assert_eq!(has("nodes --only game"), [false, true, true]);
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
