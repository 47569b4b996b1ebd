//! Where the view is seen from, and where that puts a point on the screen.

use egui::{Pos2, Rect, Vec2, vec2};
use glam::Vec3;

/// The focal length, as a share of the view's shorter side.
const FOCAL: f32 = 1.15;
/// Nothing nearer than this many metres is drawn.
const NEAR: f32 = 2.0;
const DISTANCES: (f32, f32) = (25.0, 200_000.0);

/// It orbits a point.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub(super) focus: Vec3,
    /// In metres.
    pub(super) distance: f32,
    /// In radians.
    pub(super) yaw: f32,
    pub(super) pitch: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { focus: Vec3::ZERO, distance: DISTANCES.0, yaw: 0.0, pitch: 0.0 }
    }
}

impl Camera {
    /// The distance from which all `spheres` fit a view of `size`, with a margin.
    pub(super) fn distance_to_fit(&self, size: Vec2, spheres: impl Iterator<Item = (Vec3, f32)>) -> f32 {
        let lens = self.lens(Rect::from_min_size(Pos2::ZERO, size));
        let slopes = 0.44 * size.max(Vec2::splat(1.0)) / lens.focal;
        let needs = spheres.map(|(at, radius)| {
            let offset = at - self.focus;
            let reach = |axis: Vec3| offset.dot(axis).abs() + radius;
            (reach(lens.right) / slopes.x).max(reach(lens.up) / slopes.y) - offset.dot(lens.forward)
        });
        needs.fold(300.0, f32::max).min(DISTANCES.1)
    }

    pub(super) fn orbit(&mut self, drag: Vec2) {
        self.yaw += drag.x * 0.008;
        self.pitch = (self.pitch + drag.y * 0.008).clamp(-1.5, 1.5);
    }

    pub(super) fn zoomed(distance: f32, factor: f32) -> f32 {
        (distance / factor).clamp(DISTANCES.0, DISTANCES.1)
    }

    pub(super) fn lens(&self, rect: Rect) -> Lens {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let forward = Vec3::new(cos_yaw * cos_pitch, -sin_pitch, sin_yaw * cos_pitch);
        let right = forward.cross(Vec3::Y).normalize();
        let (eye, focal) = (self.focus - forward * self.distance, FOCAL * rect.size().min_elem().max(1.0));
        Lens { rect, eye, forward, right, up: right.cross(forward), focal }
    }
}

/// One frame's projection.
pub(super) struct Lens {
    pub(super) rect: Rect,
    pub(super) eye: Vec3,
    pub(super) forward: Vec3,
    pub(super) right: Vec3,
    pub(super) up: Vec3,
    focal: f32,
}

impl Lens {
    pub(super) fn depth(&self, point: Vec3) -> f32 {
        (point - self.eye).dot(self.forward)
    }

    /// Points on the screen for a metre at `point`.
    pub(super) fn scale(&self, point: Vec3) -> f32 {
        self.focal / self.depth(point).max(NEAR)
    }

    /// Where a point that is in front of the eye falls.
    fn place(&self, point: Vec3) -> Pos2 {
        let offset = point - self.eye;
        self.rect.center() + vec2(offset.dot(self.right), -offset.dot(self.up)) * self.scale(point)
    }

    pub(super) fn project(&self, point: Vec3) -> Option<Pos2> {
        (self.depth(point) >= NEAR).then(|| self.place(point))
    }

    /// The same, unless it is more than `margin` points out of view.
    pub(super) fn project_within(&self, point: Vec3, margin: f32) -> Option<Pos2> {
        self.project(point).filter(|&at| self.rect.expand(margin).contains(at))
    }

    /// The point under `pointer` that is level with `anchor`. Towards the horizon and above it, where
    /// that would be far off or nowhere, it is the one at a few times the anchor's distance.
    pub(super) fn point_level_with(&self, pointer: Pos2, anchor: Vec3) -> Vec3 {
        let offset = (pointer - self.rect.center()) / self.focal;
        let ray = (self.forward + self.right * offset.x - self.up * offset.y).normalize();
        let (level, farthest) = ((anchor.y - self.eye.y) / ray.y, 5.0 * self.eye.distance(anchor));
        self.eye + ray * if level > 0.0 { level.min(farthest) } else { farthest }
    }

    /// The part of a segment that is in front of the eye.
    pub(super) fn segment(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let (a, b) = (self.depth(from) - NEAR, self.depth(to) - NEAR);
        let end = |point: Vec3, depth: f32| {
            self.place(if depth < 0.0 { from.lerp(to, a / (a - b)) } else { point })
        };
        (a >= 0.0 || b >= 0.0).then(|| [end(from, a), end(to, b)])
    }

    /// The part of a convex polygon that is in front of the eye.
    pub(super) fn polygon(&self, corners: &[Vec3]) -> Vec<Pos2> {
        let edges = std::iter::zip(corners, corners.iter().cycle().skip(1));
        let mut points: Vec<Pos2> =
            edges.filter_map(|(&from, &to)| self.segment(from, to)).flatten().collect();
        points.dedup();
        points
    }
}
