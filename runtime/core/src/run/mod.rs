//! Compiled trees, the agents' state, and the executor.
//!
//! Agents of one tree live in pages of 64. Which of them a node concerns is one machine word, so
//! a composite handles a whole page in a few bit operations, and a leaf runs in a loop of its own.
//! A single agent is a set of one, with a short cut through the top nodes that only pass control on.

mod batch;
mod built;
mod compile;
mod executor;
mod jumps;
mod loners;
mod memory;
mod page;
mod program;
mod rows;
mod stream;
mod table;

pub(crate) use batch::{Backdrop, Batch, Belongings, Lent};
pub(crate) use built::{BuiltLeaf, Column, Outcome};
pub(crate) use memory::{Memory, Tally};
pub(crate) use page::{Leftover, Page, Work};
pub(crate) use program::{Op, Program};
pub(crate) use rows::{PAGE_ROWS, Row, Rows};
pub(crate) use stream::Stream;
pub(crate) use table::Table;

/// Seconds by which a sum of steps may fall short and still count.
const TIME_SLACK: f64 = 1e-5;

#[inline]
pub(crate) fn has_passed(now: f64, since: f64, seconds: f64) -> bool {
    now - since >= seconds - TIME_SLACK
}

/// A host's `dt`; time never runs backwards or becomes NaN.
#[inline]
pub(crate) fn sound_dt(dt: f64) -> f64 {
    if (0.0..=f64::from(f32::MAX)).contains(&dt) { dt } else { 0.0 }
}
