//! One list var's items in each row of a page.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::{PAGE_ROWS, Row};
use crate::Value;

/// Shared until it is written, so that initial values and snapshots copy no items.
pub(crate) type List = Arc<VecDeque<Value>>;

/// One list stands for all rows until any row is written, as most lists never are. The default has no list at all,
/// and is for a test's list that has not been set.
#[derive(Clone, Default)]
pub(crate) struct ListColumn(Vec<List>);

impl ListColumn {
    /// Gives each row `list`. A column that `is_written` by the tree gets its room now, so that no tick allocates.
    pub(crate) fn new(list: List, is_written: bool) -> Self {
        Self(vec![list; if is_written { PAGE_ROWS } else { 1 }])
    }

    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        !self.0.is_empty()
    }

    pub(crate) fn set(&mut self, row: Row, list: &List) {
        if !Arc::ptr_eq(&self[row], list) {
            self[row] = Arc::clone(list);
        }
    }

    #[cold]
    fn give_each_row_its_own(&mut self) {
        self.0.resize(PAGE_ROWS, Arc::clone(&self.0[0]));
    }
}

impl Index<Row> for ListColumn {
    type Output = List;

    #[inline]
    fn index(&self, row: Row) -> &List {
        // The length is 64 or 1, so this is the row's index or 0.
        &self.0[row.index() & self.0.len().wrapping_sub(1)]
    }
}

impl IndexMut<Row> for ListColumn {
    #[inline]
    fn index_mut(&mut self, row: Row) -> &mut List {
        if self.0.len() < PAGE_ROWS {
            self.give_each_row_its_own();
        }
        &mut self.0[row.index()]
    }
}
