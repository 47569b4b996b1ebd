//! A preferred fix never changes what was meant, and always leaves text that checks.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use sortie::{Manifest, Problems, Source, Sources};
use sortie_ide::assist::{Assistant, Fix};
use sortie_language::syntax::{self, TokenKind};

use crate::game::manifest;

const HEADER: &str = r#"Tree(
    params: {"pause": 2, "nerve": 0.3},
    vars: {"mood": OneOf(["calm", "angry"]), "foe": NoEntity, "near": false, "min_gap": 1, "post": (0, 0, 0)},
    root: "#;

fn whole(root: &str) -> String {
    format!("{HEADER}{root}, // The end.\n)\n")
}

fn check(manifest: &Manifest, text: &str) -> (Sources, Problems) {
    let sources = Sources::new().with("main", text).with("rest", "Tree(root: Wait(seconds: 1))");
    let problems = sortie::check(&sources, manifest);
    (sources, problems)
}

/// The fixes of all problems but names that are not used.
fn fixes(manifest: &Manifest, text: &str) -> Vec<Fix> {
    let (sources, problems) = check(manifest, text);
    let assistant = Assistant::new(&sources, manifest.vocabulary());
    problems
        .iter()
        .filter(|problem| !problem.message.starts_with("unused"))
        .flat_map(|problem| assistant.fixes(problem))
        .collect()
}

/// The tokens of a file, without what cannot change its meaning: spaces, comments and trailing commas.
fn meaning(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for token in syntax::tokens(text).filter(|token| token.kind != TokenKind::Comment) {
        if matches!(token.kind, TokenKind::Mark(')' | ']' | '}')) {
            words.pop_if(|last| last == ",");
        }
        words.push(text[token.span.range()].to_owned());
    }
    words
}

#[test]
fn a_sure_slip_gets_one_preferred_fix_that_gives_what_was_meant() {
    let manifest = manifest();
    for (wrong, right) in [
        ("Compare(left: 1, op: LessEqual, right: 2)", "Compare(left: 1, op: AtMost, right: 2)"),
        ("Compare(left: 1, op: GreaterOrEqual, right: 2)", "Compare(left: 1, op: AtLeast, right: 2)"),
        (r#"Compare(left: 1, op: "less", right: 2)"#, "Compare(left: 1, op: Less, right: 2)"),
        ("Race([Idle, Job(disabled: true)])", "Race([Idle, Job(enabled: false)])"),
        ("Wait(seconds: 500 ms)", "Wait(seconds: 0.5)"),
        ("Wait(seconds: 2min)", "Wait(seconds: 120)"),
        (r#"Wait(seconds: "500 ms")"#, r#"Wait(seconds: "0.5")"#),
        ("Go(to: (1.5 km, 0, 0))", "Go(to: (1500, 0, 0))"),
        ("Go(to: (0, -1.1km, 0))", "Go(to: (0, -1100, 0))"),
        ("Go(speed: 18 km/h)", "Go(speed: 5)"),
        (r#"If("near && distance_to(foe) < 1.5 km")"#, r#"If("near && distance_to(foe) < 1500")"#),
        (r#"If("time > 500ms")"#, r#"If("time > 0.5")"#),
        ("Wait(seconds: 1,000)", "Wait(seconds: 1000)"),
        ("Wait(seconds: 1,250,000)", "Wait(seconds: 1250000)"),
        ("Wait(seconds: 0,125)", "Wait(seconds: 0.125)"),
        (r#"If("health < 1,000")"#, r#"If("health < 1000")"#),
        ("If(“mood == 'calm'”)", r#"If("mood == 'calm'")"#),
        ("If('count_of('miner') > 1')", r#"If("count_of('miner') > 1")"#),
        ("Say(text: “it’s late”, name: ‘Bob’s’)", r#"Say(text: "it’s late", name: "Bob’s")"#),
        ("Say(text: “say “hi”, and go”)", r#"Say(text: "say “hi”, and go")"#),
        ("Say(text: \"late”)", r#"Say(text: "late")"#),
        ("Race([Wait(seconds: 1 // Long.\n])", "Race([Wait(seconds: 1) // Long.\n])"),
        ("Timeout(child: Go(gait: Run, seconds: 2)", "Timeout(child: Go(gait: Run), seconds: 2)"),
        (r#"If("min(health, 1 < nerve")"#, r#"If("min(health, 1) < nerve")"#),
        (r#"If("\"mood == 'calm'\"")"#, r#"If("mood == 'calm'")"#),
        (r#"If("mood is not 'calm'")"#, r#"If("mood != 'calm'")"#),
        (r#"If("!foe")"#, r#"If("foe == NoEntity")"#),
        ("Work(role: Miner)", r#"Work(role: "miner")"#),
        (r#"Send(event: "promoted", value: Guard)"#, r#"Send(event: "promoted", value: "guard")"#),
        (r#"Compare(left: Calm, right: Var("mood"))"#, r#"Compare(left: "calm", right: Var("mood"))"#),
        ("Claim(key: foe, child: Idle)", r#"Claim(key: Var("foe"), child: Idle)"#),
        (r#"Set(var: Var("foe"), to: None)"#, r#"Set(var: Var("foe"), to: NoEntity)"#),
        (r#"If("post.length < 1")"#, r#"If("length(post) < 1")"#),
    ] {
        let (wrong, right) = (whole(wrong), whole(right));
        let preferred = fixes(&manifest, &wrong).into_iter().filter(|fix| fix.is_preferred);
        assert_eq!(preferred.map(|fix| fix.apply(&wrong)).collect::<Vec<_>>(), [right.as_str()], "{wrong}");
        assert!(!check(&manifest, &right).1.has_errors(), "{right}");
    }
}

#[test]
fn a_doubtful_slip_gets_each_reading_and_none_is_preferred() {
    let manifest = manifest();
    for (wrong, titles) in [
        ("Wait(seconds: 1,250)", &["Write `1250`", "Write `1.250`"][..]),
        ("Compare(left: 1, op: LessOrSame, right: 2)", &[]),
        ("Wait(seconds: 2 km)", &[]),
        (r#"If("health < 500 ms")"#, &[]),
        (r#"If("abs > 1")"#, &[]),
        (r#"If("max_gap > 1")"#, &["Declare the var `max_gap`", "Declare the param `max_gap`"]),
        (r#"If("fear")"#, &["Write `near`", "Declare the var `fear`", "Declare the param `fear`"]),
        (r#"If("abs(health - nerve > 1")"#, &["Add `)` after `nerve`", "Add `)` after `health`"]),
        (r#"If("max(health,2,3) > 1")"#, &["Write `2.3`"]),
        (r#"Claim(key: "foe", child: Idle)"#, &[r#"Write `Var("foe")`"#, r#"Write `Expr("'foe'")`"#]),
        (r#"Invert(child: Job(ticks: 2, name: "a")"#, &[r#"Add `)` after `"a"`"#, "Add `)` after `2`"]),
    ] {
        let found = fixes(&manifest, &whole(wrong));
        assert_eq!(found.iter().map(|fix| fix.title.as_str()).collect::<Vec<_>>(), titles, "{wrong}");
        assert!(found.iter().all(|fix| !fix.is_preferred), "{wrong}");
    }
}

#[test]
fn help_leads_to_a_tree_that_checks() {
    let manifest = manifest();
    let declared = |value: &str| format!(r#"Tree(vars: {{"role": {value}}}, root: Work(role: Var("role")))"#);
    for (text, help) in [
        (whole("Work(role: Miner)"), r#"write `"miner"`"#),
        (whole("Work(role: Digger)"), r#"write one of ["miner", "guard"]"#),
        (declared("Guard"), r#"write `Role("guard")`"#),
        (
            whole(r#"If("foe.mana < 1")"#),
            "no fact gives that; those that take an entity are `health_of`, `place_of`, `distance_to`, as in `health_of(foe)`",
        ),
    ] {
        assert_eq!(check(&manifest, &text).1.errors().next().unwrap().help.as_deref(), Some(help));
    }
    assert!(check(&manifest, &declared(r#"Role("guard")"#)).1.is_empty());
}

#[test]
fn a_var_that_hides_a_fact_can_be_deleted() {
    let text = r#"Tree(vars: {"health": 1}, root: If("health < 1"))"#;
    let mended: Vec<String> = fixes(&manifest(), text).iter().map(|fix| fix.apply(text)).collect();
    assert_eq!(mended, [r#"Tree(root: If("health < 1"))"#]);
}

#[test]
fn completion_in_an_unclosed_string_replaces_only_what_is_typed() {
    let (manifest, sources) = (manifest(), Sources::new().with("rest", "Tree(root: Idle)"));
    for (before, after, replaced) in [
        (r#"Subtree(tree: "re"#, "),\n Idle,\n Say(text: \" a\"),", Some("re")),
        (r#"Subtree(tree: "re"#, "),\n Idle, // 6\"\n", Some("re")),
        (r#"Subtree(tree: "re"#, r#", name: ", a")"#, Some("re")),
        (r#"Subtree(tree: "re"#, r#"x", name: "a")"#, Some("rex\"")),
        ("Subtree(tree: \"\nre", "\")", None),
    ] {
        let before = format!("Tree(root: Race([{before}");
        let source = Source::new("main", format!("{before}{after}"));
        let found = Assistant::new(&sources, manifest.vocabulary()).complete(&source, before.len());
        assert_eq!(
            (!found.items.is_empty()).then(|| &source.text()[found.span.range()]),
            replaced,
            "{}",
            source.text()
        );
    }
}

const LEAVES: [&str; 20] = [
    "Wait(seconds: 0.5)",
    "Wait(seconds: 1000, up_to: 1250)",
    r#"Wait(seconds: Param("pause"), name: "Bob's turn")"#,
    "Job(ticks: 120, enabled: false)",
    "Go(to: (1500, 0, -2.5), speed: 1.25, gait: Run)",
    "Go(stops: [10, 120, 200], enabled: true)",
    r#"Say(text: "it’s late, (very) late")"#,
    r#"Say(text: "say \"hi\" now")"#,
    r#"Compare(left: Var("min_gap"), op: AtMost, right: 1000)"#,
    r#"Compare(left: Expr("health"), op: AtLeast, right: Param("nerve"))"#,
    r#"Compare(left: Var("mood"), op: NotEqual, right: "angry")"#,
    r#"Set(var: Var("foe"), to: NoEntity)"#,
    r#"Work(role: "miner")"#,
    r#"Subtree(tree: "rest")"#,
    r#"If("mood == 'calm' && !near")"#,
    r#"If("!(near || health >= 0.5) && mood != 'angry'")"#,
    r#"If("(health + nerve) * 1.25 <= max(min_gap, 1000)")"#,
    r#"If("distance_to(foe) < 1500 || time > 0.5")"#,
    r#"If("foe != NoEntity && health_of(foe) > abs(post.x - 120)")"#,
    r#"If("count_of('miner') > 120")"#,
];

/// `@` stands for a child.
const PARENTS: [&str; 6] = [
    "Sequence([@, @])",
    "Fallback([\n  @, // First (of two).\n  @ // It's the last.\n])",
    "Invert(@)",
    r#"Timeout(child: @, seconds: 120, name: "Hurry")"#,
    r#"Claim(key: Var("foe"), child: @)"#,
    "While(\n  when: \"near\", // Or \"far\".\n  child: @,\n)",
];

/// What is right, and what people write in its place.
const HABITS: &[(&str, &[&str])] = &[
    ("AtMost", &["LessEqual", "LessOrEqual", "LessOrSame", "NotGreater", "Le", "\"AtMost\""]),
    ("AtLeast", &["GreaterEqual", "GreaterOrEqual", "NotLess", "EqualOrMore", "at_least"]),
    ("NotEqual", &["Unequal", "NotEqualTo", "IsNotEqual", "Inequal"]),
    ("Fallback", &["Selector", "Select"]),
    ("enabled: false", &["disabled: true", "enabled: False", "disable: true"]),
    ("enabled: true", &["disabled: false", "enabled: \"true"]),
    ("0.5", &["0,5", "500 ms", "500ms", "0.5 s", "50%"]),
    ("1.25", &["1,25", "4.5 km/h"]),
    ("1000", &["1,000", "1 000", "1k"]),
    ("1250", &["1,250", "1250 s", "1 250"]),
    ("1500", &["1.5 km", "1,500", "1500m", "150000 cm"]),
    ("120", &["2 min", "120s"]),
    ("-", &["−", "–"]),
    ("&&", &["and", "&", "AND"]),
    ("||", &["or", "|"]),
    ("!", &["not ", "~"]),
    ("==", &["=", "is", "==="]),
    ("!=", &["<>", "is not", "≠"]),
    (">=", &["=>", "≥"]),
    ("<=", &["=<"]),
    ("'calm'", &["calm", "Calm", "\"calm\"", "\\\"calm\\\"", "‘calm’", "'Calm'"]),
    ("'miner'", &["Miner", "'Miner'", "“miner”"]),
    ("\"miner\"", &["Miner", "miner", "\"Miner\""]),
    ("\"angry\"", &["Angry", "angry"]),
    ("\\\"hi\\\"", &["\"hi\""]),
    ("NoEntity", &["None", "null"]),
    ("foe != NoEntity", &["foe"]),
    ("Var(\"foe\")", &["\"foe\"", "foe", "Param(\"foe\")"]),
    ("Var(\"mood\")", &["\"mood\"", "mood"]),
    ("Param(\"pause\")", &["pause", "Var(\"pause\")"]),
    ("Expr(\"health\")", &["health", "Var(\"health\")", "\"health\""]),
    ("Subtree(tree: \"rest\")", &["rest"]),
    (": ", &[" = ", " ", "：", ":\u{a0}"]),
    (", ", &["; ", " ", ",\u{200b} "]),
    ("//", &["#"]),
    (")", &["", "))"]),
    ("(", &[""]),
    ("]", &[""]),
    ("}", &[""]),
];

/// `text` with one slip, of the `kind` and at the `place` that are drawn.
fn damaged(text: &str, kind: u8, [habit, place, form]: [Index; 3]) -> String {
    let spliced =
        |at: usize, length: usize, new: &str| format!("{}{new}{}", &text[..at], &text[at + length..]);
    if kind < 6 {
        let present: Vec<_> = HABITS.iter().filter(|(right, _)| text.contains(right)).collect();
        let (right, wrong) = habit.get(&present);
        let places: Vec<usize> = text.match_indices(right).map(|(at, _)| at).collect();
        return spliced(*place.get(&places), right.len(), form.get::<&str>(wrong));
    }
    let tokens: Vec<_> = syntax::tokens(text).filter(|token| token.span.start >= HEADER.len()).collect();
    let strings: Vec<_> = tokens.iter().filter(|token| token.kind == TokenKind::Text).collect();
    if kind == 6 && !strings.is_empty() {
        let span = place.get(&strings).span;
        let (opening, closing) =
            form.get(&[("“", "”"), ("„", "“"), ("'", "'"), ("‘", "’"), ("\"", "”"), ("\"", "")]);
        return spliced(
            span.start,
            span.range().len(),
            &format!("{opening}{}{closing}", &text[span.start + 1..span.end - 1]),
        );
    }
    let is_pair = |&at: &usize| {
        text.get(at..at + 2).is_some_and(|pair| pair.bytes().all(|byte| byte.is_ascii_alphabetic()))
    };
    let at = *place.get(&(HEADER.len()..text.len()).filter(is_pair).collect::<Vec<_>>());
    let (a, b) = (&text[at..=at], &text[at + 1..at + 2]);
    let typos = [
        format!("{b}{a}"),
        a.to_owned(),
        format!("{a}{a}{b}"),
        format!("{a}x"),
        format!("{}{b}", a.to_uppercase()),
    ];
    spliced(at, 2, form.get::<String>(&typos))
}

/// Returns a config that runs the same cases every time, unless `PROPTEST_RNG_SEED` is set.
fn seeded(cases: u32) -> Config {
    let default = Config::default();
    let rng_seed = if default.rng_seed == RngSeed::Random { RngSeed::Fixed(7) } else { default.rng_seed };
    Config { cases, rng_seed, failure_persistence: None, ..default }
}

#[test]
fn a_preferred_fix_gives_back_the_tree_that_was_damaged() {
    let root = select(&LEAVES[..]).prop_map(str::to_owned).prop_recursive(3, 6, 2, |child| {
        (select(&PARENTS[..]), child.clone(), child)
            .prop_map(|(parent, a, b)| parent.replacen('@', &a, 1).replace('@', &b))
    });
    let (manifest, mended) = (manifest(), Cell::new(0));
    let slips = (root, 0..9_u8, any::<[Index; 3]>());
    let held = TestRunner::new(seeded(2000)).run(&slips, |(root, kind, draws)| {
        let right = whole(&root);
        // Two siblings may have drawn one name.
        if check(&manifest, &right).1.has_errors() {
            return Ok(());
        }
        let wrong = damaged(&right, kind, draws);
        for fix in fixes(&manifest, &wrong).iter().filter(|fix| fix.is_preferred) {
            let fixed = fix.apply(&wrong);
            prop_assert!(meaning(&fixed) == meaning(&right), "{wrong}\nbecame\n{fixed}\nbut was\n{right}");
            prop_assert!(!check(&manifest, &fixed).1.has_errors(), "{fixed}");
            mended.set(mended.get() + 1);
        }
        Ok(())
    });
    held.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(mended.get() > 700, "only {} slips had a preferred fix", mended.get());
}

#[test]
fn an_empty_branch_can_be_filled_or_deleted() {
    for empty in ["Race", "Race([])", "Invert"] {
        let text = format!("Tree(root: Sequence([Wait(seconds: 1), {empty}]))");
        let found = fixes(&manifest(), &text);
        assert_eq!(Vec::from_iter(found.iter().map(|fix| &*fix.title)), ["Put an `Idle` in it", "Delete it"]);
        found
            .iter()
            .for_each(|fix| assert!(!check(&manifest(), &fix.apply(&text)).1.has_errors(), "{fix:?}"));
    }
}

#[test]
fn an_extracted_subtree_has_the_comments_of_its_params() {
    let text = "Tree(params: {\n    // Seconds of rest.\n    \"pause\": 2,\n}, root: Sequence([Wait(seconds: Param(\"pause\")), Idle]))";
    let (manifest, sources) = (manifest(), Sources::new().with("main", text));
    let mut draft =
        sortie_ide::edit::Draft::new(sources.get("main").unwrap(), manifest.vocabulary()).unwrap();
    let (_, new) = sortie_ide::edit::extract(&mut draft, &[vec![0, 0]], "rest", &sources).unwrap();
    assert!(new.text().contains("// Seconds of rest."), "{}", new.text());
}
