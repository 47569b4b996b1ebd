//! `Repeat` and its mirror image.

use crate::nodes::built_in::*;

/// Runs its child again each time it succeeds. Fails when the child fails.
#[derive(Leaf)]
pub(crate) struct Repeat {
    /// Succeeds after this many successes.
    #[setting(default = forever)]
    times: Count<false>,
}

impl BuiltIn for Repeat {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        Flow { succeeds: node.child().succeeds && self.times.0.is_some(), runs: true, ..node.child() }
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(Loop { is_retry: false, times: self.times.0 })
    }
}

/// Runs its child again each time it fails. Succeeds when the child succeeds.
#[derive(Leaf)]
pub(crate) struct Retry {
    /// Fails after this many failures.
    #[setting(default = forever)]
    attempts: Count<false>,
}

impl BuiltIn for Retry {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        Flow { fails: node.child().fails && self.attempts.0.is_some(), runs: true, ..node.child() }
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(Loop { is_retry: true, times: self.attempts.0 })
    }
}

struct Loop {
    is_retry: bool,
    times: Option<u32>,
}

impl<H: Host> Control<H> for Loop {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    /// The loops so far.
    type State = u32;

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<u32>) -> Outcome {
        walk.each(visit, visit.starting, |count, _| *count = 0);
        let (mut result, mut due) = (Outcome::default(), visit.rows);
        while !due.is_empty() {
            let was_running = walk.running(visit.child());
            let outcome = walk.tick(visit.child(), due).inverted_if(self.is_retry, due);
            let done = walk.keep(visit, outcome.success, |count, _| {
                *count = count.saturating_add(1);
                self.times.is_some_and(|times| *count >= times)
            });
            // A child that started and finished in one visit waits for the next tick, so no loop can hang.
            due = (outcome.success - done) & was_running;
            result |= Outcome { success: done, running: outcome.running | (outcome.success - done - due) };
        }
        result.inverted_if(self.is_retry, visit.rows)
    }
}
