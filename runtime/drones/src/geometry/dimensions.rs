//! Whether ships fly in space or in a plane.

use glam::Vec3;

use super::sin_cos;
use crate::BodyId;

/// How many directions [`Dimensions::directions`] gives.
const DIRECTIONS: usize = 48;
/// In radians. Steps of this angle never repeat, and spread evenly round a circle.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// The room that ships have. Every direction that a pilot makes up comes from here or is confined here, as
/// everything else that it steers by lies in a flat world's plane already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimensions {
    /// The plane y = 0.
    Two,
    Three,
}

impl Dimensions {
    /// Returns a point or vector without any part that leaves the plane.
    #[inline]
    pub(crate) fn confine(self, vector: Vec3) -> Vec3 {
        if self == Self::Two { vector.with_y(0.0) } else { vector }
    }

    /// Returns a unit vector that differs from id to id, to break symmetries. The multipliers come from a
    /// low-discrepancy sequence, so consecutive ids spread evenly.
    #[inline]
    pub(crate) fn direction_from_id(self, id: BodyId) -> Vec3 {
        let coordinate = |step: u32| (id.0 as u32).wrapping_mul(step).cast_signed() as f32;
        let fallback = if self == Self::Two { Vec3::Z } else { Vec3::Y };
        self.confine(Vec3::from([0xd1b5_4a33, 0xabc9_8389, 0x8cb9_2ba7].map(coordinate)))
            .normalize_or(fallback)
    }

    /// Returns an axis to circle about, which differs from id to id. In a plane it is straight up or down.
    pub(crate) fn axis_from_id(self, id: BodyId) -> Vec3 {
        let axis = Self::Three.direction_from_id(id);
        if self == Self::Two { Vec3::Y * 1f32.copysign(axis.y) } else { axis }
    }

    /// Returns the unit vector across the unit vector `ahead` that is nearest to `hint`.
    #[inline]
    pub(crate) fn across(self, ahead: Vec3, hint: Vec3) -> Vec3 {
        let side = self.confine(hint).reject_from_normalized(ahead);
        // What is left of a hint that lies along `ahead` is rounding, and need not even lie across it.
        if side.length_squared() > 1e-8 * hint.length_squared() {
            side.normalize_or(Vec3::Z)
        } else {
            ahead.cross(Vec3::Y).normalize_or(Vec3::Z)
        }
    }

    /// Returns unit vectors spread evenly over the circle, or along a spiral over the sphere.
    pub(crate) fn directions(self) -> impl Iterator<Item = Vec3> {
        (0..DIRECTIONS).map(move |index| {
            let height =
                if self == Self::Two { 0.0 } else { 1.0 - (2 * index + 1) as f32 / DIRECTIONS as f32 };
            let (sin, cos) = sin_cos(index as f32 * GOLDEN_ANGLE);
            let ring = (1.0 - height * height).sqrt();
            Vec3::new(ring * cos, height, ring * sin)
        })
    }
}
