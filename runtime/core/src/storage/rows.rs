//! Sets of the agents in a page.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

pub(crate) const PAGE_ROWS: usize = 64;

/// An agent's place in its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row(u32);

impl Row {
    pub(crate) const FIRST: Self = Self(0);

    /// The row of the `place`-th agent, counting through all pages.
    #[inline]
    pub(crate) fn of(place: u32) -> Self {
        Self(place % PAGE_ROWS as u32)
    }

    /// The remainder changes nothing, but spares a bounds check.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize % PAGE_ROWS
    }
}

/// A set of rows. It iterates in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rows(u64);

impl Rows {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u64::MAX);

    #[inline]
    pub(crate) fn only(row: Row) -> Self {
        Self(1 << row.index())
    }

    /// `only(row)` or nothing, without a branch.
    #[inline]
    pub(crate) fn only_if(row: Row, is_in: bool) -> Self {
        Self(u64::from(is_in) << row.index())
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) fn has(self, row: Row) -> bool {
        self.0 >> row.index() & 1 == 1
    }

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The rows that pass `test`, which is called in order.
    #[inline]
    pub(crate) fn keep(self, mut test: impl FnMut(Row) -> bool) -> Self {
        let mut kept = Self::NONE;
        for row in self {
            kept |= Self::only_if(row, test(row));
        }
        kept
    }
}

pub(crate) struct RowsIter(u64);

impl IntoIterator for Rows {
    type Item = Row;
    type IntoIter = RowsIter;

    #[inline]
    fn into_iter(self) -> RowsIter {
        RowsIter(self.0)
    }
}

impl Iterator for RowsIter {
    type Item = Row;

    #[inline]
    fn next(&mut self) -> Option<Row> {
        let first = std::num::NonZeroU64::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(Row(first))
    }
}

impl BitAnd for Rows {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Rows {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Rows {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for Rows {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for Rows {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
