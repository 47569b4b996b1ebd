//! A node of a saved tree that no longer fits the game's nodes.

use crate::Host;
use crate::run::{Concurrency, Control, Outcome, Visit, Walk};
use crate::storage::Saved;

/// Holds the node's place and state until a restore has moved them to the current tree.
pub(super) struct StandIn;

impl<H: Host> Control<H> for StandIn {
    const CONCURRENCY: Concurrency = Concurrency::Concurrent;

    type State = Saved;
    type ChildState = Saved;

    fn remembers(&self) -> bool {
        true
    }

    /// Fails. A stand-in is ticked only as the clean-up of a `Finally` that the restore halts.
    fn tick(&self, _: &mut Walk<H>, _: Visit<Saved, Saved>) -> Outcome {
        Outcome::default()
    }
}
