//! The parser against the `ron` crate, which is the judge of what is RON.

use proptest::prelude::*;
use sortie::__private::syntax::{ExprKind, parse, quote, tokens};

use crate::properties::fragment;
use crate::support::seeded;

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
