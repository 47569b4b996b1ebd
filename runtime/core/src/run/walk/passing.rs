//! The page walk through sequences and fallbacks, and the other nodes that only pass control on.

use super::Walk;
use crate::run::{Flag, Op, Outcome, Passing, siblings};
use crate::storage::Rows;
use crate::{HaltCause, Host};

impl<H: Host> Walk<'_, '_, '_, H> {
    /// Ticks the sequence or the fallback `node` for rows that have got past its children before `first`.
    pub(in crate::run) fn tick_from(&mut self, node: usize, first: usize, rows: Rows) -> Outcome {
        match self.nodes[node].op {
            Op::Passing(Passing::Sequence { is_fallback }) => {
                self.sequence::<false>(node, first, rows, is_fallback)
            }
            Op::Passing(Passing::Reactive { is_fallback }) => {
                self.reactive::<false>(node, first, rows, is_fallback)
            }
            _ => unreachable!("only a sequence or a fallback has a tail of several children"),
        }
    }

    /// Ticks a sequence or a fallback. A marked child is where to resume, after a reload deleted the running child.
    #[inline(never)]
    pub(super) fn sequence<const LOGS: bool>(
        &mut self,
        node: usize,
        first: usize,
        rows: Rows,
        is_fallback: bool,
    ) -> Outcome {
        let mut waiting = rows & self.running[node];
        let (mut going, mut running) = (rows - waiting, Rows::NONE);
        for child in siblings(self.nodes, first, self.nodes[node].end) {
            let resuming = (waiting & self.running[child]) | self.flags.take(Flag::Marked, child, waiting);
            waiting -= resuming;
            going |= resuming;
            if !going.is_empty() {
                let outcome = self.visit::<LOGS>(child, going).inverted_if(is_fallback, going);
                running |= outcome.running;
                going = outcome.success;
            }
            if (going | waiting).is_empty() {
                break;
            }
        }
        // A row is still waiting only if a reload deleted all the children that it had left to run.
        self.end_visit(
            node,
            rows,
            Outcome { success: going | waiting, running }.inverted_if(is_fallback, rows),
        )
    }

    #[inline(never)]
    pub(super) fn reactive<const LOGS: bool>(
        &mut self,
        node: usize,
        first: usize,
        rows: Rows,
        is_fallback: bool,
    ) -> Outcome {
        let (mut going, mut running) = (rows, Rows::NONE);
        // Rows whose running child may still lie ahead.
        let mut ahead = rows & self.running[node];
        for child in siblings(self.nodes, first, self.nodes[node].end) {
            let was_running = self.running[child];
            self.halt_if_running::<LOGS>(child, ahead - going, HaltCause::Node(node));
            ahead -= was_running;
            if !going.is_empty() {
                let outcome = self.visit::<LOGS>(child, going).inverted_if(is_fallback, going);
                running |= outcome.running;
                going = outcome.success;
            }
            if (going | ahead).is_empty() {
                break;
            }
        }
        self.end_visit(node, rows, Outcome { success: going, running }.inverted_if(is_fallback, rows))
    }

    /// Ticks a decorator that at most changes its child's result.
    #[inline(never)]
    pub(super) fn pass_through<const LOGS: bool>(
        &mut self,
        node: usize,
        rows: Rows,
        passing: Passing,
    ) -> Outcome {
        let outcome = self.visit::<LOGS>(node + 1, rows);
        let outcome = match passing {
            Passing::Force { is_success } => {
                Outcome { success: Rows::NONE, ..outcome }.inverted_if(is_success, rows)
            }
            _ => outcome.inverted_if(passing == Passing::Invert, rows),
        };
        self.end_visit(node, rows, outcome)
    }
}
