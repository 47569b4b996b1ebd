//! Lit solids: facets, balls, plated boxes and rocks.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Pos2};
use glam::{Affine3A, Vec3};
use sortie::draw::Cuboid;

use super::backdrop::noise;
use super::brush::{Brush, FEATHER, light};
use super::lens::Lens;
use crate::theme;

const SHADOW: Color32 = Color32::from_rgb(12, 15, 22);
const STEEL: Color32 = Color32::from_rgb(118, 128, 146);

/// For each face of a box: its outward axis, and the two axes along it.
pub(super) const BOX_FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::Y, Vec3::Z],
    [Vec3::NEG_X, Vec3::Y, Vec3::Z],
    [Vec3::Y, Vec3::Z, Vec3::X],
    [Vec3::NEG_Y, Vec3::Z, Vec3::X],
    [Vec3::Z, Vec3::X, Vec3::Y],
    [Vec3::NEG_Z, Vec3::X, Vec3::Y],
];

/// Returns the corners of one of the [`BOX_FACES`], on a box that spans -1 to 1.
pub(super) fn face_corners([out, u, v]: [Vec3; 3]) -> [Vec3; 4] {
    [out + u + v, out + u - v, out - u - v, out - u + v]
}

/// Returns `color` darkened to the share `brightness`, and as opaque as it was.
fn darken(color: Color32, brightness: f32) -> Color32 {
    theme::mix(SHADOW.gamma_multiply_u8(color.a()), color, brightness)
}

/// Returns `color` mixed with the share `whiteness` of white, and as opaque as it was.
pub(super) fn lighten(color: Color32, whiteness: f32) -> Color32 {
    theme::mix(color, Color32::WHITE.gamma_multiply_u8(color.a()), whiteness)
}

/// Returns the colour of a surface that faces `normal`. `ambient` is its brightness in full shadow.
pub(super) fn shade(lens: &Lens, color: Color32, normal: Vec3, ambient: f32) -> Color32 {
    darken(color, ambient + (1.0 - ambient) * (0.5 + 0.5 * normal.dot(lens.sun)).powi(2))
}

/// Returns the normal of a triangle on its `outward` side, or zero if it has no area.
pub(super) fn normal_of([a, b, c]: [Vec3; 3], outward: Vec3) -> Vec3 {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    if normal.dot(outward) < 0.0 { -normal } else { normal }
}

/// Paints a triangle of a solid, if its `outward` side faces the eye.
pub(super) fn paint_facet(
    brush: &mut Brush,
    corners: [Vec3; 3],
    outward: Vec3,
    color: Color32,
    ambient: f32,
) {
    let normal = normal_of(corners, outward);
    if normal.dot(brush.lens.toward_eye(corners[0])) > 0.0 {
        let color = shade(brush.lens, color, normal, ambient);
        brush.face(&corners, color, color);
    }
}

/// Paints a ball on the screen. On a flat map it is lit more evenly, so that it looks like a counter.
pub(super) fn paint_ball(brush: &mut Brush, center: Pos2, radius: f32, color: Color32) {
    let highlight = center + brush.lens.across(brush.lens.sun) * 0.55 * radius;
    let rim = darken(color, if brush.lens.is_flat { 0.82 } else { 0.5 });
    brush.shaded_disc(center, radius, FEATHER, rim, (highlight, lighten(color, 0.22)));
}

/// Paints a box of steel plates with edges in `color`. `frame` leads from the box's body to the world.
pub(super) fn paint_plated_box(brush: &mut Brush, frame: &Affine3A, cuboid: &Cuboid, color: Color32) {
    let (lens, half) = (brush.lens, Vec3::from(cuboid.half).abs());
    let world = |local: Vec3| frame.transform_point3(Vec3::from(cuboid.center) + local * half);
    let steel = theme::mix(STEEL.gamma_multiply_u8(color.a()), color, 0.3);
    for [out, u, v] in BOX_FACES {
        let normal = frame.transform_vector3(out);
        if normal.dot(lens.toward_eye(world(out))) > 0.0 {
            let (plate, edge) = (shade(lens, steel, normal, 0.14), shade(lens, color, normal, 0.55));
            brush.face(&face_corners([out, u, v]).map(world), darken(plate, 0.7), edge);
            // A seam along each face's length gives it scale.
            let along = if u.dot(half) > v.dot(half) { u } else { v };
            brush.line(world(out + along * 0.85), world(out - along * 0.85), 0.8, [light(color, 0.16); 2]);
        }
    }
}

/// Paints a rough ball, whose lumps come from `seed`. In open space it turns slowly with `time`.
pub(super) fn paint_rock(brush: &mut Brush, at: Vec3, radius: f32, color: Color32, seed: u32, time: f64) {
    let rings: u32 = if radius * brush.lens.scale(at) < 5.0 { 3 } else { 6 };
    let sectors = 2 * rings - 2;
    let spin = if brush.lens.is_flat { 0.0 } else { (time * f64::from(noise(seed) - 0.5) * 0.2) as f32 };
    let corner = |ring: u32, sector: u32| {
        let sector = if ring.is_multiple_of(rings) { 0 } else { sector % sectors };
        let tilt = PI * ring as f32 / rings as f32;
        let turn = TAU * (sector as f32 + 0.5 * ring as f32) / sectors as f32 + spin;
        let out = Vec3::new(tilt.sin() * turn.cos(), tilt.cos(), tilt.sin() * turn.sin());
        at + out * radius * (1.04 - 0.2 * noise(seed.wrapping_add(ring * 31 + sector)))
    };
    for (ring, sector) in (0..rings).flat_map(|ring| (0..sectors).map(move |sector| (ring, sector))) {
        let (a, b) = (corner(ring, sector + 1), corner(ring + 1, sector));
        for third in [corner(ring, sector), corner(ring + 1, sector + 1)] {
            paint_facet(brush, [a, b, third], a + b + third - 3.0 * at, color, 0.12);
        }
    }
}
