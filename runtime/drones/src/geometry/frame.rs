//! A body's own axes.

use glam::Vec3;

/// A place and an attitude. In a frame x is forward, y is up, and z is x cross y, to the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Where its zero is.
    pub origin: Vec3,
    /// A unit vector.
    pub forward: Vec3,
    /// A unit vector, square to `forward`.
    pub up: Vec3,
}

impl Frame {
    /// The frame along the unit vector `forward` whose up is nearest to the world's.
    pub fn level(origin: Vec3, forward: Vec3) -> Self {
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::Z);
        Self { origin, forward, up: right.cross(forward) }
    }

    /// Its z axis.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.forward.cross(self.up)
    }

    /// Turns a direction in this frame into one in the world.
    #[inline]
    pub fn direction_to_world(&self, local: Vec3) -> Vec3 {
        self.forward * local.x + self.up * local.y + self.right() * local.z
    }

    /// Turns a direction in the world into one in this frame.
    #[inline]
    pub fn direction_to_local(&self, world: Vec3) -> Vec3 {
        Vec3::new(world.dot(self.forward), world.dot(self.up), world.dot(self.right()))
    }

    /// Where a point of this frame is in the world.
    #[inline]
    pub fn to_world(&self, local: Vec3) -> Vec3 {
        self.origin + self.direction_to_world(local)
    }

    /// Where a point of the world is in this frame.
    #[inline]
    pub fn to_local(&self, world: Vec3) -> Vec3 {
        self.direction_to_local(world - self.origin)
    }
}
