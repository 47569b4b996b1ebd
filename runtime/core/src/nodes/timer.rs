//! The state of a node that keeps time.

use serde::{Deserialize, Serialize};

use super::built_in::{Context, Host, Input, Inspection, Outcome, Part, Rows, Visit, Walk};
use crate::Status;
use crate::clock::has_passed;
use crate::storage::{BuiltInState, OldState};

/// How long a timer runs: `seconds`, or an even draw between that and `up_to`.
#[derive(Clone, Copy)]
pub(super) struct Length {
    pub(super) seconds: Input<f64>,
    pub(super) up_to: Option<Input<f64>>,
}

impl Length {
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

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredTimer", into = "StoredTimer")]
// An agent holds a timer for each timed node of its tree, so a timer is packed into 12 bytes.
#[repr(C, packed(4))]
pub(crate) struct Timer {
    /// When the timer started, on the agent's clock.
    since: f64,
    /// The bits of the [draw](Length::draw). It is at most 1, which leaves the top two bits for [`kept`](Self::kept).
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
    fn new(since: f64, draw: f32, kept: Option<Status>) -> Self {
        let kept = kept
            .map_or(0, |kept| if kept == Status::Success { HAS_RESULT | HAS_SUCCEEDED } else { HAS_RESULT });
        // A damaged save may hold any number.
        Self { since, bits: kept | if draw > 0.0 { draw.min(1.0).to_bits() } else { 0 } }
    }

    #[inline]
    fn draw(self) -> f32 {
        f32::from_bits(self.bits & !(HAS_RESULT | HAS_SUCCEEDED))
    }

    /// The child's result that started the timer, if any.
    #[inline]
    pub(super) fn kept(self) -> Option<Status> {
        (self.bits & HAS_RESULT != 0).then(|| (self.bits & HAS_SUCCEEDED != 0).into())
    }

    #[inline]
    pub(super) fn start<H: Host>(kept: Option<Status>, length: Length, cx: &Context<H>) -> Self {
        Self::new(cx.time(), length.draw(cx), kept)
    }

    #[inline(always)]
    pub(super) fn has_run_out<H: Host>(&self, length: Length, cx: &Context<H>) -> bool {
        cx.has_passed(self.since, length.get(self.draw(), cx))
    }

    /// Whether it has a result, and has run for less than `seconds` at the time `now`.
    #[inline(always)]
    fn rests(&self, now: f64, seconds: f64) -> bool {
        self.kept().is_some() & !has_passed(now, self.since, seconds)
    }

    /// `event` completes "… have passed since".
    #[inline]
    pub(super) fn explain<H: Host>(&self, length: Length, event: &str, cx: &Context<H>) {
        cx.explain(|| {
            let (passed, seconds) = (cx.time() - self.since, length.get(self.draw(), cx));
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

impl BuiltInState for Timer {
    fn from_old(OldState { time, count, text }: &OldState) -> Option<Self> {
        let draw = text.as_ref().map_or(Some(0.0), |text| text.parse().ok())?;
        Some(Self::new(*time, draw, (*count != 0).then(|| (*count == 1).into())))
    }
}

/// Returns the rows whose timer has a result and has not run out.
#[inline(always)]
pub(super) fn resting<H: Host, C>(
    walk: &mut Walk<H>,
    visit: Visit<Timer, C>,
    rows: Rows,
    length: &Length,
) -> Rows {
    match (length, rows.into_iter().next()) {
        (_, None) => rows,
        (&Length { seconds: Input::Constant(seconds), up_to: None }, Some(row)) if !rows.has_several() => {
            let (timers, clocks) = walk.states_with_clocks(visit);
            if timers[row.index()].rests(clocks[row.index()], seconds) { rows } else { Rows::NONE }
        }
        _ => resting_in_bulk(walk, visit.with_rows(rows), length),
    }
}

#[inline(never)]
fn resting_in_bulk<H: Host, C>(walk: &mut Walk<H>, visit: Visit<Timer, C>, &length: &Length) -> Rows {
    let rows = visit.rows;
    let Length { seconds: Input::Constant(seconds), up_to: None } = length else {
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
