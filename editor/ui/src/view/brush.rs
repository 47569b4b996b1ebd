//! Smooth lines, faces and glows, all in one mesh, which is painted far faster than as many egui shapes.

use std::f32::consts::TAU;

use egui::{Color32, Mesh, Pos2, Rect, Vec2};
use glam::Vec3;

use super::lens::{Lens, edges};

/// The screen points over which an edge fades out.
pub(super) const FEATHER: f32 = 0.8;
/// The length of a dash and its gap together, in screen points.
const DASH_PERIOD: f32 = 8.0;
const MOST_DASHES: u32 = 1000;

pub(super) struct Brush<'l> {
    pub(super) lens: &'l Lens,
    pub(super) mesh: Mesh,
}

/// Returns `color` as light, which adds to what is behind it.
pub(super) fn light(color: Color32, strength: f32) -> Color32 {
    if strength > 0.0 { color.gamma_multiply(strength.min(1.0)).additive() } else { Color32::TRANSPARENT }
}

/// Returns the number of sides that make a circle of `radius` screen points look round.
pub(super) fn sides_for(radius: f32) -> u32 {
    ((6.0 * radius.sqrt()) as u32).clamp(8, 160)
}

/// Returns the directions of a regular polygon's corners.
pub(super) fn spokes(sides: u32) -> impl Iterator<Item = Vec2> {
    (0..sides).map(move |side| Vec2::angled(side as f32 / sides as f32 * TAU))
}

impl Brush<'_> {
    /// Paints a line on the screen, whose colour changes from one end to the other.
    pub(super) fn stroke(&mut self, [from, to]: [Pos2; 2], width: f32, colors: [Color32; 2]) {
        if !self.lens.rect.intersects(Rect::from_two_pos(from, to).expand(width)) {
            return;
        }
        let (across, first) = ((to - from).normalized().rot90(), self.mesh.vertices.len() as u32);
        let core = (width - FEATHER).max(0.0) / 2.0;
        for (end, color) in [(from, colors[0]), (to, colors[1])] {
            let clear = Color32::TRANSPARENT;
            for (offset, color) in
                [(-core - FEATHER, clear), (-core, color), (core, color), (core + FEATHER, clear)]
            {
                self.mesh.colored_vertex(end + across * offset, color);
            }
        }
        for corner in first..first + 3 {
            self.mesh.indices.extend([corner, corner + 1, corner + 4, corner + 1, corner + 5, corner + 4]);
        }
    }

    /// Paints a line in the world.
    pub(super) fn line(&mut self, from: Vec3, to: Vec3, width: f32, colors: [Color32; 2]) {
        if let Some(ends) = self.lens.segment(from, to) {
            self.stroke(ends, width, colors);
        }
    }

    /// Paints dashes along `segments`. The pattern runs on from each segment into the next.
    pub(super) fn dashes(
        &mut self,
        segments: impl IntoIterator<Item = [Pos2; 2]>,
        width: f32,
        color: Color32,
    ) {
        let (rect, mut phase) = (self.lens.rect, 0.0);
        for [from, to] in segments {
            let (length, along) = (from.distance(to), (to - from).normalized());
            // Only the stretch that can be in view is walked, as a segment may be millions of points long.
            let (middle, reach) = ((rect.center() - from).dot(along), rect.size().length() / 2.0);
            let (start, end) = ((middle - reach).max(0.0), (middle + reach).min(length));
            let first = start - (start + phase) % DASH_PERIOD;
            let dashes = (0..MOST_DASHES).map(|dash| first + dash as f32 * DASH_PERIOD);
            for dash in dashes.take_while(|&dash| dash < end) {
                let ends = [dash.max(0.0), (dash + DASH_PERIOD / 2.0).min(length)];
                if ends[0] < ends[1] {
                    self.stroke(ends.map(|distance| from + along * distance), width, [color; 2]);
                }
            }
            phase = (phase + length) % DASH_PERIOD;
        }
    }

    /// Fills a polygon, all of which can be seen from its first corner, with hard edges.
    pub(super) fn fill(&mut self, points: &[Pos2], color: Color32) {
        let first = self.mesh.vertices.len() as u32;
        points.iter().for_each(|&point| self.mesh.colored_vertex(point, color));
        for corner in 2..points.len() as u32 {
            self.mesh.add_triangle(first, first + corner - 1, first + corner);
        }
    }

    /// Fills such a polygon with smooth edges. They fade outwards, so that tiles show no seams.
    pub(super) fn smooth_fill(&mut self, points: &[Pos2], color: Color32) {
        if points.len() < 3 || !self.lens.rect.intersects(Rect::from_points(points)) {
            return;
        }
        self.fill(points, color);
        let winding: f32 = edges(points).map(|[from, to]| (from - points[0]).dot((to - from).rot90())).sum();
        for [from, to] in edges(points) {
            let out = (to - from).normalized().rot90() * FEATHER.copysign(winding);
            let first = self.mesh.vertices.len() as u32;
            for end in [from, to] {
                self.mesh.colored_vertex(end, color);
                self.mesh.colored_vertex(end + out, Color32::TRANSPARENT);
            }
            self.mesh.indices.extend([0, 1, 2, 1, 3, 2].map(|corner| first + corner));
        }
    }

    pub(super) fn outline(&mut self, points: &[Pos2], width: f32, color: Color32) {
        edges(points).for_each(|ends| self.stroke(ends, width, [color; 2]));
    }

    /// Paints a convex polygon of the world, with a thin `edge`.
    pub(super) fn face(&mut self, corners: &[Vec3], color: Color32, edge: Color32) {
        let points = self.lens.polygon(corners);
        self.fill(&points, color);
        self.outline(&points, FEATHER, edge);
    }

    /// Paints the outline of a regular polygon. Many sides make it round.
    pub(super) fn ring(&mut self, center: Pos2, radius: f32, sides: u32, color: Color32) {
        self.outline(&Vec::from_iter(spokes(sides).map(|spoke| center + spoke * radius)), 1.2, color);
    }

    /// Paints a disc whose edge fades out over `fade` screen points beyond its radius.
    pub(super) fn disc(&mut self, center: Pos2, radius: f32, fade: f32, color: Color32) {
        self.shaded_disc(center, radius, fade, color, (center, color));
    }

    /// Paints a disc whose colour runs from `rim` to that of a `highlight` within it.
    pub(super) fn shaded_disc(
        &mut self,
        center: Pos2,
        radius: f32,
        fade: f32,
        rim: Color32,
        highlight: (Pos2, Color32),
    ) {
        let (sides, first) = (sides_for(radius), self.mesh.vertices.len() as u32);
        self.mesh.colored_vertex(highlight.0, highlight.1);
        for (side, spoke) in std::iter::zip(0.., spokes(sides)) {
            self.mesh.colored_vertex(center + spoke * radius, rim);
            self.mesh.colored_vertex(center + spoke * (radius + fade), Color32::TRANSPARENT);
            let (this, next) = (first + 1 + 2 * side, first + 1 + 2 * ((side + 1) % sides));
            self.mesh.indices.extend([first, this, next, this, this + 1, next, this + 1, next + 1, next]);
        }
    }

    /// Paints a disc that fades out from its center.
    pub(super) fn glow(&mut self, center: Pos2, radius: f32, color: Color32) {
        let (sides, first) = ((radius as u32).clamp(6, 24), self.mesh.vertices.len() as u32);
        self.mesh.colored_vertex(center, color);
        for (side, spoke) in std::iter::zip(0.., spokes(sides)) {
            self.mesh.colored_vertex(center + spoke * radius, Color32::TRANSPARENT);
            self.mesh.add_triangle(first, first + 1 + side, first + 1 + (side + 1) % sides);
        }
    }
}
