//! An agent that is ticked less often than it is lent.

use serde::{Deserialize, Serialize};

use crate::clock::has_passed;

/// All in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Interval {
    /// 0 for an agent that is ticked every time.
    pub(crate) length: f64,
    /// Its ticks fall this long after each multiple of the length, on its clock.
    phase: f64,
    /// When its next tick is due, on its clock.
    due: f64,
    /// The sum of the `dt`s that it has sat out since its last tick.
    pub(crate) skipped: f64,
}

impl Interval {
    /// Changes the length at the time `now`.
    ///
    /// An agent that is between two ticks keeps the same share of its wait, so a game may call this on every frame.
    /// Any other is due at once, and its later ticks fall apart from other agents'.
    pub(crate) fn set(&mut self, length: f64, agent_index: u32, now: f64) {
        if self.length > 0.0 && self.due > now {
            let due = now + (self.due - now) / self.length * length;
            *self = Self { length, phase: due, due, ..*self };
            return;
        }
        // Multiples of the golden ratio spread evenly, however many there are.
        let phase = (f64::from(agent_index) * std::f64::consts::GOLDEN_RATIO).fract() * length;
        *self = Self { length, phase, due: 0.0, ..*self };
    }

    /// Whether to tick now, `dt` after it was last lent.
    pub(crate) fn is_due(&mut self, now: f64, dt: f64, is_woken: bool) -> bool {
        if has_passed(now, self.due, 0.0) {
            self.due = self.phase
                + (((now.max(self.due) - self.phase) / self.length + 1e-9).floor() + 1.0) * self.length;
            // With no length, the sum above is no number.
            self.due = if self.due.is_finite() { self.due } else { 0.0 };
        } else if !is_woken {
            self.skipped += dt;
            return false;
        }
        true
    }
}
