//! Nodes with a list of children.

use super::Executor;
use crate::observe::Recorder;
use crate::run::{Op, Outcome, PAGE_ROWS, Rows};
use crate::{HaltCause, Host, Input};

impl<H: Host, R: Recorder> Executor<'_, '_, '_, H, R> {
    #[inline(always)]
    pub(super) fn sequence(&mut self, node: usize, rows: Rows, starting: Rows, is_fallback: bool) -> Outcome {
        let (mut going, mut waiting, mut running) = (starting, rows - starting, Rows::NONE);
        for child in self.children(node) {
            let flags = &mut self.flags[child];
            let resuming = waiting & (flags.running | flags.marked);
            flags.marked -= resuming;
            waiting -= resuming;
            going |= resuming;
            if !going.is_empty() {
                let outcome = self.tick(child, going).mirrored(going, is_fallback);
                running |= outcome.running;
                going = outcome.success;
            }
            if (going | waiting).is_empty() {
                break;
            }
        }
        // Rows still wait only if a reload took all that they had left to do.
        Outcome { success: going | waiting, running }.mirrored(rows, is_fallback)
    }

    #[inline(always)]
    pub(super) fn reactive(&mut self, node: usize, rows: Rows, starting: Rows, is_fallback: bool) -> Outcome {
        let (mut going, mut running) = (rows, Rows::NONE);
        // Rows whose running child may still lie ahead.
        let mut ahead = rows - starting;
        for child in self.children(node) {
            let was_running = self.flags[child].running;
            if !((ahead & was_running) - going).is_empty() {
                self.halt(child, ahead - going, HaltCause::Node(node));
            }
            ahead -= was_running;
            if !going.is_empty() {
                let outcome = self.tick(child, going).mirrored(going, is_fallback);
                running |= outcome.running;
                going = outcome.success;
            }
            if (going | ahead).is_empty() {
                break;
            }
        }
        Outcome { success: going, running }.mirrored(rows, is_fallback)
    }

    #[inline(never)]
    pub(super) fn parallel(&mut self, node: usize, rows: Rows, need: u32, children: u32) -> Outcome {
        let mut score =
            Score { successes: [0; PAGE_ROWS], failures: [0; PAGE_ROWS], need, spare: children - need };
        for child in self.children(node) {
            score.count(rows & self.flags[child].marked, self.flags[child].succeeded);
        }
        let (mut going, mut success, mut ticked) = (rows, Rows::NONE, Rows::NONE);
        for child in self.children(node) {
            let due = going - self.flags[child].marked;
            if due.is_empty() {
                continue;
            }
            let outcome = self.tick(child, due);
            self.flags[child].marked |= due - outcome.running;
            self.flags[child].succeeded |= outcome.success;
            score.count(due - outcome.running, outcome.success);
            // Only a reload can have settled the score of a row whose child has just gone on running.
            let (won, settled) = score.settled((due - outcome.running) | (due - ticked));
            (going, success, ticked) = (going - settled, success | won, ticked | due);
        }
        let (won, settled) = score.settled(going - ticked);
        let running = going - settled;
        self.finish(node, rows - running);
        Outcome { success: success | won, running }
    }

    #[inline(never)]
    pub(super) fn race(&mut self, node: usize, rows: Rows) -> Outcome {
        let mut result = Outcome { success: Rows::NONE, running: rows };
        for child in self.children(node) {
            if result.running.is_empty() {
                break;
            }
            let outcome = self.tick(child, result.running);
            result = Outcome { success: result.success | outcome.success, running: outcome.running };
        }
        self.finish(node, rows - result.running);
        result
    }

    #[inline(never)]
    pub(super) fn random_choice(&mut self, node: usize, rows: Rows) -> Outcome {
        let mut result = Outcome::default();
        let mut drawing = rows;
        for child in self.children(node) {
            drawing -= self.tick_choice(child, drawing & self.flags[child].running, &mut result);
        }
        while !drawing.is_empty() {
            let (mut undrawn, mut tickets) = self.draw(node, drawing);
            drawing = undrawn;
            for child in self.children(node) {
                let weight = self.weight(child);
                let drawn = self.batch.keep(undrawn - self.flags[child].marked, |row, cx| {
                    let (weight, ticket) = (usable(cx.get(weight)), &mut tickets[row.index()]);
                    ticket.passed += weight;
                    weight > 0.0 && ticket.passed >= ticket.drawn
                });
                undrawn -= drawn;
                drawing -= self.tick_choice(child, drawn, &mut result);
            }
        }
        self.finish(node, rows - result.running);
        result
    }

    /// Ticks a chosen child, and returns the rows that need no other.
    fn tick_choice(&mut self, child: usize, rows: Rows, result: &mut Outcome) -> Rows {
        if rows.is_empty() {
            return rows;
        }
        let outcome = self.tick(child, rows);
        self.flags[child].marked |= outcome.failure(rows);
        *result =
            Outcome { success: result.success | outcome.success, running: result.running | outcome.running };
        outcome.success | outcome.running
    }

    /// The rows that have a child left to draw, and a point along their weights for each.
    fn draw(&mut self, node: usize, rows: Rows) -> (Rows, [Ticket; PAGE_ROWS]) {
        let mut tickets = [Ticket::default(); PAGE_ROWS];
        for child in self.children(node) {
            let weight = self.weight(child);
            self.batch.each(rows - self.flags[child].marked, |row, cx| {
                tickets[row.index()].drawn += usable(cx.get(weight))
            });
        }
        let rows = rows.keep(|row| tickets[row.index()].drawn > 0.0);
        self.batch.each(rows, |row, cx| tickets[row.index()].drawn *= cx.random());
        (rows, tickets)
    }

    fn weight(&self, child: usize) -> Input<f64> {
        match self.nodes[child].op {
            Op::Weighted { weight } => weight,
            Op::Subtree => self.weight(child + 1),
            _ => Input::Constant(1.0),
        }
    }

    /// A node that finishes halts its running children.
    fn finish(&mut self, node: usize, rows: Rows) {
        if !rows.is_empty() {
            self.halt_children(node, rows, HaltCause::Node(node));
        }
    }
}

/// A weight from a var may be anything; what is negative or NaN counts as 0.
fn usable(weight: f64) -> f64 {
    if weight > 0.0 { weight.min(f32::MAX.into()) } else { 0.0 }
}

/// The child at which `passed` reaches `drawn` is chosen. Both sum the weights in one order, so
/// the last child reaches it at the latest.
#[derive(Clone, Copy, Default)]
struct Ticket {
    drawn: f64,
    passed: f64,
}

/// The finished children of a `Parallel`.
struct Score {
    successes: [u32; PAGE_ROWS],
    failures: [u32; PAGE_ROWS],
    need: u32,
    /// How many may fail.
    spare: u32,
}

impl Score {
    fn count(&mut self, finished: Rows, succeeded: Rows) {
        (finished & succeeded).into_iter().for_each(|row| self.successes[row.index()] += 1);
        (finished - succeeded).into_iter().for_each(|row| self.failures[row.index()] += 1);
    }

    /// Of `rows`, those that have won, and those that have won or lost.
    fn settled(&self, rows: Rows) -> (Rows, Rows) {
        let won = rows.keep(|row| self.successes[row.index()] >= self.need);
        (won, won | rows.keep(|row| self.failures[row.index()] > self.spare))
    }
}
