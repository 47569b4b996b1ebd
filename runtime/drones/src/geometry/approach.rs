//! When two things that fly straight will meet.

use glam::Vec3;

/// Returns the time until a point at `offset`, with relative `velocity`, comes within `reach`. The result is
/// 0 if it already is within reach, and `None` if it never will be.
///
/// ```
/// use sortie_drones::{Vec3, geometry::time_to_contact};
///
/// let offset = Vec3::new(100.0, 0.0, 0.0);
/// assert_eq!(time_to_contact(offset, Vec3::new(-10.0, 0.0, 0.0), 20.0), Some(8.0));
/// assert_eq!(time_to_contact(offset, Vec3::new(10.0, 0.0, 0.0), 20.0), None);
/// ```
#[inline]
pub fn time_to_contact(offset: Vec3, velocity: Vec3, reach: f32) -> Option<f32> {
    let outside = offset.length_squared() - reach * reach;
    if outside <= 0.0 {
        return Some(0.0);
    }
    let closing = -offset.dot(velocity);
    if closing <= 0.0 {
        return None;
    }
    // This is the quadratic's discriminant, in a form that keeps its precision when the offset dwarfs the reach.
    let discriminant = velocity.length_squared() * reach * reach - offset.cross(velocity).length_squared();
    (discriminant >= 0.0).then(|| outside / (closing + discriminant.sqrt()))
}

/// Returns how long a shot flies to meet a target at `offset` with `velocity`, both relative to the shooter,
/// or `None` if no shot can. A target that is faster than the shot can be met if it is closing.
#[inline(always)]
pub fn intercept_time(offset: Vec3, velocity: Vec3, shot_speed: f32) -> Option<f32> {
    let a = velocity.length_squared() - shot_speed * shot_speed;
    let (h, c) = (offset.dot(velocity), offset.length_squared());
    // This form stays accurate as `a` nears 0, where the target is as fast as the shot.
    let seconds = c / ((h * h - a * c).sqrt() - h);
    (seconds.is_finite() && seconds > 0.0).then_some(seconds)
}
