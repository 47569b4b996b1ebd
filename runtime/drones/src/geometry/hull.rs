//! The shapes of big ships.

use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::{Frame, time_to_contact};

/// One box of a hull, in its ship's [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HullBox {
    /// The centre of the box.
    pub centre: Vec3,
    /// Half of the box's length, height and width.
    pub half: Vec3,
}

impl HullBox {
    /// Returns the point of the box that is nearest to `point`, which is `point` itself if that is inside.
    #[inline]
    pub fn nearest_point(&self, point: Vec3) -> Vec3 {
        point.clamp(self.centre - self.half, self.centre + self.half)
    }

    /// Returns the outward direction at `point`, and the distance to the box's surface, which is negative inside.
    pub(crate) fn normal_and_distance(&self, point: Vec3) -> (Vec3, f32) {
        let (direction, distance) = (point - self.nearest_point(point)).normalize_and_length();
        if distance > 0.0 {
            return (direction, distance);
        }
        let offset = point - self.centre;
        let depth = self.half - offset.abs();
        let axis = depth.min_position();
        (Vec3::AXES[axis] * 1f32.copysign(offset[axis]), -depth[axis])
    }

    /// Casts a ray from `from` along `travel` at the box grown by `padding`. Returns the fraction of `travel`
    /// at which it enters, or `None` if it misses.
    #[inline]
    pub fn cast(&self, from: Vec3, travel: Vec3, padding: f32) -> Option<f32> {
        let (offset, travel) = (Vec3A::from(self.centre) - Vec3A::from(from), Vec3A::from(travel));
        let half = Vec3A::from(self.half) + padding;
        let moves = travel.abs().cmpgt(Vec3A::splat(1e-9));
        if (!moves & offset.abs().cmpgt(half)).any() {
            return None;
        }
        let (middle, spread) = (offset / travel, half / travel.abs());
        let enter = Vec3A::select(moves, middle - spread, Vec3A::ZERO).max(Vec3A::ZERO).max_element();
        let leave = Vec3A::select(moves, middle + spread, Vec3A::ONE).min(Vec3A::ONE).min_element();
        (enter <= leave).then_some(enter)
    }
}

/// A place to land, in its carrier's [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LandingZone {
    /// Where the landing begins, well clear of the hull.
    pub approach: Vec3,
    /// Where the landing ends, just off the deck. The leaves call this the final point.
    pub touchdown: Vec3,
}

/// A big ship's hull and landing zones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// The boxes, which may overlap.
    pub boxes: Vec<HullBox>,
    /// The landing zones. A ship that has any is a carrier.
    pub zones: Vec<LandingZone>,
}

/// A [`Shape`] at its place in the world.
#[derive(Clone, Copy, Debug)]
pub struct Hull<'a> {
    /// The ship's position and orientation.
    pub frame: Frame,
    /// The ship's velocity.
    pub velocity: Vec3,
    /// The radius of a sphere about the frame's origin that holds every box.
    pub radius: f32,
    /// The ship's boxes and zones.
    pub shape: &'a Shape,
}

impl Hull<'_> {
    /// Returns the point of the hull that is nearest to `point`.
    #[inline]
    pub fn nearest_point(&self, point: Vec3) -> Vec3 {
        self.nearest_of_scaled_boxes(point, 1.0)
    }

    /// Returns a point near to `point` that is well inside the hull.
    #[inline]
    pub(crate) fn nearest_point_inside(&self, point: Vec3) -> Vec3 {
        self.nearest_of_scaled_boxes(point, 0.5)
    }

    #[inline]
    fn nearest_of_scaled_boxes(&self, point: Vec3, scale: f32) -> Vec3 {
        let local = Vec3A::from(self.frame.to_local(point));
        let mut nearest = (f32::INFINITY, Vec3A::ZERO);
        for part in &self.shape.boxes {
            let (centre, half) = (Vec3A::from(part.centre), Vec3A::from(part.half) * scale);
            let point = local.clamp(centre - half, centre + half);
            let distance = point.distance_squared(local);
            if distance < nearest.0 {
                nearest = (distance, point);
            }
        }
        self.frame.to_world(nearest.1.into())
    }

    /// Casts a ray from `from` along `travel` at the boxes grown by `padding`. Returns the fraction of
    /// `travel` at which it first enters a box, or `None` if it misses.
    #[inline]
    pub fn cast(&self, from: Vec3, travel: Vec3, padding: f32) -> Option<f32> {
        // Most rays miss the sphere round the boxes. Padding moves a box's corner out by √3 times as much.
        let reach = 1.01 * self.radius + 1.75 * padding.max(0.0);
        time_to_contact(self.frame.origin - from, -travel, reach).filter(|&fraction| fraction <= 1.0)?;
        self.cast_at_boxes(from, travel, padding)
    }

    fn cast_at_boxes(&self, from: Vec3, travel: Vec3, padding: f32) -> Option<f32> {
        let (from, travel) = (self.frame.to_local(from), self.frame.direction_to_local(travel));
        let mut first = f32::INFINITY;
        for part in &self.shape.boxes {
            first = first.min(part.cast(from, travel, padding).unwrap_or(f32::INFINITY));
        }
        first.is_finite().then_some(first)
    }

    /// Returns the greatest padding that leaves `point` outside every box. It is negative inside the hull.
    pub(crate) fn max_padding(&self, point: Vec3) -> f32 {
        let local = self.frame.to_local(point);
        let gaps =
            self.shape.boxes.iter().map(|part| ((local - part.centre).abs() - part.half).max_element());
        gaps.fold(f32::INFINITY, f32::min)
    }

    /// Returns a landing zone in world coordinates, moved out along its approach until a ship of `radius`
    /// clears the hull. For the zone as it was declared, use [`zone`](Self::zone).
    pub fn zone_for(&self, index: usize, radius: f32) -> Option<LandingZone> {
        /// The least gap under a ship at the final point, in metres.
        const DECK_GAP: f32 = 4.0;
        let LandingZone { approach, touchdown } = self.zone(index)?;
        let (outward, length) = (approach - touchdown).normalize_and_length();
        let lane = outward * (length + radius);
        let blocked = self.cast(touchdown + lane, -lane, radius + DECK_GAP).filter(|&share| share > 0.0);
        let shift = blocked.map_or(Vec3::ZERO, |share| lane * (1.0 - share));
        Some(LandingZone { approach: approach + shift, touchdown: touchdown + shift })
    }

    /// Returns a landing zone in world coordinates. To fit it to a ship's size, use [`zone_for`](Self::zone_for).
    pub fn zone(&self, index: usize) -> Option<LandingZone> {
        let zone = self.shape.zones.get(index)?;
        Some(LandingZone {
            approach: self.frame.to_world(zone.approach),
            touchdown: self.frame.to_world(zone.touchdown),
        })
    }
}
