//! Tests of completion and fixes without the UI, using the built-in nodes and a small game's leaves.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sortie::{Leaves, Manifest, Source, Sources};
use sortie_ide::assist::{Assistant, Completions};

use crate::desk::{Game, SeesEnemy};

const HEADER: &str = r#"Tree(
    params: {
        // When it runs.
        "nerve": 0.3,
    },
    vars: {"mood": OneOf(["calm", "angry"]), "post": (0, 0, 0), "route": [1, 2]},
    shared: {"alarm": false},
    root: "#;

const REST: &str = r#"// Takes a break.
Tree(params: {"pause": 1}, shared: {"noon": true}, root: While(when: "noon", child: Wait(seconds: Param("pause"))))"#;

pub(crate) fn manifest() -> Manifest {
    let leaves = Leaves::<Game>::new()
        .condition::<SeesEnemy>()
        .fact(("health", "How well it is."), |_, _| 1.0)
        .fact_with(("distance_to", "How far off that is."), |_, _, _: [f32; 3]| 1.0)
        .event(("noise", "Something fell."));
    leaves.manifest().clone()
}

/// Returns the completions at the `^` in `marked`.
fn complete(marked: &str) -> Completions {
    let (sources, manifest) = (Sources::new().with("rest", REST), manifest());
    let file_types = [sortie_sim::tree_tests::TestFile::file_type()];
    let assistant = Assistant::new(&sources, manifest.vocabulary()).with_file_types(&file_types);
    assistant.complete(&Source::new("typed", marked.replace('^', "")), marked.find('^').unwrap())
}

fn labels(root: &str) -> Vec<String> {
    complete(&format!("{HEADER}{root}")).items.into_iter().map(|item| item.label).collect()
}

/// Returns the text after accepting the first completion, with `^` marking the cursor.
fn taken(marked: &str) -> String {
    let (Completions { span, items, .. }, text) = (complete(marked), marked.replace('^', ""));
    let (before, after) = items.first().expect(marked).text.split_at(items[0].cursor);
    format!("{}{before}^{after}{}", &text[..span.start], &text[span.end..])
}

#[test]
fn the_first_completion_is_written_to_suit_what_is_around_it() {
    for (typed, expected) in [
        ("Seq^", "Sequence([^])"),
        ("Sequence([Idle, whi^])", "Sequence([Idle, While(when: ^)])"),
        ("Sequence([\n  Idle\n  if^\n])", "Sequence([\n  Idle\n  If(\"^\")\n])"),
        ("selector^([Idle]))", "Fallback^([Idle]))"),
        ("Invert(Sees^", "Invert(SeesEnemy^"),
        ("Juggle(child: Inv^))", "Juggle(child: Invert(^)))"),
        ("SeesEnemy(ra^", "SeesEnemy(range: ^"),
        ("SeesEnemy(ra^nk: 3))", "SeesEnemy(range^: 3))"),
        ("SeesEnemy(sense: H^))", "SeesEnemy(sense: Hearing^))"),
        ("SeesEnemy(cone: Cone(^)))", "SeesEnemy(cone: Cone(angle: ^)))"),
        ("Sequence(name: \"a\", ch^))", "Sequence(name: \"a\", children: [^]))"),
        ("Wait(seconds: ne^))", "Wait(seconds: Param(\"nerve\")^))"),
        ("Set(var: Var(\"mo^", "Set(var: Var(\"mood\"^"),
        ("Set(var: Var(\"mood\"), to: \"an^\"))", "Set(var: Var(\"mood\"), to: \"angry\"^))"),
        ("Subtree(tree: ^))", "Subtree(tree: \"rest\"^))"),
        ("Subtree(args: {\"p^\"}, tree: \"rest\"))", "Subtree(args: {\"pause\": ^}, tree: \"rest\"))"),
        ("On(event: \"^\", child: Idle))", "On(event: \"noise\"^, child: Idle))"),
        ("If(\"hea^ < 1\"))", "If(\"health^ < 1\"))"),
        ("Race([If(\"1 < dist^), If(\"alarm\")]))", "Race([If(\"1 < distance_to(^)), If(\"alarm\")]))"),
        ("If(\"min(1, ne^", "If(\"min(1, nerve^"),
        ("If(\"mood == 'a^'\"))", "If(\"mood == 'angry'^\"))"),
        ("If(\"alarm and hea^\"))", "If(\"alarm and health^\"))"),
        ("If(\"post.^\"))", "If(\"post.x^\"))"),
        ("Switch(on: Expr(\"mo^\")))", "Switch(on: Expr(\"mood^\")))"),
    ] {
        assert_eq!(taken(&format!("{HEADER}{typed}")).strip_prefix(HEADER), Some(expected));
    }
}

#[test]
fn only_completions_that_fit_the_context_are_offered() {
    assert_eq!(labels("Wait(seconds: 1, ^, name: \"a\"))"), ["up_to", "enabled"]);
    assert_eq!(labels("Clear(list: ^))"), ["route"]);
    assert_eq!(labels("Switch(on: Var(\"mood\"), children: [Case(is: \"^\")]))"), ["calm", "angry"]);
    let fixed_at_load = labels("SeesEnemy(range: \"^\"))");
    assert!(fixed_at_load[0] == "nerve" && !fixed_at_load.contains(&"health".to_owned()));
    for nothing in
        ["Idle // Seq^", "Idle /* \n Seq^ */", "Idle(name: \"Seq^\")", "Wait(seconds: 1^", "If(\"health ^"]
    {
        assert_eq!(labels(nothing), [""; 0], "{nothing}");
    }
}

#[test]
fn each_completion_has_its_doc() {
    for (typed, doc) in [
        ("SeesE^", "Succeeds when an intruder is near."),
        ("SeesEnemy(ran^", "How far it looks."),
        ("If(\"nerv^", "When it runs."),
        ("If(\"heal^", "How well it is."),
        ("If(\"sqr^", "The square root."),
        ("On(event: ^", "Something fell."),
        ("Subtree(tree: ^", "Takes a break."),
    ] {
        assert_eq!(complete(&format!("{HEADER}{typed}")).items[0].doc, doc);
    }
}

#[test]
fn other_kinds_of_file_are_completed_from_their_records() {
    assert_eq!(taken("Tes^"), "Tests(^)");
    for (typed, expected) in [
        ("tree: \"r^", "tree: \"rest\"^"),
        ("tree: \"rest\", d^)])", "tree: \"rest\", dt: ^)])"),
        ("conditions: {S^})])", "conditions: {\"SeesEnemy\": ^})])"),
        ("tree: \"rest\", args: {^})])", "tree: \"rest\", args: {\"pause\": ^})])"),
        ("tree: \"rest\", steps: [At(set: {\"h^", "tree: \"rest\", steps: [At(set: {\"health\": ^"),
        ("steps: [At(send: {^", "steps: [At(send: {\"noise\": ^"),
    ] {
        assert_eq!(
            taken(&format!("Tests(traces: [Trace({typed}")),
            format!("Tests(traces: [Trace({expected}")
        );
    }
    assert_eq!(taken("Tree(vars: {\"seen\": ListOf(E^)"), "Tree(vars: {\"seen\": ListOf(Entity^)");
}

/// Returns the title and the resulting text of each fix for the first problem.
fn fixes(text: &str) -> Vec<(String, String)> {
    let (sources, manifest) = (Sources::new().with("rest", REST).with("a", text), manifest());
    let problems = sortie::check(&sources, &manifest);
    let problem = problems.errors().next().or(problems.first()).expect(text);
    let fixes = Assistant::new(&sources, manifest.vocabulary()).fixes(problem);
    fixes.into_iter().map(|fix| (fix.title.clone(), fix.apply(text))).collect()
}

#[test]
fn a_small_mistake_is_fixed_in_place() {
    for (wrong, right) in [
        ("Sequnce([Idle])", "Sequence([Idle])"),
        ("Selector([Idle])", "Fallback([Idle])"),
        ("rest", "Subtree(tree: \"rest\")"),
        ("SeesEnemy(rnage: 3)", "SeesEnemy(range: 3)"),
        ("SeesEnemy(sense: \"Sight\")", "SeesEnemy(sense: Sight)"),
        ("SeesEnemy(range: Var(\"nerve\"))", "SeesEnemy(range: Param(\"nerve\"))"),
        ("Wait(seconds: Var(\"nerve\"))", "Wait(seconds: Param(\"nerve\"))"),
        ("Wait(seconds: Var(\"health\"))", "Wait(seconds: Expr(\"health\"))"),
        ("Wait(seconds: 2 s)", "Wait(seconds: 2)"),
        ("Wait(seconds: 0,5)", "Wait(seconds: 0.5)"),
        (r#"If("\"health < 1\"")"#, r#"If("health < 1")"#),
        ("Race([Idle)", "Race([Idle])"),
        ("Race([Idle; Fail])", "Race([Idle, Fail])"),
        ("Wait(seconds = 2)", "Wait(seconds: 2)"),
        ("If(alarm)", "If(\"alarm\")"),
        ("If(\"mood == \"calm\"\")", "If(\"mood == 'calm'\")"),
        ("Race([Idle Fail])", "Race([Idle, Fail])"),
        ("Idle(name: “a”)", "Idle(name: \"a\")"),
        ("Idle(name: 'ab')", "Idle(name: \"ab\")"),
        ("Subtree(tree: \"rset\")", "Subtree(tree: \"rest\")"),
        ("On(event: \"nose\", child: Idle)", "On(event: \"noise\", child: Idle)"),
        ("While(child: Idle)", "While(when: false, child: Idle)"),
        ("Set(var: Var(\"mood\"), to: \"clam\")", "Set(var: Var(\"mood\"), to: \"calm\")"),
        ("If(\"alarm and alarm or alarm\")", "If(\"alarm && alarm or alarm\")"),
        ("If(\"helth = 1\")", "If(\"helth == 1\")"),
        ("If(\"helth < 1\")", "If(\"health < 1\")"),
        ("If(\"mood == calm\")", "If(\"mood == 'calm'\")"),
        ("If(\"0 < health < 1\")", "If(\"0 < health && health < 1\")"),
        ("If(\"(alarm\")", "If(\"(alarm)\")"),
    ] {
        let found = fixes(&format!("{HEADER}{wrong})"));
        assert_eq!(
            found.first().and_then(|(_, text)| text.strip_prefix(HEADER)),
            Some(&*format!("{right})")),
            "{wrong}"
        );
    }
}

#[test]
fn a_help_that_is_only_a_pattern_gives_no_fix() {
    for root in ["If(\"health ^ 2 > 1\")", "If(\"clamp(1) > 1\")", "Invert([Idle, Idle])"] {
        assert_eq!(fixes(&format!("{HEADER}{root})")), [], "{root}");
    }
}

#[test]
fn a_missing_name_is_declared_with_the_type_that_its_use_needs() {
    for (root, declared) in [
        ("If(\"tired && hungry\")", "vars: {\"tired\":false,}"),
        ("If(\"foe != NoEntity\")", "vars: {\"foe\":NoEntity,}"),
        ("Push(list: Var(\"spots\"), value: (1, 2, 3))", "vars: {\"spots\":ListOf(Vector),}"),
        ("SeesEnemy(range: Param(\"sight\"))", "params: {\"sight\":10,}"),
        ("If(\"noon\")", "shared: {\"noon\":true,}"),
    ] {
        let squeezed = |text: &str| text.replace(char::is_whitespace, "");
        let (_, text) = fixes(&format!("Tree(root: {root})"))
            .into_iter()
            .find(|(title, _)| !title.starts_with("Write"))
            .expect(root);
        assert_eq!(squeezed(&text), squeezed(&format!("Tree({declared}, root: {root})")));
    }
    let unused = fixes("Tree(vars: {\"spare\": 1}, root: Idle)");
    assert_eq!(unused, [("Delete the var `spare`".to_owned(), "Tree(root: Idle)".to_owned())]);
}

#[test]
fn names_are_explained_wherever_the_file_is_truncated() {
    let whole = r#"Tree(root: Wait(seconds: Param("é")), vars: {"n": (0, 0, 0) /* ü */}, params: {"é": 2})"#;
    let manifest = manifest();
    let explained = |text: &str| {
        let sources = Sources::new().with("a", text);
        let assistant = Assistant::new(&sources, manifest.vocabulary());
        let mut all = (0..=text.len()).filter_map(|at| assistant.explain(sources.get("a").unwrap(), at));
        all.rfind(|word| word.name == "é").map(|word| word.text)
    };
    whole.char_indices().for_each(|(cut, _)| _ = explained(&whole[..cut]));
    assert!(explained(&whole[..whole.len() - 2]).unwrap().ends_with("declared as 2"));
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_damage_gives_completions_and_fixes_within_the_text(
        (from, length, cursor) in (0..400_usize, 0..12_usize, 0..30_usize),
        noise in r#"[()\[\]{}"'é“:,\n/*r#\\ a1.]{0,5}"#,
    ) {
        let mut text = format!("{HEADER}Race([If(\"mood == 'calm' && post.x < 1\"), Subtree(tree: \"rest\", args: {{\"pause\": 2}})]))");
        let from = from % text.len();
        text.replace_range(from..(from + length).min(text.len()), &noise);
        let (sources, manifest) = (Sources::new().with("rest", REST).with("a", &text), manifest());
        let assistant = Assistant::new(&sources, manifest.vocabulary());
        for offset in [from, from + noise.len(), from + cursor] {
            let found = assistant.complete(sources.get("a").unwrap(), offset);
            prop_assert!(text.get(found.span.range()).is_some());
            prop_assert!(found.items.iter().all(|item| item.text.is_char_boundary(item.cursor)));
        }
        for problem in sortie::check(&sources, &manifest).iter().filter(|problem| problem.source.name() == "a") {
            prop_assert!(assistant.fixes(problem).iter().all(|fix| fix.apply(&text) != text));
        }
    }
}
