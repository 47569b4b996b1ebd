//! Limits how often an agent's tree is ticked.

use serde::{Deserialize, Serialize};

use crate::clock::has_passed;

/// One agent's schedule. All fields are in seconds, and times are on the agent's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Interval {
    /// 0 for an agent that is ticked every time.
    pub(crate) length: f64,
    /// Ticks are due this long after each multiple of the length.
    phase: f64,
    /// When the next tick is due.
    due: f64,
    /// The sum of the `dt`s of the ticks skipped since the last real tick.
    pub(crate) skipped: f64,
}

impl Interval {
    /// Changes the length at the time `now`.
    ///
    /// An agent that is between two ticks keeps the same fraction of its wait, so a game may call this on every
    /// frame. Any other agent is due at once, and its later ticks are staggered against other agents'.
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

    /// Returns whether to tick now, and updates the schedule. `dt` is the time since the previous call.
    pub(crate) fn is_due(&mut self, now: f64, dt: f64, is_woken: bool) -> bool {
        if has_passed(now, self.due, 0.0) {
            self.due = self.phase
                + (((now.max(self.due) - self.phase) / self.length + 1e-9).floor() + 1.0) * self.length;
            // With a length of 0, the sum above is NaN.
            self.due = if self.due.is_finite() { self.due } else { 0.0 };
        } else if !is_woken {
            self.skipped += dt;
            return false;
        }
        true
    }
}
