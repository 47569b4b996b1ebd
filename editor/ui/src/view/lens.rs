//! Where a point of the world falls on the screen, in perspective or on a flat map.
//!
//! All painting goes through a [`Lens`], which drops the points that are not usable.

use egui::{Pos2, Rect, Vec2, vec2};
use glam::Vec3;
use sortie::draw::View;

use super::camera::Camera;
use super::scene::is_usable;

/// The focal length, as a share of the view's shorter side.
const FOCAL: f32 = 1.15;
/// In perspective, nothing nearer than this many paces is painted.
const NEAR: f32 = 2.0;
/// The direction of the light in perspective.
const SUN: Vec3 = Vec3::new(-0.36, 0.8, 0.48);

/// One frame's projection.
pub(super) struct Lens {
    pub(super) rect: Rect,
    pub(super) camera: Camera,
    pub(super) is_flat: bool,
    pub(super) eye: Vec3,
    pub(super) forward: Vec3,
    pub(super) right: Vec3,
    pub(super) up: Vec3,
    /// The direction from which the light comes.
    pub(super) sun: Vec3,
    focal: f32,
    near: f32,
}

impl Lens {
    pub(super) fn new(camera: Camera, rect: Rect) -> Self {
        let is_flat = camera.is_flat();
        let forward = if is_flat {
            Vec3::X.cross(camera.view.down().into())
        } else {
            let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (camera.yaw.sin_cos(), camera.pitch.sin_cos());
            Vec3::new(cos_yaw * cos_pitch, -sin_pitch, sin_yaw * cos_pitch)
        };
        let right = if is_flat { Vec3::X } else { forward.cross(Vec3::Y).normalize() };
        let up = right.cross(forward);
        Self {
            rect,
            camera,
            is_flat,
            eye: camera.focus - forward * camera.distance,
            forward,
            right,
            up,
            sun: if is_flat { right * SUN.x - forward * SUN.y + up * SUN.z } else { SUN },
            focal: FOCAL * rect.size().min_elem().max(1.0),
            near: NEAR * camera.pace,
        }
    }

    /// Returns how far `point` is in front of the eye. All points of a flat map are equally far.
    fn depth(&self, point: Vec3) -> f32 {
        if self.is_flat { self.camera.distance } else { (point - self.eye).dot(self.forward) }
    }

    /// Returns the screen points that one unit of the world covers at `point`.
    pub(super) fn scale(&self, point: Vec3) -> f32 {
        self.focal / self.depth(point).max(self.near)
    }

    /// Returns the unit vector from `point` to the viewer.
    pub(super) fn toward_eye(&self, point: Vec3) -> Vec3 {
        if self.is_flat { -self.forward } else { (self.eye - point).normalize_or_zero() }
    }

    /// Returns two directions that span the ground.
    pub(super) fn ground(&self) -> [Vec3; 2] {
        if self.is_flat { [self.right, self.up] } else { [Vec3::X, Vec3::Z] }
    }

    /// Returns the part of a vector that lies across the view, with y down as on the screen.
    pub(super) fn across(&self, vector: Vec3) -> Vec2 {
        vec2(vector.dot(self.right), -vector.dot(self.up))
    }

    /// Returns where a point that is in front of the eye falls.
    fn place(&self, point: Vec3) -> Pos2 {
        self.rect.center() + self.across(point - self.eye) * self.scale(point)
    }

    pub(super) fn project(&self, point: Vec3) -> Option<Pos2> {
        (is_usable(point) && self.depth(point) >= self.near).then(|| self.place(point))
    }

    /// Returns where `point` falls, unless that is more than `margin` screen points out of view.
    pub(super) fn project_within(&self, point: Vec3, margin: f32) -> Option<Pos2> {
        self.project(point).filter(|&at| self.rect.expand(margin).contains(at))
    }

    /// Returns where something falls that is infinitely far away in `direction`.
    pub(super) fn project_direction(&self, direction: Vec3) -> Option<Pos2> {
        let depth = direction.dot(self.forward);
        (depth > 1e-3).then(|| self.rect.center() + self.across(direction) * self.focal / depth)
    }

    /// Returns false if no part of a ball can be in view.
    pub(super) fn may_see(&self, center: Vec3, radius: f32) -> bool {
        self.depth(center).abs() < 2.0 * radius + self.near
            || self.project_within(center, 2.0 * radius * self.scale(center)).is_some()
    }

    /// Returns the point under `pointer` that is level with `anchor`. Near the horizon and above it, that
    /// would be far off or nowhere, so the point is at a few times the anchor's distance.
    pub(super) fn point_level_with(&self, pointer: Pos2, anchor: Vec3) -> Vec3 {
        let offset = (pointer - self.rect.center()) / self.focal;
        let sideways = self.right * offset.x - self.up * offset.y;
        let on_map = self.camera.focus + sideways * self.camera.distance;
        match self.camera.view {
            View::Flat | View::FlatYDown => on_map.with_z(0.0),
            View::Above => on_map.with_y(anchor.y),
            View::Space => {
                let ray = (self.forward + sideways).normalize();
                let (level, farthest) = ((anchor.y - self.eye.y) / ray.y, 5.0 * self.eye.distance(anchor));
                self.eye + ray * if level > 0.0 { level.min(farthest) } else { farthest }
            }
        }
    }

    /// Returns the camera's distance at which all `balls` are in view, with a margin.
    pub(super) fn distance_to_fit(&self, balls: &[(Vec3, f32)]) -> f32 {
        let slopes = 0.44 * self.rect.size().max(Vec2::splat(1.0)) / self.focal;
        let needs = balls.iter().map(|&(center, radius)| {
            let offset = center - self.camera.focus;
            let distance = ((self.across(offset).abs() + Vec2::splat(radius)) / slopes).max_elem();
            if self.is_flat { distance } else { distance - offset.dot(self.forward) }
        });
        needs.fold(0.0, f32::max)
    }

    /// Returns the part of a segment that is in front of the eye.
    pub(super) fn segment(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let (a, b) = (self.depth(from) - self.near, self.depth(to) - self.near);
        let end = |point: Vec3, depth: f32| {
            self.place(if depth < 0.0 { from.lerp(to, a / (a - b)) } else { point })
        };
        (is_usable(from) && is_usable(to) && (a >= 0.0 || b >= 0.0)).then(|| [end(from, a), end(to, b)])
    }

    /// Returns the part of a polygon that is in front of the eye.
    pub(super) fn polygon(&self, corners: &[Vec3]) -> Vec<Pos2> {
        let mut points: Vec<Pos2> =
            edges(corners).filter_map(|[from, to]| self.segment(from, to)).flatten().collect();
        points.dedup();
        points
    }
}

/// Returns the edges of a polygon.
pub(super) fn edges<P: Copy>(corners: &[P]) -> impl Iterator<Item = [P; 2]> {
    std::iter::zip(corners, corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}
