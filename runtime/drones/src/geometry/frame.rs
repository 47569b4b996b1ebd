//! A body's local coordinate frame.

use glam::Vec3;

/// A position and an orientation. In a frame x is forward, y is up, and z is x cross y, to the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The frame's origin, in world coordinates.
    pub origin: Vec3,
    /// The x axis, as a unit vector.
    pub forward: Vec3,
    /// The y axis, as a unit vector perpendicular to `forward`.
    pub up: Vec3,
}

impl Frame {
    /// Creates the frame along the unit vector `forward` whose up is nearest to the world's up.
    pub fn level(origin: Vec3, forward: Vec3) -> Self {
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::Z);
        Self { origin, forward, up: right.cross(forward) }
    }

    /// Returns the z axis.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.forward.cross(self.up)
    }

    /// Converts a direction from this frame to the world. For a point, use [`to_world`](Self::to_world).
    #[inline]
    pub fn direction_to_world(&self, local: Vec3) -> Vec3 {
        self.forward * local.x + self.up * local.y + self.right() * local.z
    }

    /// Converts a direction from the world to this frame. For a point, use [`to_local`](Self::to_local).
    #[inline]
    pub fn direction_to_local(&self, world: Vec3) -> Vec3 {
        Vec3::new(world.dot(self.forward), world.dot(self.up), world.dot(self.right()))
    }

    /// Converts a point from this frame to the world.
    #[inline]
    pub fn to_world(&self, local: Vec3) -> Vec3 {
        self.origin + self.direction_to_world(local)
    }

    /// Converts a point from the world to this frame.
    #[inline]
    pub fn to_local(&self, world: Vec3) -> Vec3 {
        self.direction_to_local(world - self.origin)
    }
}
