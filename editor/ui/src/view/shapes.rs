//! Scenery, which lies behind the bodies: lines, circles, boxes, polygons and meshes.

use std::collections::HashMap;

use egui::{Color32, Pos2};
use glam::Vec3;
use sortie::draw::{Form, Point, Shape, Stroke};

use super::brush::{Brush, FEATHER, sides_for, spokes};
use super::lens::{Lens, edges};
use super::scene::{Scene, box_corners, color32, usable_size};
use super::solids::{BOX_FACES, face_corners, normal_of, paint_ball, shade};

/// In screen points.
const LINE_WIDTH: f32 = 1.4;
/// The brightness of a face in full shadow.
const AMBIENT: f32 = 0.35;

/// Paints `shape`, unless it is one of those that lie in front of the bodies: a label, a pin or a streak.
pub(super) fn paint_shape(brush: &mut Brush, scene: &Scene, shape: &Shape) {
    if matches!(shape.form, Form::Label(_) | Form::Pin { .. } | Form::Streak { .. }) {
        return;
    }
    let drift = scene.drift(shape.velocity);
    let place = |point: Point| Vec3::from(point) + drift;
    let mut pen = Pen { brush, color: color32(shape.color), stroke: shape.stroke };
    match &shape.form {
        Form::Line(points) => pen.lines(points.windows(2).map(|pair| [place(pair[0]), place(pair[1])])),
        Form::Circle { center, radius } => pen.circle(place(*center), usable_size(*radius)),
        Form::Box { from, to } => pen.cuboid(place(*from), place(*to)),
        Form::Polygon(corners) => pen.polygon(&Vec::from_iter(corners.iter().copied().map(place))),
        Form::Mesh(triangles) => pen.mesh(triangles.iter().map(|corners| corners.map(place)).collect()),
        _ => {}
    }
}

/// Returns the corners of a circle that lies on the ground.
pub(super) fn ground_circle(lens: &Lens, center: Vec3, radius: f32) -> Vec<Vec3> {
    let [u, v] = lens.ground();
    let spokes = spokes(sides_for(radius * lens.scale(center)));
    spokes.map(|spoke| center + (u * spoke.x + v * spoke.y) * radius).collect()
}

/// A brush with one shape's colour and stroke.
struct Pen<'b, 'l> {
    brush: &'b mut Brush<'l>,
    color: Color32,
    stroke: Stroke,
}

impl Pen<'_, '_> {
    fn strokes(&mut self, segments: impl Iterator<Item = [Pos2; 2]>) {
        if self.stroke == Stroke::Dashed {
            self.brush.dashes(segments, LINE_WIDTH, self.color);
        } else {
            segments.for_each(|ends| self.brush.stroke(ends, LINE_WIDTH, [self.color; 2]));
        }
    }

    fn lines(&mut self, segments: impl IntoIterator<Item = [Vec3; 2]>) {
        let lens = self.brush.lens;
        self.strokes(segments.into_iter().filter_map(|[from, to]| lens.segment(from, to)));
    }

    /// Returns the colour of a face in the plane of `triangle`. A flat map has no shading.
    fn lit(&self, triangle: [Vec3; 3]) -> Color32 {
        let lens = self.brush.lens;
        if lens.is_flat {
            return self.color;
        }
        shade(lens, self.color, normal_of(triangle, lens.toward_eye(triangle[0])), AMBIENT)
    }

    fn polygon(&mut self, corners: &[Vec3]) {
        match (self.stroke, corners) {
            (Stroke::Solid, &[first, second, _, ..]) => {
                let color = self.lit([first, second, corners[corners.len() / 2 + 1]]);
                self.brush.smooth_fill(&self.brush.lens.polygon(corners), color);
            }
            _ => self.lines(edges(corners)),
        }
    }

    fn circle(&mut self, center: Vec3, radius: f32) {
        let lens = self.brush.lens;
        if !lens.may_see(center, radius) {
            return;
        }
        if self.stroke != Stroke::Solid {
            self.lines(edges(&ground_circle(lens, center, radius)));
        }
        let Some(at) = lens.project(center) else { return };
        let radius = radius * lens.scale(center);
        match (self.stroke, lens.is_flat) {
            (Stroke::Solid, true) => self.brush.disc(at, radius, FEATHER, self.color),
            (Stroke::Solid, false) => paint_ball(self.brush, at, radius, self.color),
            (_, true) => {}
            // A ball's rim goes with the equator that is painted above.
            (_, false) => {
                let rim = Vec::from_iter(spokes(sides_for(radius)).map(|spoke| at + spoke * radius));
                self.strokes(edges(&rim));
            }
        }
    }

    fn cuboid(&mut self, from: Vec3, to: Vec3) {
        let (lens, center, half) = (self.brush.lens, from.midpoint(to), (to - from).abs() / 2.0);
        if self.stroke == Stroke::Solid || lens.is_flat {
            let is_seen = |[out, ..]: &[Vec3; 3]| out.dot(lens.toward_eye(center + *out * half)) > 0.0;
            for face in BOX_FACES.into_iter().filter(is_seen) {
                self.polygon(&face_corners(face).map(|corner| center + corner * half));
            }
        } else {
            let corners = box_corners(from.into(), to.into());
            let pairs = (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, corner | axis)));
            self.lines(pairs.filter(|(a, b)| a != b).map(|(a, b): (usize, usize)| [corners[a], corners[b]]));
        }
    }

    fn mesh(&mut self, mut triangles: Vec<[Vec3; 3]>) {
        let lens = self.brush.lens;
        if self.stroke != Stroke::Solid {
            let border = border_of(&triangles);
            // A closed solid has no border, so all of its edges are shown.
            let all = triangles.iter().flat_map(|corners| edges(corners));
            self.lines(if border.is_empty() { all.collect() } else { border });
        } else if lens.is_flat {
            // Smoothing each triangle would show the seams of a mesh that is not opaque.
            triangles.iter().for_each(|corners| self.brush.fill(&lens.polygon(corners), self.color));
            for [from, to] in border_of(&triangles) {
                self.brush.line(from, to, FEATHER, [self.color; 2]);
            }
        } else {
            let distance = |[a, b, c]: &[Vec3; 3]| lens.eye.distance_squared((*a + *b + *c) / 3.0);
            triangles.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
            triangles.iter().for_each(|corners| self.polygon(corners));
        }
    }
}

/// Returns the edges that belong to only one of `triangles`.
fn border_of(triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 2]> {
    let key = |edge: [Vec3; 2]| {
        let [from, to] = edge.map(|end| end.to_array().map(f32::to_bits));
        (from.min(to), from.max(to))
    };
    let all = || triangles.iter().flat_map(|corners| edges(corners));
    let mut counts = HashMap::new();
    all().for_each(|edge| *counts.entry(key(edge)).or_insert(0) += 1);
    all().filter(|&edge| counts[&key(edge)] == 1).collect()
}
