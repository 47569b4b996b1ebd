//! Compiled trees, and the two walks that tick them. docs/architecture.md has the diagrams.
//!
//! Agents of one [`Program`] live in [`Page`]s of 64, as rows. Each node has a word in each page, with a bit
//! for each row in which it is running. The **page walk** goes down the tree once with the set of rows
//! that reach each node, so a composite is a few bit operations and a leaf is one loop. The **lone walk**
//! ticks one row, and jumps over the nodes that only pass control on.

mod contexts;
mod control;
mod cursors;
mod events;
mod frozen;
mod jumps;
mod leaves;
mod log;
mod memory;
mod meter;
mod outcome;
mod page;
mod pending;
mod program;
mod rare_flags;
mod tail;
mod walk;

pub(crate) use contexts::{Contexts, TickInput};
pub(crate) use control::{Concurrency, Control, EventRole, Gate, Reloading, Route, Shortcut, Visit};
pub(crate) use events::Listeners;
pub(crate) use frozen::FrozenPage;
pub(crate) use jumps::{Jumps, link_jumps};
pub(crate) use log::{Log, PolledFact};
pub(crate) use memory::{Memory, TOO_MANY_RUNNING};
pub(crate) use meter::{Meter, most_work};
pub(crate) use outcome::Outcome;
pub(crate) use page::{Page, Work};
pub(crate) use pending::PendingHalts;
pub(crate) use program::{Layout, Needs, Node, Op, Passing, Preemption, Program, Scope, ScopeVar, siblings};
pub(crate) use rare_flags::{Flag, RareFlags};
pub(crate) use walk::Walk;
