//! The bodies, painted from the farthest to the nearest. On a flat map, large ones lie under small ones.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use egui::{Color32, Pos2, Vec2, vec2};
use glam::{Affine3A, Vec3};
use sortie::draw::{Body, Cuboid, Look};

use super::brush::{Brush, FEATHER, light};
use super::lens::Lens;
use super::scene::{Scene, color32, is_figure, is_usable, usable_size};
use super::solids::{lighten, paint_ball, paint_facet, paint_plated_box, paint_rock};
use crate::theme;

/// In perspective, only so many of the nearest bodies are painted in full.
const MOST_MODELS: usize = 120;
/// On a flat map with more bodies than this in view, no figure is painted in full.
const MOST_FLAT_MODELS: usize = 600;
/// The least radius of a figure on a flat map, in screen points.
const LEAST_FLAT_RADIUS: f32 = 4.0;

/// Returns a body's radius on the screen. Far figures are larger than life, or they could not be seen.
pub(super) fn radius_on_screen(lens: &Lens, body: &Body, at: Vec3) -> f32 {
    let true_size = usable_size(body.radius) * lens.scale(at);
    if !is_figure(body) {
        true_size
    } else if lens.is_flat {
        true_size.max(LEAST_FLAT_RADIUS)
    } else {
        true_size.max((5.2 * true_size.powf(0.4)).max(2.0))
    }
}

/// Something to paint, with a number that is greater for what lies behind.
type Layer<'m> = (f32, &'m Body, Piece<'m>);

#[derive(Clone, Copy)]
enum Piece<'m> {
    /// The whole body, with its center on the screen.
    Whole(Pos2),
    Box(&'m Cuboid),
}

pub(super) fn paint_bodies(brush: &mut Brush, scene: &Scene) {
    let lens = brush.lens;
    let (mut layers, mut boxes) = (Vec::<Layer>::new(), Vec::<Layer>::new());
    for body in scene.bodies() {
        let (at, radius) = (scene.place(body), usable_size(body.radius));
        if let Look::Boxes(cuboids) = &body.look {
            add_boxes(&mut boxes, lens, body, at, cuboids);
        } else if let Some(center) = lens.project_within(at, 12.0 + 2.0 * radius * lens.scale(at)) {
            let depth = if lens.is_flat { radius } else { lens.eye.distance(at) - radius };
            layers.push((depth, body, Piece::Whole(center)));
        }
    }
    // A crowd lies behind all else, and its figures are too small to need an order among themselves.
    for (depth, body, piece) in take_crowd(lens, &mut layers) {
        match piece {
            Piece::Whole(center) if is_figure(body) => paint_speck(brush, body, scene.place(body), center),
            _ => layers.push((depth, body, piece)),
        }
    }
    layers.append(&mut boxes);
    // The sort is stable, so that bodies of one size on a flat map do not flicker where they overlap.
    layers.sort_by(|a, b| b.0.total_cmp(&a.0));
    for &(_, body, piece) in layers.iter().filter(|_| lens.is_flat) {
        if let Piece::Whole(center) = piece
            && body.look != Look::Lamp
        {
            paint_shadow(brush, body, center, radius_on_screen(lens, body, scene.place(body)));
        }
    }
    for &(_, body, piece) in &layers {
        paint_piece(brush, scene, body, piece);
    }
    for body in layers.iter().map(|layer| layer.1).filter(|body| is_figure(body)) {
        paint_health(brush, body, scene.place(body));
    }
    for body in scene.bodies().filter(|body| lens.is_flat && !is_figure(body)) {
        paint_health(brush, body, scene.place(body));
    }
}

fn add_boxes<'m>(layers: &mut Vec<Layer<'m>>, lens: &Lens, body: &'m Body, at: Vec3, cuboids: &'m [Cuboid]) {
    let frame = frame_of(lens, body, at);
    let eye = frame.inverse().transform_point3(lens.eye);
    for cuboid in cuboids {
        let (center, half) = (Vec3::from(cuboid.center), Vec3::from(cuboid.half).abs());
        if is_usable(half) && lens.may_see(frame.transform_point3(center), half.length()) {
            let from_eye = ((eye - center).abs() - half).max(Vec3::ZERO).length();
            let depth = if lens.is_flat { half.with_y(0.0).length() } else { from_eye };
            layers.push((depth, body, Piece::Box(cuboid)));
        }
    }
}

/// Removes and returns the layers that there is no time to paint in full.
fn take_crowd<'m>(lens: &Lens, layers: &mut Vec<Layer<'m>>) -> Vec<Layer<'m>> {
    if lens.is_flat && layers.len() > MOST_FLAT_MODELS {
        std::mem::take(layers)
    } else if !lens.is_flat && layers.len() > MOST_MODELS {
        layers.select_nth_unstable_by(MOST_MODELS, |a, b| a.0.total_cmp(&b.0));
        layers.split_off(MOST_MODELS)
    } else {
        Vec::new()
    }
}

/// Returns the map from a body's own frame to the world. On a flat map, the body's top faces the viewer.
fn frame_of(lens: &Lens, body: &Body, at: Vec3) -> Affine3A {
    let facing = Vec3::from(body.facing);
    let (forward, up) = if lens.is_flat {
        (facing.reject_from_normalized(lens.forward).normalize_or(Vec3::X), -lens.forward)
    } else {
        let forward = facing.normalize_or(Vec3::X);
        let up = Vec3::from(body.up).reject_from_normalized(forward).try_normalize();
        (forward, up.unwrap_or_else(|| forward.any_orthonormal_vector()))
    };
    Affine3A::from_cols(forward.into(), up.into(), forward.cross(up).into(), at.into())
}

fn color_of(body: &Body) -> Color32 {
    let color = color32(body.color);
    if body.is_dimmed { theme::mix(color, theme::DARK.faint, 0.75) } else { color }
}

fn paint_piece(brush: &mut Brush, scene: &Scene, body: &Body, piece: Piece) {
    let (at, color) = (scene.place(body), color_of(body));
    match (piece, &body.look) {
        (Piece::Box(cuboid), _) => paint_plated_box(brush, &frame_of(brush.lens, body, at), cuboid, color),
        (Piece::Whole(center), Look::Lamp) => paint_lamp(brush, body, at, center),
        (Piece::Whole(_), Look::Rock) => {
            let seed = BuildHasherDefault::<DefaultHasher>::default().hash_one(body.subject) as u32;
            paint_rock(brush, at, usable_size(body.radius), color, seed, scene.time);
        }
        (Piece::Whole(_), Look::Craft(outline)) if outline.len() > 2 => paint_craft(brush, body, at, outline),
        (Piece::Whole(center), _) => paint_pawn(brush, body, at, center),
    }
}

/// Paints one of a crowd: a craft as a dart, and a pawn as a dot.
fn paint_speck(brush: &mut Brush, body: &Body, at: Vec3, center: Pos2) {
    let (lens, color) = (brush.lens, color_of(body));
    let size = radius_on_screen(lens, body, at);
    if matches!(body.look, Look::Craft(_)) {
        let heading = lens.across(Vec3::from(body.facing).normalize_or_zero()) + vec2(1e-4, 0.0);
        let nose = heading.normalized() * size * 0.8;
        let (tail, wing) = (center - nose * 0.7, nose.rot90() * 0.55);
        brush.fill(&[center + nose, tail + wing, tail - wing], color.gamma_multiply(0.7));
    } else if size > LEAST_FLAT_RADIUS {
        brush.disc(center, size - FEATHER, FEATHER, color);
    } else {
        let corners = [Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT, Vec2::UP];
        brush.fill(&corners.map(|corner| center + corner * 0.7 * size), color.gamma_multiply(0.85));
    }
}

fn paint_shadow(brush: &mut Brush, body: &Body, center: Pos2, radius: f32) {
    let color = Color32::from_black_alpha(body.color.0[3] / 2);
    brush.disc(center + vec2(0.15, 0.25) * radius, 0.7 * radius, 0.7 * radius + 1.5, color);
}

fn paint_pawn(brush: &mut Brush, body: &Body, at: Vec3, center: Pos2) {
    let (radius, color) = (radius_on_screen(brush.lens, body, at), color_of(body));
    let nose = brush.lens.across(Vec3::from(body.facing).normalize_or_zero()) * radius;
    if nose != Vec2::ZERO {
        let (base, side) = (center + nose * 0.6, nose.normalized().rot90() * 0.62 * radius);
        brush.smooth_fill(&[center + nose * 1.6, base + side, base - side], lighten(color, 0.45));
    }
    paint_ball(brush, center, radius, color);
}

fn paint_craft(brush: &mut Brush, body: &Body, at: Vec3, outline: &[[f32; 2]]) {
    let (lens, color) = (brush.lens, color_of(body));
    let (frame, radius) = (frame_of(lens, body, at), radius_on_screen(lens, body, at));
    let size = radius / lens.scale(at);
    let world = |x: f32, y: f32, z: f32| frame.transform_point3(Vec3::new(x, y, z) * size);
    if let Some(tail) = lens.project(world(-0.8, 0.0, 0.0)).filter(|_| !body.is_dimmed) {
        let thrust = Vec3::from(body.velocity).length() / (160.0 * lens.camera.pace);
        brush.glow(tail, 1.3 * radius, light(color, thrust));
    }
    // The half that is farther from the eye comes first, as wings may overlap.
    let near = |axis: Vec3| frame.transform_vector3(axis).dot(lens.toward_eye(at)).signum();
    let (near_side, near_up) = (near(Vec3::Z), near(Vec3::Y));
    for (side, up) in
        [(-near_side, -near_up), (-near_side, near_up), (near_side, -near_up), (near_side, near_up)]
    {
        let (ridge, outward) = (world(-0.15, 0.3 * up, 0.0), frame.transform_vector3(Vec3::Y * up));
        for edge in outline.windows(2) {
            let [from, to] = [edge[0], edge[1]].map(|[x, z]| world(x, 0.0, z * side));
            paint_facet(brush, [from, to, ridge], outward, lighten(color, 0.2), 0.4);
        }
    }
}

fn paint_lamp(brush: &mut Brush, body: &Body, at: Vec3, center: Pos2) {
    if Vec3::from(body.facing).normalize_or_zero().dot(brush.lens.toward_eye(at)) > -0.2 {
        let (radius, color) = (radius_on_screen(brush.lens, body, at).max(1.5), color_of(body));
        brush.glow(center, 1.8 * radius, light(color, 0.8));
        brush.ring(center, radius, 6, lighten(color, 0.4));
    }
}

/// Paints a bar over a body that has a health. In perspective only pawns get one, as craft fly in swarms.
fn paint_health(brush: &mut Brush, body: &Body, at: Vec3) {
    let lens = brush.lens;
    let Some(health) = body.health.filter(|health| health.is_finite()) else { return };
    let Some(center) = lens.project(at).filter(|_| lens.is_flat || body.look == Look::Pawn) else { return };
    let (health, radius) = (health.clamp(0.0, 1.0), radius_on_screen(lens, body, at));
    let width = (2.2 * radius).clamp(12.0, 48.0);
    let left = center - vec2(width / 2.0, radius + 5.0);
    let color = match health {
        1.0.. => theme::DARK.succeeded.gamma_multiply(0.45),
        0.6.. => theme::DARK.succeeded,
        0.3.. => theme::DARK.warning,
        _ => theme::DARK.error,
    };
    brush.stroke([left - Vec2::X, left + Vec2::X * (width + 1.0)], 4.0, [Color32::from_black_alpha(170); 2]);
    brush.stroke([left, left + Vec2::X * width * health], 2.2, [color; 2]);
}
