//! The parser against the `ron` crate, which is the judge of what is RON.

use proptest::prelude::*;
use sortie_language::syntax::{ExprKind, parse, quote, tokens};

use crate::fragment;
use crate::seeded::seeded;

const SAMPLE: &str =
    "A(x: [1, -2.5e1, .5, 0xF], /* c */ y: {\"k\\n\": (true, 'c')}, // d\n z: B(C, r#\"s\"#),)";

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn parser_accepts_what_ron_accepts(at in 0..SAMPLE.len(), length in 0..3_usize, fragment in fragment()) {
        let text = format!("{}{fragment}{}\n", &SAMPLE[..at], &SAMPLE[(at + length).min(SAMPLE.len())..]);
        // Ranges are RON too, but no setting takes one.
        prop_assume!(!text.contains(".."));
        let ours = parse(&text).map(drop);
        // We allow a byte-order mark on purpose.
        let theirs = ron::from_str::<ron::Value>(text.trim_start_matches('\u{feff}')).map(drop);
        prop_assert_eq!(ours.is_ok(), theirs.is_ok(), "{}: {:?} {:?}", text, ours, theirs);
    }

    #[test]
    fn numbers_have_the_value_that_ron_gives(literal in "[+-]?([0-9]{1,20}|[0-9]{0,4}\\.[0-9]{1,9}|[0-9]{1,3}\\.)([eE][+-]?[0-9]{1,2})?") {
        let ExprKind::Number(number) = parse(&literal).unwrap().root.kind else { panic!("{literal}") };
        prop_assert_eq!(number.value(), ron::from_str::<f64>(&literal).unwrap());
    }

    #[test]
    fn quoted_text_stays_text(text in any::<String>(), odd in fragment()) {
        let text = text + &odd;
        prop_assert_eq!(parse(&quote(&text)).unwrap().root.kind, ExprKind::Text(text.clone()));
        prop_assert_eq!(ron::from_str::<String>(&quote(&text)).unwrap(), text);
    }
}

#[test]
fn tokens_and_white_space_make_up_the_whole_text() {
    let joined: String = tokens(SAMPLE).map(|token| &SAMPLE[token.span.range()]).collect();
    assert_eq!(joined.replace(' ', ""), SAMPLE.replace([' ', '\n'], ""));
    assert_eq!(
        parse(SAMPLE).unwrap().comments.iter().map(|span| &SAMPLE[span.range()]).collect::<Vec<_>>(),
        ["/* c */", "// d"]
    );
}

#[test]
fn headers_may_name_a_type_or_a_schema() {
    let text = "#![type = \"game::Tree\"]\n#![schema = \"./tree.ron\"]\n#![enable(implicit_some)]\nTree()";
    assert_eq!(&text[parse(text).unwrap().root.span.range()], "Tree()");
    assert_eq!(blamed("#![type = 3] Tree()"), ("3", "expected a string".into()));
    assert_eq!(blamed("#![kind = \"x\"] Tree()"), ("kind", "unknown header".into()));
    assert_eq!(blamed("#![schema] Tree()"), ("schema", "unknown header".into()));
}

#[test]
fn a_word_after_a_number_is_blamed_as_a_unit_unless_it_begins_an_item() {
    assert_eq!(blamed("Wait(seconds: 2 s)"), ("s", "a unit, `s`, after a number".into()));
    assert_eq!(blamed("Turn(by: 90°)"), ("°", "a unit, `°`, after a number".into()));
    assert_eq!(blamed("Wait(seconds: 2 up_to: 3)"), ("up_to", "expected `,` or `)`, found `up_to`".into()));
    assert_eq!(blamed("[2\n s]"), ("s", "expected `,` or `]`, found `s`".into()));
}

fn blamed(text: &str) -> (&str, String) {
    let error = parse(text).unwrap_err();
    (&text[error.span.range()], error.message)
}
