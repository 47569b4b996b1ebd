//! Swept collision tests: whether two shapes touched at any time during the last step.
//!
//! Testing only the end positions would let fast bodies pass through each other. Motion within a step is treated as
//! straight, so each test works back from the end positions along the relative velocity.

use glam::Vec3;
use sortie_drones::Contact;
use sortie_drones::geometry::{Hull, HullBox, time_to_contact};

/// Returns the fraction of the step at which a sphere, now at `at`, first touched the sphere of `other`.
#[inline]
pub(super) fn sphere(at: Vec3, velocity: Vec3, radius: f32, other: &Contact, dt: f32) -> Option<f32> {
    let travel = (other.velocity - velocity) * dt;
    time_to_contact(other.at - at - travel, travel, radius + other.radius).filter(|&fraction| fraction <= 1.0)
}

/// Returns whether a sphere, now at `at`, touched the hull at any time in the step.
pub(super) fn sphere_touched_hull(at: Vec3, velocity: Vec3, radius: f32, hull: &Hull, dt: f32) -> bool {
    let travel = hull.frame.direction_to_local((velocity - hull.velocity) * dt);
    let from = hull.frame.to_local(at) - travel;
    hull.shape
        .boxes
        .iter()
        .any(|part| part.cast(from, travel, radius).is_some() && least_gap(part, from, travel) <= radius)
}

/// Returns the least distance between a box and a segment. The distance is convex along the segment, so bisecting
/// on its slope finds the minimum.
fn least_gap(part: &HullBox, from: Vec3, travel: Vec3) -> f32 {
    let offset = |fraction: f32| {
        let point = from + travel * fraction;
        point - part.nearest_point(point)
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..20 {
        let middle = 0.5 * (low + high);
        if offset(middle).dot(travel) < 0.0 { low = middle } else { high = middle }
    }
    offset(low).length().min(offset(high).length())
}

/// Returns whether two hulls touched at any time in the step, by the separating-axis test on each pair of boxes.
pub(super) fn hulls_touched(ours: &Hull, theirs: &Hull, dt: f32) -> bool {
    let axes = |hull: &Hull| [hull.frame.forward, hull.frame.up, hull.frame.right()];
    let (our_axes, their_axes) = (axes(ours), axes(theirs));
    let back = (ours.velocity - theirs.velocity) * dt;
    let edges = [our_axes, their_axes].into_iter().flatten().chain([back]);
    let crossings = edges
        .clone()
        .enumerate()
        .flat_map(|(index, a)| edges.clone().skip(index + 1).map(move |b| a.cross(b)));
    ours.shape.boxes.iter().any(|a| {
        theirs.shape.boxes.iter().any(|b| {
            let midway = theirs.frame.to_world(b.centre) - ours.frame.to_world(a.centre) + 0.5 * back;
            crossings.clone().filter(|axis| axis.length_squared() > 1e-8).all(|axis| {
                let reach =
                    |hull: &Hull, part: &HullBox| hull.frame.direction_to_local(axis).abs().dot(part.half);
                midway.dot(axis).abs() <= reach(ours, a) + reach(theirs, b) + 0.5 * back.dot(axis).abs()
            })
        })
    })
}
