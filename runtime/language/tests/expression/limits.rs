use proptest::prelude::*;
use sortie_language::expression::{Expression, names_in, tokens};
use sortie_language::limits::{EXPRESSION_BYTES, EXPRESSION_DEPTH};

use crate::seeded::seeded;
use crate::world::{World, compile};

/// Runs `text` through every pass, on three quarters of the 1 MiB of stack that a game may have.
fn on_a_small_stack(text: String) -> String {
    let work = move || {
        let (expression, world) = (compile(&text).renumbered(&|slot| slot, &|slot| slot), World::new());
        crate::tools::hash(&expression);
        assert_eq!(expression, compile(&text));
        expression.explain(&world);
        expression.evaluate(&world).map_or_else(|fault| fault.to_string(), |value| value.to_string())
    };
    std::thread::Builder::new().stack_size(768 << 10).spawn(work).unwrap().join().unwrap()
}

#[test]
fn a_flat_chain_is_not_deep() {
    assert_eq!(on_a_small_stack(format!("a{}", "+1".repeat(2000))), "2002");
    assert_eq!(on_a_small_stack(format!("post{}", "*1".repeat(2000))), "(3, 0, 4)");
    assert_eq!(on_a_small_stack(format!("{}flag", "a>b||".repeat(800))), "true");
    assert_eq!(on_a_small_stack(format!("{}7", "a>b?1:".repeat(600))), "7");
}

#[test]
fn nesting_runs_up_to_its_limit_and_is_refused_past_it() {
    // The last two have every precedence at every level.
    for (open, close, value) in [
        ("(", ")", "2"),
        ("-", "", "2"),
        ("flag?", ":0", "2"),
        ("xs[", "]", "the index 30 is out of range, as the list has 3 items"),
        ("a>b||flag&&0<1+1*twice(", ")?3:4", "3"),
        ("a>b||flag&&0!=1+1*xs[", "]?1:4", "1"),
    ] {
        let nested = |depth: usize| format!("{}a{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(on_a_small_stack(nested(EXPRESSION_DEPTH)), value);
        let error = Expression::compile(&nested(EXPRESSION_DEPTH + 1), &World::new(), None).unwrap_err();
        assert_eq!(error.message, "the expression is nested deeper than the limit of 64");
    }
}

#[test]
fn chain_of_parts_has_a_limit() {
    let chain = |parts: usize| format!("intruder{}", ".boss".repeat(parts));
    assert_eq!(on_a_small_stack(chain(2 * EXPRESSION_DEPTH)), "Entity(135)");
    let error = Expression::compile(&chain(800), &World::new(), None).unwrap_err();
    assert_eq!(error.message, "the expression is nested deeper than the limit of 64");
}

#[test]
fn text_past_the_limit_is_refused() {
    let longest = format!("{:EXPRESSION_BYTES$}", "a");
    assert_eq!(compile(&longest).text(), longest);
    let error = Expression::compile(&(longest + " "), &World::new(), None).unwrap_err();
    assert_eq!(error.message, "the expression is longer than the limit of 4096 bytes");
}

const PIECES: &str = "a flag post mood xs steps nobody gait health distance count contains min lerp vec sees time \
    x calm 'calm' 'é' ' \" “ 0 1,5 .5 1e 1e999 ( ( ) ) [ ] . , ? : ! - + * / % < == = && || and not if Var é \0";

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn any_text_gives_a_value_or_an_error_within_it(
        pieces in prop::collection::vec(prop_oneof![
            20 => prop::sample::select(PIECES.split(' ').map(str::to_owned).collect::<Vec<_>>()),
            1 => any::<char>().prop_map(String::from),
        ], 0..8),
        valid in prop::sample::select(&["", "contains(xs, a) ? min(a, 1) * post : route[0]", "sees(post, distance(intruder), mood, mood == 'calm')"][..]),
        at in any::<prop::sample::Index>(),
        gap in " ?",
    ) {
        let (before, after) = valid.split_at(at.index(valid.len() + 1));
        let (text, world) = (format!("{before}{}{after}", pieces.join(&gap)), World::new());
        match Expression::compile(&text, &world, None) {
            Ok(expression) => {
                prop_assert!(expression.evaluate(&world).iter().all(|value| value.value_type() == expression.value_type()));
                prop_assert!(!expression.explain(&world).contains(char::is_control));
            }
            Err(error) => prop_assert!(text.get(error.span.range()).is_some(), "{:?}", error),
        }
        let joined: String = tokens(&text).map(|token| &text[token.span.range()]).collect();
        prop_assert_eq!(joined.replace(char::is_whitespace, ""), text.replace(char::is_whitespace, ""));
        prop_assert!(names_in(&text).iter().all(|span| text.get(span.range()).is_some()));
    }
}
