use std::cmp::Ordering;

use sortie_language::Value;
use sortie_language::expression::{Expression, Fault, Meaning, Names, compare, equal};

use crate::world::{World, compile};

#[track_caller]
fn assert_gives(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let (expression, world) = (compile(text), World::new());
        let value = expression.evaluate(&world).unwrap();
        assert_eq!(value.to_string(), *expected, "{text}");
        assert_eq!(value.value_type(), expression.value_type(), "{text}");
    }
}

#[test]
fn list_facts_serve_as_lists() {
    assert_gives(&[
        ("count(near(3))", "3"),
        ("near(b)[a]", "Entity(3)"),
        ("contains(near(7), intruder) && !contains(near(6), intruder)", "true"),
        ("count(near(count(near(4))))", "4"),
        ("a.near[1].place.x", "2"),
    ]);
    assert_eq!(
        compile("near(0)[0]").evaluate(&World::new()),
        Err(Fault::OutOfRange { index: 0.0, items: 0 })
    );
}

#[test]
fn part_is_a_fact_of_one_argument() {
    assert_gives(&[
        ("intruder.distance_to", "14"),
        ("intruder.boss.place", "(8, 1, 0)"),
        ("stance", "\"angry\""),
        ("intruder.stance", "\"calm\""),
        ("post.x.twice", "6"),
    ]);
}

#[test]
fn angles_are_in_degrees_and_exact_at_right_angles() {
    assert_gives(&[
        ("vec(sin(0), sin(90), sin(-90))", "(0, 1, -1)"),
        ("vec(sin(180), cos(90), cos(270))", "(0, 0, 0)"),
        ("cos(360 * 1e6 + 180)", "-1"),
        ("sin(30) == 0.5 && cos(-60) == 0.5 && sin(210) == -0.5 && cos(135) == -sqrt(0.5)", "true"),
        // These are the bits that every platform must give.
        ("sin(1)", "0.01745240643728351"),
        ("cross(vec(1, 0), vec(0, 2))", "(0, 0, 2)"),
        ("cross(vec(1, 2, 3), vec(4, 5, 6))", "(-3, 6, -3)"),
    ]);
    let angle =
        |text: &str| Expression::compile(text, &NoNames, None).unwrap().constant().unwrap().to_string();
    assert_eq!(
        angle(
            "vec(angle(post, post), angle(post, -post), angle(post, vec(0, 1)))"
                .replace("post", "vec(3, 0, 4)")
                .as_str()
        ),
        "(0, 180, 90)"
    );
    assert_eq!(angle("angle(vec(0, 0), vec(-1, -1, -1))"), "0");
}

struct NoNames;

impl Names for NoNames {
    fn meaning(&self, _: &str) -> Option<Meaning> {
        None
    }

    fn all(&self) -> Vec<String> {
        Vec::new()
    }
}

#[test]
fn fact_hides_a_later_function_of_its_shape() {
    assert_gives(&[("angle(post, post)", "-1")]);
}

#[test]
fn values_and_names() {
    assert_gives(&[
        ("3", "3"),
        (".5", "0.5"),
        ("1e3", "1000"),
        ("2.5E-1", "0.25"),
        ("1_000.", "1000"),
        ("false", "false"),
        ("'two words'", "\"two words\""),
        ("NoEntity", "NoEntity"),
        ("vec(1, 0, 0)", "(1, 0, 0)"),
        ("größe", "1.5"),
        ("nerve", "0.3"),
        ("health", "0.25"),
        ("health()", "0.25"),
        ("time", "12.5"),
        ("post.z", "4"),
        ("xs[0] + xs[2]", "40"),
        ("xs[1.9]", "20"),
        ("route[0].y", "2"),
        ("steps[a - 1]", "0.3"),
    ]);
}

#[test]
fn operators_bind_as_documented() {
    assert_gives(&[
        ("a + b * 2", "12"),
        ("(a + b) * 2", "14"),
        ("b - a - 1", "2"),
        ("b / a * 4", "10"),
        ("-b % 3", "-2"),
        ("-post.x + 1", "-2"),
        ("a - -b", "7"),
        ("!flag == false", "true"),
        ("flag || flag && !flag", "true"),
        ("a + 1 < b && a != b", "true"),
        ("a > b ? 1 : b > a ? 2 : 3", "2"),
        ("flag ? !flag ? 1 : 2 : 3", "2"),
        ("flag ? .5 : 1", "0.5"),
        ("2 * 3 * post / a", "(9, 0, 12)"),
        ("post - route[0] + -post", "(-1, -2, -3)"),
        ("post == vec(3, 0, 4)", "true"),
        ("intruder != NoEntity", "true"),
        ("mood == stance", "false"),
    ]);
}

#[test]
fn functions() {
    assert_gives(&[
        ("min(a, b)", "2"),
        ("max(a, b)", "5"),
        ("abs(a - b)", "3"),
        ("clamp(b, 0, a)", "2"),
        ("clamp(a, 3, 4)", "3"),
        ("floor(-größe)", "-2"),
        ("ceil(größe)", "2"),
        ("round(a + .5)", "3"),
        ("sqrt(a * 8)", "4"),
        ("pow(a, b)", "32"),
        ("lerp(a, b, 2)", "8"),
        ("lerp(post, vec(1, 2, 0), .5)", "(2, 1, 2)"),
        ("ramp(a, 1, 5)", "0.25"),
        ("ramp(a, 5, 1)", "0.75"),
        ("ramp(b, 0, 1)", "1"),
        ("ramp(b, 1, 0)", "0"),
        ("length(post)", "5"),
        ("distance(post, vec(3, 2, 4))", "2"),
        ("dot(post, route[0])", "15"),
        ("normalize(post)", "(0.6, 0, 0.8)"),
        ("count(xs)", "3"),
        ("count(nobody)", "0"),
        ("contains(xs, 30)", "true"),
        ("contains(xs, a)", "false"),
        ("contains(steps, 0.1 + 0.2)", "true"),
        ("sees(post, a, 'x', flag)", "true"),
    ]);
}

#[test]
fn edge_cases_that_do_not_fault() {
    assert_gives(&[
        ("a / 0", "inf"),
        ("sqrt(-a) == sqrt(-a)", "false"),
        ("sqrt(-a) != 0", "true"),
        ("normalize(post * 0)", "(0, 0, 0)"),
        ("normalize(vec(1e30, 0, 0))", "(1, 0, 0)"),
        ("clamp(a, 9, 1)", "1"),
        ("clamp(a, 0 / 0, 0 / 0)", "2"),
        ("ramp(a, 2, 2)", "1"),
        ("ramp(a, 3, 3)", "0"),
        ("!flag && xs[9] > 0", "false"),
        ("flag || xs[9] > 0", "true"),
        ("flag ? 1 : xs[9]", "1"),
        ("count(steps) > 5 ? steps[5] : a", "2"),
        ("count(steps) > 5 && steps[5] > a", "false"),
    ]);
}

#[test]
fn of_two_zeros_min_max_and_clamp_keep_the_first() {
    for call in ["min(A, B)", "max(A, B)", "clamp(A, B, B)"] {
        let is_positive = |a, b| format!("1 / {} > 0", call.replace('A', a).replace('B', b));
        assert_gives(&[
            (&is_positive("a * 0", "a * -0"), "true"),
            (&is_positive("a * -0", "a * 0"), "false"),
        ]);
    }
}

#[test]
fn nan_and_out_of_range_indices_are_faults() {
    let world = World::new();
    for text in ["a % 0", "sqrt(-a) + 1", "post / 0", "twice(sqrt(-a)) > 1"] {
        assert_eq!(compile(text).evaluate(&world), Err(Fault::NotANumber), "{text}");
    }
    for (text, index, items) in [
        ("xs[3]", 3.0, 3),
        ("xs[-0.5] > 0", -0.5, 3),
        ("xs[1e300]", 1e300, 3),
        ("route[1]", 1.0, 1),
        ("distance_to(nobody[0])", 0.0, 0),
        ("steps[a]", 2.0, 2),
    ] {
        assert_eq!(compile(text).evaluate(&world), Err(Fault::OutOfRange { index, items }), "{text}");
    }
    assert!(compile("xs[0 / 0]").evaluate(&world).is_err());
    assert_eq!(compile("sqrt(-a)").number(&world), Err(Fault::NotANumber));
    assert_eq!(
        compile("distance_to(nobody[a])").explain(&world),
        "distance_to(nobody[a]), where a = 2, nobody[a] = ?, distance_to(nobody[a]) = ?"
    );
    assert!(world.asked.take().is_empty(), "a fact was given a made-up value");
}

#[test]
fn a_fault_among_constants_is_an_error() {
    for (text, place) in [
        ("0 / 0", "0 / 0"),
        ("steps[5]", "steps[5]"),
        ("a + steps[2]", "steps[2]"),
        ("flag ? sqrt(-1) : 1", "sqrt(-1)"),
        ("twice(nerve % 0)", "nerve % 0"),
    ] {
        let error = Expression::compile(text, &World::new(), None).expect_err(text);
        assert_eq!(&text[error.span.range()], place);
    }
}

#[test]
fn the_tolerance_covers_rounding_and_does_not_grow() {
    assert_eq!(compare(0.7, 0.7_f32.into()), Some(Ordering::Equal));
    assert_eq!(compare(1234.56, 1234.56_f32.into()), Some(Ordering::Equal));
    assert_eq!(compare([0.1; 10].iter().sum(), 1.0), Some(Ordering::Equal));
    assert_eq!(compare(16_777_216.0, 16_777_217.0), Some(Ordering::Less));
    assert_eq!(compare(f64::INFINITY, 1e300), Some(Ordering::Greater));
    assert_eq!(compare(f64::INFINITY, f64::INFINITY), Some(Ordering::Equal));
    assert_eq!(compare(f64::NAN, f64::NAN), None);
    assert!(equal(0.7.into(), 0.7_f32.into()) && !equal(0.0.into(), false.into()));
    assert_gives(&[
        ("0.1 + 0.2 > nerve", "false"),
        ("0.1 + 0.2 == 0.3", "true"),
        ("0.1 + 0.2 - 0.3 <= 0", "true"),
        ("1000000.01 < 1000000.03", "true"),
        ("31536000.001 >= 31536000.002", "false"),
        ("0.00000001 > 0", "true"),
    ]);
}

#[test]
fn rounding_uses_the_same_tolerance_as_equality() {
    let one = ["0.1"; 10].join(" + ");
    assert_gives(&[
        (&format!("floor({one})"), "1"),
        (&format!("xs[{one}]"), "20"),
        (&format!("({one}) % 1"), "0"),
        (&format!("round(({one}) / 2)"), "1"),
        ("ceil(0.1 * 3 * 10)", "3"),
        ("xs[0.3 - 0.1 - 0.2]", "10"),
        ("0.3 % 0.1", "0"),
        ("floor(0.999)", "0"),
    ]);
}

#[test]
fn a_fact_is_computed_only_where_it_is_read() {
    let world = World::new();
    let expression = compile("!flag && health > 0 || (flag ? twice(a) : twice(b)) > 0 || count > 0");
    assert_eq!(expression.holds(&world), Ok(true));
    assert_eq!(*world.asked.borrow(), ["twice(2)"]);
}

#[test]
fn a_fact_named_like_a_function_gets_the_calls_that_do_not_fit_it() {
    assert_gives(&[
        ("distance(intruder)", "14"),
        ("distance(post, post)", "0"),
        ("count() + count + count(xs)", "201"),
    ]);
}

#[test]
fn any_other_meaning_of_time_hides_the_clock() {
    struct Timed;
    impl Names for Timed {
        fn meaning(&self, _: &str) -> Option<Meaning> {
            Some(Meaning::Constant(true.into()))
        }
        fn all(&self) -> Vec<String> {
            vec!["time".into()]
        }
    }
    assert_eq!(Expression::compile("time", &Timed, None).unwrap().constant(), Some(true.into()));
}

#[test]
fn an_expression_is_constant_only_without_vars_facts_or_time() {
    assert_eq!(compile("max(nerve, 1) * count(steps)").constant(), Some(Value::Number(2.0)));
    for text in ["false && flag", "time * 0", "true ? 1 : health", "count(xs)", "steps[a]"] {
        assert_eq!(compile(text).constant(), None, "{text}");
    }
}
