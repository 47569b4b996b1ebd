//! Ships, hulls, hard points and asteroids, painted from the farthest to the nearest.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Pos2};
use glam::Vec3;
use sortie_arena::Kind;
use sortie_drones::Contact;
use sortie_drones::geometry::HullBox;

use super::backdrop::noise;
use super::brush::{Brush, light};
use super::camera::Lens;
use super::moment::Moment;
use crate::theme;

const SUN: Vec3 = Vec3::new(-0.36, 0.8, 0.48);
const SHADOW: Color32 = Color32::from_rgb(12, 15, 22);
const STEEL: Color32 = Color32::from_rgb(118, 128, 146);
const ROCK: Color32 = Color32::from_rgb(132, 122, 114);
/// Drones that have this many bodies nearer in view are plain darts.
const MOST_MODELS: usize = 120;

/// Half of a class's shape from above, nose first: forward and to the side, in radii.
fn planform(class: &str) -> &'static [(f32, f32)] {
    match class {
        "bomber" => &[(1.0, 0.0), (0.45, 0.4), (-0.2, 1.2), (-0.6, 1.1), (-0.45, 0.35), (-0.8, 0.0)],
        "scrambler" => &[(0.55, 0.0), (0.25, 0.35), (1.1, 0.7), (-0.4, 0.8), (-0.9, 0.0)],
        _ => &[(1.35, 0.0), (-0.85, 0.85), (-0.45, 0.0)],
    }
}

/// A body's radius on the screen. Drones are drawn larger than life, or they could not be seen.
pub(super) fn radius_on_screen(lens: &Lens, body: &Contact, at: Vec3) -> f32 {
    let true_size = body.radius * lens.scale(at);
    if body.kind == Kind::Drone { true_size.max((5.2 * true_size.powf(0.4)).max(2.0)) } else { true_size }
}

enum Piece<'s> {
    Body(&'s Contact, Pos2),
    Box(&'s Contact, &'s HullBox),
}

pub(super) fn paint_bodies(brush: &mut Brush, moment: &Moment) {
    let (lens, mut pieces) = (brush.lens, Vec::new());
    for body in moment.scene.bodies.iter().filter(|body| body.kind != Kind::BigShip) {
        let at = moment.place(body);
        if let Some(centre) = lens.project_within(at, 12.0 + 2.0 * body.radius * lens.scale(at)) {
            pieces.push((lens.eye.distance(at) - body.radius, Piece::Body(body, centre)));
        }
    }
    if pieces.len() > MOST_MODELS {
        pieces.select_nth_unstable_by(MOST_MODELS, |a, b| a.0.total_cmp(&b.0));
        // Darts lie behind all models, and are too small to need an order among themselves.
        for (distance, piece) in pieces.split_off(MOST_MODELS) {
            match piece {
                Piece::Body(body, centre) if body.kind == Kind::Drone => {
                    paint_dart(brush, moment, body, centre)
                }
                other => pieces.push((distance, other)),
            }
        }
    }
    for (ship, boxes) in &moment.scene.hulls {
        let eye = ship.frame().to_local(lens.eye);
        pieces
            .extend(boxes.iter().map(|part| (eye.distance(part.nearest_point(eye)), Piece::Box(ship, part))));
    }
    pieces.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    for (_, piece) in pieces {
        match piece {
            Piece::Box(ship, part) => paint_box(brush, moment, ship, part),
            Piece::Body(body, centre) => match body.kind {
                Kind::Asteroid => paint_asteroid(brush, body, moment.place(body), moment.time),
                Kind::HardPoint => paint_hard_point(brush, moment, body, centre),
                _ => paint_drone(brush, moment, body),
            },
        }
    }
}

fn shade(colour: Color32, normal: Vec3, ambient: f32) -> Color32 {
    theme::mix(SHADOW, colour, ambient + (1.0 - ambient) * (0.5 + 0.5 * normal.dot(SUN)).powi(2))
}

/// Paints a triangle of a solid, if its `outward` side faces the eye.
fn paint_facet(brush: &mut Brush, corners: [Vec3; 3], outward: Vec3, colour: Color32, ambient: f32) {
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
    let normal = normal * normal.dot(outward).signum();
    if normal.dot(brush.lens.eye - corners[0]) > 0.0 {
        let colour = shade(colour, normal, ambient);
        brush.face(&corners, colour, colour);
    }
}

fn hull_colour(moment: &Moment, body: &Contact) -> Color32 {
    if body.disabled {
        theme::mix(moment.colour(body.team), theme::DARK.faint, 0.75)
    } else {
        moment.colour(body.team)
    }
}

fn paint_dart(brush: &mut Brush, moment: &Moment, body: &Contact, centre: Pos2) {
    let (lens, heading) = (brush.lens, body.heading);
    let size = radius_on_screen(lens, body, moment.place(body));
    let nose = egui::vec2(heading.dot(lens.right) + 1e-4, -heading.dot(lens.up)).normalized() * size * 0.8;
    let (tail, wing) = (centre - nose * 0.7, nose.rot90() * 0.55);
    brush.fill(&[centre + nose, tail + wing, tail - wing], hull_colour(moment, body).gamma_multiply(0.7));
}

fn paint_drone(brush: &mut Brush, moment: &Moment, body: &Contact) {
    let (lens, at) = (brush.lens, moment.place(body));
    let (points, side) = (radius_on_screen(lens, body, at), body.heading.cross(body.up));
    let size = points / lens.scale(at);
    let corner = |(x, z): (f32, f32), hand: f32| at + (body.heading * x + side * z * hand) * size;
    if let Some(tail) = lens.project(corner((-0.8, 0.0), 1.0)).filter(|_| !body.disabled) {
        brush.glow(tail, 1.3 * points, light(hull_colour(moment, body), body.velocity.length() / 160.0));
    }
    // The half that is farther from the eye comes first, as wings may overlap.
    let (near_hand, near_up) = ((lens.eye - at).dot(side).signum(), (lens.eye - at).dot(body.up).signum());
    for (hand, up) in
        [(-near_hand, -near_up), (-near_hand, near_up), (near_hand, -near_up), (near_hand, near_up)]
    {
        let ridge = at + (body.up * up * 0.3 - body.heading * 0.15) * size;
        for edge in planform(body.class.as_str()).windows(2) {
            let corners = [corner(edge[0], hand), corner(edge[1], hand), ridge];
            paint_facet(
                brush,
                corners,
                body.up * up,
                theme::mix(hull_colour(moment, body), Color32::WHITE, 0.2),
                0.4,
            );
        }
    }
}

fn paint_box(brush: &mut Brush, moment: &Moment, ship: &Contact, part: &HullBox) {
    let (at, frame, team) = (moment.place(ship), ship.frame(), moment.colour(ship.team));
    let world = |local: Vec3| at + frame.direction_to_world(part.centre + local * part.half);
    for (axis, u, v) in
        [(Vec3::X, Vec3::Y, Vec3::Z), (Vec3::Y, Vec3::Z, Vec3::X), (Vec3::Z, Vec3::X, Vec3::Y)]
    {
        for out in [axis, -axis] {
            let normal = frame.direction_to_world(out);
            if normal.dot(brush.lens.eye - world(out)) > 0.0 {
                let (plate, edge) =
                    (shade(theme::mix(STEEL, team, 0.3), normal, 0.14), shade(team, normal, 0.55));
                brush.face(
                    &[u + v, u - v, -u - v, v - u].map(|corner| world(out + corner)),
                    theme::mix(SHADOW, plate, 0.7),
                    edge,
                );
                // A seam along each face's length gives it scale.
                let along = if (u * part.half).length() > (v * part.half).length() { u } else { v };
                brush.line(world(out + along * 0.85), world(out - along * 0.85), 0.8, [light(team, 0.16); 2]);
            }
        }
    }
}

fn paint_hard_point(brush: &mut Brush, moment: &Moment, body: &Contact, centre: Pos2) {
    let at = moment.place(body);
    if body.heading.dot((brush.lens.eye - at).normalize_or_zero()) > -0.2 {
        let radius = radius_on_screen(brush.lens, body, at).max(1.5);
        brush.glow(centre, 1.8 * radius, light(moment.colour(body.team), 0.8));
        brush.ring(centre, radius, 6, theme::mix(moment.colour(body.team), Color32::WHITE, 0.4));
    }
}

fn paint_asteroid(brush: &mut Brush, body: &Contact, at: Vec3, time: f64) {
    let rings: u32 = if radius_on_screen(brush.lens, body, at) < 5.0 { 3 } else { 6 };
    let (sectors, seed) = (2 * rings - 2, (body.id.0 as u32).wrapping_mul(977));
    let spin = (time * f64::from(noise(seed) - 0.5) * 0.2) as f32;
    let corner = |ring: u32, sector: u32| {
        let sector = if ring.is_multiple_of(rings) { 0 } else { sector % sectors };
        let (tilt, turn) = (
            PI * ring as f32 / rings as f32,
            TAU * (sector as f32 + 0.5 * ring as f32) / sectors as f32 + spin,
        );
        let out = Vec3::new(tilt.sin() * turn.cos(), tilt.cos(), tilt.sin() * turn.sin());
        at + out * body.radius * (1.04 - 0.2 * noise(seed.wrapping_add(ring * 31 + sector)))
    };
    for (ring, sector) in (0..rings).flat_map(|ring| (0..sectors).map(move |sector| (ring, sector))) {
        let (a, b) = (corner(ring, sector + 1), corner(ring + 1, sector));
        for third in [corner(ring, sector), corner(ring + 1, sector + 1)] {
            paint_facet(brush, [a, b, third], a + b + third - 3.0 * at, ROCK, 0.12);
        }
    }
}
