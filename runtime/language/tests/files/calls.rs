//! Calls from one tree to another.

use sortie_language::check::survey;
use sortie_language::declare::{Declaration, NodeKind, Rules, SettingDeclaration, SettingType, Vocabulary};
use sortie_language::{BEFORE_PREFIX, Severity, Sources, TreeCall};

/// Returns a vocabulary with `Rest`, and with `Pick`, which copies an item of a list to a var.
fn vocabulary() -> Vocabulary {
    let pick = Declaration::new("Pick", NodeKind::Action)
        .with_setting(SettingDeclaration::new("list", SettingType::ListInput(None)))
        .with_setting(SettingDeclaration::new("into", SettingType::Output(None)));
    let mut vocabulary = Vocabulary::default();
    for node in [pick, Declaration::new("Rest", NodeKind::Action)] {
        vocabulary.add(node, Rules::default()).unwrap();
    }
    vocabulary
}

fn before(name: &str) -> String {
    format!("{BEFORE_PREFIX}{name}")
}

#[test]
fn an_earlier_version_of_a_tree_calls_only_earlier_versions() {
    let trees = [
        ("main", r#"Tree(root: Subtree(tree: "wrap", args: {"body": "work"}))"#),
        ("wrap", r#"Tree(params: {"body": "rest"}, root: Subtree(tree: Param("body")))"#),
        ("rest", "Tree(root: Rest)"),
        ("work", "Tree(root: Rest)"),
    ];
    let sources =
        trees.iter().fold(Sources::new(), |all, &(name, text)| all.with(name, text).with(before(name), text));
    let (problems, graph) = survey(&sources, &vocabulary(), &[]);
    assert!(problems.is_empty(), "{problems}");
    let names = ["main", "rest", "work", "wrap"];
    assert_eq!(Vec::from_iter(graph.called_from(["main"])), names);
    assert_eq!(Vec::from_iter(graph.called_from([before("main").as_str()])), names.map(before));
}

#[test]
fn an_earlier_version_does_not_fall_back_on_a_present_tree() {
    let call = r#"Tree(root: Subtree(tree: "rest"))"#;
    let sources = Sources::new().with(before("main"), call).with("rest", "Tree(root: Rest)");
    let (problems, _) = survey(&sources, &vocabulary(), &[]);
    let messages: Vec<&str> = problems.iter().map(|problem| problem.message.as_str()).collect();
    assert_eq!(messages, [format!("unknown tree `{}`", before("rest"))]);
}

#[test]
fn a_leaf_in_an_earlier_version_switches_to_an_earlier_version() {
    let call = |tree: &str| TreeCall::new(tree).with("pause", 2);
    assert_eq!(call("rest").as_called_from("main"), call("rest"));
    assert_eq!(call("rest").as_called_from(&before("main")), call(&before("rest")));
    assert_eq!(call(&before("rest")).as_called_from(&before("main")), call(&before("rest")));
}

#[test]
fn each_list_that_a_caller_gives_through_a_param_is_checked() {
    let picker = r#"Tree(
        params: {"start": ["calm"]},
        vars: {"moods": Param("start"), "mood": OneOf(["calm", "angry"])},
        root: Pick(list: Var("moods"), into: Var("mood")),
    )"#;
    let caller =
        |word: &str| format!(r#"Tree(root: Subtree(tree: "picker", args: {{"start": ["{word}"]}}))"#);
    for [first, second] in [["angry", "bored"], ["bored", "angry"]] {
        let sources =
            Sources::new().with("a", caller(first)).with("b", caller(second)).with("picker", picker);
        let (problems, _) = survey(&sources, &vocabulary(), &[]);
        let found: Vec<_> = problems.iter().map(|found| (found.severity, found.message.as_str())).collect();
        let message = r#"the list `moods` starts with the word "bored" in it, which the `OneOf` lacks"#;
        assert_eq!(found, [(Severity::Warning, message)], "{first}, then {second}");
    }
}
