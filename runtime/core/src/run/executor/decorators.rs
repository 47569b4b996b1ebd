//! Nodes with one child that count or keep time.

use super::Executor;
use crate::observe::Recorder;
use crate::run::memory::Tally;
use crate::run::{Outcome, Rows};
use crate::{HaltCause, Host, Input};

/// The kept results of `Cooldown` and `Every`. A count of 0 is no result yet.
const KEPT_SUCCESS: u32 = 1;
const KEPT_FAILURE: u32 = 2;

impl<H: Host, R: Recorder> Executor<'_, '_, '_, H, R> {
    #[inline(never)]
    pub(super) fn repeat(
        &mut self,
        node: usize,
        rows: Rows,
        starting: Rows,
        is_retry: bool,
        times: Option<u32>,
        loops: usize,
    ) -> Outcome {
        starting.into_iter().for_each(|row| self.loops[row][loops] = 0);
        let mut result = Outcome::default();
        let mut due = rows;
        while !due.is_empty() {
            let was_running = self.flags[node + 1].running;
            let outcome = self.tick(node + 1, due).mirrored(due, is_retry);
            let done = outcome.success.keep(|row| {
                let count = &mut self.loops[row][loops];
                *count = count.saturating_add(1);
                times.is_some_and(|times| *count >= times)
            });
            // A child that started and finished in one visit waits for the next tick, so no loop can hang.
            due = (outcome.success - done) & was_running;
            result.success |= done;
            result.running |= outcome.running | (outcome.success - done - due);
        }
        result.mirrored(rows, is_retry)
    }

    #[inline(never)]
    pub(super) fn timeout(
        &mut self,
        node: usize,
        rows: Rows,
        starting: Rows,
        seconds: Input<f64>,
        tally: usize,
    ) -> Outcome {
        self.keep_result(starting, tally, 0);
        let outcome = self.tick(node + 1, rows);
        let late = self.have_passed(outcome.running, seconds, tally);
        self.halt(node + 1, late, HaltCause::Node(node));
        self.explain_time(outcome.running, seconds, tally, "it started");
        Outcome { running: outcome.running - late, ..outcome }
    }

    #[inline(never)]
    pub(super) fn cooldown(
        &mut self,
        node: usize,
        rows: Rows,
        starting: Rows,
        seconds: Input<f64>,
        tally: usize,
    ) -> Outcome {
        self.tick_unless_resting(node + 1, rows, starting, seconds, tally, "its child succeeded").0
    }

    #[inline(never)]
    pub(super) fn every(
        &mut self,
        node: usize,
        rows: Rows,
        starting: Rows,
        seconds: Input<f64>,
        tally: usize,
    ) -> Outcome {
        let (outcome, resting) =
            self.tick_unless_resting(node + 1, rows, starting, seconds, tally, "its child finished");
        self.keep_result(outcome.failure(rows - resting), tally, KEPT_FAILURE);
        let repeated = resting.keep(|row| self.tallies[row][tally].count == KEPT_SUCCESS);
        Outcome { success: outcome.success | repeated, ..outcome }
    }

    /// Ticks `child`, and keeps its successes. Rows that are `starting` while their kept result is
    /// younger than `seconds` rest instead, and are returned too.
    fn tick_unless_resting(
        &mut self,
        child: usize,
        rows: Rows,
        starting: Rows,
        seconds: Input<f64>,
        tally: usize,
        since: &str,
    ) -> (Outcome, Rows) {
        let with_result = starting.keep(|row| self.tallies[row][tally].count != 0);
        let resting = with_result - self.have_passed(with_result, seconds, tally);
        let outcome = if resting == rows { Outcome::default() } else { self.tick(child, rows - resting) };
        self.explain_time(resting, seconds, tally, since);
        self.keep_result(outcome.success, tally, KEPT_SUCCESS);
        (outcome, resting)
    }

    fn keep_result(&mut self, rows: Rows, tally: usize, result: u32) {
        for row in rows {
            self.tallies[row][tally] =
                Tally { time: self.batch.backdrop.belongings.clocks[row.index()], count: result };
        }
    }

    fn have_passed(&mut self, rows: Rows, seconds: Input<f64>, tally: usize) -> Rows {
        self.batch.keep(rows, |row, cx| cx.has_passed(self.tallies[row][tally].time, cx.get(seconds)))
    }

    fn explain_time(&mut self, rows: Rows, seconds: Input<f64>, tally: usize, since: &str) {
        if R::IS_ON {
            self.batch.each(rows & self.batch.backdrop.belongings.watched, |row, cx| {
                let (passed, seconds) = (cx.time() - self.tallies[row][tally].time, cx.get(seconds));
                let limit = if seconds.is_finite() { format!(" of {seconds} s") } else { String::new() };
                cx.explain(|| format!("{passed:.2} s{limit} have passed since {since}"));
            });
        }
    }
}
