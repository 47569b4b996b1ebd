//! How nodes start and read their timers.

use super::built_in::{Context, Host, Input, Inspection, Outcome, Part, Rows, Visit, Walk};
use crate::Status;
pub(super) use crate::storage::Timer;

/// How long a timer runs: `seconds`, or an even draw between that and `up_to`.
#[derive(Clone, Copy)]
pub(super) struct Length {
    pub(super) seconds: Input<f64>,
    pub(super) up_to: Option<Input<f64>>,
}

impl Length {
    /// Returns the length in seconds, if it is the same for every agent and every run.
    #[inline]
    pub(super) fn constant(&self) -> Option<f64> {
        if let Self { seconds: Input::Constant(seconds), up_to: None } = *self { Some(seconds) } else { None }
    }

    /// Returns a random fraction between `seconds` and `up_to`. Storing the fraction lets a reload change a running
    /// timer. Without `up_to`, no random number is drawn.
    pub(super) fn draw<H: Host>(self, cx: &Context<H>) -> f32 {
        self.up_to.map_or(0.0, |_| cx.random() as f32)
    }

    #[inline(always)]
    pub(super) fn get<H: Host>(self, draw: f32, cx: &Context<H>) -> f64 {
        let least = cx.read(self.seconds);
        match self.up_to.map(|most| cx.read(most)) {
            Some(most) if most > least && draw > 0.0 => least + (most - least) * f64::from(draw),
            _ => least,
        }
    }

    pub(super) fn inspect(self, node: &mut Inspection) {
        if let (Input::Constant(least), Some(Input::Constant(most))) = (self.seconds, self.up_to)
            && most < least
        {
            node.error(
                Part::Setting("up_to".into()),
                format!("`up_to` is out of range: it must be at least {least}"),
                Some("it is the longest time, and not what is added"),
            );
        }
    }
}

impl From<Input<f64>> for Length {
    fn from(seconds: Input<f64>) -> Self {
        Self { seconds, up_to: None }
    }
}

impl Timer {
    #[inline]
    pub(super) fn start<H: Host>(kept: Option<Status>, length: Length, cx: &Context<H>) -> Self {
        Self::new(cx.time(), length.draw(cx), kept)
    }

    #[inline(always)]
    pub(super) fn has_run_out<H: Host>(&self, length: Length, cx: &Context<H>) -> bool {
        cx.has_passed(self.since(), length.get(self.draw(), cx))
    }

    /// `event` completes "… have passed since".
    #[inline]
    pub(super) fn explain<H: Host>(&self, length: Length, event: &str, cx: &Context<H>) {
        cx.explain(|| {
            let (passed, seconds) = (cx.time() - self.since(), length.get(self.draw(), cx));
            match seconds.is_finite() {
                true => format!("{passed:.2} s of {} s have passed since {event}", rounded(seconds)),
                false => format!("{passed:.2} s have passed since {event}"),
            }
        });
    }
}

/// Rounds a number to three decimals, for an explanation.
pub(super) fn rounded(number: f64) -> f64 {
    Some((number * 1000.0).round() / 1000.0).filter(|rounded| rounded.is_finite()).unwrap_or(number)
}

/// Returns the rows whose timer has a result and has not run out.
#[inline(always)]
pub(super) fn resting<H: Host, C>(
    walk: &mut Walk<H>,
    visit: Visit<Timer, C>,
    rows: Rows,
    length: &Length,
) -> Rows {
    match (length.constant(), rows.into_iter().next()) {
        (_, None) => rows,
        (Some(seconds), Some(row)) if !rows.has_several() => {
            let (timers, clocks) = walk.states_with_clocks(visit);
            if timers[row.index()].rests(clocks[row.index()], seconds) { rows } else { Rows::NONE }
        }
        _ => resting_in_bulk(walk, visit.with_rows(rows), length),
    }
}

#[inline(never)]
fn resting_in_bulk<H: Host, C>(walk: &mut Walk<H>, visit: Visit<Timer, C>, &length: &Length) -> Rows {
    let rows = visit.rows;
    let Some(seconds) = length.constant() else {
        return walk.keep(visit, rows, |timer, cx| timer.kept().is_some() && !timer.has_run_out(length, cx));
    };
    let (timers, clocks) = walk.states_with_clocks(visit);
    let rests = |row: usize| timers[row].rests(clocks[row], seconds);
    if rows.is_dense() { rows & Rows::where_true(rests) } else { rows.keep(|row| rests(row.index())) }
}

/// Ticks a decorator's child, and starts the timer in rows where the child succeeds. A starting row skips the child
/// while its timer has a result and has not run out. Returns the outcome and the skipped rows.
pub(super) fn tick_unless_resting<H: Host>(
    walk: &mut Walk<H>,
    visit: Visit<Timer>,
    length: Length,
    event: &str,
) -> (Outcome, Rows) {
    let resting = resting(walk, visit, visit.starting, &length);
    walk.each(visit, resting & walk.watched(), |timer, cx| timer.explain(length, event, cx));
    let outcome = walk.tick(visit.child(), visit.rows - resting);
    walk.each(visit, outcome.success, |timer, cx| *timer = Timer::start(Some(Status::Success), length, cx));
    (outcome, resting)
}
