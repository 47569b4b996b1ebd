//! The state of a node that keeps time.

use super::built_in::{Context, Host, Input, Outcome, Rows, Visit, Walk};
use crate::Status;
use crate::storage::{Saved, State};

#[derive(Clone, Copy, Default)]
pub(crate) struct Timer {
    /// On the agent's clock.
    since: f64,
    /// The result that started it, if one did.
    pub(super) kept: Option<Status>,
}

impl Timer {
    pub(super) fn start<H: Host>(kept: Option<Status>, cx: &Context<H>) -> Self {
        Self { since: cx.time(), kept }
    }

    pub(super) fn has_run_out<H: Host>(&self, seconds: Input<f64>, cx: &Context<H>) -> bool {
        cx.has_passed(self.since, cx.get(seconds))
    }

    /// `event` completes "… have passed since".
    pub(super) fn explain<H: Host>(&self, seconds: Input<f64>, event: &str, cx: &Context<H>) {
        cx.explain(|| {
            let (passed, seconds) = (cx.time() - self.since, cx.get(seconds));
            let limit = if seconds.is_finite() { format!(" of {seconds} s") } else { String::new() };
            format!("{passed:.2} s{limit} have passed since {event}")
        });
    }
}

impl State for Timer {
    fn save(&self) -> Saved {
        let count = self.kept.map_or(0, |kept| if kept == Status::Success { 1 } else { 2 });
        Saved { time: self.since, count, text: None }
    }

    fn load(saved: &Saved) -> Option<Self> {
        Some(Self { since: saved.time, kept: (saved.count != 0).then(|| (saved.count == 1).into()) })
    }
}

/// Ticks a decorator's child, and starts the timer where that succeeds. Rows that start while their timer
/// has a result and has not run out rest instead, and are returned too.
pub(super) fn tick_unless_resting<H: Host>(
    walk: &mut Walk<H>,
    visit: Visit<Timer>,
    seconds: Input<f64>,
    event: &str,
) -> (Outcome, Rows) {
    let resting =
        walk.keep(visit, visit.starting, |timer, cx| timer.kept.is_some() && !timer.has_run_out(seconds, cx));
    walk.each(visit, resting & walk.watched(), |timer, cx| timer.explain(seconds, event, cx));
    let outcome = walk.tick(visit.child(), visit.rows - resting);
    walk.each(visit, outcome.success, |timer, cx| *timer = Timer::start(Some(Status::Success), cx));
    (outcome, resting)
}
