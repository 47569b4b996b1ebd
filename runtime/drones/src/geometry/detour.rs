//! Finds a waypoint that leads round a hull.
//!
//! Steering away from the nearest surface is not enough, as a ship whose goal is behind a long hull would
//! stop against it. So this module samples points on several spherical shells around the hull, and picks the
//! visible point that gives the shortest two-leg path. If no point sees the destination, it picks a point
//! towards the far side, and the caller searches again from there.

use glam::Vec3;

use super::{Dimensions, Hull};

/// The radii of the inner shells, as multiples of the hull's radius. A last shell encloses its neighbours too.
const SHELLS: [f32; 3] = [0.3, 0.55, 0.8];

/// Returns whether the line between two points clears the hulls by `padding`. If an end of the line is itself
/// closer than that to a hull, the padding shrinks to fit.
pub(crate) fn is_in_view(hulls: &[Hull], from: Vec3, to: Vec3, padding: f32) -> bool {
    hulls.iter().all(|hull| {
        let padding = padding.min(0.9 * hull.max_padding(from)).min(0.9 * hull.max_padding(to));
        hull.cast(from, to - from, padding.max(0.0)).is_none()
    })
}

/// Returns the waypoint that gives the shortest path from `from` to `to`, round the first of `hulls`.
///
/// The waypoint is at least `stride` from `from`, and the line to it clears all of `hulls`. If no waypoint
/// also has `to` in view, the waypoint that gets furthest round is returned.
pub(crate) fn find_waypoint(
    hulls: &[Hull],
    from: Vec3,
    to: Vec3,
    padding: f32,
    stride: f32,
    dimensions: Dimensions,
) -> Option<Vec3> {
    let hull = hulls.first()?;
    let far_side = (to - hull.frame.origin).normalize_or_zero();
    let enclosing = hulls.iter().map(|other| other.frame.origin.distance(hull.frame.origin) + other.radius);
    let outermost = 1.1 * enclosing.fold(0.0, f32::max);
    let (mut best, mut shortest) = (None, f32::INFINITY);
    for direction in dimensions.directions().map(|local| hull.frame.direction_to_world(local)) {
        for shell in SHELLS.map(|share| share * hull.radius).into_iter().chain([outermost]) {
            let point = hull.frame.origin + direction * (shell + 2.0 * padding);
            let mut length = from.distance(point) + point.distance(to);
            if length >= shortest
                || from.distance(point) < stride
                || hulls.iter().any(|hull| hull.max_padding(point) < 1.5 * padding)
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
