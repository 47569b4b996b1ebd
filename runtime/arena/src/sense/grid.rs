//! Moving bodies, sorted by cell.
//!
//! Each is filed under where it will be half-way to the horizon. Two that meet at any time before
//! the horizon are then at most one cell apart, with cells half as wide as they would need otherwise.

use std::ops::Range;

use glam::{IVec3, Vec3, Vec3A};
use sortie_drones::geometry::Clearance;
use wide::f32x8;

use super::Blip;
use super::buckets::Buckets;
use super::lanes::{Columns, Lanes, Vectors, WIDTH};

/// Up to this many members, looking at all of them is quicker than looking up cells.
const FEW: usize = 2 * WIDTH;
/// A search hands over this many finds at a time, so that their bodies can be fetched side by side.
const BATCH: usize = 56;
/// Cells further out than this merge with the outermost, which is still correct.
const EDGE: f32 = 1e9;
/// Covers the rounding of a few sums, as a share of their size.
pub(super) const ROUNDING: f32 = 1e-6;

/// Where to look: for bodies that are within `range` of `at`, `seconds` from now.
#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub(super) at: Vec3,
    pub(super) range: f32,
    pub(super) seconds: f32,
}

/// The greatest of any member.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Most {
    pub(super) speed: f32,
    pub(super) stray: f32,
    extent: f32,
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    /// In metres.
    least_cell: f32,
    pub(super) most: Most,
    /// How many seconds ahead the members are filed.
    lead: f32,
    cells_a_metre: f32,
    /// The corners of a box that holds them all, as filed.
    bounds: [Vec3A; 2],
    buckets: Buckets,
    /// The members as they were added, and their buckets.
    added: Vec<u32>,
    added_buckets: Vec<u32>,
    /// These three go by slot.
    ids: Vec<u32>,
    slot_buckets: Vec<u32>,
    columns: Columns,
}

impl Grid {
    pub(super) fn new(least_cell: f32) -> Self {
        Self { least_cell, ..Self::default() }
    }

    /// Empties it, for members that look `horizon` seconds ahead.
    pub(super) fn clear(&mut self, horizon: f32) {
        self.added.clear();
        (self.lead, self.most) = (0.5 * horizon, Most::default());
        self.bounds = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];
    }

    #[inline(always)]
    pub(super) fn add(&mut self, id: u32, blip: &Blip) {
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        let (filed, most) = (self.filed_at(blip), self.most);
        self.added.push(id);
        self.bounds = [self.bounds[0].min(filed), self.bounds[1].max(filed)];
        self.most = Most {
            speed: greater(most.speed, blip.speed),
            stray: greater(most.stray, blip.stray),
            extent: greater(most.extent, blip.extent(self.lead)),
        };
    }

    /// Files what was added, for [`pairs`](Self::pairs) within `margin`.
    pub(super) fn sort(&mut self, blips: &[Blip], margin: f32) {
        self.ids.clone_from(&self.added);
        if self.added.len() > FEW {
            self.cells_a_metre = 1.0 / (1.01 * (2.0 * self.most.extent + margin)).max(self.least_cell);
            self.buckets.reset(self.added.len());
            let mut buckets = std::mem::take(&mut self.added_buckets);
            buckets.clear();
            buckets.extend(
                self.added.iter().map(|&id| self.buckets.of(self.cell(self.filed_at(&blips[id as usize])))),
            );
            self.slot_buckets.resize(buckets.len(), 0);
            self.buckets.sort(&buckets, |index, slot| {
                (self.ids[slot], self.slot_buckets[slot]) = (self.added[index], buckets[index]);
            });
            self.added_buckets = buckets;
        }
        self.columns.fill(&self.ids, blips);
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    /// Visits, in batches and once each, the ids of the members that pass `test` and touch one of the balls,
    /// or a ball between two of them in time, place and range. Others that pass may be visited too.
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
            let (at, range) = (Vec3A::from(at), range + self.most.extent + self.most.speed * beyond);
            let range = range + (at.abs() + range) * ROUNDING;
            (low, high) = (low.min(at - range), high.max(at + range));
        }
        let (low, high) = (low.max(self.bounds[0]), high.min(self.bounds[1]));
        if !low.cmple(high).all() {
            return;
        }
        let (view, mut finds, mut count) = (self.columns.view(), [0; BATCH + WIDTH], 0);
        for slots in self.runs(low, high) {
            view.sift(slots, &test, &mut |first, passed| {
                for lane in 0..WIDTH {
                    finds[count % finds.len()] = (first + lane) as u32;
                    count += (passed >> lane & 1) as usize;
                }
                if count >= BATCH {
                    visit(self.slots_to_ids(&mut finds[..std::mem::take(&mut count)]));
                }
            });
        }
        visit(self.slots_to_ids(&mut finds[..count]));
    }

    #[inline(always)]
    fn slots_to_ids<'a>(&self, finds: &'a mut [u32]) -> &'a [u32] {
        finds.iter_mut().for_each(|find| *find = self.ids[*find as usize]);
        finds
    }

    /// Runs of slots that hold all that is filed in a box.
    #[inline(always)]
    fn runs(&self, low: Vec3A, high: Vec3A) -> Runs<'_> {
        let everything = Runs {
            buckets: &self.buckets,
            pending: 0..self.len(),
            next: IVec3::Z,
            low: IVec3::ZERO,
            high: IVec3::ZERO,
        };
        if self.len() <= FEW {
            return everything;
        }
        let (low, high) = (self.cell(low), self.cell(high));
        let sides = (high - low + 1).as_uvec3();
        let is_worthwhile =
            sides.max_element() <= self.buckets.span && 8 * sides.y * sides.z < self.len() as u32;
        if is_worthwhile { Runs { pending: 0..0, next: low, low, high, ..everything } } else { everything }
    }

    /// Visits the ids of each pair that comes within the clearance if neither turns, and of a few
    /// that nearly do. Each pair belongs to one slot, and only those of `slots` are visited.
    pub(super) fn pairs(&self, slots: Range<usize>, clearance: Clearance, mut visit: impl FnMut(u32, u32)) {
        let (view, rows) = (self.columns.view(), (self.len() > FEW).then(|| self.buckets.rows_ahead()));
        let margin = clearance.margin + 2.0 * self.most.stray;
        for slot in slots {
            let (at, velocity, radius) = view.get(slot);
            let (at, velocity, reach) =
                (Vectors::splat(at), Vectors::splat(velocity), f32x8::splat(radius + margin));
            let meets = |other: Lanes| {
                let (offset, velocity, reach) =
                    (other.at - at, other.velocity - velocity, reach + other.radius);
                let in_line = offset.are_ever_within(velocity, reach);
                if in_line.to_bitmask() == 0 {
                    return in_line;
                }
                offset.at_closest(velocity, clearance.horizon).are_within(reach)
            };
            let mut visit = |first: usize, mut passed: u32| {
                while passed != 0 {
                    visit(self.ids[slot], self.ids[first + passed.trailing_zeros() as usize]);
                    passed &= passed - 1;
                }
            };
            let Some(rows) = rows else {
                view.sift(slot + 1..self.len(), &meets, &mut visit);
                continue;
            };
            let bucket = self.slot_buckets[slot];
            let [own, wrapped] = self.buckets.slots(bucket, 2);
            view.sift(slot + 1..own.end, &meets, &mut visit);
            view.sift(wrapped, &meets, &mut visit);
            for row in rows {
                let [run, wrapped] = self.buckets.slots(bucket + row, 3);
                view.sift(run, &meets, &mut visit);
                view.sift(wrapped, &meets, &mut visit);
            }
        }
    }

    #[inline(always)]
    fn filed_at(&self, blip: &Blip) -> Vec3A {
        Vec3A::from(blip.at) + Vec3A::from(blip.velocity) * self.lead
    }

    #[inline(always)]
    fn cell(&self, at: Vec3A) -> IVec3 {
        let cell = (at * self.cells_a_metre).max(Vec3A::splat(-EDGE)).min(Vec3A::splat(EDGE));
        IVec3::from_slice(&wide::f32x4::from_array(cell.extend(0.0).to_array()).fast_round_int().to_array())
    }
}

/// The rows of a box of cells, as runs of slots.
struct Runs<'a> {
    buckets: &'a Buckets,
    pending: Range<usize>,
    next: IVec3,
    low: IVec3,
    high: IVec3,
}

impl Iterator for Runs<'_> {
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
