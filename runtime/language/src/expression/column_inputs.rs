//! What an expression reads when it is [evaluated for many rows at once](super::by_column).

use super::{Fault, FaultSlot, Inputs, Slot};
use crate::columns::{Row, Rows, ValueColumn, ValueSlice, ValueSliceMut};
use crate::{Value, VarValue};

/// The values that an expression reads, for many rows.
pub trait ColumnInputs {
    /// Returns the var in `slot`.
    fn var(&self, slot: Slot) -> Argument<'_>;

    /// Returns the value of [`ITEM`](super::ITEM).
    fn item(&self) -> Argument<'_>;

    /// Returns the clock, in seconds.
    fn time(&self) -> Argument<'_>;

    /// Computes a fact into `out`, for `rows`.
    fn fact(&self, index: usize, args: &[Argument], rows: Rows, out: ValueSliceMut);

    /// Computes a fact that is a bool, and returns the subset of `rows` in which it is true.
    fn fact_holding(&self, index: usize, args: &[Argument], rows: Rows) -> Rows;

    /// Returns the inputs of a single row, for operations that go row by row.
    fn row(&self, row: Row) -> impl Inputs;

    /// Returns the slot that records a fault in any row. The inputs from [`row`](Self::row) must use the same slot.
    fn fault(&self) -> &FaultSlot;
}

/// A value of any type for each of many rows, such as an argument of a fact.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'c> {
    /// A value that is the same in every row.
    Constant(Value),
    /// A value for each row, up to the last that is evaluated.
    Column(ValueSlice<'c>),
    /// A var of the page's agents.
    Var(&'c ValueColumn),
}

impl Argument<'_> {
    /// Returns the argument's value in `row`.
    #[inline(always)]
    pub fn get<T: VarValue>(&self, row: Row) -> T {
        match self {
            Self::Constant(value) => T::from_value(*value),
            Self::Column(column) => T::from_value(column.get(row.index(), T::TYPE)),
            Self::Var(column) => T::from_value(column.get(row, T::TYPE)),
        }
    }

    /// Raises a fault if any of `rows` has a NaN.
    #[inline(always)]
    pub(super) fn refuse_nan(&self, rows: Rows, fault: &FaultSlot) {
        let may_have_nan = match *self {
            Self::Constant(value) => value.is_nan(),
            Self::Column(column) => column.has_nan(),
            // Only a save from an earlier release can put a NaN in a var.
            Self::Var(column) => column.as_slice().is_some_and(ValueSlice::has_nan),
        };
        if may_have_nan && rows.into_iter().any(|row| self.get::<Value>(row).is_nan()) {
            fault.raise(Fault::NotANumber);
        }
    }
}
