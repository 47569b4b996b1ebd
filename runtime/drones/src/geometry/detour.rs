//! Finding a way round a hull.

use glam::Vec3;

use super::Hull;

/// Waypoints are tried at these multiples of the hull's radius, and on a shell that encloses its neighbours too.
const SHELLS: [f32; 3] = [0.3, 0.55, 0.8];
/// Waypoints tried on each shell.
const DIRECTIONS: usize = 48;

/// Whether the line between two points clears the hulls by `padding`, or by nearly as much as its
/// ends do.
pub(crate) fn is_in_view(hulls: &[Hull], from: Vec3, to: Vec3, padding: f32) -> bool {
    hulls.iter().all(|hull| {
        let padding = padding.min(0.9 * hull.headroom(from)).min(0.9 * hull.headroom(to));
        hull.cast(from, to - from, padding.max(0.0)).is_none()
    })
}

/// The waypoint in view of `from`, and at least `stride` from it, that gives the shortest way to
/// `to`. If none sees both ends, it is the one that gets furthest round. It lies round the
/// first of `hulls`, and the way keeps clear of all.
pub(crate) fn way_round(hulls: &[Hull], from: Vec3, to: Vec3, padding: f32, stride: f32) -> Option<Vec3> {
    let hull = hulls.first()?;
    let far_side = (to - hull.frame.origin).normalize_or_zero();
    let enclosing = hulls.iter().map(|other| other.frame.origin.distance(hull.frame.origin) + other.radius);
    let outermost = 1.1 * enclosing.fold(0.0, f32::max);
    let (mut best, mut shortest) = (None, f32::INFINITY);
    for direction in spiral_directions().map(|local| hull.frame.direction_to_world(local)) {
        for shell in SHELLS.map(|share| share * hull.radius).into_iter().chain([outermost]) {
            let point = hull.frame.origin + direction * (shell + 2.0 * padding);
            let mut length = from.distance(point) + point.distance(to);
            if length >= shortest
                || from.distance(point) < stride
                || hulls.iter().any(|hull| hull.headroom(point) < 1.5 * padding)
                || !is_in_view(hulls, from, point, padding)
            {
                continue;
            }
            if !is_in_view(hulls, point, to, padding) {
                // Only on the outermost shell is each leg sure to make progress, so the others are a last resort.
                let last_resort = if shell < outermost { 20.0 } else { 4.0 };
                length +=
                    outermost * (last_resort + 3.0 * direction.angle_between(far_side + direction * 1e-3));
            }
            if length < shortest {
                (best, shortest) = (Some(point), length);
            }
        }
    }
    best
}

/// Unit vectors spread evenly over the sphere, along a golden-angle spiral.
pub(crate) fn spiral_directions() -> impl Iterator<Item = Vec3> {
    (0..DIRECTIONS).map(|index| {
        let height = 1.0 - (2 * index + 1) as f32 / DIRECTIONS as f32;
        let (sin, cos) = (index as f32 * 2.399_963).sin_cos();
        let ring = (1.0 - height * height).sqrt();
        Vec3::new(ring * cos, height, ring * sin)
    })
}
