//! Turning and arriving.

use glam::Vec3;

use crate::BodyId;

/// The share of its thrust that a ship plans to brake with. The rest is for what it did not foresee.
const BRAKING_SHARE: f32 = 0.5;
/// The time constant of the last metres of an approach, in seconds.
const SETTLING: f32 = 0.4;

/// The greatest speed at which `distance` can be closed without overshooting, in steps of `dt`.
/// It is negative for a negative distance.
#[inline]
pub(crate) fn closing_speed(distance: f32, acceleration: f32, dt: f32) -> f32 {
    let settling = distance / SETTLING.max(2.0 * dt);
    settling.min((2.0 * BRAKING_SHARE * acceleration * distance.max(0.0)).sqrt())
}

/// The velocity, no faster than `speed`, that brings a ship to rest on a point at `offset` which
/// moves with `velocity`.
#[inline]
pub fn arrive(offset: Vec3, velocity: Vec3, speed: f32, acceleration: f32, dt: f32) -> Vec3 {
    let (direction, distance) = offset.normalize_and_length();
    (velocity + direction * closing_speed(distance, acceleration, dt)).clamp_length_max(speed)
}

/// Turns the unit vector `from` towards the unit vector `to`, by `angle` at most. An about-turn goes
/// round `up`.
#[inline]
pub fn turn_towards(from: Vec3, up: Vec3, to: Vec3, angle: f32) -> Vec3 {
    if angle <= 0.0 {
        return from;
    }
    // Compares chords, as the cosine of a small angle is lost in rounding.
    let chord = angle * (1.0 - angle * angle / 24.0);
    if angle >= std::f32::consts::PI || from.distance_squared(to) <= chord * chord {
        return to;
    }
    let along = from.dot(to);
    let mut side = to - from * along;
    if along < -0.99 {
        let right = from.cross(up);
        side = right * 1f32.copysign(side.dot(right) + 1e-4);
    }
    let (sin, cos) = angle.sin_cos();
    (from * cos + side.normalize_or_zero() * sin).normalize_or(from)
}

/// Squares `up` to a new `heading`, and rolls it towards `roof` by `angle` at most. A longer `roof` pulls harder.
#[inline]
pub(crate) fn roll_towards(heading: Vec3, up: Vec3, roof: Vec3, angle: f32) -> Vec3 {
    let right = heading.cross(up).try_normalize().unwrap_or_else(|| heading.any_orthonormal_vector());
    let up = right.cross(heading);
    // The pull fades as the nose nears `roof`, where a roll has no meaning.
    (up + right * (right.dot(roof).clamp(-1.0, 1.0) * angle.min(1.0))).normalize()
}

/// A unit vector that differs from ship to ship, to break symmetries. The steps are those of an evenly spread sequence.
#[inline]
pub(crate) fn own_side(id: BodyId) -> Vec3 {
    let coordinate = |step: u32| (id.0 as u32).wrapping_mul(step).cast_signed() as f32;
    Vec3::from([0xd1b5_4a33, 0xabc9_8389, 0x8cb9_2ba7].map(coordinate)).normalize_or(Vec3::Y)
}
