//! The page walk through sequences and fallbacks, which are the hottest nodes and so are inlined.

use super::Walk;
use crate::run::Outcome;
use crate::storage::Rows;
use crate::{HaltCause, Host};

impl<H: Host> Walk<'_, '_, '_, H> {
    /// Ticks a sequence or a fallback. A marked child is where to resume, after a reload deleted the running child.
    #[inline(always)]
    pub(super) fn sequence<const LOGS: bool>(
        &mut self,
        node: usize,
        rows: Rows,
        starting: Rows,
        is_fallback: bool,
    ) -> Outcome {
        let (mut going, mut waiting, mut running) = (starting, rows - starting, Rows::NONE);
        for child in self.children(node) {
            let flags = &mut self.flags[child];
            let resuming = waiting & (flags.running | flags.marked);
            flags.marked -= resuming;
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
        Outcome { success: going | waiting, running }.inverted_if(is_fallback, rows)
    }

    #[inline(always)]
    pub(super) fn reactive<const LOGS: bool>(
        &mut self,
        node: usize,
        rows: Rows,
        starting: Rows,
        is_fallback: bool,
    ) -> Outcome {
        let (mut going, mut running) = (rows, Rows::NONE);
        // Rows whose running child may still lie ahead.
        let mut ahead = rows - starting;
        for child in self.children(node) {
            let was_running = self.flags[child].running;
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
        Outcome { success: going, running }.inverted_if(is_fallback, rows)
    }
}
