//! Turning and arriving.

use glam::Vec3;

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
#[inline(always)]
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
    let (sin, cos) = sin_cos(angle);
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

/// Returns the sine and cosine of `angle`, to within a millionth. Those of the standard library differ between
/// platforms, and a battle would then differ too.
#[inline]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    use std::f64::consts::PI;
    // Taking off whole half turns leaves a quarter turn at most, where Taylor's series are short.
    let (half_turns, rest) = if angle.abs() < 1.5 {
        (0, angle)
    } else {
        let half_turns = (f64::from(angle) / PI + 0.5f64.copysign(angle.into())) as i64;
        (half_turns, (f64::from(angle) - half_turns as f64 * PI) as f32)
    };
    let series = |divisors: [f32; 6]| {
        divisors.iter().fold(1.0, |sum, divisor| 1.0 - sum * (rest * rest * (1.0 / divisor)))
    };
    let (sin, cos) =
        (rest * series([156.0, 110.0, 72.0, 42.0, 20.0, 6.0]), series([132.0, 90.0, 56.0, 30.0, 12.0, 2.0]));
    if half_turns % 2 == 0 { (sin, cos) } else { (-sin, -cos) }
}

#[cfg(test)]
mod tests {
    #[test]
    #[expect(clippy::disallowed_methods, reason = "the standard library is the reference")]
    fn sines_and_cosines_are_right_to_a_millionth() {
        for angle in (-12_000..12_000).map(|step| step as f32 * 0.01) {
            let ((sin, cos), exact) = (super::sin_cos(angle), f64::from(angle).sin_cos());
            assert!((f64::from(sin) - exact.0).abs().max((f64::from(cos) - exact.1).abs()) < 1e-6, "{angle}");
        }
    }
}
