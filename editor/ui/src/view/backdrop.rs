//! Stars and a floor, which give the eye its bearings.

use egui::Color32;
use glam::Vec3;

use super::brush::{Brush, light};
use super::camera::Camera;

const STARS: u32 = 900;
/// Lines of the floor on each side of the focus.
const REACH: i32 = 9;
const HAZES: [(Vec3, Color32); 4] = [
    (Vec3::new(0.8, -0.1, -0.6), Color32::from_rgb(14, 24, 52)),
    (Vec3::new(0.7, -0.5, 0.5), Color32::from_rgb(28, 15, 42)),
    (Vec3::new(-0.8, -0.3, 0.4), Color32::from_rgb(8, 28, 40)),
    (Vec3::new(-0.4, -0.2, -0.9), Color32::from_rgb(24, 16, 42)),
];

/// A number from 0 to 1 that looks random, and is always the same for `seed`.
pub(super) fn noise(seed: u32) -> f32 {
    let mixed = (0..3).fold(seed, |bits, _| (bits ^ (bits >> 15)).wrapping_mul(0x9e37_79b1).wrapping_add(1));
    (mixed >> 8) as f32 / (1 << 24) as f32
}

/// Likewise, a unit vector.
pub(super) fn direction(seed: u32) -> Vec3 {
    let (y, turn) = (2.0 * noise(seed) - 1.0, std::f32::consts::TAU * noise(!seed));
    let flat = (1.0 - y * y).sqrt();
    Vec3::new(flat * turn.cos(), y, flat * turn.sin())
}

pub(super) fn paint_sky(brush: &mut Brush) {
    let lens = brush.lens;
    let far = |direction: Vec3| lens.eye + direction * 1e6;
    for (direction, colour) in HAZES {
        if let Some(at) = lens.project(far(direction)) {
            let strength = 1.5 * direction.dot(lens.forward);
            brush.glow(at, 1.1 * lens.rect.size().min_elem(), light(colour, strength));
        }
    }
    for star in 0..STARS {
        if let Some(at) = lens.project_within(far(direction(star)), 0.0) {
            let size = noise(star + STARS).powi(3);
            brush.glow(at, 1.1 + 0.8 * size, light(Color32::from_rgb(190, 205, 235), 0.3 + 0.6 * size));
        }
    }
}

/// A grid at height `floor`, whose squares suit the camera's distance, and which fades away.
pub(super) fn paint_floor(brush: &mut Brush, camera: &Camera, floor: f32) {
    let span = camera.distance.max((brush.lens.eye.y - floor).abs());
    let gap = 2_f32.powf((span / 500.0).log2().round().max(-3.0)) * 100.0;
    let middle = (camera.focus / gap).round() * gap;
    let colour = |point: Vec3| {
        let far = point.with_y(0.0).distance(camera.focus.with_y(0.0)) / (gap * (REACH - 1) as f32);
        light(Color32::from_rgb(70, 100, 150), 0.3 * (1.0 - far))
    };
    for (along, across) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
        for (line, piece) in
            (-REACH..=REACH).flat_map(|line| (-REACH..REACH).step_by(3).map(move |piece| (line, piece)))
        {
            let from = (middle + (across * line as f32 + along * piece as f32) * gap).with_y(floor);
            let to = from + along * 3.0 * gap;
            brush.line(from, to, 0.8, [colour(from), colour(to)]);
        }
    }
}
