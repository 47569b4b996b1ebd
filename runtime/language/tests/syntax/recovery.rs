//! What the parser makes of a broken file.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use sortie_language::syntax::{Expr, ExprKind, Span, parse, parse_recovering};
use sortie_language::{Source, limits};

use crate::fragment;
use crate::seeded::seeded;

/// Returns the tree as tidy RON, with `?` for a hole.
fn outline(expr: &Expr) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match &expr.kind {
        ExprKind::Number(number) => number.value().to_string(),
        ExprKind::Text(text) => format!("{text:?}"),
        ExprKind::List(items) => format!("[{}]", list(items.iter().map(outline).collect())),
        ExprKind::Map(entries) => {
            format!(
                "{{{}}}",
                list(
                    entries
                        .iter()
                        .map(|(key, value)| format!("{}: {}", outline(key), outline(value)))
                        .collect()
                )
            )
        }
        ExprKind::Call(call) => {
            let args = call.args.iter().map(|arg| {
                arg.name.as_ref().map_or(String::new(), |name| format!("{}: ", name.text))
                    + &outline(&arg.value)
            });
            let parens = call.parens.map(|_| format!("({})", list(args.collect())));
            format!("{}{}", call.name().unwrap_or_default(), parens.unwrap_or_default())
        }
        ExprKind::Missing => "?".into(),
        other => format!("{other:?}"),
    }
}

#[test]
fn one_mistake_gives_one_error_and_the_tree_that_was_meant() {
    for (text, meant) in [
        ("", "?"),
        ("[A B(x: 1 y: 2)]", "[A, B(x: 1, y: 2)]"),
        ("[A,, B]", "[A, ?, B]"),
        ("A(x: , y: 2)", "A(x: ?, y: 2)"),
        ("A(\n x:\n y: 2,\n)", "A(x: ?, y: 2)"),
        ("{\n \"a\":\n \"b\": 2,\n}", "{\"a\": ?, \"b\": 2}"),
        ("{\"a\", \"b\": 2}", "{\"a\": ?, \"b\": 2}"),
        ("A(x: 1, sec)", "A(x: 1, sec)"),
        ("A(\n sec\n y: 2,\n)", "A(sec, y: 2)"),
        ("A(x 1, y = 2, \"z\": 3)", "A(x: 1, y: 2, z: 3)"),
        ("A(x: 2s, y: @ 2; z: 'no')", "A(x: ?, y: 2, z: ?)"),
        ("A([B(x: ", "A([B(x: ?)])"),
        ("A([B(x: 1], y: 2)", "A([B(x: 1)], y: 2)"),
        ("A([B(x: 1)), C])", "A([B(x: 1), C])"),
        ("A([B, C), y: 2)", "A([B, C], y: 2)"),
        ("A(x: 1), y: 2)", "A(x: 1, y: 2)"),
        ("A([\n  B(\n  C,\n  D(x: 1),\n])", "A([B(), C, D(x: 1)])"),
        ("A([\n  B(child:\n  C,\n])", "A([B(child: ?), C])"),
        ("[\n  A(\n    x: B),\n    y: 2,\n  ),\n]", "[A(x: B, y: 2)]"),
        ("A(\nx: [\nB,\nC,\n],\n", "A(x: [B, C])"),
        ("[\n  If(\"min(a, b) < \n  B(x: \"b\"),\n]", "[If(\"min(a, b) < \"), B(x: \"b\")]"),
        ("[\n  A(x: \"a, y: B),\n  C(x: \"c\"),\n]", "[A(x: \"a\", y: B), C(x: \"c\")]"),
        ("[A(\"a), B(\"b\")]", "[A(\"a\"), B(\"b\")]"),
        ("[\"two\nlines\", A B]", "[\"two\\nlines\", A, B]"),
        ("# a note\nA(x: 1)", "A(x: 1)"),
        ("oops\nA(x: 1))\nB", "A(x: 1)"),
        ("[A, /* B,\n C]", "[A, ?]"),
    ] {
        let (syntax, errors) = parse_recovering(text);
        assert_eq!(outline(&syntax.root), meant, "{text}");
        assert_eq!(errors, [parse(text).unwrap_err()], "{text}");
    }
}

#[test]
fn independent_mistakes_are_each_reported() {
    let source = Source::new(
        "guard",
        "Sequence([\n  A(x: 1 y: 2),\n  B(x: 2s),\n  C(x: \"c),\n  D(x: 1,\n  Fine,\n  E(x: ),\n])",
    );
    let problems = source.syntax_problems();
    assert_eq!(
        problems.iter().map(|problem| (problem.line(), problem.message.as_str())).collect::<Vec<_>>(),
        [
            (2, "expected `,` or `)`, found `y`"),
            (3, "`2s` is not a number"),
            (4, "this string is never closed"),
            (5, "this `(` is never closed"),
            (7, "expected a value, found `)`"),
        ]
    );
    assert_eq!(source.syntax().unwrap_err(), problems[0]);
    assert_eq!(
        outline(&source.recovered_syntax().root),
        "Sequence([A(x: 1, y: 2), B(x: ?), C(x: \"c\"), D(x: 1), Fine, E(x: ?)])"
    );
}

#[test]
fn a_cause_that_spoils_the_whole_file_is_the_only_problem() {
    let merged = Source::new("a", "[\n<<<<<<< ours\n  A,\n=======\n  B,\n>>>>>>> theirs\n]");
    let latin = Source::from_bytes("b", b"[\n  A B,\n  \"\xe9\" C,\n]".to_vec());
    for (source, cause) in [(merged, "merge-conflict"), (latin, "not UTF-8")] {
        let problems = source.syntax_problems();
        assert!(matches!(&problems[..], [only] if only.message.contains(cause)), "{problems:?}");
    }
}

#[test]
fn errors_are_bounded_in_number() {
    assert_eq!(parse_recovering(&format!("[{}]", "A(x: ),\n".repeat(500))).1.len(), limits::SYNTAX_ERRORS);
}

#[test]
fn too_deep_nesting_is_skipped_on_a_small_stack() {
    let text = format!("[A, {}{}, B]", "C(x: ".repeat(9999), ")".repeat(9999));
    let parsing = std::thread::Builder::new().stack_size(1 << 20).spawn(move || parse_recovering(&text));
    let (syntax, errors) = parsing.unwrap().join().unwrap();
    assert!(matches!(&errors[..], [only] if only.message.starts_with("nested too deeply")));
    assert!(outline(&syntax.root).ends_with("), B]"));
}

/// Returns the spans of the parts of `expr`, in order, with those that are values.
fn parts(expr: &Expr) -> Vec<(Span, Option<&Expr>)> {
    fn whole(expr: &Expr) -> (Span, Option<&Expr>) {
        (expr.span, Some(expr))
    }
    match &expr.kind {
        ExprKind::List(items) => items.iter().map(whole).collect(),
        ExprKind::Map(entries) => {
            entries.iter().flat_map(|(key, value)| [whole(key), whole(value)]).collect()
        }
        ExprKind::Call(call) => {
            let args = call
                .args
                .iter()
                .flat_map(|arg| arg.name.iter().map(|name| (name.span, None)).chain([whole(&arg.value)]));
            call.name.iter().map(|name| (name.span, None)).chain(args).collect()
        }
        _ => Vec::new(),
    }
}

fn spans_nest(expr: &Expr, text: &str) -> bool {
    let mut end = expr.span.start;
    let in_order = parts(expr).into_iter().all(|(span, value)| {
        std::mem::replace(&mut end, span.end) <= span.start
            && value.is_none_or(|value| spans_nest(value, text))
    });
    in_order && end <= expr.span.end && text.get(expr.span.range()).is_some()
}

/// Returns whether `expr` has a value at `span` that is as `wanted`.
fn has(expr: &Expr, span: Span, wanted: &str) -> bool {
    expr.span == span && outline(expr) == wanted
        || parts(expr).into_iter().filter_map(|(_, value)| value).any(|value| has(value, span, wanted))
}

const LEAVES: [&str; 6] = [
    "Idle",
    "Wait(seconds: 2, up_to: 3)",
    "If(\"min(a, b) < 2\")",
    "Set(var: Var(\"post\"), value: (1, 2, 3))",
    "Say(lines: [\"a\", \"b\"], by: {\"x\": 1})",
    "While(when: \"flag\", child: Go(to: Var(\"post\")))",
];

/// Returns a tree's file, with a leaf or a bracket on each line.
fn file() -> impl Strategy<Value = String> {
    let indent = |text: &str| text.replace('\n', "\n    ");
    let node = select(&LEAVES[..]).prop_map(str::to_owned).prop_recursive(3, 12, 4, move |node| {
        prop_oneof![
            prop::collection::vec(node.clone(), 1..4)
                .prop_map(move |children| format!("Sequence([\n    {},\n])", indent(&children.join(",\n")))),
            node.prop_map(move |child| format!(
                "Retry(\n    child: {},\n    attempts: 2,\n)",
                indent(&child)
            )),
        ]
    });
    prop::collection::vec(node, 2..4).prop_map(move |nodes| {
        format!("Tree(\n    root: Race([\n        {},\n    ]),\n)\n", indent(&indent(&nodes.join(",\n"))))
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_gives_a_tree_whose_spans_nest(
        base in prop_oneof![Just(String::new()), file()],
        edits in prop::collection::vec((any::<Index>(), 0..3_usize, fragment()), 0..12),
    ) {
        let mut text = base;
        for (at, length, fragment) in edits {
            let at = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(at..text.floor_char_boundary(at + length), &fragment);
        }
        let (syntax, errors) = parse_recovering(&text);
        prop_assert!(spans_nest(&syntax.root, &text), "{}", text);
        prop_assert!(syntax.comments.is_sorted() && errors.iter().all(|error| text.get(error.span.range()).is_some()));
        // Compare as text, since a NaN does not equal itself.
let recovered = errors.into_iter().next().map_or(Ok(syntax), Err);
prop_assert_eq!(format!("{recovered:?}"), format!("{:?}", parse(&text)));
    }

    /// The damage is a leaf that is typed only in part, or has lost or gained a character.
    #[test]
    fn damage_to_one_leaf_spares_the_others(
        text in file(),
        (which, at) in any::<(Index, Index)>(),
        (length, typed) in select(&[(99, ""), (1, ""), (0, "("), (0, ")"), (0, "["), (0, "]"), (0, "{"), (0, "}"), (0, "\""), (0, "'"), (0, ","), (0, ":"), (0, "@"), (0, " ")][..]),
    ) {
        let mut leaves: Vec<(usize, &str)> = LEAVES.iter().flat_map(|leaf| text.match_indices(leaf)).collect();
        let (start, leaf) = leaves.swap_remove(which.index(leaves.len()));
        let at = start + at.index(leaf.len());
        let end = (at + length).min(start + leaf.len() + 1);
        let damaged = format!("{}{typed}{}", &text[..at], &text[end..]);
        let (syntax, errors) = parse_recovering(&damaged);
        for (start, leaf) in leaves {
            let start = if start > at { start + damaged.len() - text.len() } else { start };
            prop_assert!(has(&syntax.root, Span::new(start, start + leaf.len()), leaf), "{} is lost in\n{}", leaf, damaged);
        }
        prop_assert!(errors.len() <= 1, "{:?} in\n{}", errors, damaged);
    }
}
