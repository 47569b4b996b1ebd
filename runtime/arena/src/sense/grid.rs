//! Points sorted by cell. It holds only the points, so empty space costs nothing.

use glam::{IVec3, Vec3};

/// Bits of a key for each axis. Cells beyond that range merge with the outermost, which is still correct.
const BITS: u32 = 21;
const EDGE: i32 = (1 << (BITS - 1)) - 1;

/// Cells are short along x, so that a query is a few contiguous runs that fit it closely.
#[derive(Debug)]
pub(super) struct Grid {
    cells_a_metre: Vec3,
    keys: Vec<u64>,
    ids: Vec<u32>,
    points: Vec<Vec3>,
    sorting: Vec<(u64, u32, Vec3)>,
    /// The greatest of any member.
    pub(super) radius: f32,
    pub(super) speed: f32,
}

impl Grid {
    pub(super) fn new(cell: f32) -> Self {
        let cells_a_metre = Vec3::new(8.0, 1.0, 1.0) / cell;
        Self {
            cells_a_metre,
            keys: Vec::new(),
            ids: Vec::new(),
            points: Vec::new(),
            sorting: Vec::new(),
            radius: 0.0,
            speed: 0.0,
        }
    }

    pub(super) fn clear(&mut self) {
        self.sorting.clear();
        (self.radius, self.speed) = (0.0, 0.0);
    }

    /// `speed` is the most that the member can reach.
    #[inline]
    pub(super) fn add(&mut self, id: u32, at: Vec3, radius: f32, speed: f32) {
        self.sorting.push((key(self.cell(at)), id, at));
        (self.radius, self.speed) = (self.radius.max(radius), self.speed.max(speed));
    }

    pub(super) fn sort(&mut self) {
        self.sorting.sort_unstable_by_key(|&(key, id, _)| (key, id));
        self.keys.clear();
        self.ids.clear();
        self.points.clear();
        for &(key, id, at) in &self.sorting {
            self.keys.push(key);
            self.ids.push(id);
            self.points.push(at);
        }
    }

    /// Visits the members whose centres are within `range` of `at`. Rows that are empty are skipped, however many.
    #[inline]
    pub(super) fn within(&self, at: Vec3, range: f32, mut visit: impl FnMut(u32)) {
        if self.keys.is_empty() {
            return;
        }
        let (low, high) = (self.cell(at - range), self.cell(at + range));
        let (mut next, mut index) = (low, 0);
        loop {
            index += self.keys[index..].partition_point(|&other| other < key(next));
            let Some(found) = self.keys.get(index).map(|&key| cell_of(key)).filter(|cell| cell.z <= high.z)
            else {
                return;
            };
            next = if found.y < low.y {
                low.with_z(found.z)
            } else if found.y > high.y {
                low.with_z(found.z + 1)
            } else if found.x < low.x {
                found.with_x(low.x)
            } else {
                let last = key(found.with_x(high.x));
                while self.keys.get(index).is_some_and(|&key| key <= last) {
                    if self.points[index].distance_squared(at) <= range * range {
                        visit(self.ids[index]);
                    }
                    index += 1;
                }
                IVec3::new(low.x, found.y + 1, found.z)
            };
        }
    }

    /// Stays one short of the range of a key, so that the cell after the last still has one.
    #[inline]
    fn cell(&self, at: Vec3) -> IVec3 {
        (at * self.cells_a_metre).floor().as_ivec3().clamp(IVec3::splat(-EDGE), IVec3::splat(EDGE - 1)) + EDGE
    }
}

#[inline]
fn key(cell: IVec3) -> u64 {
    (cell.z as u64) << (2 * BITS) | (cell.y as u64) << BITS | cell.x as u64
}

#[inline]
fn cell_of(key: u64) -> IVec3 {
    let part = |shift: u32| (key >> shift & ((1 << BITS) - 1)) as i32;
    IVec3::new(part(0), part(BITS), part(2 * BITS))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn finds_what_a_scan_finds(
            points in prop::collection::vec([-1f32..1.0, -1f32..1.0, -1f32..1.0], 1..200),
            scale in prop::sample::select(vec![0.0, 50.0, 2e3, 1e12]),
            reach in prop::sample::select(vec![0.0, 0.1, 0.7, f32::INFINITY]),
        ) {
            let points: Vec<_> = points.into_iter().map(|point| Vec3::from(point) * scale).collect();
            let mut grid = Grid::new(300.0);
            (0..).zip(&points).for_each(|(id, &at)| grid.add(id, at, 1.0, 0.0));
            grid.sort();
            let (range, mut found) = (reach * (scale + 1.0), Vec::new());
            grid.within(points[0], range, |id| found.push(id));
            found.sort_unstable();
            let scanned = (0..).zip(&points).filter(|(_, at)| at.distance_squared(points[0]) <= range * range);
            prop_assert_eq!(found, scanned.map(|(id, _)| id).collect::<Vec<u32>>());
        }
    }
}
