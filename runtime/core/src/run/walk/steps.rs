//! The [steps](Step) of the lone walk: all that it does on the way from one node that must be ticked to the next.

use std::hint::black_box;

use super::Walk;
use crate::run::jumps::{Step, Stop};
use crate::run::{Control, Node, Op, Route, Visit};
use crate::storage::{Row, Rows, Timer};
use crate::{Host, Status};

impl<H: Host> Walk<'_, '_, '_, H> {
    /// Takes steps from `stop`, until it is at a node that must be ticked, after a node, past the cursor `running`,
    /// or at the node `end` or later. Returns that stop and the new cursor.
    #[inline(always)]
    pub(super) fn advance(&mut self, mut stop: Stop, row: Row, running: Stop, end: usize) -> (Stop, Stop) {
        let nodes = self.nodes;
        let resumes_from = nodes.get(running.node()).map_or(nodes.len(), |own| own.jumps.resumes_from.node());
        let before = &nodes[..resumes_from.min(end)];
        while let Some(node) = before.get(stop.node()) {
            let (jumps, is_running) = (&node.jumps, || running.node() < node.end);
            stop = match jumps.step {
                Step::If { when, then } => {
                    let holds = self.contexts.context(row).guard(
                        #[inline(always)]
                        |cx| cx.holds(when),
                    );
                    self.branch(stop, holds == Some(true), then, jumps.on_failure)
                }
                Step::Instant if let Op::Instant(leaf) = &node.op => {
                    let has_succeeded = leaf.tick_one(&mut self.contexts, row);
                    self.branch(stop, has_succeeded, jumps.on_success, jumps.on_failure)
                }
                Step::Resume { .. } if is_running() => resume(nodes, stop, running, resumes_from),
                Step::Resume { otherwise } if otherwise != stop => otherwise,
                Step::Resting { column, seconds } if is_running() && self.rests(column, seconds, row) => {
                    resume(nodes, stop, running, resumes_from)
                }
                Step::Job { column, seconds, .. } if is_running() && self.rests(column, seconds, row) => {
                    jumps.inside
                }
                Step::Job { column, job, .. } => {
                    let (timer, now) = self.timer(column, row);
                    *timer = Timer::new(now, 0.0, Some(Status::Success));
                    job
                }
                Step::Route if let Op::Control { control, column } = &node.op => {
                    match control.route(self, stop.node(), row, running, *column) {
                        (next, cursor) if next == stop || cursor != running => return (next, cursor),
                        (next, _) => next,
                    }
                }
                _ => return (stop, running),
            };
        }
        // From `resumes_from` down to the cursor, no node has anything to do.
        (if running == Stop::NONE || stop.node() < resumes_from { stop } else { stop.max(running) }, running)
    }

    /// Returns `then` if the node at `stop` has `passed` and met no fault, and else `otherwise`.
    #[inline(always)]
    fn branch(&mut self, stop: Stop, passed: bool, then: Stop, otherwise: Stop) -> Stop {
        // The `black_box` keeps this a plain branch. LLVM would otherwise make a select, past which the processor cannot
        // run ahead.
        if self.take_faults(stop.node(), Rows::ALL).is_empty() && passed {
            (black_box(()), then).1
        } else {
            otherwise
        }
    }

    /// Returns the row's timer in `column`, and its clock.
    #[inline(always)]
    fn timer(&mut self, column: u32, row: Row) -> (&mut Timer, f64) {
        (
            &mut self.columns[column as usize].typed().states[row.index()],
            self.contexts.data.clocks[row.index()],
        )
    }

    #[inline(always)]
    fn rests(&mut self, column: u32, seconds: f64, row: Row) -> bool {
        let (timer, now) = self.timer(column, row);
        timer.rests(now, seconds)
    }

    /// Returns the next stop and the new cursor. The stop is that of `node` if the node must be ticked.
    #[inline(always)]
    pub(in crate::run) fn follow_route(
        &mut self,
        control: &impl Control<H>,
        node: usize,
        row: Row,
        running: Stop,
        column: usize,
    ) -> (Stop, Stop) {
        let (nodes, rows) = (self.nodes, Rows::only(row));
        let is_starting = running.node() >= nodes[node].end;
        let route = control.route(self, Visit::new(node, rows, Rows::only_if(row, is_starting), column, 0));
        match if self.take_faults(node, Rows::ALL).is_empty() { route } else { Route::Fail } {
            Route::Child(child) if !is_starting && running.node() >= nodes[child].end => {
                (nodes[child].jumps.entry, self.halt_stop(running, child, row))
            }
            Route::Child(child) => (nodes[child].jumps.entry, running),
            Route::Fail => (nodes[node].jumps.on_failure, running),
            Route::Tick => (Stop::at(node), running),
        }
    }
}

/// The next stop below `parent`, on the way to `running`.
#[inline(always)]
fn resume<H: Host>(nodes: &[Node<H>], parent: Stop, running: Stop, resumes_from: usize) -> Stop {
    let inside = nodes[parent.node()].jumps.inside;
    if inside != Stop::NONE {
        return inside;
    }
    // If the running child is `resumes_from`, nothing is left to do above the cursor.
    if nodes[resumes_from].jumps.parent as usize == parent.node() {
        return running;
    }
    let mut child = parent.node() + 1;
    while nodes[child].end <= running.node() {
        child = nodes[child].end;
    }
    nodes[child].jumps.entry
}
