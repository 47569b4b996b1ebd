//! An agent's time, in seconds.

/// The rounding error allowed when a sum of steps is compared with a duration.
const SLACK: f64 = 1e-5;

#[inline]
pub(crate) fn has_passed(now: f64, since: f64, seconds: f64) -> bool {
    now - since >= seconds - SLACK
}

/// True while at most `seconds` have passed.
#[inline]
pub(crate) fn is_within(now: f64, since: f64, seconds: f64) -> bool {
    now - since <= seconds + SLACK
}

/// The largest `dt`, about 32 years. A longer step would leave a clock too coarse to count the next frames.
const LONGEST_STEP: f64 = 1e9;

/// Clamps the game's `dt`, so that time never runs backwards or becomes NaN.
#[inline]
pub(crate) fn sanitize_dt(dt: f64) -> f64 {
    if (0.0..=LONGEST_STEP).contains(&dt) { dt } else { clamp_dt(dt) }
}

#[cold]
fn clamp_dt(dt: f64) -> f64 {
    if dt.is_finite() { dt.clamp(0.0, LONGEST_STEP) } else { 0.0 }
}
