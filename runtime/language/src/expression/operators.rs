//! The operators that stand between two values.

use super::equality::{MAX_TOLERANCE, are_close};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Or,
    And,
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

impl Operator {
    pub(super) fn spelt(text: &str) -> Option<Self> {
        Some(match text {
            "||" => Self::Or,
            "&&" => Self::And,
            "<" => Self::Compare(Comparison::LESS),
            "<=" => Self::Compare(Comparison::AT_MOST),
            ">" => Self::Compare(Comparison::GREATER),
            ">=" => Self::Compare(Comparison::AT_LEAST),
            "==" => Self::Compare(Comparison::EQUAL),
            "!=" => Self::Compare(Comparison::UNEQUAL),
            "+" => Self::Arithmetic(Arithmetic::Add),
            "-" => Self::Arithmetic(Arithmetic::Subtract),
            "*" => Self::Arithmetic(Arithmetic::Multiply),
            "/" => Self::Arithmetic(Arithmetic::Divide),
            "%" => Self::Arithmetic(Arithmetic::Remainder),
            _ => return None,
        })
    }

    /// Returns the precedence. A higher number binds tighter.
    pub(super) fn precedence(self) -> u8 {
        match self {
            Self::Or => 0,
            Self::And => 1,
            Self::Compare(_) => 2,
            Self::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => 3,
            Self::Arithmetic(_) => 4,
        }
    }
}

/// A comparison operator, as a bit mask of the outcomes for which it is true, so that all six share the same code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Comparison(u8);

impl Comparison {
    pub(super) const LESS: Self = Self(1);
    pub(super) const EQUAL: Self = Self(2);
    pub(super) const GREATER: Self = Self(4);
    const UNORDERED: Self = Self(8);
    pub(super) const AT_MOST: Self = Self(Self::LESS.0 | Self::EQUAL.0);
    pub(super) const AT_LEAST: Self = Self(Self::GREATER.0 | Self::EQUAL.0);
    pub(super) const UNEQUAL: Self = Self(Self::LESS.0 | Self::GREATER.0 | Self::UNORDERED.0);

    #[inline]
    pub(super) fn holds(self, a: f64, b: f64) -> bool {
        // Most numbers are well apart, so this branch is predictable. The outcome is not, and so takes no branch.
        if (a - b).abs() >= MAX_TOLERANCE {
            return self.0 & if a < b { Self::LESS.0 } else { Self::GREATER.0 } != 0;
        }
        let is_close = are_close(a, b);
        let outcome = u8::from((a < b) & !is_close)
            | u8::from((a == b) | is_close) << 1
            | u8::from((a > b) & !is_close) << 2
            | u8::from(a.is_nan() | b.is_nan()) << 3;
        self.0 & outcome != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Arithmetic {
    #[inline]
    pub(super) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => remainder(a, b),
        }
    }

    /// Applies the operator to each pair of parts of two vectors.
    #[inline]
    pub(super) fn join(self, a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
        std::array::from_fn(|axis| self.apply(a[axis].into(), b[axis].into()) as f32)
    }

    /// Applies the operator to each part of a vector and a number.
    #[inline]
    pub(super) fn scale(self, a: [f32; 3], factor: f64) -> [f32; 3] {
        a.map(|part| self.apply(part.into(), factor) as f32)
    }
}

/// Returns `a % b`, or 0 if `a` is within the tolerance of a multiple of `b`, so that `0.3 % 0.1` is 0.
pub(super) fn remainder(a: f64, b: f64) -> f64 {
    let rest = a % b;
    if are_close(a, a - rest) || are_close(a.abs(), (a - rest).abs() + b.abs()) { 0.0 } else { rest }
}
