//! An agent's time, in seconds.

/// By how much a sum of steps may fall short and still count.
const SLACK: f64 = 1e-5;

#[inline]
pub(crate) fn has_passed(now: f64, since: f64, seconds: f64) -> bool {
    now - since >= seconds - SLACK
}

/// A host's `dt`; time never runs backwards or becomes NaN.
#[inline]
pub(crate) fn sound_dt(dt: f64) -> f64 {
    if (0.0..=f64::from(f32::MAX)).contains(&dt) { dt } else { 0.0 }
}
