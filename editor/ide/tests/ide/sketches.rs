//! Sketches: what is guessed from use, the fixes that make them, and the code that is printed for them.

use sortie::{Manifest, Problem, Source, Sources};
use sortie_ide::assist::Assistant;
use sortie_ide::sketch::{Program, rust};
use sortie_language::sketches::{Sketch, to_ron};

/// The code for `sketched/sketches.ron`, which must compile.
#[allow(dead_code, reason = "its `main` is only compiled")]
mod printed {
    include!("sketched/printed.rs");

    pub(super) fn manifest() -> sortie::Manifest {
        leaves().manifest().clone()
    }
}

const VARS: &str = r#"vars: {"foe": NoEntity, "purse": 0, "mood": "calm", "seen": ListOf(Entity)}"#;

fn shop(root: &str) -> Sources {
    Sources::new().with("shop", format!("Tree({VARS}, root: {root})"))
}

fn errors(sources: &Sources) -> Vec<Problem> {
    sortie::check(sources, &Manifest::default().with_sketches(sources)).errors().cloned().collect()
}

/// Sketches all, and returns each sketch in a few words, once the tree has no error left.
fn guessed(root: &str) -> Vec<String> {
    let mut sources = shop(root);
    sources.insert(Assistant::new(&sources, Manifest::default().vocabulary()).sketch_all().unwrap());
    assert_eq!(errors(&sources), [], "{}", sources.get("sketches").unwrap().text());
    let words = |sketch| match sketch {
        Sketch::Leaf(leaf) => {
            let settings =
                leaf.settings.iter().map(|setting| format!(" {}: {}", setting.name, to_ron(&setting.takes)));
            format!("{} {}{}", leaf.kind, leaf.name, String::from_iter(settings))
        }
        Sketch::Fact(fact) => format!("{}: {}", fact.signature(), fact.result()),
        Sketch::Event(event) => format!("{} carries {:?}", event.name, event.carries),
    };
    Manifest::default().with_sketches(&sources).vocabulary().sketches().into_iter().map(words).collect()
}

#[test]
fn settings_are_guessed_from_all_uses() {
    for (root, expected) in [
        (r#"Sell(price: 3, line: "Buy!")"#, "task Sell price: Input(Number) line: Text"),
        (r#"Sequence([Sell(price: 3), Sell(price: "purse / 2")])"#, "task Sell price: Input(Number)"),
        (r#"Sequence([Sell(price: "purse / 2"), Sell(price: 3)])"#, "task Sell price: Input(Number)"),
        ("Sequence([Sell, Sell(at: (1, 0, 2))])", "task Sell at: Optional(Input(Vector))"),
        ("Sequence([Go(gait: Walk), Go(gait: Run)])", r#"task Go gait: Choice(["Walk", "Run"])"#),
        (
            r#"Find(into: Var("foe"), among: Var("seen"))"#,
            "task Find into: Output(Entity) among: ListInput(Entity)",
        ),
        (
            r#"Haggle(hard: Expr("purse < 5"), stops: [1, 2])"#,
            "task Haggle hard: Input(Bool) stops: ListInput(Number)",
        ),
        ("IsTired", "condition IsTired"),
        ("ReactiveSequence([Daylight, Idle])", "condition Daylight"),
    ] {
        assert_eq!(guessed(root), [expected]);
    }
}

#[test]
fn facts_and_events_are_guessed_from_all_uses() {
    for (root, expected) in [
        (r#"If("is_open && stock > 0")"#, &["is_open: bool", "stock: number"][..]),
        (r#"If("weather == 'rain' || thief != NoEntity")"#, &["weather: symbol", "thief: entity"]),
        (r#"If("count(customers) > 0")"#, &["customers: list of entity"]),
        (r#"If("price_of('ale', foe) < 5")"#, &["price_of(symbol, entity): number"]),
        (r#"If("foe.is_armed")"#, &["is_armed(entity): bool"]),
        (r#"If("length(door) < 5")"#, &["door: vector"]),
        (r#"On(event: "bell", child: Idle)"#, &["bell carries None"]),
        (r#"On(event: "paid", into: Var("purse"), child: Idle)"#, &["paid carries Some(Number)"]),
    ] {
        assert_eq!(guessed(root), expected);
    }
}

#[test]
fn typo_is_not_sketched_with_the_rest() {
    let sources = shop("Sequence([Wiat(seconds: 1), Sell])");
    let file = Assistant::new(&sources, Manifest::default().vocabulary()).sketch_all().unwrap();
    assert!(file.text().contains("Sell") && !file.text().contains("Wiat"));
}

/// Applies the first fix of `problem` that sketches, and returns its title.
fn apply_first(sources: &mut Sources, game: &Manifest, problem: &Problem) -> String {
    let fix =
        Assistant::new(sources, game.with_sketches(sources).vocabulary()).sketch_fixes(problem).remove(0);
    let file = fix.file.as_ref().unwrap();
    sources.insert(file.with_text(fix.apply(file.text())));
    fix.title
}

#[test]
fn fixes_extend_a_sketch_and_keep_the_comments_in_its_file() {
    let text = "Sketches(\r\n  version: 1, // Mine.\r\n  nodes: [\r\n    // Ask Kim.\r\n    Node(name: \"Sell\", kind: Action),\r\n  ],\r\n)\r\n";
    let mut sources = shop(r#"Sequence([Sell(price: 3), If("is_open")])"#).with("ideas", text);
    for title in ["Add `price` to the sketch", "Sketch as a fact"] {
        let problem = errors(&sources).remove(0);
        assert_eq!(apply_first(&mut sources, &Manifest::default(), &problem), title);
    }
    let text = sources.get("ideas").unwrap().text();
    assert_eq!(errors(&sources), []);
    assert!(
        text.contains("// Mine.") && text.contains("// Ask Kim.") && !text.replace("\r\n", "").contains('\n'),
        "{text}"
    );
}

#[test]
fn real_leaf_replaces_its_sketch_and_each_difference_has_its_place() {
    let text = r#"Sketches(version: 1, nodes: [
        Node(name: "Say", kind: Task, settings: [Setting(name: "text", takes: Number), Setting(name: "loud", takes: Bool)]),
    ])"#;
    let (mut sources, game) = (Sources::new().with("sketches", text), crate::game::manifest());
    let (vocabulary, problems) = game.vocabulary().with_sketches(&sources);
    assert_eq!((vocabulary.get("Say"), vocabulary.sketches()), (game.get("Say"), Vec::new()));
    assert_eq!(
        Vec::from_iter(
            problems.iter().map(|problem| (&text[problem.span.range()], problem.message.as_str()))
        ),
        [
            ("Task", "the game's `Say` is of the kind action, but the sketch says task"),
            ("Number", "the game's `Say` takes `text` as a string, but the sketch says a number"),
            ("\"loud\"", "the game's `Say` has no setting `loud`"),
        ]
    );
    assert_eq!(apply_first(&mut sources, &game, &problems[0]), "Delete the sketch");
    assert!(game.vocabulary().with_sketches(&sources).1.is_empty());
}

#[test]
fn mistake_in_one_sketch_leaves_the_others_and_no_manifest_has_any() {
    let text = r#"Sketches(version: 1, nodes: [
        Node(name: "Sell", kind: Task), Node(name: "Buy", kind: Tusk), Node(name: "Sell", kind: Task),
        Node(name: "Both", kind: Composite), Node(name: "Sit", kind: Task, settings: [Setting(name: "self", takes: Bool)]),
    ])"#;
    let (vocabulary, problems) =
        Manifest::default().vocabulary().with_sketches(&Sources::new().with("sketches", text));
    assert_eq!(Vec::from_iter(problems.errors().map(Problem::line)), [2, 2, 3, 3]);
    assert!(vocabulary.is_sketched_node("Sell") && vocabulary.sketches().len() == 1);
    assert_eq!(vocabulary.to_ron(), Manifest::default().to_ron());
    let newer = Sources::new().with("sketches", "Sketches(version: 2, moods: [])");
    assert!(vocabulary.with_sketches(&newer).1[0].message.contains("newer than this release"));
}

#[test]
fn printed_code_declares_just_what_was_sketched() {
    let sources = Sources::from_iter([Source::new("sketches", include_str!("sketched/sketches.ron"))]);
    let (vocabulary, problems) = Manifest::default().vocabulary().with_sketches(&sources);
    assert!(problems.is_empty(), "{problems}");
    let code = rust(
        &vocabulary.sketches(),
        Some(Program { folder: "trees", manifest: "trees/nodes.ron", tree: "shop" }),
    );
    assert!(code == include_str!("sketched/printed.rs").replace('\r', ""), "printed.rs should be:\n{code}");

    let (replaced, differences) = printed::manifest().vocabulary().with_sketches(&sources);
    assert!(differences.is_empty() && replaced.sketches().is_empty(), "{differences}");
    for leaf in vocabulary.own_nodes() {
        assert_eq!(replaced.get(&leaf.name).unwrap().doc, leaf.doc);
    }
}
