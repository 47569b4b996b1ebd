//! When two values are equal.
//!
//! Games keep numbers as `f32`, and trees as `f64`. So that a leaf's `0.7_f32` equals a tree's `0.7`,
//! fractions are compared as `f32`. Whole numbers may be counts or ids, and are compared exactly.

use std::cmp::Ordering;

use crate::Value;

/// The order of two numbers, or `None` if either is NaN. They are equal if they are the same, or if they
/// are not both whole and round to the same `f32`.
#[inline]
pub fn compare(a: f64, b: f64) -> Option<Ordering> {
    let (a, b) = comparable(a, b);
    a.partial_cmp(&b)
}

/// The two numbers, so rounded that the usual comparisons [`compare`] them.
#[inline]
pub(super) fn comparable(a: f64, b: f64) -> (f64, f64) {
    let (narrow_a, narrow_b) = (a as f32, b as f32);
    // Smaller whole numbers are exact as `f32`.
    let is_large = narrow_a.abs() >= (1 << f32::MANTISSA_DIGITS) as f32;
    if is_large && narrow_a == narrow_b && is_whole(a) && is_whole(b) {
        (a, b)
    } else {
        (narrow_a.into(), narrow_b.into())
    }
}

/// Infinity counts as whole, so that it equals no finite number.
#[cold]
fn is_whole(number: f64) -> bool {
    number.trunc() == number
}

/// Whether two values are equal, with numbers [compared](compare) as everywhere.
#[inline]
pub fn equal(a: Value, b: Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => compare(a, b) == Some(Ordering::Equal),
        _ => a == b,
    }
}
