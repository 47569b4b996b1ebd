//! Gives a node the result that a debugger has [forced](crate::tools::Force) on it.

use super::Walk;
use crate::run::{Op, Outcome};
use crate::storage::Rows;
use crate::{HaltCause, Happening, Host, Note, Status};

impl<H: Host> Walk<'_, '_, '_, H> {
    /// Ticks `node` for the rows that have no force on it, and gives the other rows their forced results.
    #[cold]
    pub(super) fn visit_forced(&mut self, node: usize, rows: Rows) -> Outcome {
        let (running, mut forced, mut success) = (self.running[node], Rows::NONE, Rows::NONE);
        for force in self.log.iter().flat_map(|log| &log.forces) {
            if force.node == node && rows.has(force.row) && (!force.is_once || running.has(force.row)) {
                forced |= Rows::only(force.row);
                success |= Rows::only_if(force.row, force.succeeds);
            }
        }
        if !forced.is_empty() {
            self.give_result(node, forced, success);
        }
        let free = rows - forced;
        let mut outcome =
            if free.is_empty() { Outcome::default() } else { self.visit_intercepted::<true>(node, free) };
        outcome.success |= success;
        outcome
    }

    fn give_result(&mut self, node: usize, rows: Rows, success: Rows) {
        let starting = rows - self.running[node];
        if let Op::Task { .. } = self.nodes[node].op {
            // A task pre-empts its siblings even if it ends at once.
            if !starting.is_empty() {
                self.halt_before_start::<true>(node, starting);
            }
            // The task needs its halt to clean up, but the trace shows only its result.
            self.halt_if_running::<false>(node, rows, HaltCause::Node(node));
        } else {
            self.halt_if_running::<true>(node, rows, HaltCause::Node(node));
        }
        self.record::<true>(node, Happening::Start, starting);
        let notes = rows.into_iter().map(|row| (row, Note::from("forced by hand")));
        self.contexts.data.outbox.remarks().notes.borrow_mut().extend(notes);
        self.record::<true>(node, Happening::Result(Status::Success), success);
        self.record::<true>(node, Happening::Result(Status::Failure), rows - success);
        self.log.iter_mut().for_each(|log| log.visited(node, rows, None));
    }
}
