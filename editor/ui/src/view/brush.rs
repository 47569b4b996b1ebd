//! Smooth lines, faces and glows, all in one mesh, which draws far faster than as many shapes.

use std::f32::consts::TAU;

use egui::{Color32, Mesh, Pos2, Vec2};
use glam::Vec3;

use super::camera::Lens;

/// The points over which an edge fades out.
const FEATHER: f32 = 0.8;

pub(super) struct Brush<'l> {
    pub(super) lens: &'l Lens,
    pub(super) mesh: Mesh,
}

/// `colour` as light, which adds to what is behind it.
pub(super) fn light(colour: Color32, strength: f32) -> Color32 {
    if strength > 0.0 { colour.gamma_multiply(strength.min(1.0)).additive() } else { Color32::TRANSPARENT }
}

impl Brush<'_> {
    /// Its colour changes from one end to the other.
    pub(super) fn stroke(&mut self, [from, to]: [Pos2; 2], width: f32, colours: [Color32; 2]) {
        if !self.lens.rect.intersects(egui::Rect::from_two_pos(from, to).expand(width)) {
            return;
        }
        let (across, first) = ((to - from).normalized().rot90(), self.mesh.vertices.len() as u32);
        let core = (width - FEATHER).max(0.0) / 2.0;
        for (end, colour) in [(from, colours[0]), (to, colours[1])] {
            let clear = Color32::TRANSPARENT;
            for (offset, colour) in
                [(-core - FEATHER, clear), (-core, colour), (core, colour), (core + FEATHER, clear)]
            {
                self.mesh.colored_vertex(end + across * offset, colour);
            }
        }
        for corner in first..first + 3 {
            self.mesh.indices.extend([corner, corner + 1, corner + 4, corner + 1, corner + 5, corner + 4]);
        }
    }

    pub(super) fn line(&mut self, from: Vec3, to: Vec3, width: f32, colours: [Color32; 2]) {
        if let Some(ends) = self.lens.segment(from, to) {
            self.stroke(ends, width, colours);
        }
    }

    pub(super) fn dashes(&mut self, from: Vec3, to: Vec3, colour: Color32) {
        let Some([from, to]) = self.lens.segment(from, to) else { return };
        let count = (from.distance(to) / 8.0).clamp(1.0, 300.0).ceil();
        for dash in 0..count as u32 {
            let at = |share: f32| from.lerp(to, (dash as f32 + share) / count);
            self.stroke([at(0.0), at(0.5)], 1.0, [colour; 2]);
        }
    }

    /// A convex polygon with hard edges.
    pub(super) fn fill(&mut self, points: &[Pos2], colour: Color32) {
        let first = self.mesh.vertices.len() as u32;
        points.iter().for_each(|&point| self.mesh.colored_vertex(point, colour));
        for corner in 2..points.len() as u32 {
            self.mesh.add_triangle(first, first + corner - 1, first + corner);
        }
    }

    pub(super) fn outline(&mut self, points: &[Pos2], width: f32, colour: Color32) {
        for (&from, &to) in std::iter::zip(points, points.iter().cycle().skip(1)) {
            self.stroke([from, to], width, [colour; 2]);
        }
    }

    pub(super) fn face(&mut self, corners: &[Vec3], colour: Color32, edge: Color32) {
        let points = self.lens.polygon(corners);
        self.fill(&points, colour);
        self.outline(&points, FEATHER, edge);
    }

    /// A regular polygon's outline: with many sides, a ring.
    pub(super) fn ring(&mut self, centre: Pos2, radius: f32, sides: u32, colour: Color32) {
        let corner = |side| centre + Vec2::angled(side as f32 / sides as f32 * TAU) * radius;
        self.outline(&(0..sides).map(corner).collect::<Vec<_>>(), 1.2, colour);
    }

    /// A disc that fades out from its centre.
    pub(super) fn glow(&mut self, centre: Pos2, radius: f32, colour: Color32) {
        let (sides, first) = ((radius as u32).clamp(6, 24), self.mesh.vertices.len() as u32);
        self.mesh.colored_vertex(centre, colour);
        for side in 0..sides {
            let rim = centre + Vec2::angled(side as f32 / sides as f32 * TAU) * radius;
            self.mesh.colored_vertex(rim, Color32::TRANSPARENT);
            self.mesh.add_triangle(first, first + 1 + side, first + 1 + (side + 1) % sides);
        }
    }
}
