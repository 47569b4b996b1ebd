//! Tests that edits preserve unusual formatting.

use sortie::{Manifest, Source, Sources};
use sortie_ide::edit::{Draft, Edited, Fragment, Spot, rename_tree};
use sortie_language::view::{Label, Tree};

fn edited<T>(text: &str, edit: impl FnOnce(&mut Draft) -> Edited<T>) -> String {
    let manifest = Manifest::default();
    let mut draft = Draft::new(&Source::new("a", text), manifest.vocabulary()).unwrap();
    edit(&mut draft).unwrap();
    draft.finish().text().to_owned()
}

fn declared(name: &str) -> sortie::Declaration {
    Manifest::default().get(name).unwrap().clone()
}

#[test]
fn a_list_without_a_trailing_comma_does_not_gain_one() {
    let text = "Tree(root: Race([\n\tFail,\n\tIdle // last\n]))";
    let added = edited(text, |draft| draft.insert(&Spot::after(&[0, 1]), &[Fragment::new("Wait")]));
    assert_eq!(added, "Tree(root: Race([\n\tFail,\n\tIdle, // last\n\tWait\n]))");
    assert_eq!(edited(&added, |draft| draft.remove(&[vec![0, 2]])), text);
}

#[test]
fn a_comment_spreads_a_list_that_was_on_one_line() {
    let text = edited("Tree(\r\n  root: Race([Fail, Idle]),\r\n)", |draft| draft.set_comment(&[0, 1], "why"));
    assert_eq!(text, "Tree(\r\n  root: Race([\r\n    Fail,\r\n    // why\r\n    Idle,\r\n  ]),\r\n)");
}

#[test]
fn a_heading_set_apart_by_a_blank_line_stays_where_it_is() {
    let text = edited("Tree(root: Race([ // both\n  // Part one\n\n  Fail,\n  Idle,\n]))", |draft| {
        draft.remove(&[vec![0, 0]])
    });
    assert_eq!(text, "Tree(root: Race([ // both\n  // Part one\n\n  Idle,\n]))");
}

#[test]
fn a_paste_takes_on_the_indents_and_line_breaks_of_its_new_file() {
    let nodes = Fragment::from_clipboard(
        "        // hi\n        Race([\n          Idle(name: \"a\n  b\"),\n        ]),",
    )
    .unwrap();
    let text = edited("Tree(\r\n\troot: Race([\r\n\t\tFail,\r\n\t]),\r\n)", |draft| {
        draft.insert(&Spot::after(&[0, 0]), &nodes)
    });
    let pasted = "\t\t// hi\r\n\t\tRace([\r\n\t\t\tIdle(name: \"a\n  b\"),\r\n\t\t]),\r\n";
    assert_eq!(text, format!("Tree(\r\n\troot: Race([\r\n\t\tFail,\r\n{pasted}\t]),\r\n)"));
}

#[test]
fn a_second_node_where_one_fits_makes_a_sequence() {
    let text =
        edited("Tree(\n    root: Idle,\n)", |draft| draft.insert(&Spot::of(&[0]), &[Fragment::new("Fail")]));
    assert_eq!(text, "Tree(\n    root: Sequence([\n        Fail,\n        Idle,\n    ]),\n)");
}

#[test]
fn a_change_of_type_reshapes_the_children_and_keeps_shared_settings() {
    let text = "Tree(root: Timeout(seconds: 2, child: Idle))";
    let changed = |name| edited(text, |draft| draft.change_type(&[0], &declared(name)));
    assert_eq!(changed("Cooldown"), "Tree(root: Cooldown(seconds: 2, child: Idle))");
    assert_eq!(changed("Invert"), "Tree(root: Invert(Idle))");
    assert_eq!(changed("Race"), "Tree(root: Race([\n    Idle,\n]))");
}

#[test]
fn a_comment_inside_a_replaced_value_is_kept() {
    let text = edited("Tree(\n  root: Wait(seconds: Param(/* p */ \"a\")),\n)", |draft| {
        draft.set_field(&[0], "seconds", None)
    });
    assert_eq!(text, "Tree(\n  /* p */\n  root: Wait,\n)");
}

#[test]
fn a_renamed_tree_is_followed_through_params_and_into_scenarios() {
    let files = [
        ("old", "Tree(root: Idle(name: \"old\"))"),
        (
            "outer",
            "Tree(params: {\"x\": \"OLD\", \"y\": \"old\"}, root: Subtree(tree: \"inner\", args: {\"body\": Param(\"x\")}))",
        ),
        ("inner", "Tree(params: {\"body\": \"OLD\"}, root: Subtree(tree: Param(\"body\")))"),
        ("top", "Tree(root: Subtree(tree: \"outer\", args: {\"x\": \"OLD\", \"y\": \"old\"}))"),
        ("duel", "Scenario(ships: [Ship(name: \"old\", tree: \"OLD\")])"),
    ];
    let sources: Sources =
        files.iter().map(|(name, text)| Source::new(*name, text.replace("OLD", "old"))).collect();
    let rewrites = rename_tree(&sources, Manifest::default().vocabulary(), ["old", "new"]).unwrap();
    let text_of = |name: &str| {
        rewrites.iter().find(|(rewritten, _)| rewritten == name).unwrap().1.as_ref().map(Source::text)
    };
    assert_eq!((text_of("old"), text_of("new")), (None, Some(files[0].1)));
    files[1..].iter().for_each(|(name, text)| assert_eq!(text_of(name).unwrap(), text.replace("OLD", "new")));
}

#[test]
fn a_rename_waits_for_a_caller_that_does_not_parse() {
    let sources =
        Sources::new().with("old", "Tree(root: Idle)").with("caller", "Tree(root: Subtree(tree: \"old\"");
    assert!(
        rename_tree(&sources, Manifest::default().vocabulary(), ["old", "new"])
            .unwrap_err()
            .0
            .starts_with("Mend caller.ron")
    );
}

#[test]
fn labels_come_from_names_and_settings() {
    let label = |node: &str| {
        let (source, manifest) = (Source::new("a", format!("Tree(root: {node})")), Manifest::default());
        let Label { title, detail, .. } =
            Label::of(Tree::of(&source, manifest.vocabulary()).unwrap().node(&[0]).unwrap());
        format!("{title} | {detail}")
    };
    assert_eq!(label("Cooldown(seconds: 6, child: Idle)"), "Cooldown | 6 s");
    assert_eq!(label("Idle(name: Some(\"Rest\"))"), "Rest | Idle");
    assert_eq!(label("Repeat(Idle)"), "Repeat | forever");
    assert_eq!(label("Wait(name: \"Rest\", seconds: Param(\"pause\"))"), "Rest | Wait pause");
    assert_eq!(label("Set(var: Var(\"alarm\"), to: true)"), "Set | alarm to true");
    assert_eq!(label("While(when: \"health < nerve\", child: Idle)"), "While | health < nerve");
    assert_eq!(label("Switch(on: Var(\"mood\"), children: [])"), "Switch | on mood");
    assert_eq!(
        label("On(within: 2, event: \"noise\", into: Var(\"spot\"))"),
        "On | 'noise' within 2 s into spot"
    );
    assert_eq!(label("Claim(key: \"attack\", slots: 2)"), "Claim | 'attack', slots 2");
}

#[test]
fn a_renamed_scenario_is_followed_into_tests() {
    let tests = "Tests(battles: [Battle(name: \"old\", scenario: \"OLD\")])";
    let sources = Sources::new().with("old", "Scenario()").with("tests", tests.replace("OLD", "old"));
    let rewrites = rename_tree(&sources, Manifest::default().vocabulary(), ["old", "new"]).unwrap();
    assert_eq!(rewrites[0].1.as_ref().unwrap().text(), tests.replace("OLD", "new"));
}

#[test]
fn nodes_that_are_wrapped_in_a_decorator_keep_the_logic_of_their_parent() {
    for (parent, need) in
        [("Fallback", ""), ("ReactiveSequence", ""), ("Race", ""), ("Parallel", "need: 1, children: ")]
    {
        let text = format!("Tree(root: {parent}({need}[Wait, Fail, Idle]))");
        let wrapped = edited(&text, |draft| {
            draft.wrap(&[vec![0, 1], vec![0, 2]], &declared("Invert"), &Sources::new())
        });
        let bare = |text: &str| text.replace([' ', '\n', ','], "");
        assert_eq!(
            bare(&wrapped),
            bare(&text.replace("Fail, Idle", &format!("Invert({parent}({need}[Fail, Idle]))")))
        );
    }
}

#[test]
fn a_short_if_uses_its_long_form_only_while_needed() {
    let text = r#"Tree(root: If("a"))"#;
    let disabled = edited(text, |draft| draft.set_field(&[0], "enabled", Some("false".into())));
    assert_eq!(disabled, r#"Tree(root: If(enabled: false, when: "a"))"#);
    assert_eq!(edited(&disabled, |draft| draft.set_field(&[0], "enabled", None)), text);
    assert_eq!(
        edited(text, |draft| draft.change_type(&[0], &declared("While"))),
        r#"Tree(root: While(when: "a"))"#
    );
}

#[test]
fn an_expression_over_params_can_disable_a_node() {
    let text = r#"Tree(params: {"a": 2, "b": Expr("a * 2")}, root: Race([Idle(enabled: "b > 4"), Idle(enabled: Expr("b > 3"))]))"#;
    let (source, manifest) = (Source::new("a", text), Manifest::default());
    let root = Tree::of(&source, manifest.vocabulary()).unwrap().node(&[0]).unwrap();
    assert_eq!(Vec::from_iter(root.children().map(|node| node.is_enabled())), [false, true]);
}
