//! A spatial hash table: maps the cells of unbounded space to buckets. A dense grid would grow with the size of the
//! battlefield, but this table's size depends only on the number of bodies.
//!
//! A cell's bucket is a weighted sum of its coordinates, modulo the table size. Unlike a scrambling hash, this
//! gives consecutive buckets to consecutive cells along x, and puts every cell's neighbours at the same offsets.
//! The cells of any box up to [`Buckets::span`] a side have different buckets. Distant cells may share a bucket,
//! which only gives a search a few more bodies to reject.

use std::ops::Range;

use glam::IVec3;

/// The minimum number of buckets per body. More buckets are shared less often, but take longer to fill.
const BUCKETS_PER_BODY: usize = 4;
const MIN_BUCKETS: usize = 4096;

/// Maps each bucket to its range of slots, in a list of bodies that is sorted by bucket.
#[derive(Debug, Default)]
pub(super) struct Buckets {
    /// The first slot of each bucket, and then the number of slots.
    starts: Vec<u32>,
    mask: u32,
    /// The bucket offsets to the next cell along y and along z.
    strides: [u32; 2],
    /// The most cells along a side of a box that are sure to have different buckets.
    pub(super) span: u32,
}

impl Buckets {
    /// Empties the table, and sizes it for this many bodies.
    pub(super) fn reset(&mut self, bodies: usize) {
        let count = (BUCKETS_PER_BODY * bodies).next_power_of_two().max(MIN_BUCKETS) as u32;
        let side = (1..).take_while(|side| side * side * side <= count).last().unwrap_or(1);
        // An offset of the golden ratio (0.618) of a row keeps a flat or thin fleet from mapping onto the same few
        // buckets.
        let (row, span) = (side | 1, side - 2);
        (self.mask, self.strides, self.span) = (count - 1, [row, row * span + row * 618 / 1000], span);
        self.starts.clear();
        self.starts.resize(count as usize + 1, 0);
    }

    #[inline(always)]
    pub(super) fn of(&self, cell: IVec3) -> u32 {
        let ([x, y, z], [row, layer]) = (cell.as_uvec3().to_array(), self.strides);
        x.wrapping_add(y.wrapping_mul(row)).wrapping_add(z.wrapping_mul(layer)) & self.mask
    }

    /// Does a counting sort by bucket. Calls `place` with each index into `buckets` and the slot that it sorts to.
    #[inline]
    pub(super) fn sort(&mut self, buckets: &[u32], mut place: impl FnMut(usize, usize)) {
        buckets.iter().for_each(|&bucket| self.starts[bucket as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (index, &bucket) in buckets.iter().enumerate().rev() {
            self.starts[bucket as usize] -= 1;
            place(index, self.starts[bucket as usize] as usize);
        }
    }

    /// Returns the slots of `count` consecutive buckets. The second range is empty unless they wrap round the
    /// table.
    #[inline(always)]
    pub(super) fn slots(&self, first: u32, count: u32) -> [Range<usize>; 2] {
        let (first, start) = (first & self.mask, |bucket: u32| self.starts[bucket as usize] as usize);
        if first + count <= self.mask + 1 {
            [start(first)..start(first + count), 0..0]
        } else {
            [start(first)..start(self.mask + 1), 0..start((first + count) & self.mask)]
        }
    }

    /// Returns the offsets from a cell's bucket to the starts of four rows of three neighbours. Those 12 cells and
    /// the next bucket are half of the cell's 26 neighbours, one from each opposite pair, so each pair of cells is
    /// visited once.
    pub(super) fn rows_ahead(&self) -> [u32; 4] {
        let [row, layer] = self.strides;
        [row, layer - row, layer, layer + row].map(|middle| middle - 1)
    }
}
