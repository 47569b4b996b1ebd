//! SIMD helpers that test eight bodies at a time.
//!
//! Bodies are stored as one array per field, so a field of eight consecutive bodies takes one load. An array of
//! structs would need eight.

use std::ops::{Add, Mul, Range, Sub};

use glam::Vec3;
use wide::f32x8;

use super::SensedBody;
use super::grid::ROUNDING;

pub(super) const WIDTH: usize = 8;

/// A vector for each of eight bodies.
#[derive(Clone, Copy)]
pub(super) struct Vectors([f32x8; 3]);

impl Vectors {
    #[inline(always)]
    pub(super) fn splat(vector: Vec3) -> Self {
        Self([f32x8::splat(vector.x), f32x8::splat(vector.y), f32x8::splat(vector.z)])
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> f32x8 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    /// Returns a mask of the vectors that are no longer than `length`.
    #[inline(always)]
    pub(super) fn are_within(self, length: f32x8) -> f32x8 {
        self.dot(self).simd_le(length * length)
    }

    /// Returns a mask of the vectors that are no longer than `length` at some time in the next `seconds`, as they
    /// change at `velocity`.
    #[inline(always)]
    pub(super) fn come_within(self, velocity: Self, seconds: f32, length: f32x8) -> f32x8 {
        let (along, speed_squared) = (self.dot(velocity), velocity.dot(velocity));
        // Nearly all would stay too far apart for ever, which is quicker to tell.
        let outside = self.dot(self) * (1.0 - 10.0 * ROUNDING) - length * length;
        let in_line = (outside * speed_squared).simd_le(along * along);
        if in_line.to_bitmask() == 0 {
            return in_line;
        }
        let time = along / (f32x8::splat(-1e-12) - speed_squared);
        let closest = self + velocity * time.fast_max(f32x8::ZERO).fast_min(f32x8::splat(seconds));
        in_line & closest.are_within(length)
    }
}

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

impl Mul<f32x8> for Vectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

/// The fields of eight bodies. After inlining, the fields that a test does not read are not loaded.
#[derive(Clone, Copy)]
pub(super) struct Lanes {
    pub(super) at: Vectors,
    pub(super) velocity: Vectors,
    pub(super) radius: f32x8,
    pub(super) side: f32x8,
}

/// Bodies as one array per number: position, velocity, radius and side.
#[derive(Debug, Default)]
pub(super) struct Columns([Vec<f32>; 8]);

impl Columns {
    /// Replaces the contents with the bodies of `ids`, in that order.
    pub(super) fn fill(&mut self, ids: &[u32], sensed_bodies: &[SensedBody]) {
        // The padding lets a full-width load start at the last body.
        self.0.iter_mut().for_each(|column| column.resize(ids.len() + WIDTH, 0.0));
        let mut columns = self.0.each_mut().map(|column| &mut column[..ids.len()]);
        for (slot, &id) in ids.iter().enumerate() {
            let SensedBody { at, velocity, radius, side, .. } = sensed_bodies[id as usize];
            let row = [at.x, at.y, at.z, velocity.x, velocity.y, velocity.z, radius, side];
            columns.iter_mut().zip(row).for_each(|(column, number)| column[slot] = number);
        }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> ColumnSlices<'_> {
        // Slicing all columns to one length lets the compiler use a single bounds check.
        let ([x, y, z, vx, vy, vz, radius, side], length) = (&self.0, self.0[0].len());
        ColumnSlices([
            x,
            &y[..length],
            &z[..length],
            &vx[..length],
            &vy[..length],
            &vz[..length],
            &radius[..length],
            &side[..length],
        ])
    }
}

/// [`Columns`], borrowed as slices of equal length.
#[derive(Clone, Copy)]
pub(super) struct ColumnSlices<'a>([&'a [f32]; 8]);

impl ColumnSlices<'_> {
    /// Returns the position, velocity and radius in one slot.
    #[inline(always)]
    pub(super) fn get(&self, slot: usize) -> (Vec3, Vec3, f32) {
        let [x, y, z, vx, vy, vz, radius, _] = self.0;
        (Vec3::new(x[slot], y[slot], z[slot]), Vec3::new(vx[slot], vy[slot], vz[slot]), radius[slot])
    }

    /// Runs `test` on `slots`, eight at a time. Whenever any of the eight pass, calls `found` with the first of the
    /// eight slots and a bit mask of those that passed.
    #[inline(always)]
    pub(super) fn scan_slots(
        &self,
        slots: Range<usize>,
        test: &impl Fn(Lanes) -> f32x8,
        found: &mut impl FnMut(usize, u32),
    ) {
        let mut first = slots.start;
        while first < slots.end {
            let wanted = (1 << (slots.end - first).min(WIDTH)) - 1;
            let passed = test(self.load(first)).to_bitmask() & wanted;
            if passed != 0 {
                found(first, passed);
            }
            first += WIDTH;
        }
    }

    #[inline(always)]
    fn load(&self, first: usize) -> Lanes {
        let load = |column: usize| {
            f32x8::from_array(
                self.0[column][first..first + WIDTH].try_into().expect("the length is the width"),
            )
        };
        Lanes {
            at: Vectors([load(0), load(1), load(2)]),
            velocity: Vectors([load(3), load(4), load(5)]),
            radius: load(6),
            side: load(7),
        }
    }
}
