//! The results of one node for a set of rows.

use std::ops::BitOrAssign;

use crate::Status;
use crate::storage::{Row, Rows};

/// The rows that succeeded and the rows that are running. A ticked row that is in neither set failed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outcome {
    pub(crate) success: Rows,
    pub(crate) running: Rows,
}

impl Outcome {
    #[inline]
    pub(crate) fn of(row: Row, status: Status) -> Self {
        let only_if = |wanted: Status| Rows::only_if(row, status == wanted);
        Self { success: only_if(Status::Success), running: only_if(Status::Running) }
    }

    /// Returns this outcome with `rows` turned to failure.
    #[inline]
    pub(crate) fn failing(self, rows: Rows) -> Self {
        Self { success: self.success - rows, running: self.running - rows }
    }

    #[inline]
    pub(crate) fn failure(self, ticked: Rows) -> Rows {
        ticked - self.success - self.running
    }

    /// Swaps success and failure, if `is_wanted`. This turns a sequence into a fallback.
    #[inline]
    pub(crate) fn inverted_if(self, is_wanted: bool, ticked: Rows) -> Self {
        if is_wanted { Self { success: self.failure(ticked), ..self } } else { self }
    }

    #[inline]
    pub(crate) fn status(self, row: Row) -> Status {
        if self.running.has(row) { Status::Running } else { self.success.has(row).into() }
    }
}

/// Adds the results of other rows.
impl BitOrAssign for Outcome {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.success |= other.success;
        self.running |= other.running;
    }
}
