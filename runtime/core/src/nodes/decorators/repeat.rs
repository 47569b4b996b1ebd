//! `Repeat` and its mirror image.

use crate::nodes::built_in::*;
use crate::nodes::settings::Times;

/// Runs its child again each time it succeeds. Fails when the child fails.
#[derive(Leaf)]
pub(crate) struct Repeat {
    /// Succeeds after this many successes, or at once if it is under 1. A var is read at the start.
    #[setting(default = forever)]
    times: Times,
}

impl BuiltIn for Repeat {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        flow(node.child(), &self.times)
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(Loop { is_retry: false, times: self.times.0 })
    }
}

/// Runs its child again each time it fails. Succeeds when the child succeeds.
#[derive(Leaf)]
pub(crate) struct Retry {
    /// Fails after this many failures, or at once if it is under 1. A var is read at the start.
    #[setting(default = forever)]
    attempts: Times,
}

impl BuiltIn for Retry {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        flow(node.child().inverted(), &self.attempts).inverted()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(Loop { is_retry: true, times: self.attempts.0 })
    }
}

fn flow(child: Flow, Times(times): &Times) -> Flow {
    match times {
        None => Flow { succeeds: false, runs: true, ..child },
        Some(Input::Constant(1)) => Flow { runs: true, ..child },
        Some(Input::Constant(2..)) => Flow { runs: true, busy_to_succeed: child.succeeds, ..child },
        Some(_) => Flow { succeeds: true, runs: true, ..child.sometimes() },
    }
}

struct Loop {
    is_retry: bool,
    times: Option<Input<u32>>,
}

impl<H: Host> Control<H> for Loop {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    /// The loops so far.
    type State = u32;
    /// The limit, as read from a var or an expression at the start.
    type ChildState = u32;

    const MOST_REPEATS: u32 = 1;

    fn has_child_state(&self) -> bool {
        matches!(self.times, Some(Input::Var(_)))
    }

    fn shortcut(&self) -> Shortcut {
        if matches!(self.times, None | Some(Input::Constant(1..))) {
            Shortcut::Revisit
        } else {
            Shortcut::None
        }
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<u32, u32>) -> Outcome {
        walk.each(visit, visit.starting, |count, _| *count = 0);
        let (mut result, mut due, limits) = (Outcome::default(), visit.rows, walk.for_child(visit, 0));
        if let Some(times) = self.times.filter(|times| !matches!(times, Input::Constant(1..))) {
            result.success = match times {
                Input::Constant(_) => due,
                Input::Var(_) => walk.keep(limits, due, |limit, cx| {
                    // A reload can leave a running loop without its limit.
                    if *limit == 0 || visit.starting.has(cx.row) {
                        *limit = cx.read(times);
                    }
                    *limit == 0
                }),
            };
            due -= result.success;
        }
        while !due.is_empty() {
            let was_running = walk.running(visit.child());
            let outcome = walk.tick(visit.child(), due).inverted_if(self.is_retry, due);
            let mut done = walk.keep(visit, outcome.success, |count, _| {
                *count = count.saturating_add(1);
                matches!(self.times, Some(Input::Constant(times)) if *count >= times)
            });
            if let Some(Input::Var(_)) = self.times {
                done = outcome.success.keep(|row| {
                    let count = walk.states(visit).states[row.index()];
                    count >= walk.states(limits).states[row.index()]
                });
            }
            // A child that started and finished in one visit waits for the next tick, so no loop can hang.
            due = (outcome.success - done) & was_running;
            result |= Outcome { success: done, running: outcome.running | (outcome.success - done - due) };
        }
        result.inverted_if(self.is_retry, visit.rows)
    }
}
