//! A spatial grid of moving bodies, for finding those that will be near each other within a time horizon.
//!
//! Each body is indexed at the position that it will have half-way to the horizon. Cells are wide enough that two
//! bodies which meet before the horizon are at most one cell apart. Indexing by current position would need cells
//! twice as wide, with eight times the volume to search.
//!
//! Bodies are sorted by bucket, and a body's index in that order is its slot. A row of cells is then a run of
//! consecutive slots, which is tested eight bodies at a time.

use std::ops::Range;

use glam::{IVec3, Vec3, Vec3A};
use sortie_drones::geometry::Clearance;
use wide::f32x8;

use super::SensedBody;
use super::buckets::Buckets;
use super::lanes::{Columns, Lanes, Vectors, WIDTH};

/// With up to this many bodies, testing all of them is faster than looking up cells.
const MAX_FOR_LINEAR_SCAN: usize = 8 * WIDTH;
/// A search passes on about this many results at a time, so that the memory loads of their bodies can overlap.
const BATCH: usize = 56;
/// Cell coordinates are clamped to this. Merging more distant cells with the outermost ones is still correct.
const MAX_CELL_COORDINATE: f32 = 1e9;
/// A bound on the rounding error of a few sums, relative to their size.
pub(super) const ROUNDING: f32 = 1e-6;

/// A search volume: the bodies that will be within `range` of `at`, `seconds` from now.
#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub(super) at: Vec3,
    pub(super) range: f32,
    pub(super) seconds: f32,
}

/// The largest value of each field over all bodies in a grid.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Maxima {
    pub(super) speed: f32,
    pub(super) deviation: f32,
    extent: f32,
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    /// The minimum cell width, in metres.
    min_cell_width: f32,
    pub(super) maxima: Maxima,
    /// Bodies are indexed at their positions this many seconds ahead.
    lead: f32,
    cells_a_metre: f32,
    /// The corners of the bounding box of all indexed positions.
    bounds: [Vec3A; 2],
    buckets: Buckets,
    /// The ids of the bodies in the order in which they were added, and their buckets.
    added: Vec<u32>,
    added_buckets: Vec<u32>,
    /// `ids`, `slot_buckets` and `columns` are indexed by slot.
    ids: Vec<u32>,
    slot_buckets: Vec<u32>,
    columns: Columns,
}

impl Grid {
    pub(super) fn new(min_cell_width: f32) -> Self {
        Self { min_cell_width, ..Self::default() }
    }

    /// Empties the grid, and sets its horizon in seconds.
    pub(super) fn clear(&mut self, horizon: f32) {
        self.added.clear();
        (self.lead, self.maxima) = (0.5 * horizon, Maxima::default());
        self.bounds = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];
    }

    #[inline(always)]
    pub(super) fn add(&mut self, id: u32, sensed: &SensedBody) {
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        let (position, maxima) = (self.indexed_position(sensed), self.maxima);
        self.added.push(id);
        self.bounds = [self.bounds[0].min(position), self.bounds[1].max(position)];
        self.maxima = Maxima {
            speed: greater(maxima.speed, sensed.speed),
            deviation: greater(maxima.deviation, sensed.deviation),
            extent: greater(maxima.extent, sensed.extent(self.lead)),
        };
    }

    /// Sorts the added bodies into cells that are wide enough for [`pairs`](Self::pairs) to search with `margin`.
    pub(super) fn sort(&mut self, sensed_bodies: &[SensedBody], margin: f32) {
        self.ids.clone_from(&self.added);
        if self.added.len() > MAX_FOR_LINEAR_SCAN {
            self.cells_a_metre = 1.0 / (1.01 * (2.0 * self.maxima.extent + margin)).max(self.min_cell_width);
            self.buckets.reset(self.added.len());
            let mut buckets = std::mem::take(&mut self.added_buckets);
            buckets.clear();
            buckets.extend(
                self.added.iter().map(|&id| {
                    self.buckets.of(self.cell(self.indexed_position(&sensed_bodies[id as usize])))
                }),
            );
            self.slot_buckets.resize(buckets.len(), 0);
            self.buckets.sort(&buckets, |index, slot| {
                (self.ids[slot], self.slot_buckets[slot]) = (self.added[index], buckets[index]);
            });
            self.added_buckets = buckets;
        }
        self.columns.fill(&self.ids, sensed_bodies);
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    pub(super) fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// Calls `visit` with batches of ids, each id at most once. It visits every body that passes `test` and touches
    /// one of `balls`, or any ball interpolated between two of them. Other bodies that pass `test` may be visited
    /// too.
    #[inline(always)]
    pub(super) fn search<const N: usize>(
        &self,
        balls: [Ball; N],
        test: impl Fn(Lanes) -> f32x8,
        mut visit: impl FnMut(&[u32]),
    ) {
        if self.ids.is_empty() {
            return;
        }
        let (mut low, mut high) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for Ball { at, range, seconds } in balls {
            let beyond = ((seconds - self.lead).abs() - self.lead).max(0.0);
            let (at, range) = (Vec3A::from(at), range + self.maxima.extent + self.maxima.speed * beyond);
            let range = range + (at.abs() + range) * ROUNDING;
            (low, high) = (low.min(at - range), high.max(at + range));
        }
        let (low, high) = (low.max(self.bounds[0]), high.min(self.bounds[1]));
        if !low.cmple(high).all() {
            return;
        }
        let (view, mut matches, mut count) = (self.columns.view(), [0; BATCH + WIDTH], 0);
        for slots in self.runs(low, high) {
            view.scan_slots(slots, &test, &mut |first, passed| {
                for lane in 0..WIDTH {
                    matches[count % matches.len()] = (first + lane) as u32;
                    count += (passed >> lane & 1) as usize;
                }
                if count >= BATCH {
                    visit(self.slots_to_ids(&mut matches[..std::mem::take(&mut count)]));
                }
            });
        }
        if count > 0 {
            visit(self.slots_to_ids(&mut matches[..count]));
        }
    }

    #[inline(always)]
    fn slots_to_ids<'a>(&self, matches: &'a mut [u32]) -> &'a [u32] {
        matches.iter_mut().for_each(|slot| *slot = self.ids[*slot as usize]);
        matches
    }

    /// Returns ranges of slots that cover every body indexed inside a box. A large box just gets all slots.
    #[inline(always)]
    fn runs(&self, low: Vec3A, high: Vec3A) -> SlotRuns<'_> {
        let everything = SlotRuns {
            buckets: &self.buckets,
            pending: 0..self.len(),
            next: IVec3::Z,
            low: IVec3::ZERO,
            high: IVec3::ZERO,
        };
        if self.len() <= MAX_FOR_LINEAR_SCAN {
            return everything;
        }
        let (low, high) = (self.cell(low), self.cell(high));
        let sides = (high - low + 1).as_uvec3();
        let is_worthwhile =
            sides.max_element() <= self.buckets.span && 8 * sides.y * sides.z < self.len() as u32;
        if is_worthwhile {
            SlotRuns { pending: 0..0, next: low, low, high, ..everything }
        } else {
            everything
        }
    }

    /// Visits each pair of bodies that will come within `clearance` if neither turns, and a few pairs that nearly
    /// will. Each pair belongs to one slot and only the pairs of `slots` are visited, so threads can split the
    /// work.
    pub(super) fn pairs(&self, slots: Range<usize>, clearance: Clearance, mut visit: impl FnMut(u32, u32)) {
        let (view, rows) =
            (self.columns.view(), (self.len() > MAX_FOR_LINEAR_SCAN).then(|| self.buckets.rows_ahead()));
        let margin = clearance.margin + 2.0 * self.maxima.deviation;
        for slot in slots {
            let (at, velocity, radius) = view.get(slot);
            let (at, velocity, reach) =
                (Vectors::splat(at), Vectors::splat(velocity), f32x8::splat(radius + margin));
            let meets = |other: Lanes| {
                (other.at - at).come_within(
                    other.velocity - velocity,
                    clearance.horizon,
                    reach + other.radius,
                )
            };
            let mut visit = |first: usize, mut passed: u32| {
                while passed != 0 {
                    visit(self.ids[slot], self.ids[first + passed.trailing_zeros() as usize]);
                    passed &= passed - 1;
                }
            };
            let Some(rows) = rows else {
                view.scan_slots(slot + 1..self.len(), &meets, &mut visit);
                continue;
            };
            let bucket = self.slot_buckets[slot];
            let [own, wrapped] = self.buckets.slots(bucket, 2);
            view.scan_slots(slot + 1..own.end, &meets, &mut visit);
            view.scan_slots(wrapped, &meets, &mut visit);
            for row in rows {
                let [run, wrapped] = self.buckets.slots(bucket + row, 3);
                view.scan_slots(run, &meets, &mut visit);
                view.scan_slots(wrapped, &meets, &mut visit);
            }
        }
    }

    #[inline(always)]
    fn indexed_position(&self, sensed: &SensedBody) -> Vec3A {
        Vec3A::from(sensed.at) + Vec3A::from(sensed.velocity) * self.lead
    }

    #[inline(always)]
    fn cell(&self, at: Vec3A) -> IVec3 {
        let cell = (at * self.cells_a_metre)
            .max(Vec3A::splat(-MAX_CELL_COORDINATE))
            .min(Vec3A::splat(MAX_CELL_COORDINATE));
        let cell = wide::f32x4::from_array(cell.extend(0.0).to_array());
        // SSE rounds a half to even, and other targets must pick the same cell.
        let cell = if cfg!(target_feature = "sse2") { cell } else { cell.round_ties_even() };
        IVec3::from_slice(&cell.fast_round_int().to_array())
    }
}

/// Iterates over the rows of a box of cells, as ranges of slots.
struct SlotRuns<'a> {
    buckets: &'a Buckets,
    pending: Range<usize>,
    next: IVec3,
    low: IVec3,
    high: IVec3,
}

impl Iterator for SlotRuns<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        if !self.pending.is_empty() {
            return Some(std::mem::take(&mut self.pending));
        }
        let (low, high, row) = (self.low, self.high, self.next);
        if row.z > high.z {
            return None;
        }
        self.next = if row.y < high.y { row.with_y(row.y + 1) } else { low.with_z(row.z + 1) };
        let [run, wrapped] = self.buckets.slots(self.buckets.of(row), (high.x - low.x + 1) as u32);
        self.pending = wrapped;
        Some(run)
    }
}
