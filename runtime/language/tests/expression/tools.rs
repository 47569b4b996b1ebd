//! What the checker, the debugger and the editor ask of an expression.

use std::hash::{DefaultHasher, Hash, Hasher};

use sortie_language::expression::{Expression, FUNCTIONS, Slot, is_name, names_in};

use crate::world::{World, compile, words};

pub(crate) fn hash(expression: &Expression) -> u64 {
    let mut hasher = DefaultHasher::new();
    expression.hash(&mut hasher);
    hasher.finish()
}

#[test]
fn an_explanation_has_the_values_that_were_read() {
    for (text, expected) in [
        ("health < nerve", "health (0.25) < nerve (0.3)"),
        (" health > nerve\n   && twice(a) > 1 ", "health (0.25) > nerve (0.3) && twice(a) > 1"),
        ("a > b ? a : flag ? time : b", "a (2) > b (5) ? a : flag (true) ? time (12.5) : b"),
        ("!flag ? a : b", "!flag (true) ? a : b (5)"),
        ("mood == 'calm' || flag", "mood ('calm') == 'calm' || flag"),
        (
            "distance_to(intruder) < 20",
            "distance_to(intruder) < 20, where intruder = Entity(7), distance_to(intruder) = 14",
        ),
        (
            "length(post) > post.x + xs[a]",
            "length(post) > post.x + xs[a], where post = (3, 0, 4), length(post) = 5, post.x = 3, a = 2, xs[a] = 30",
        ),
        ("a * post", "a (2) * post (3, 0, 4)"),
        (
            "twice(1 / 3) + twice(1e5 / 3) + twice(1e-9)",
            "twice(1 / 3) + twice(1e5 / 3) + twice(1e-9), where twice(1 / 3) = 0.6667, twice(1e5 / 3) = 66667, twice(1e-9) = 2e-9",
        ),
    ] {
        assert_eq!(compile(text).explain(&World::new()), expected);
    }
}

#[test]
fn renumbering_moves_vars_and_lists_apart() {
    let expression = compile("a * 100 + count(xs)");
    let moved = expression.renumbered(&|_| Slot(1), &|_| Slot(2));
    assert_eq!((expression.number(&World::new()), moved.number(&World::new())), (Ok(203.0), Ok(500.0)));
    assert_eq!(hash(&moved), hash(&expression));
    assert_ne!(moved, expression);
}

#[test]
fn the_hash_follows_the_meaning() {
    assert_eq!(hash(&compile("a+1<nerve")), hash(&compile(" (a + 1.0) < nerve")));
    let texts = [
        "a + 1",
        "b + 1",
        "a - 1",
        "a + 2",
        "1 + a",
        "a < 1",
        "a <= 1",
        "post.x",
        "post.y",
        "count(xs)",
        "count(route)",
        "min(a, b)",
        "max(a, b)",
    ];
    let hashes: std::collections::HashSet<u64> = texts.iter().map(|text| hash(&compile(text))).collect();
    assert_eq!(hashes.len(), texts.len());
    let braver = World { nerve: 0.1, ..World::new() };
    for text in ["a < nerve", "steps[a]"] {
        assert_ne!(hash(&compile(text)), hash(&Expression::compile(text, &braver, None).unwrap()));
    }
}

#[test]
fn only_a_bare_one_of_has_words() {
    let known = Some(words(&["calm", "angry"]));
    assert_eq!(
        ["(mood)", "stance()", "word", "flag ? mood : word"].map(|text| compile(text).words()),
        [known.clone(), known, None, None]
    );
}

#[test]
fn names_are_found_in_half_typed_text() {
    let text = "min(post.x, count) < distance_to(größe) and mood == 'calm' || true && (xs[i 'open";
    let names: Vec<&str> = names_in(text).iter().map(|span| &text[span.range()]).collect();
    assert_eq!(names, ["post", "count", "distance_to", "größe", "mood", "xs", "i"]);
    assert!(["größe", "_x1", "min", "time"].into_iter().all(is_name));
    assert!(!["", "my-var", "1st", " a", "true", "NoEntity", "or"].into_iter().any(is_name));
}

#[test]
fn the_manual_lists_every_function() {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/expressions.md")).unwrap();
    for function in FUNCTIONS {
        let row = format!("| `{}` | {} |", function.signature, function.doc);
        assert!(manual.contains(&row), "docs/expressions.md lacks: {row}");
    }
}
