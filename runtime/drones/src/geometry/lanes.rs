//! SIMD arithmetic on four vectors at a time. A comparison gives a mask, which selects a result for each lane.

use std::ops::{Add, Mul, Sub};

use glam::Vec3;
use wide::f32x4;

/// Four vectors, stored as one register each of x, y and z components.
#[derive(Clone, Copy)]
pub(super) struct Vec3x4(pub(super) [f32x4; 3]);

impl Vec3x4 {
    #[inline(always)]
    pub(super) fn splat(vector: Vec3) -> Self {
        Self(vector.to_array().map(f32x4::splat))
    }

    #[inline(always)]
    pub(super) fn from_array(vectors: [Vec3; 4]) -> Self {
        Self([0, 1, 2].map(|axis| f32x4::from_array(vectors.map(|vector| vector[axis]))))
    }

    #[inline(always)]
    pub(super) fn to_array(self) -> [Vec3; 4] {
        let [x, y, z] = self.0.map(f32x4::to_array);
        [0, 1, 2, 3].map(|lane| Vec3::new(x[lane], y[lane], z[lane]))
    }

    /// Returns `self` in the lanes where `mask` is set, and `otherwise` in the rest.
    #[inline(always)]
    pub(super) fn only_if(self, mask: f32x4, otherwise: Self) -> Self {
        self.zip(otherwise, |ours, theirs| mask.select(ours, theirs))
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> f32x4 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline(always)]
    pub(super) fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    #[inline(always)]
    pub(super) fn length(self) -> f32x4 {
        self.dot(self).sqrt()
    }

    /// Returns unit vectors. The result is not finite for a vector of length zero.
    #[inline(always)]
    pub(super) fn normalize(self) -> Self {
        self * (f32x4::ONE / self.length())
    }

    /// Returns the component that is perpendicular to the unit vector `axis`.
    #[inline(always)]
    pub(super) fn across(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    #[inline(always)]
    fn zip(self, other: Self, join: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        Self([join(self.0[0], other.0[0]), join(self.0[1], other.0[1]), join(self.0[2], other.0[2])])
    }
}

impl Add for Vec3x4 {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, f32x4::add)
    }
}

impl Sub for Vec3x4 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f32x4::sub)
    }
}

impl Mul<f32x4> for Vec3x4 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x4) -> Self {
        self.zip(Self([factor; 3]), f32x4::mul)
    }
}
