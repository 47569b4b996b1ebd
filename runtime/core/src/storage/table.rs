//! Values of which each agent of a page has the same number.

use std::ops::{Index, IndexMut};

use super::Row;

/// Row by row, up to the last row that has been used.
pub(crate) struct Table<T> {
    cells: Vec<T>,
    width: usize,
}

impl<T: Clone> Table<T> {
    pub(crate) fn new(width: usize) -> Self {
        Self { cells: Vec::new(), width }
    }

    /// Adds rows of `filler` up to `row`, if that has not been used.
    pub(crate) fn make_room(&mut self, row: Row, filler: T) {
        self.cells.resize(self.cells.len().max((row.index() + 1) * self.width), filler);
    }

    /// For a table of one row: makes it at least `width` wide.
    pub(crate) fn widen(&mut self, width: usize, filler: T) {
        self.width = self.width.max(width);
        self.make_room(Row::FIRST, filler);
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
