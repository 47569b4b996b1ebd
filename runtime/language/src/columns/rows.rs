//! Sets of rows, stored as the bits of a `u64`.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

/// The number of rows in a page, which is the number of bits in a [`Rows`].
pub const PAGE_ROWS: usize = 64;

/// The position of one agent in its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row(u8);

impl Row {
    /// Row 0.
    pub const FIRST: Self = Self(0);

    /// Returns the row within its page of the position `place`, which counts through all pages.
    #[inline]
    pub fn of(place: u32) -> Self {
        Self((place % PAGE_ROWS as u32) as u8)
    }

    /// Returns the row's index, from 0.
    #[inline]
    pub fn index(self) -> usize {
        // The remainder changes nothing, but lets the compiler remove bounds checks.
        self.0 as usize % PAGE_ROWS
    }
}

/// A set of rows. It iterates in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rows(u64);

impl Rows {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// The whole page.
    pub const ALL: Self = Self(u64::MAX);

    /// Returns the set that has only `row`.
    #[inline]
    pub fn only(row: Row) -> Self {
        Self(1 << row.index())
    }

    /// Returns the set of `row` if `is_in`, and otherwise the empty set, without a branch.
    #[inline]
    pub fn only_if(row: Row, is_in: bool) -> Self {
        Self(u64::from(is_in) << row.index())
    }

    /// Returns the rows whose index passes `test`. The test is called for all 64 indices, in a loop that the
    /// compiler can vectorise. Use [`keep`](Self::keep) to test only some rows.
    #[inline(always)]
    pub fn where_true(test: impl Fn(usize) -> bool) -> Self {
        let bits = row_bits().iter().enumerate();
        Self(bits.fold(0, |set, (row, bit)| set | (bit & u64::from(test(row)).wrapping_neg())))
    }

    /// Returns, for each of several tests, the rows whose number passes it. Like [`where_true`](Self::where_true), this
    /// has no branch.
    #[inline(always)]
    pub fn passing<const N: usize>(numbers: &[f64], tests: impl Fn(f64) -> [bool; N]) -> [Self; N] {
        let mut sets = [Self::NONE; N];
        for (bit, &number) in std::iter::zip(row_bits(), numbers) {
            for (set, is_in) in std::iter::zip(&mut sets, tests(number)) {
                set.0 |= bit & u64::from(is_in).wrapping_neg();
            }
        }
        sets
    }

    /// Returns the first `count` rows, or the whole page if it has fewer.
    #[inline]
    pub fn first(count: usize) -> Self {
        if count < PAGE_ROWS { Self((1 << count) - 1) } else { Self::ALL }
    }

    /// Returns the index just past the set's last row.
    #[inline]
    pub fn end(self) -> usize {
        PAGE_ROWS - self.0.leading_zeros() as usize
    }

    /// Returns whether the set has no row.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns whether the set has two rows or more.
    #[inline]
    pub fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// Returns whether the set contains `row`.
    #[inline]
    pub fn has(self, row: Row) -> bool {
        self.0 >> row.index() & 1 == 1
    }

    /// Returns the number of rows in the set.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Returns whether the set is so full that a vectorised pass over the whole page should beat visiting its rows.
    #[inline]
    pub fn is_dense(self) -> bool {
        self.len() > PAGE_ROWS / 4
    }

    /// Returns the rows that pass `test`, which is called in order.
    #[inline]
    pub fn keep(self, mut test: impl FnMut(Row) -> bool) -> Self {
        let mut kept = Self::NONE;
        for row in self {
            kept |= Self::only_if(row, test(row));
        }
        kept
    }
}

/// An iterator over a set of rows, in order.
#[derive(Clone, Debug)]
pub struct RowsIter(u64);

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
        Some(Row(first as u8))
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

/// Returns the bit of each row. Masking this table vectorises to a few instructions. `black_box` stops LLVM from
/// turning it back into shifts, which do not.
#[inline(always)]
fn row_bits() -> &'static [u64; PAGE_ROWS] {
    static BITS: [u64; PAGE_ROWS] = {
        let (mut bits, mut row) = ([0; PAGE_ROWS], 0);
        while row < PAGE_ROWS {
            bits[row] = 1 << row;
            row += 1;
        }
        bits
    };
    std::hint::black_box(&BITS)
}
