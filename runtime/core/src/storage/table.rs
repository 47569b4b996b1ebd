//! Values of which each agent of a page has the same number.

use std::ops::{Index, IndexMut};

use super::{Row, Rows};

/// Row by row, up to the last row that has been used.
pub(crate) struct Table<T> {
    cells: Vec<T>,
    width: usize,
}

impl<T: Copy> Table<T> {
    /// A table in which each of `rows` holds `initial`.
    pub(crate) fn new(initial: &[T], rows: Rows) -> Self {
        let used = rows.into_iter().last().map_or(0, |row| row.index() + 1);
        Self { cells: initial.repeat(used), width: initial.len() }
    }

    /// Makes `row` hold `initial`, whether or not it has been used.
    pub(crate) fn reset(&mut self, row: Row, initial: &[T]) {
        while self.cells.len() < (row.index() + 1) * self.width {
            self.cells.extend_from_slice(initial);
        }
        self[row].copy_from_slice(initial);
    }
}

impl<T> Index<Row> for Table<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: Row) -> &[T] {
        &self.cells[row.index() * self.width..][..self.width]
    }
}

impl<T> IndexMut<Row> for Table<T> {
    #[inline]
    fn index_mut(&mut self, row: Row) -> &mut [T] {
        &mut self.cells[row.index() * self.width..][..self.width]
    }
}
