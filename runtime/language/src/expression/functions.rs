//! The built-in functions.

use super::equality::{are_close, snap_to_whole};
use crate::ValueType::{self, Number, Vector};

/// A built-in function.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// The name, such as `clamp`.
    pub name: &'static str,
    /// The name with its parameters, such as `clamp(x, low, high)`.
    pub signature: &'static str,
    /// A one-line description of the result.
    pub doc: &'static str,
    pub(super) bodies: &'static [Body],
}

/// Every built-in function.
pub const FUNCTIONS: &[Function] = &[
    function("min", "min(a, b)", "The smaller of two numbers.", &[Body::Two(f64::min)]),
    function("max", "max(a, b)", "The larger of two numbers.", &[Body::Two(f64::max)]),
    function("abs", "abs(x)", "The number without its sign.", &[Body::One(f64::abs)]),
    function(
        "clamp",
        "clamp(x, low, high)",
        "`x`, but at least `low`, and then at most `high`.",
        &[Body::Three(clamp)],
    ),
    function("floor", "floor(x)", "Rounded down.", &[Body::One(|x| snap_to_whole(x).floor())]),
    function("ceil", "ceil(x)", "Rounded up.", &[Body::One(|x| snap_to_whole(x).ceil())]),
    function("round", "round(x)", "The nearest whole number, with halves away from 0.", &[Body::One(round)]),
    function("sqrt", "sqrt(x)", "The square root.", &[Body::One(f64::sqrt)]),
    function("pow", "pow(x, power)", "`x` raised to a power.", &[Body::Two(f64::powf)]),
    function(
        "lerp",
        "lerp(a, b, t)",
        "The number or vector that is `a` where `t` is 0 and `b` where it is 1. It goes on past both.",
        &[Body::Three(lerp), Body::LerpVectors],
    ),
    function(
        "ramp",
        "ramp(x, from, to)",
        "0 at `from`, rising evenly to 1 at `to`, either way round. If they are the same, 1 from there up.",
        &[Body::Three(ramp)],
    ),
    function("vec", "vec(x, y, z)", "The vector of three numbers.", &[Body::Vec]),
    function("length", "length(v)", "The length of a vector.", &[Body::Length]),
    function("distance", "distance(a, b)", "The distance between two vectors.", &[Body::Measure(distance)]),
    function("dot", "dot(a, b)", "The dot product of two vectors.", &[Body::Measure(dot)]),
    function(
        "normalize",
        "normalize(v)",
        "The vector scaled to length 1. The zero vector stays as it is.",
        &[Body::Normalize],
    ),
    function("count", "count(list)", "How many items a list has.", &[Body::Count]),
    function(
        "contains",
        "contains(list, item)",
        "Whether any item of a list equals `item`.",
        &[Body::Contains],
    ),
];

const fn function(
    name: &'static str,
    signature: &'static str,
    doc: &'static str,
    bodies: &'static [Body],
) -> Function {
    Function { name, signature, doc, bodies }
}

pub(super) fn named(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

/// Compares only the names, because the addresses of functions are not reliably unique.
impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// One overload of a function: its implementation for one list of argument types.
#[derive(Clone, Copy, Debug)]
pub(super) enum Body {
    One(fn(f64) -> f64),
    Two(fn(f64, f64) -> f64),
    Three(fn(f64, f64, f64) -> f64),
    Measure(fn([f32; 3], [f32; 3]) -> f64),
    Length,
    Vec,
    Normalize,
    LerpVectors,
    Count,
    Contains,
}

impl Body {
    /// Returns the argument types and the result type, or `None` for a function that takes a list.
    pub(super) fn types(self) -> Option<(&'static [ValueType], ValueType)> {
        Some(match self {
            Self::One(_) => (&[Number], Number),
            Self::Two(_) => (&[Number; 2], Number),
            Self::Three(_) => (&[Number; 3], Number),
            Self::Measure(_) => (&[Vector; 2], Number),
            Self::Length => (&[Vector], Number),
            Self::Vec => (&[Number; 3], Vector),
            Self::Normalize => (&[Vector], Vector),
            Self::LerpVectors => (&[Vector, Vector, Number], Vector),
            Self::Count | Self::Contains => return None,
        })
    }

    pub(super) fn arity(self) -> usize {
        self.types().map_or(if matches!(self, Self::Count) { 1 } else { 2 }, |(takes, _)| takes.len())
    }
}

/// Clamps `x`, without the panic of `f64::clamp` on bounds that are crossed or NaN.
fn clamp(x: f64, low: f64, high: f64) -> f64 {
    x.max(low).min(high)
}

/// Rounds to the nearest whole number. A number within the tolerance of a half is rounded as that half.
fn round(x: f64) -> f64 {
    let half = x.trunc() + 0.5_f64.copysign(x);
    if are_close(x, half) { half.round() } else { x.round() }
}

pub(super) fn lerp(a: f64, b: f64, t: f64) -> f64 {
    a + (b - a) * t
}

fn ramp(x: f64, from: f64, to: f64) -> f64 {
    if from == to {
        f64::from(x >= to || are_close(x, to))
    } else {
        clamp((x - from) / (to - from), 0.0, 1.0)
    }
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f64 {
    let product = |axis: usize| f64::from(a[axis]) * f64::from(b[axis]);
    product(0) + product(1) + product(2)
}

pub(super) fn length(v: [f32; 3]) -> f64 {
    dot(v, v).sqrt()
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f64 {
    length(std::array::from_fn(|axis| a[axis] - b[axis]))
}

pub(super) fn normalize(v: [f32; 3]) -> [f32; 3] {
    let length = length(v);
    if length == 0.0 { v } else { v.map(|part| (f64::from(part) / length) as f32) }
}
