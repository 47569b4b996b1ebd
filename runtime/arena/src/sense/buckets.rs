//! Cells of endless space, folded into a table whose size goes by the number of bodies alone.
//!
//! A cell's bucket is a weighted sum of its coordinates, wrapped round. So cells in a row along x
//! have buckets in a row, every cell's neighbours lie at the same offsets, and the cells of any box
//! of up to [`Buckets::span`] a side have different buckets. Distant cells may share one, which
//! costs a search a few more bodies to reject.

use std::ops::Range;

use glam::IVec3;

/// Buckets for each body, at least. More make sharing rarer, and the table slower to fill.
const ROOM: usize = 4;
const FEWEST: usize = 4096;

/// Which slots of a sorted list each bucket holds.
#[derive(Debug, Default)]
pub(super) struct Buckets {
    /// The first slot of each bucket, and then the number of slots.
    starts: Vec<u32>,
    mask: u32,
    /// From one bucket to that of the next cell along y, and along z.
    strides: [u32; 2],
    /// The most cells along a side of a box that are sure to have different buckets.
    pub(super) span: u32,
}

impl Buckets {
    /// Empties the table, and sizes it for this many bodies.
    pub(super) fn reset(&mut self, bodies: usize) {
        let count = (ROOM * bodies).next_power_of_two().max(FEWEST) as u32;
        let side = (1..).take_while(|side| side * side * side <= count).last().unwrap_or(1);
        // The golden share keeps a flat or a thin fleet from folding onto itself.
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

    /// A counting sort: calls `place` with the index of each of `buckets`, and its slot.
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

    /// The slots of `count` buckets in a row. The second range is empty unless they wrap round.
    #[inline(always)]
    pub(super) fn slots(&self, first: u32, count: u32) -> [Range<usize>; 2] {
        let (first, start) = (first & self.mask, |bucket: u32| self.starts[bucket as usize] as usize);
        if first + count <= self.mask + 1 {
            [start(first)..start(first + count), 0..0]
        } else {
            [start(first)..start(self.mask + 1), 0..start((first + count) & self.mask)]
        }
    }

    /// From a cell's bucket to the first of each of four rows of three. With the next bucket, they
    /// are one of each opposite pair of its 26 neighbours.
    pub(super) fn rows_ahead(&self) -> [u32; 4] {
        let [row, layer] = self.strides;
        [row, layer - row, layer, layer + row].map(|middle| middle - 1)
    }
}
