//! The part of the work limit that counts the items of lists.
//!
//! One node can go through a whole list, and a `Pick` can do so again for each of its items. So a limit on nodes
//! alone would not keep a tick short.

use std::cell::{Cell, OnceCell};

use super::{PAGE_ROWS, Row, Rows};

/// How many items a tick may go through for each node that it may run.
const ITEMS_PER_NODE: u64 = 16;

/// How many items each row of a page has gone through in its current tick.
#[derive(Default)]
pub(crate) struct ItemBudget {
    /// The rows whose count is from their current tick.
    counted: Cell<Rows>,
    /// This stays empty in a page that reads no list.
    counts: OnceCell<Box<[Cell<u32>; PAGE_ROWS]>>,
}

impl ItemBudget {
    #[inline]
    pub(crate) fn begin_tick(&mut self, rows: Rows) {
        *self.counted.get_mut() -= rows;
    }

    /// Counts `items`. Fails with the limit on items if the row has now passed that.
    #[inline]
    pub(crate) fn spend(&self, row: Row, items: usize, work_limit: u32) -> Result<(), usize> {
        let limit = (u64::from(work_limit) * ITEMS_PER_NODE).min(u32::MAX.into()) as u32;
        let count = &self.counts.get_or_init(|| Box::new([const { Cell::new(0) }; PAGE_ROWS]))[row.index()];
        let so_far =
            if self.counted.replace(self.counted.get() | Rows::only(row)).has(row) { count.get() } else { 0 };
        count.set(so_far.saturating_add(items.try_into().unwrap_or(u32::MAX)));
        if count.get() > limit { Err(limit as usize) } else { Ok(()) }
    }
}
