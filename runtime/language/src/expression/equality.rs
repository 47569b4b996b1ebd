//! When two values are equal, and when a number is whole.
//!
//! Games keep numbers as `f32` and trees as `f64`, and sums of decimals carry rounding errors. So two numbers
//! are equal if they differ by less than a tolerance: the rounding error of an `f32` of their size, held
//! between a floor and a ceiling. The floor makes `0.1 + 0.2 - 0.3` equal to 0. The ceiling keeps large
//! numbers, such as a clock after a year of play, as exact as small ones.

use std::cmp::Ordering;

use crate::Value;

const MIN_TOLERANCE: f64 = 1e-9;
/// Numbers that are at least this far apart are never equal.
pub const MAX_TOLERANCE: f64 = 1e-4;
const F32_ROUNDING: f64 = f32::EPSILON as f64 / 2.0;

/// Returns the order of two numbers, or `None` if either is NaN. Numbers within the tolerance are equal.
#[inline]
pub fn compare(a: f64, b: f64) -> Option<Ordering> {
    if are_close(a, b) { Some(Ordering::Equal) } else { a.partial_cmp(&b) }
}

/// Returns whether two finite numbers are within the tolerance of each other.
#[inline]
pub(super) fn are_close(a: f64, b: f64) -> bool {
    let gap = (a - b).abs();
    (gap < MAX_TOLERANCE) & ((gap < MIN_TOLERANCE) | (gap < (a + b).abs() * (F32_ROUNDING / 2.0)))
}

/// Returns whether two values are equal. Numbers are [compared](compare) with the tolerance.
#[inline]
pub fn equal(a: Value, b: Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => compare(a, b) == Some(Ordering::Equal),
        _ => a == b,
    }
}

/// Returns the whole number that is within the tolerance of `number`, or else `number` itself. Code that rounds
/// calls this first, so that ten steps of 0.1 count as 1.
#[inline]
pub fn snap_to_whole(number: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    if are_close(number, number.round()) { number.round() + 0.0 } else { number }
}

/// Returns a key for `number` in a hash map. Numbers that differ only by rounding get the same key.
pub fn canonical(number: f64) -> f64 {
    match snap_to_whole(number) {
        whole if whole.fract() == 0.0 || whole.is_infinite() => whole,
        small if small.abs() * F32_ROUNDING < MAX_TOLERANCE => (small as f32).into(),
        large => snap_to_whole((large / MAX_TOLERANCE).round() * MAX_TOLERANCE),
    }
}
