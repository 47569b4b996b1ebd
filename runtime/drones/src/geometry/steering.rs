//! Turning and arriving.

use glam::Vec3;

use crate::BodyId;

/// The share of its thrust that a ship plans to brake with. The rest is a reserve.
const BRAKING_SHARE: f32 = 0.5;
/// The time constant of the last metres of an approach, in seconds.
const SETTLING_TIME: f32 = 0.4;

/// Returns the greatest speed at which `distance` can be closed without overshooting, in steps of `dt`. The
/// speed is negative for a negative distance.
#[inline]
pub(crate) fn closing_speed(distance: f32, acceleration: f32, dt: f32) -> f32 {
    let settling = distance / SETTLING_TIME.max(2.0 * dt);
    settling.min((2.0 * BRAKING_SHARE * acceleration * distance.max(0.0)).sqrt())
}

/// Returns the velocity, no faster than `speed`, that brings a ship to rest on a point at `offset` which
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

/// Returns `up` made perpendicular to a new `heading`, and rolled towards `wanted_up` by `angle` at most. A
/// longer `wanted_up` pulls harder.
#[inline]
pub(crate) fn roll_towards(heading: Vec3, up: Vec3, wanted_up: Vec3, angle: f32) -> Vec3 {
    let right = heading.cross(up).try_normalize().unwrap_or_else(|| heading.any_orthonormal_vector());
    let up = right.cross(heading);
    // The pull fades as the nose nears `wanted_up`, where a roll has no meaning.
    (up + right * (right.dot(wanted_up).clamp(-1.0, 1.0) * angle.min(1.0))).normalize()
}

/// Returns a unit vector that differs from id to id, to break symmetries. The multipliers come from a
/// low-discrepancy sequence, so consecutive ids spread evenly.
#[inline]
pub(crate) fn direction_from_id(id: BodyId) -> Vec3 {
    let coordinate = |step: u32| (id.0 as u32).wrapping_mul(step).cast_signed() as f32;
    Vec3::from([0xd1b5_4a33, 0xabc9_8389, 0x8cb9_2ba7].map(coordinate)).normalize_or(Vec3::Y)
}
