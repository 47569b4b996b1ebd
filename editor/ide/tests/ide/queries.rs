//! Completion, hover and renames for `Pick`, `Log`, parts, enums and a tree's own events.

use sortie_ide::assist::Assistant;
use sortie_ide::edit::rename_entry;
use sortie_language::view::{Section, Tree};
use sortie_language::{Source, Sources};

use crate::game::manifest;

const HEAD: &str = r#"Tree(vars: {"foe": NoEntity, "post": (0, 0), "xs": [1], "role": Role("guard")}, events: {"go": ()}, root: "#;

/// Returns the labels that are offered at the `|`, and the hover text there.
fn ask(root: &str) -> (Vec<String>, String) {
    let (text, manifest, sources) = (
        if root.starts_with("Tree") { root.to_owned() } else { format!("{HEAD}{root}") },
        manifest(),
        Sources::new(),
    );
    let (source, offset) = (Source::new("main", text.replace('|', "")), text.find('|').unwrap());
    let assistant = Assistant::new(&sources, manifest.vocabulary());
    let labels = assistant.complete(&source, offset).items.into_iter().map(|item| item.label).collect();
    (labels, assistant.explain(&source, offset).map(|hover| hover.text).unwrap_or_default())
}

#[test]
fn offers_what_fits_at_the_cursor() {
    for (root, offered, left_out) in [
        (r#"Pick(list: Expr("|"#, "enemies", "it"),
        (r#"Pick(list: Expr("enemies(9)"), score: "|"#, "it", "go"),
        (r#"Pick(list: Expr("enemies(9)"), score: "it.|"#, "health", "x"),
        (r#"Pick(list: Expr("enemies(9)"), score: "it.place.|"#, "x", "health"),
        (r#"Pick(list: Var("xs"), into: |"#, "xs", "Expr"),
        (r#"If("foe.|"#, "distance_to", "count"),
        (r#"If("role == |"#, "miner", "it"),
        (r#"Log("hp is {hea|"#, "health", "it"),
        (r#"Send(event: |"#, "go", "foe"),
        (r#"Send(event: "go", to: |"#, "foe", "post"),
        (r#"Tree(vars: {"r": |"#, "Role", "foe"),
        (r#"Tree(vars: {"r": Role("|"#, "miner", "Role"),
        ("Tree(|", "events", "go"),
    ] {
        let (labels, _) = ask(root);
        assert!(labels.contains(&offered.into()) && !labels.contains(&left_out.into()), "{root}: {labels:?}");
    }
    assert_eq!(ask(r#"Log("{health} hea|"#).0, [""; 0]);
}

#[test]
fn explains_items_parts_and_list_facts() {
    for (root, words) in [
        (
            r#"Pick(list: Expr("ene|mies(9)")))"#,
            "enemies: (number) fact: list of entity\n\nThose who are near.",
        ),
        (r#"Pick(list: Expr("enemies(9)"), score: "i|t.health"))"#, "it: item: entity"),
        (r#"If("foe.pla|ce.x > 0"))"#, "place: (entity) fact: vector"),
        (r#"Log("{cro|ss(post, post)}"))"#, "The cross product"),
    ] {
        let (_, text) = ask(root);
        assert!(text.contains(words), "{root}: {text}");
    }
}

/// Checks that renaming a name of the first file changes exactly what is marked with `^`.
#[track_caller]
fn assert_renames(section: Section, old: &str, files: &[(&str, &str)]) {
    let sources =
        files.iter().fold(Sources::new(), |all, (name, text)| all.with(*name, text.replace('^', "")));
    let manifest = manifest();
    let owner = Tree::of(sources.get(files[0].0).unwrap(), manifest.vocabulary()).unwrap();
    let rewrites = rename_entry(&sources, owner, section, [old, "new"]).unwrap();
    let found = rewrites.into_iter().map(|(name, source)| (name, source.unwrap().text().to_owned()));
    let changed = files.iter().filter(|(_, text)| text.contains('^'));
    let expected = changed.map(|(name, text)| (name.to_string(), text.replace(&format!("^{old}"), "new")));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
}

#[test]
fn var_is_renamed_in_a_log_but_not_as_an_item_a_part_or_a_call() {
    let tree = r#"Tree(vars: {"^it": 1}, root: Sequence([
        Log("it is {^it + 1}, {{it}}"), Pick(list: [1], into: Var("^it"), score: "it", top: "^it"),
    ]))"#;
    assert_renames(Section::Vars, "it", &[("a", tree)]);
    let tree = r#"Tree(vars: {"^distance_to": NoEntity}, root: If("distance_to(^distance_to) > ^distance_to.distance_to"))"#;
    assert_renames(Section::Vars, "distance_to", &[("a", tree)]);
}

#[test]
fn event_is_renamed_in_all_its_trees_and_their_tests() {
    assert_renames(
        Section::Events,
        "go",
        &[
            ("a", r#"Tree(vars: {"go": 1}, events: {"^go": ()}, root: Send(name: "go", event: "^go"))"#),
            (
                "b",
                r#"Tree(params: {"p": "^go"}, events: {"^go": ()}, root: On(event: Param("p"), child: Idle))"#,
            ),
            ("c", r#"Tree(root: Say(text: "go"))"#),
            ("tests", r#"Tests(traces: [Trace(tree: "b", steps: [At(send: {"^go": ()})])])"#),
        ],
    );
}

#[test]
fn unknown_event_can_be_declared() {
    let (sources, manifest) =
        (Sources::new().with("a", r#"Tree(root: Send(event: "come", value: 1))"#), manifest());
    let problems = sortie::check(&sources, &manifest);
    let fixes = Assistant::new(&sources, manifest.vocabulary()).fixes(&problems[0]);
    let fix = fixes.iter().find(|fix| fix.title == "Declare the event `come`").unwrap();
    assert!(fix.edits[0].text.contains(r#""come": 0"#), "{fix:?}");
}
