//! What gives the eye its bearings: stars and a floor in perspective, and a grid on a flat map.

use egui::{Color32, pos2};
use glam::Vec3;

use super::brush::{Brush, light};
use super::lens::Lens;

const SPACE: Color32 = Color32::from_rgb(8, 11, 17);
const GROUND: Color32 = Color32::from_rgb(17, 21, 28);
const GRID: Color32 = Color32::from_rgb(70, 100, 150);
/// The least distance between the lines of a map's grid, in screen points.
const LEAST_GRID_GAP: f32 = 44.0;
const STARS: u32 = 900;
/// The number of the floor's lines on each side of the focus.
const REACH: i32 = 9;
const HAZES: [(Vec3, Color32); 4] = [
    (Vec3::new(0.8, -0.1, -0.6), Color32::from_rgb(14, 24, 52)),
    (Vec3::new(0.7, -0.5, 0.5), Color32::from_rgb(28, 15, 42)),
    (Vec3::new(-0.8, -0.3, 0.4), Color32::from_rgb(8, 28, 40)),
    (Vec3::new(-0.4, -0.2, -0.9), Color32::from_rgb(24, 16, 42)),
];

/// Returns a number from 0 to 1 that looks random, and is always the same for `seed`.
pub(super) fn noise(seed: u32) -> f32 {
    let mixed = (0..3).fold(seed, |bits, _| (bits ^ (bits >> 15)).wrapping_mul(0x9e37_79b1).wrapping_add(1));
    (mixed >> 8) as f32 / (1 << 24) as f32
}

/// Returns a unit vector that looks random, and is always the same for `seed`.
pub(super) fn direction(seed: u32) -> Vec3 {
    let (y, turn) = (2.0 * noise(seed) - 1.0, std::f32::consts::TAU * noise(!seed));
    let flat = (1.0 - y * y).sqrt();
    Vec3::new(flat * turn.cos(), y, flat * turn.sin())
}

pub(super) fn paint_backdrop(brush: &mut Brush) {
    if brush.lens.is_flat {
        brush.mesh.add_colored_rect(brush.lens.rect, GROUND);
        paint_grid(brush);
    } else {
        brush.mesh.add_colored_rect(brush.lens.rect, SPACE);
        paint_sky(brush);
        paint_floor(brush);
    }
}

fn paint_sky(brush: &mut Brush) {
    let lens = brush.lens;
    for (direction, color) in HAZES {
        if let Some(at) = lens.project_direction(direction) {
            let strength = 1.5 * direction.dot(lens.forward);
            brush.glow(at, 1.1 * lens.rect.size().min_elem(), light(color, strength));
        }
    }
    for star in 0..STARS {
        if let Some(at) = lens.project_direction(direction(star)).filter(|&at| lens.rect.contains(at)) {
            let size = noise(star + STARS).powi(3);
            brush.glow(at, 1.1 + 0.8 * size, light(Color32::from_rgb(190, 205, 235), 0.3 + 0.6 * size));
        }
    }
}

/// Paints a level grid that fades away, and whose squares suit the camera's distance.
fn paint_floor(brush: &mut Brush) {
    let camera = brush.lens.camera;
    let span = camera.distance.max((brush.lens.eye.y - camera.floor).abs());
    let gap = (span / (500.0 * camera.pace)).log2().round().max(-3.0).exp2() * 100.0 * camera.pace;
    let middle = (camera.focus / gap).round() * gap;
    let color = |point: Vec3| {
        let far = point.with_y(0.0).distance(camera.focus.with_y(0.0)) / (gap * (REACH - 1) as f32);
        light(GRID, 0.3 * (1.0 - far))
    };
    for (along, across) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
        for (line, piece) in
            (-REACH..=REACH).flat_map(|line| (-REACH..REACH).step_by(3).map(move |piece| (line, piece)))
        {
            let from = (middle + (across * line as f32 + along * piece as f32) * gap).with_y(camera.floor);
            let to = from + along * 3.0 * gap;
            brush.line(from, to, 0.8, [color(from), color(to)]);
        }
    }
}

/// Returns the side of a map's grid squares, in the game's units: 1, 2 or 5 times a power of ten.
pub(super) fn grid_gap(lens: &Lens) -> f32 {
    let least = LEAST_GRID_GAP / lens.scale(lens.camera.focus);
    let power = 10_f32.powf(least.log10().floor());
    [power, 2.0 * power, 5.0 * power].into_iter().find(|&gap| gap >= least).unwrap_or(10.0 * power)
}

fn paint_grid(brush: &mut Brush) {
    let (lens, rect, colors) = (brush.lens, brush.lens.rect, [light(GRID, 0.13); 2]);
    let Some(origin) = lens.project(Vec3::ZERO) else { return };
    let gap = grid_gap(lens) * lens.scale(Vec3::ZERO);
    let lines = |axis: usize| {
        let first = rect.min[axis] + (origin[axis] - rect.min[axis]).rem_euclid(gap);
        (0..=(rect.size()[axis] / gap) as u16).map(move |line| first + f32::from(line) * gap)
    };
    lines(0).for_each(|x| brush.stroke([pos2(x, rect.top()), pos2(x, rect.bottom())], 1.0, colors));
    lines(1).for_each(|y| brush.stroke([pos2(rect.left(), y), pos2(rect.right(), y)], 1.0, colors));
}
