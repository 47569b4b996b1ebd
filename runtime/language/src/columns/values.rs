//! A column: one var's value in each row of a page.

use super::{Row, Rows, ValueSlice, prefetch};
use crate::expression::equal;
use crate::{Symbol, Value, ValueType};

/// The storage of a column whose values are `T`s.
pub trait Cells<T> {
    /// Returns the value in `row`, for which there must be room.
    fn get(&self, row: Row) -> T;

    /// Writes `row`, for which there must be room.
    fn set(&mut self, row: Row, value: T);

    /// Grows the storage, if needed, so that it has `row`.
    fn make_room(&mut self, row: Row);
}

impl<T: Copy + Default> Cells<T> for Vec<T> {
    #[inline(always)]
    fn get(&self, row: Row) -> T {
        self[row.index()]
    }

    #[inline(always)]
    fn set(&mut self, row: Row, value: T) {
        self[row.index()] = value;
    }

    fn make_room(&mut self, row: Row) {
        self.resize(self.len().max(row.index() + 1), T::default());
    }
}

/// A column of symbols, as each symbol with the rows that hold it. A symbol is 31 bytes and a var has few different
/// ones, so this is small, and finds all the rows of a `Case` with one comparison.
#[derive(Clone, Debug, Default)]
pub struct Symbols(Vec<(Symbol, Rows)>);

impl Symbols {
    /// Makes room for `count` different symbols, so that writing them allocates nothing.
    pub fn reserve(&mut self, count: usize) {
        if count > self.0.capacity() {
            self.0.reserve_exact(count - self.0.len());
        }
    }

    fn fill(&mut self, filled: Rows, value: Symbol) {
        self.0.iter_mut().for_each(|(_, rows)| *rows -= filled);
        if let Some((_, rows)) = self.0.iter_mut().find(|(own, _)| own.is(&value)) {
            *rows |= filled;
        } else if let Some(unused) = self.0.iter_mut().find(|(_, rows)| rows.is_empty()) {
            *unused = (value, filled);
        } else {
            self.0.push((value, filled));
        }
    }

    #[inline]
    fn in_row(&self, row: Row) -> &Symbol {
        &self.0.iter().find(|(_, rows)| rows.has(row)).expect("the row has been given room").0
    }

    fn holding(&self, symbol: &Symbol) -> Rows {
        self.0.iter().find(|(own, _)| own.is(symbol)).map_or(Rows::NONE, |&(_, rows)| rows)
    }
}

impl Cells<Symbol> for Symbols {
    #[inline]
    fn get(&self, row: Row) -> Symbol {
        *self.in_row(row)
    }

    fn set(&mut self, row: Row, value: Symbol) {
        self.fill(Rows::only(row), value);
    }

    fn make_room(&mut self, row: Row) {
        if self.0.iter().all(|(_, rows)| !rows.has(row)) {
            self.set(row, Symbol::default());
        }
    }
}

/// A column of entities. The rows that have one are a set, so `foe != NoEntity` reads no ids.
#[derive(Clone, Debug, Default)]
pub struct Entities {
    ids: Vec<u64>,
    present: Rows,
}

impl Cells<Option<u64>> for Entities {
    #[inline(always)]
    fn get(&self, row: Row) -> Option<u64> {
        self.present.has(row).then_some(self.ids[row.index()])
    }

    #[inline(always)]
    fn set(&mut self, row: Row, value: Option<u64>) {
        self.ids[row.index()] = value.unwrap_or_default();
        self.present = (self.present - Rows::only(row)) | Rows::only_if(row, value.is_some());
    }

    fn make_room(&mut self, row: Row) {
        self.ids.make_room(row);
    }
}

macro_rules! value_column {
    ($($variant:ident($cells:ty)),*) => {
        /// A var's values by row. The column extends only to the last row that was used.
        #[derive(Clone, Debug)]
        #[allow(missing_docs, reason = "named as the variants of `Value`")]
        // A tag of its own is quicker to test than one that is packed into a `Vec`'s capacity.
        #[repr(u8)]
        pub enum ValueColumn {
            $($variant($cells)),*
        }

        impl ValueColumn {
            /// Creates a column with no rows.
            pub fn new(holds: ValueType) -> Self {
                match holds {
                    $(ValueType::$variant => Self::$variant(<$cells>::default())),*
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
                    $((Self::$variant(all), None | Some(ValueType::$variant)) => Value::$variant(Cells::get(all, row)),)*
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
                    $((Self::$variant(all), Value::$variant(value)) => all.set(row, value),)*
                    _ => {}
                }
            }

            /// Does what [`set`](Self::set) does for each of `rows`, with one test of the column's type.
            #[inline(always)]
            pub fn set_each(&mut self, rows: Rows, mut value: impl FnMut(Row) -> Value) {
                match self {
                    $(Self::$variant(all) => for row in rows {
                        if let Value::$variant(value) = value(row) {
                            all.set(row, value);
                        }
                    }),*
                }
            }

            /// Calls `take` with the value in each of `rows`.
            #[inline(always)]
            pub fn get_each(&self, rows: Rows, mut take: impl FnMut(Row, Value)) {
                match self {
                    $(Self::$variant(all) => for row in rows {
                        take(row, Value::$variant(Cells::get(all, row)));
                    }),*
                }
            }

            /// Grows the column, if needed, so that it has `row`.
            pub fn make_room(&mut self, row: Row) {
                match self {
                    $(Self::$variant(all) => all.make_room(row)),*
                }
            }
        }
    };
}

value_column!(Bool(Vec<bool>), Number(Vec<f64>), Vector(Vec<[f32; 3]>), Symbol(Symbols), Entity(Entities));

impl ValueColumn {
    /// Writes `value` to each of `rows`, as [`set`](Self::set) does.
    pub fn fill(&mut self, rows: Rows, value: Value) {
        match (self, value) {
            _ if rows.is_empty() => {}
            (Self::Symbol(all), Value::Symbol(word)) => all.fill(rows, word),
            (column, _) => column.set_each(rows, |_| value),
        }
    }

    /// Starts to load the column into the cache.
    #[inline]
    pub fn prefetch(&self) {
        match self {
            Self::Bool(all) => prefetch(all.as_slice()),
            Self::Number(all) => prefetch(all.as_slice()),
            Self::Vector(all) => prefetch(all.as_slice()),
            Self::Symbol(all) => prefetch(all.0.as_slice()),
            Self::Entity(all) => prefetch(all.ids.as_slice()),
        }
    }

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

    /// Returns a test of whether a value is [`equal`] to the one in `row`.
    #[inline(always)]
    pub fn equality_in(&self, row: Row) -> impl Fn(&Value) -> bool {
        let own = if let Self::Symbol(all) = self { Some(all.in_row(row)) } else { None };
        move |value| match (own, value) {
            (Some(own), Value::Symbol(word)) => own.is(word),
            _ => self.equal_to(*value, Rows::only(row)).has(row),
        }
    }

    /// Returns the subset of `rows` whose value is [`equal`] to `value`.
    pub fn equal_to(&self, value: Value, rows: Rows) -> Rows {
        match (self, &value) {
            (Self::Symbol(all), Value::Symbol(word)) => rows & all.holding(word),
            (Self::Entity(all), Value::Entity(None)) => rows - all.present,
            (Self::Bool(all), Value::Bool(value)) => rows.keep(|row| all[row.index()] == *value),
            _ => rows.keep(|row| equal(self.get(row, None), value)),
        }
    }
}
