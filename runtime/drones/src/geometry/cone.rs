//! The space ahead of a gun or a seeker.

use glam::Vec3;

use super::sin_cos;

/// The directions that lie within some angle of an axis. Its tip is at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    axis: Vec3,
    sin: f32,
    cos: f32,
}

impl Cone {
    /// Creates the cone whose side is `half_angle` radians from the unit vector `axis`.
    #[inline]
    pub fn new(axis: Vec3, half_angle: f32) -> Self {
        let (sin, cos) = sin_cos(half_angle);
        Self { axis, sin, cos }
    }

    /// Returns whether any part of a sphere at `offset` lies in the cone.
    #[inline]
    pub fn touches(&self, offset: Vec3, radius: f32) -> bool {
        let Self { axis, sin, cos } = *self;
        let along = offset.dot(axis);
        let across = (offset - axis * along).length();
        let faces_the_flank = along * cos + across * sin > 0.0;
        // Both cases are worked out, as a branch between them would be mispredicted for half of a crowd.
        let touches_the_flank = across * cos - along * sin <= radius;
        let touches_from_behind = (offset.length_squared() <= radius * radius) | (across * cos < along * sin);
        (faces_the_flank & touches_the_flank) | (!faces_the_flank & touches_from_behind)
    }
}
