//! A column: one var's value in each row of a page.

use super::{Row, Rows, ValueSlice};
use crate::expression::equal;
use crate::{Symbol, Value, ValueType};

macro_rules! value_column {
    ($($variant:ident($rust:ty)),*) => {
        /// A var's values by row, stored as their plain Rust type. The column extends only to the last row that was
        /// used.
        #[derive(Clone, Debug)]
        #[allow(missing_docs, reason = "named as the variants of `Value`")]
        pub enum ValueColumn {
            $($variant(Vec<$rust>)),*
        }

        impl ValueColumn {
            /// Creates a column with no rows.
            pub fn new(holds: ValueType) -> Self {
                match holds {
                    $(ValueType::$variant => Self::$variant(Vec::new())),*
                }
            }

            /// Returns the value in `row`. Passing the `wanted` type lets the compiler drop the code for other
            /// types; a column of another type then reads as `false`.
            ///
            /// # Panics
            /// If there is no such row.
            #[inline(always)]
            pub fn get(&self, row: Row, wanted: Option<ValueType>) -> Value {
                match (self, wanted) {
                    $((Self::$variant(all), None | Some(ValueType::$variant)) => Value::$variant(all[row.index()]),)*
                    _ => Value::Bool(false),
                }
            }

            /// Writes `row`, unless `value` is of another type.
            ///
            /// # Panics
            /// If there is no such row.
            #[inline(always)]
            pub fn set(&mut self, row: Row, value: Value) {
                match (self, value) {
                    $((Self::$variant(all), Value::$variant(value)) => all[row.index()] = value,)*
                    _ => {}
                }
            }

            /// Grows the column, if needed, so that it has `row`.
            pub fn make_room(&mut self, row: Row) {
                match self {
                    $(Self::$variant(all) => all.resize(all.len().max(row.index() + 1), Default::default())),*
                }
            }
        }
    };
}

value_column!(Bool(bool), Number(f64), Vector([f32; 3]), Symbol(Symbol), Entity(Option<u64>));

impl ValueColumn {
    /// Borrows the values of all rows, if the column holds bools, numbers or vectors.
    #[inline(always)]
    pub fn as_slice(&self) -> Option<ValueSlice<'_>> {
        match self {
            Self::Bool(all) => Some(ValueSlice::Bool(all)),
            Self::Number(all) => Some(ValueSlice::Number(all)),
            Self::Vector(all) => Some(ValueSlice::Vector(all)),
            _ => None,
        }
    }

    /// Returns the subset of `rows` whose value is [`equal`] to `value`.
    pub fn equal_to(&self, value: Value, rows: Rows) -> Rows {
        match (self, &value) {
            (Self::Symbol(all), Value::Symbol(word)) => rows.keep(|row| all[row.index()].is(word)),
            (Self::Entity(all), Value::Entity(None)) => rows.keep(|row| all[row.index()].is_none()),
            (Self::Bool(all), Value::Bool(value)) => rows.keep(|row| all[row.index()] == *value),
            _ => rows.keep(|row| equal(self.get(row, None), value)),
        }
    }
}
