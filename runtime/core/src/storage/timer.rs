//! The state of a node that keeps time.

use serde::{Deserialize, Serialize};

use super::{BuiltInState, OldState};
use crate::Status;
use crate::clock::has_passed;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredTimer", into = "StoredTimer")]
// An agent holds a timer for each timed node of its tree, so a timer is packed into 12 bytes.
#[repr(C, packed(4))]
pub(crate) struct Timer {
    /// When the timer started, on the agent's clock.
    since: f64,
    /// The bits of the random fraction that sets the timer's length. It is at most 1, which leaves the top two bits for [`kept`](Self::kept).
    bits: u32,
}

const HAS_RESULT: u32 = 1 << 31;
const HAS_SUCCEEDED: u32 = 1 << 30;

/// A timer in a snapshot: `since`, `draw` and whether `kept` is a success. Field names would triple its size.
type StoredTimer = (f64, f32, Option<bool>);

impl From<StoredTimer> for Timer {
    fn from((since, draw, kept): StoredTimer) -> Self {
        Self::new(since, draw, kept.map(Status::from))
    }
}

impl From<Timer> for StoredTimer {
    fn from(timer: Timer) -> Self {
        (timer.since, timer.draw(), timer.kept().map(|kept| kept == Status::Success))
    }
}

impl Timer {
    #[inline]
    pub(crate) fn new(since: f64, draw: f32, kept: Option<Status>) -> Self {
        let kept = kept
            .map_or(0, |kept| if kept == Status::Success { HAS_RESULT | HAS_SUCCEEDED } else { HAS_RESULT });
        // A damaged save may hold any number.
        Self { since, bits: kept | if draw > 0.0 { draw.min(1.0).to_bits() } else { 0 } }
    }

    #[inline]
    pub(crate) fn draw(self) -> f32 {
        f32::from_bits(self.bits & !(HAS_RESULT | HAS_SUCCEEDED))
    }

    /// The child's result that started the timer, if any.
    #[inline]
    pub(crate) fn kept(self) -> Option<Status> {
        (self.bits & HAS_RESULT != 0).then(|| (self.bits & HAS_SUCCEEDED != 0).into())
    }

    #[inline]
    pub(crate) fn since(self) -> f64 {
        self.since
    }

    /// Whether it has a result, and has run for less than `seconds` at the time `now`.
    #[inline(always)]
    pub(crate) fn rests(&self, now: f64, seconds: f64) -> bool {
        self.kept().is_some() & !has_passed(now, self.since, seconds)
    }
}

impl BuiltInState for Timer {
    fn from_old(OldState { time, count, text }: &OldState) -> Option<Self> {
        let draw = text.as_ref().map_or(Some(0.0), |text| text.parse().ok())?;
        Some(Self::new(*time, draw, (*count != 0).then(|| (*count == 1).into())))
    }
}
