//! Checks compiled expressions against a plain evaluator.
//!
//! Each random expression is built together with its value, and written with no more brackets than
//! precedence needs.

use proptest::prelude::*;
use proptest::test_runner::TestRng;
use sortie_language::Value;

use crate::seeded::seeded;
use crate::world::{World, compile_unless_faulty, symbol};

const NUMBERS: [f64; 10] = [0.0, 1.0, 2.0, 3.0, 0.1, 0.7, 0.7_f32 as f64, 16_777_216.0, 16_777_217.0, 1e300];

// Precedences, loosest first.
const CHOICE: u8 = 0;
const COMPARISON: u8 = 3;
const SUM: u8 = 4;
const PRODUCT: u8 = 5;
const SIGN: u8 = 6;
const ATOM: u8 = 7;

struct Sample<T> {
    text: String,
    precedence: u8,
    value: T,
    /// Whether evaluating the sample faults, in which case `value` means nothing.
    is_faulty: bool,
}

fn atom<T>(text: impl Into<String>, value: T) -> Sample<T> {
    Sample { text: text.into(), precedence: ATOM, value, is_faulty: false }
}

impl<T> Sample<T> {
    fn faulty_if(self, is_faulty: bool) -> Self {
        Self { is_faulty, ..self }
    }

    fn within(&self, precedence: u8) -> String {
        if self.precedence < precedence { format!("({})", self.text) } else { self.text.clone() }
    }
}

fn infix<A, B, T>(a: &Sample<A>, operator: &str, b: &Sample<B>, precedence: u8, value: T) -> Sample<T> {
    let left = a.within(precedence + u8::from(precedence == COMPARISON));
    Sample {
        text: format!("{left} {operator} {}", b.within(precedence + 1)),
        precedence,
        value,
        is_faulty: a.is_faulty || b.is_faulty,
    }
}

fn same(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() < (a.abs() / 16_777_216.0).clamp(1e-9, 1e-4)
}

fn snapped(number: f64) -> f64 {
    if same(number, number.round()) { number.round() + 0.0 } else { number }
}

fn remainder(a: f64, b: f64) -> f64 {
    let below = a - a % b;
    if a.is_finite() && (same(a, below) || same(a, below + b.copysign(a))) { 0.0 } else { a % b }
}

struct Sampler {
    rng: TestRng,
    a: f64,
    flag: bool,
}

impl Sampler {
    fn below(&mut self, count: usize) -> usize {
        self.rng.next_u32() as usize % count
    }

    fn choice<T>(&mut self, depth: usize, branch: fn(&mut Self, usize) -> Sample<T>) -> Sample<T> {
        let (condition, yes, no) = (self.bool(depth), branch(self, depth), branch(self, depth));
        let text = format!("{} ? {} : {}", condition.within(CHOICE + 1), yes.text, no.text);
        let Sample { value, is_faulty, .. } = if condition.value { yes } else { no };
        Sample { text, precedence: CHOICE, value, is_faulty: is_faulty || condition.is_faulty }
    }

    fn number(&mut self, depth: usize) -> Sample<f64> {
        let Some(depth) = depth.checked_sub(1 + self.below(2)) else {
            let literal = NUMBERS[self.below(NUMBERS.len())];
            let names = [
                ("a", self.a),
                ("b", 5.0),
                ("nerve", 0.3),
                ("health", 0.25),
                ("time", 12.5),
                ("count(xs)", 3.0),
            ];
            return names
                .get(self.below(12))
                .map_or(atom(format!("{literal:?}"), literal), |&(name, value)| atom(name, value));
        };
        let (left, right) = (self.number(depth), self.number(depth));
        let (x, y) = (left.value, right.value);
        let one = |name: &str, value| atom(format!("{name}({})", left.text), value).faulty_if(left.is_faulty);
        let two = |name: &str, rest: &str, value| {
            atom(format!("{name}({}, {}{rest})", left.text, right.text), value)
                .faulty_if(left.is_faulty || right.is_faulty)
        };
        match self.below(24) {
            0 | 1 => infix(&left, "+", &right, SUM, x + y),
            2 | 3 => infix(&left, "-", &right, SUM, x - y),
            4 | 5 => infix(&left, "*", &right, PRODUCT, x * y),
            6 => infix(&left, "/", &right, PRODUCT, x / y),
            7 => infix(&left, "%", &right, PRODUCT, remainder(x, y)),
            8 => Sample { text: format!("-{}", left.within(SIGN)), precedence: SIGN, value: -x, ..left },
            9 => one("abs", x.abs()),
            10 => one("floor", snapped(x).floor()),
            11 => one("ceil", snapped(x).ceil()),
            12 => one(
                "round",
                if same(x.abs(), x.abs().floor() + 0.5) { x.abs().ceil().copysign(x) } else { x.round() },
            ),
            13 => one("sqrt", x.sqrt()),
            14 => one("twice", x * 2.0).faulty_if(left.is_faulty || x.is_nan()),
            15 => two("min", "", if x == y { x } else { x.min(y) }),
            16 => two("max", "", if x == y { x } else { x.max(y) }),
            17 => two("pow", "", libm::pow(x, y)),
            18 => two("lerp", ", nerve", x + (y - x) * 0.3),
            19 => two("clamp", ", b", if x == y { x } else { x.max(y) }.min(5.0)),
            20 => atom(format!("xs[{}]", left.text), snapped(x).floor() * 10.0 + 10.0)
                .faulty_if(left.is_faulty || !(0.0..3.0).contains(&snapped(x))),
            21 => {
                let (vector, axis) = (self.vector(depth), self.below(3));
                atom(format!("{}.{}", vector.within(ATOM), ["x", "y", "z"][axis]), vector.value[axis].into())
                    .faulty_if(vector.is_faulty)
            }
            22 => {
                let vector = self.vector(depth);
                let squares = vector.value.map(|part| f64::from(part) * f64::from(part));
                atom(format!("length({})", vector.text), squares.iter().sum::<f64>().sqrt())
                    .faulty_if(vector.is_faulty)
            }
            _ => self.choice(depth, Self::number),
        }
    }

    fn vector(&mut self, depth: usize) -> Sample<[f32; 3]> {
        let Some(depth) = depth.checked_sub(1) else {
            return if self.below(2) == 0 {
                atom("post", [3.0, 0.0, 4.0])
            } else {
                atom("route[0]", [1.0, 2.0, 3.0])
            };
        };
        let (v, w, k) = (self.vector(depth), self.vector(depth), self.number(depth));
        let times_k = v.value.map(|part| (f64::from(part) * k.value) as f32);
        match self.below(8) {
            0 => infix(&v, "+", &w, SUM, [0, 1, 2].map(|axis| v.value[axis] + w.value[axis])),
            1 => infix(&v, "-", &w, SUM, [0, 1, 2].map(|axis| v.value[axis] - w.value[axis])),
            2 => infix(&v, "*", &k, PRODUCT, times_k),
            3 => infix(&k, "*", &v, PRODUCT, times_k),
            4 => infix(&v, "/", &k, PRODUCT, v.value.map(|part| (f64::from(part) / k.value) as f32)),
            5 => Sample {
                text: format!("-{}", v.within(SIGN)),
                precedence: SIGN,
                value: v.value.map(|part| -part),
                ..v
            },
            6 => atom(format!("vec(1, {}, b)", k.text), [1.0, k.value as f32, 5.0]).faulty_if(k.is_faulty),
            _ => self.choice(depth, Self::vector),
        }
    }

    fn symbol(&mut self, depth: usize) -> Sample<&'static str> {
        if depth > 0 && self.below(2) == 0 {
            return self.choice(depth - 1, Self::symbol);
        }
        let (text, value) =
            [("mood", "calm"), ("stance", "angry"), ("'calm'", "calm"), ("'angry'", "angry")][self.below(4)];
        atom(text, value)
    }

    fn equality<T: PartialEq>(
        &mut self,
        depth: usize,
        side: fn(&mut Self, usize) -> Sample<T>,
    ) -> Sample<bool> {
        let (a, b, is_equal) = (side(self, depth), side(self, depth), self.below(2) == 0);
        infix(&a, if is_equal { "==" } else { "!=" }, &b, COMPARISON, (a.value == b.value) == is_equal)
    }

    fn bool(&mut self, depth: usize) -> Sample<bool> {
        let Some(depth) = depth.checked_sub(1) else {
            let atoms =
                [("flag", self.flag), ("true", true), ("false", false), ("(intruder == NoEntity)", false)];
            let (text, value) = atoms[self.below(4)];
            return atom(text, value);
        };
        let (p, q) = (self.bool(depth), self.bool(depth));
        let (left, right) = (self.number(depth), self.number(depth));
        let (x, y, same) = (left.value, right.value, same(left.value, right.value));
        let compared = |operator, value| infix(&left, operator, &right, COMPARISON, value);
        match self.below(16) {
            0 | 1 => {
                infix(&p, "||", &q, 1, p.value || q.value).faulty_if(p.is_faulty || !p.value && q.is_faulty)
            }
            2 | 3 => {
                infix(&p, "&&", &q, 2, p.value && q.value).faulty_if(p.is_faulty || p.value && q.is_faulty)
            }
            4 => Sample { text: format!("!{}", p.within(SIGN)), precedence: SIGN, value: !p.value, ..p },
            5 => compared("<", x < y && !same),
            6 => compared("<=", x < y || same),
            7 => compared(">", x > y && !same),
            8 => compared(">=", x > y || same),
            9 => compared("==", same),
            10 => compared("!=", !same),
            11 => atom(format!("contains(steps, {})", left.text), self::same(x, 1.0) || self::same(x, 0.3))
                .faulty_if(left.is_faulty),
            12 => self.equality(depth, Self::bool),
            13 => self.equality(depth, Self::vector),
            14 => self.equality(depth, Self::symbol),
            _ => self.choice(depth, Self::bool),
        }
    }
}

/// Returns the text, the values of `a` and `flag`, and the right result, which is `None` for a fault.
pub(crate) fn sample() -> impl Strategy<Value = (String, f64, bool, Option<Value>)> {
    (prop::sample::select(&NUMBERS[..]), any::<bool>(), 1..5_usize).prop_perturb(|(a, flag, depth), rng| {
        let mut sampler = Sampler { rng, a, flag };
        fn leaving<T>(sample: Sample<T>, value: fn(T) -> Value) -> (String, Option<Value>) {
            (sample.text, Some(value(sample.value)).filter(|value| !sample.is_faulty && !value.is_nan()))
        }
        let (text, value) = match sampler.below(8) {
            0 => leaving(sampler.symbol(depth), |word| symbol(word).into()),
            1 => leaving(sampler.vector(depth), Value::Vector),
            2..5 => leaving(sampler.number(depth + 2), Value::Number),
            _ => leaving(sampler.bool(depth), Value::Bool),
        };
        (text, a, flag, value)
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn compiled_expressions_agree_with_a_plain_evaluator((text, a, flag, expected) in sample()) {
        let (Some(expression), mut world) = (compile_unless_faulty(&text), World::new()) else { return Ok(()) };
        (world.vars[0], world.vars[2]) = (a.into(), flag.into());
        prop_assert_eq!(expression.evaluate(&world).ok(), expected, "{}", text);
        let asked = world.asked.take();
        expression.explain(&world);
        prop_assert!(expected.is_none() || world.asked.take().iter().all(|fact| asked.contains(fact)));
        match expected {
            Some(Value::Bool(expected)) => prop_assert_eq!(expression.holds(&world), Ok(expected)),
            Some(Value::Number(expected)) => prop_assert_eq!(expression.number(&world), Ok(expected)),
            _ => {}
        }
        prop_assert!(expression.constant().is_none_or(|constant| Some(constant) == expected));
    }
}
