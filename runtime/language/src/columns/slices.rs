//! Any number of values of one type, stored side by side as their plain Rust type: the items of a list, or a result
//! for each row.

use super::Row;
use crate::{EntityId, Symbol, Value, ValueType, VarValue};

/// A Rust type that a slice stores its values as.
pub(crate) trait Plain: VarValue + Default {
    /// Returns the values of `slice`, or none if they are of another type.
    fn typed(slice: ValueSlice<'_>) -> &[Self];

    fn untyped(all: &[Self]) -> ValueSlice<'_>;

    fn untyped_mut(all: &mut [Self]) -> ValueSliceMut<'_>;
}

macro_rules! value_slices {
    ($($variant:ident($rust:ty)),*) => {
        /// Owned values of one type.
        #[derive(Debug)]
        pub(super) enum ValueVec {
            $($variant(Vec<$rust>)),*
        }

        /// Borrowed values of one type.
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs, reason = "named as the variants of `Value`")]
        pub enum ValueSlice<'c> {
            $($variant(&'c [$rust])),*
        }

        /// Values of one type that are borrowed for writing.
        #[derive(Debug)]
        #[allow(missing_docs, reason = "named as the variants of `Value`")]
        pub enum ValueSliceMut<'c> {
            $($variant(&'c mut [$rust])),*
        }

        impl ValueVec {
            #[inline]
            pub(super) fn new(holds: ValueType) -> Self {
                match holds {
                    $(ValueType::$variant => Self::$variant(Vec::new())),*
                }
            }

            #[inline]
            pub(super) fn holds(&self) -> ValueType {
                match self {
                    $(Self::$variant(_) => ValueType::$variant),*
                }
            }

            #[inline(always)]
            pub(super) fn as_slice(&self) -> ValueSlice<'_> {
                match self {
                    $(Self::$variant(all) => ValueSlice::$variant(all)),*
                }
            }

            /// Appends `values`, which must be of the same type. `holds` is as `wanted` for [`ValueSlice::get`].
            #[inline(always)]
            pub(super) fn extend(&mut self, values: impl Iterator<Item = Value>, holds: Option<ValueType>) {
                match (self, holds) {
                    $((Self::$variant(all), None | Some(ValueType::$variant)) => {
                        all.extend(values.map(<$rust>::from_value));
                    })*
                    _ => {}
                }
            }

            #[inline]
            pub(super) fn clear(&mut self) {
                match self {
                    $(Self::$variant(all) => all.clear()),*
                }
            }
        }

        impl ValueSlice<'_> {
            /// Returns the number of values.
            #[inline]
            pub fn len(self) -> usize {
                match self {
                    $(Self::$variant(all) => all.len()),*
                }
            }

            /// Returns the value at `index`. Passing the `wanted` type lets the compiler drop the code for other
            /// types; a slice of another type then reads as `false`.
            ///
            /// # Panics
            /// If there is no such value.
            #[inline(always)]
            pub fn get(self, index: usize, wanted: Option<ValueType>) -> Value {
                match (self, wanted) {
                    $((Self::$variant(all), None | Some(ValueType::$variant)) => all[index].into(),)*
                    _ => Value::Bool(false),
                }
            }

            /// Returns up to `most` values, from `start` on.
            ///
            /// # Panics
            /// If `start` is past the end.
            #[inline]
            #[must_use]
            pub fn part(self, start: usize, most: usize) -> Self {
                match self {
                    $(Self::$variant(all) => Self::$variant(&all[start..all.len().min(start + most)])),*
                }
            }
        }

        impl ValueSliceMut<'_> {
            /// Borrows the same values again.
            #[inline(always)]
            pub fn reborrow(&mut self) -> ValueSliceMut<'_> {
                match self {
                    $(Self::$variant(all) => ValueSliceMut::$variant(all)),*
                }
            }

            /// Writes `row`, unless `value` is of another type.
            ///
            /// # Panics
            /// If there is no such row.
            #[inline(always)]
            pub fn set(&mut self, row: Row, value: Value) {
                match (self, value) {
                    $((Self::$variant(all), Value::$variant(_)) => all[row.index()] = VarValue::from_value(value),)*
                    _ => {}
                }
            }
        }

        $(impl Plain for $rust {
            #[inline(always)]
            fn typed(slice: ValueSlice<'_>) -> &[Self] {
                if let ValueSlice::$variant(all) = slice { all } else { &[] }
            }

            #[inline(always)]
            fn untyped(all: &[Self]) -> ValueSlice<'_> {
                ValueSlice::$variant(all)
            }

            #[inline(always)]
            fn untyped_mut(all: &mut [Self]) -> ValueSliceMut<'_> {
                ValueSliceMut::$variant(all)
            }
        })*
    };
}

value_slices!(Bool(bool), Number(f64), Vector([f32; 3]), Symbol(Symbol), Entity(Option<EntityId>));

impl ValueSlice<'_> {
    /// Returns whether there are no values.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Returns whether any value is a NaN, or a vector with a NaN.
    #[inline]
    pub fn has_nan(self) -> bool {
        let any_nan = |found: bool, is_nan: bool| found | is_nan;
        match self {
            Self::Number(all) => all.iter().map(|number| number.is_nan()).fold(false, any_nan),
            Self::Vector(all) => all.as_flattened().iter().map(|part| part.is_nan()).fold(false, any_nan),
            _ => false,
        }
    }
}
