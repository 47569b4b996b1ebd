//! Columns of values for a page of up to 64 agents, one row each, so that an expression can be evaluated for all of
//! them at once.

mod items;
mod prefetch;
mod rows;
mod slices;
mod values;

pub use items::{ItemBuffer, Items, ListBuffer};
pub use prefetch::prefetch;
pub use rows::{PAGE_ROWS, Row, Rows, RowsIter};
pub(crate) use slices::Plain;
pub use slices::{ValueSlice, ValueSliceMut};
pub use values::{Cells, Entities, Symbols, ValueColumn};

/// A number for each row.
pub type Numbers = [f64; PAGE_ROWS];
