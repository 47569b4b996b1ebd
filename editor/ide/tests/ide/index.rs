//! Definitions and uses of names across a folder.

use sortie_ide::index::{Index, Name, Role};
use sortie_language::declare::{Declaration, NodeKind, Rules, SettingDeclaration, SettingType, Vocabulary};
use sortie_language::{Sources, ValueType};

/// Checks that looking up any marked mention finds exactly all the marked mentions. `^` marks a use, and `*` a
/// definition.
#[track_caller]
fn assert_one_name(files: &[(&str, &str)]) {
    let sources =
        files.iter().fold(Sources::new(), |all, (name, text)| all.with(*name, text.replace(['^', '*'], "")));
    let mut marks = Vec::new();
    for (name, text) in files {
        let in_file = text.match_indices(['^', '*']).enumerate();
        marks.extend(in_file.map(|(before, (at, mark))| (*name, at - before, mark == "*")));
    }
    marks.sort();
    let vocabulary = Vocabulary::default();
    let index = Index::new(&sources, &vocabulary);
    for &(file, at, _) in &marks {
        let mentions = index.mentions(index.at(file, at + 1).expect(file).name);
        let found =
            mentions.map(|found| (found.source.name(), found.span.start, found.role == Role::Definition));
        assert_eq!(found.collect::<Vec<_>>(), marks);
    }
}

#[test]
fn a_param_is_found_in_its_tree_and_in_the_args_of_callers() {
    assert_one_name(&[
        ("a", r#"Tree(params: {*"p": 1}, vars: {"v": Param(^"p")}, root: Go(to: [Param(^"p")], name: "p"))"#),
        ("b", r#"Tree(params: {"p": 2}, root: Subtree(tree: "a", args: {^"p": Param("p")}))"#),
        ("c", r#"Tree(params: {"all": {^"p": 3}}, root: Subtree(tree: "a", args: Param("all")))"#),
    ]);
}

#[test]
fn an_arg_sets_a_var_named_like_a_param_only_if_it_is_a_var() {
    assert_one_name(&[
        ("a", r#"Tree(params: {"x": 1}, vars: {*"x": Param("x")}, root: Go(to: Var(^"x")))"#),
        ("b", r#"Tree(root: Subtree(tree: "a", args: {^"x": Var("x")}))"#),
        ("c", r#"Tree(root: Subtree(tree: "a", args: {"x": 2}))"#),
    ]);
}

#[test]
fn a_tree_is_found_through_params_and_in_scenarios_and_tests() {
    assert_one_name(&[
        ("a", r#"*Tree(root: Idle(name: "a"))"#),
        ("b", r#"Tree(params: {"body": ^"a", "word": "a"}, root: Subtree(tree: Param("body")))"#),
        ("c", r#"Tree(root: Subtree(tree: "b", args: {"body": ^"a", "word": "a"}))"#),
        ("duel", r#"Scenario(ships: [Ship(name: "a", tree: Some(^"a"))])"#),
        ("tests", r#"Tests(traces: [Trace(tree: ^"a")], battles: [Battle(scenario: "a")])"#),
    ]);
}

#[test]
fn a_shared_var_is_one_name_in_all_trees_and_within_their_expressions() {
    assert_one_name(&[
        ("a", r#"Tree(shared: {*"s": 0}, root: Go(to: Var(^"s"), by: Expr("'s' == '\u{e9}' ? v.s : ^s")))"#),
        ("b", r#"Tree(shared: {*"s": 0}, root: Subtree(tree: "c", args: {"s": "^s + 1", "word": "s"}))"#),
        ("c", r#"Tree(vars: {"s": 0, "word": ""}, root: Go(to: Var("s"), by: Expr("s")))"#),
    ]);
}

#[test]
fn names_are_found_in_half_typed_files() {
    assert_one_name(&[
        ("a", "Tree(\n  vars: {*\"v\": }\n  root: All([\n    Go(to: ),\n    Go(to: Var(^\"v\")"),
        ("b", r#"Tree(root: Subtree(tree: "a", args: {^"v": "#),
    ]);
}

#[test]
fn every_offset_in_every_prefix_of_a_file_can_be_queried() {
    let text = r#"Tree(params: {"é": "a"}, root: All([Subtree(tree: Param("é"), args: {"é": Param("é")})]))"#;
    let vocabulary = Vocabulary::default();
    for (end, _) in text.char_indices() {
        let sources = Sources::new().with("a", &text[..end]);
        let index = Index::new(&sources, &vocabulary);
        for mention in (0..end + 2).filter_map(|at| index.at("a", at)) {
            assert!(text[..end].get(mention.span.range()).is_some());
        }
        assert_eq!(index.definitions(Name::Tree("a")).count(), 1);
    }
}

/// Returns a vocabulary with the action `Go`, whose setting `to` has the type `takes`.
fn go_with(takes: SettingType) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    let go = Declaration::new("Go", NodeKind::Action).with_setting(SettingDeclaration::new("to", takes));
    vocabulary.add(go, Rules::default()).unwrap();
    vocabulary
}

#[test]
fn a_param_is_followed_through_options_lists_maps_records_and_vectors() {
    let optional = |inner| SettingType::Optional(Box::new(inner));
    let list = |item| SettingType::List(Box::new(item));
    let number = || SettingType::Input(Some(ValueType::Number));
    let leg = || SettingType::Record {
        name: "Leg".into(),
        fields: vec![SettingDeclaration::new("far", optional(number()))],
    };
    for (takes, param, given, receiver) in [
        (optional(number()), r#""n + 1""#, r#"Param("p")"#, Some("to")),
        (optional(number()), r#""n + 1""#, r#"Some(Param("p"))"#, Some("to")),
        (optional(number()), r#"Some("n + 1")"#, r#"Param("p")"#, Some("to")),
        (optional(leg()), r#""n + 1""#, r#"Leg(far: Param("p"))"#, Some("far")),
        (optional(leg()), r#""n + 1""#, r#"Some(Leg(far: Some(Param("p"))))"#, Some("far")),
        (list(optional(leg())), r#""n + 1""#, r#"[Some(Leg(far: Param("p")))]"#, Some("far")),
        (SettingType::Map(Box::new(leg())), r#""n + 1""#, r#"{"a": Leg(far: Param("p"))}"#, Some("far")),
        (list(number()), r#"["n + 1"]"#, r#"Param("p")"#, Some("to")),
        (list(number()), r#""n + 1""#, r#"[Param("p")]"#, None),
        (SettingType::Vector, r#""n + 1""#, r#"(Param("p"), 0, 0)"#, None),
        (number(), r#""n > 1""#, r#"1, enabled: Param("p")"#, None),
    ] {
        let text = format!(r#"Tree(params: {{"n": 1, "p": {param}}}, root: Go(to: {given}))"#);
        let (sources, vocabulary) = (Sources::new().with("a", &text), go_with(takes));
        let index = Index::new(&sources, &vocabulary);
        let roles: Vec<Role> = index.mentions(Name::Param { tree: "a", name: "n" }).map(|n| n.role).collect();
        assert_eq!(roles, [Role::Definition, Role::Operand], "{text}");
        assert_eq!(index.setting_of_param("a", "p").map(|setting| setting.name.as_str()), receiver, "{text}");
    }
}

#[test]
fn a_string_for_an_optional_text_is_not_an_expression() {
    let sources = Sources::new().with("a", r#"Tree(params: {"n": 1, "p": "n"}, root: Go(to: Param("p")))"#);
    let vocabulary = go_with(SettingType::Optional(Box::new(SettingType::Text)));
    assert_eq!(Index::new(&sources, &vocabulary).mentions(Name::Param { tree: "a", name: "n" }).count(), 1);
}
