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
    /// Whether the function gets a call that also fits a fact of its name. This is true only of the first release's
    /// functions, as a game may already have a fact with the name of a later one.
    pub(super) hides_facts: bool,
    pub(super) bodies: &'static [Body],
}

/// Every built-in function.
pub const FUNCTIONS: &[Function] = &[
    function("min", "min(a, b)", "The smaller of two numbers.", &[Body::Two(min)]),
    function("max", "max(a, b)", "The larger of two numbers.", &[Body::Two(max)]),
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
    function("pow", "pow(x, power)", "`x` raised to a power.", &[Body::Two(libm::pow)]),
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
    function(
        "vec",
        "vec(x, y, z)",
        "The vector of three numbers. `vec(x, y)` has a `z` of 0.",
        &[Body::Vec, Body::FlatVec],
    ),
    function("length", "length(v)", "The length of a vector.", &[Body::Length]),
    function("distance", "distance(a, b)", "The distance between two vectors.", &[Body::Distance]),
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
    later("sin", "sin(degrees)", "The sine of an angle.", &[Body::One(|degrees| sine(degrees, 0))]),
    later("cos", "cos(degrees)", "The cosine of an angle.", &[Body::One(|degrees| sine(degrees, 1))]),
    later(
        "angle",
        "angle(a, b)",
        "The angle between two vectors, from 0 to 180 degrees. It is 0 if either is the zero vector.",
        &[Body::Measure(angle)],
    ),
    later("cross", "cross(a, b)", "The cross product of two vectors.", &[Body::Cross]),
    later(
        "claims",
        "claims(key)",
        "How many slots of a `Claim`'s key other agents hold, in this agent's group or among everyone.",
        &[Body::Claims],
    ),
];

const fn function(
    name: &'static str,
    signature: &'static str,
    doc: &'static str,
    bodies: &'static [Body],
) -> Function {
    Function { name, signature, doc, hides_facts: true, bodies }
}

/// Declares a function that a game's fact can hide. Every new function is declared with this.
const fn later(
    name: &'static str,
    signature: &'static str,
    doc: &'static str,
    bodies: &'static [Body],
) -> Function {
    Function { hides_facts: false, ..function(name, signature, doc, bodies) }
}

impl Function {
    pub(super) fn takes_list(&self) -> bool {
        matches!(self.bodies, [Body::Count | Body::Contains])
    }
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
    Distance,
    Length,
    Vec,
    FlatVec,
    Cross,
    Normalize,
    LerpVectors,
    Count,
    Contains,
    Claims,
}

impl Body {
    /// Returns the argument types and the result type, or `None` for a function that takes a list or any type.
    pub(super) fn types(self) -> Option<(&'static [ValueType], ValueType)> {
        Some(match self {
            Self::One(_) => (&[Number], Number),
            Self::Two(_) => (&[Number; 2], Number),
            Self::Three(_) => (&[Number; 3], Number),
            Self::Measure(_) | Self::Distance => (&[Vector; 2], Number),
            Self::Length => (&[Vector], Number),
            Self::Vec => (&[Number; 3], Vector),
            Self::FlatVec => (&[Number; 2], Vector),
            Self::Cross => (&[Vector; 2], Vector),
            Self::Normalize => (&[Vector], Vector),
            Self::LerpVectors => (&[Vector, Vector, Number], Vector),
            Self::Count | Self::Contains | Self::Claims => return None,
        })
    }

    pub(super) fn arity(self) -> usize {
        self.types().map_or(if matches!(self, Self::Contains) { 2 } else { 1 }, |(takes, _)| takes.len())
    }
}

/// Returns the smaller number, or `a` if the two are 0 and -0. Of those `f64::min` returns either, by platform, and a
/// division would show which.
fn min(a: f64, b: f64) -> f64 {
    if b < a || a.is_nan() { b } else { a }
}

fn max(a: f64, b: f64) -> f64 {
    if b > a || a.is_nan() { b } else { a }
}

/// Clamps `x`, without the panic of `f64::clamp` on bounds that are crossed or NaN.
fn clamp(x: f64, low: f64, high: f64) -> f64 {
    min(max(x, low), high)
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

#[inline]
fn dot(a: [f32; 3], b: [f32; 3]) -> f64 {
    let product = |axis: usize| f64::from(a[axis]) * f64::from(b[axis]);
    product(0) + product(1) + product(2)
}

#[inline]
pub(super) fn length(v: [f32; 3]) -> f64 {
    dot(v, v).sqrt()
}

#[inline]
pub(super) fn distance(a: [f32; 3], b: [f32; 3]) -> f64 {
    length(std::array::from_fn(|axis| a[axis] - b[axis]))
}

pub(super) fn normalize(v: [f32; 3]) -> [f32; 3] {
    let length = length(v);
    if length == 0.0 { v } else { v.map(|part| (f64::from(part) / length) as f32) }
}

fn wide_cross(a: [f32; 3], b: [f32; 3]) -> [f64; 3] {
    let product = |of_a: usize, of_b: usize| f64::from(a[of_a]) * f64::from(b[of_b]);
    [(1, 2), (2, 0), (0, 1)].map(|(first, second)| product(first, second) - product(second, first))
}

pub(super) fn cross(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    wide_cross(a, b).map(|part| part as f32)
}

/// The arc cosine of the dot product would lose small angles.
fn angle(a: [f32; 3], b: [f32; 3]) -> f64 {
    let [x, y, z] = wide_cross(a, b);
    // Adding 0 turns -0 into 0, which keeps the angle to a zero vector from being 180.
    libm::atan2((x * x + y * y + z * z).sqrt(), dot(a, b) + 0.0).to_degrees()
}

/// Returns the sine of `degrees` plus so many quarter turns. Whole quarter turns are taken out first, so that right
/// angles give exactly 0 and 1. `libm` gives the same bits on every platform, which the standard library does not.
fn sine(degrees: f64, quarters: i32) -> f64 {
    let within_turn = degrees % 360.0;
    let nearest = (within_turn / 90.0).round();
    let rest = (within_turn - 90.0 * nearest).to_radians();
    match (nearest as i32 + quarters).rem_euclid(4) {
        0 => libm::sin(rest),
        1 => libm::cos(rest),
        2 => 0.0 - libm::sin(rest),
        _ => -libm::cos(rest),
    }
}
