//! Ends the tick of a row that passes the [work limit](crate::run::meter).
//!
//! Unwinding with a failure would let every fallback and loop above go on. So each node that the row is refused counts
//! as running, which leads straight back to the root. The whole tree is then halted, and fails.

use super::{Interception, Walk};
use crate::run::{Meter, Outcome, Reloading};
use crate::storage::Rows;
use crate::{HaltCause, Happening, Host, Status};

impl<'t, H: Host> Walk<'t, '_, '_, H> {
    #[cold]
    pub(super) fn tick_metered(&mut self, rows: Rows, meter: &'t mut Meter) -> Outcome {
        self.interception = Interception::Meter(meter);
        let outcome = self.tick(0, rows);
        let Interception::Meter(meter) = std::mem::replace(&mut self.interception, Interception::None) else {
            return outcome;
        };
        self.halt(0, meter.exhausted, HaltCause::Node(0));
        for row in meter.exhausted {
            self.contexts.data.raise_fault(row, || {
                format!(
                    "one tick ran more than {} nodes, which is the work limit, so the tree was halted; \
                     look for a loop around a large branch",
                    meter.limit
                )
            });
        }
        self.take_faults(0, meter.exhausted);
        self.record::<true>(0, Happening::Result(Status::Failure), meter.exhausted);
        outcome.failing(meter.exhausted)
    }

    /// Counts a visit of `node`, and returns the rows that may make it.
    pub(super) fn admit(&mut self, node: usize, rows: Rows) -> Rows {
        let Interception::Meter(meter) = &mut self.interception else { return rows };
        let admitted = meter.admit(rows);
        if admitted != rows && self.is_clean_up(node) { rows } else { admitted }
    }

    /// Whether `node` is one of the actions of a `Finally`, which run even past the limit.
    fn is_clean_up(&self, node: usize) -> bool {
        self.program.parent(node).is_some_and(|parent| {
            node > parent + 1 && self.nodes[parent].op.reloading() == Reloading::CleansUp
        })
    }
}
