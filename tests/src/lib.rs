//! Code shared by the cross-crate tests and the benchmarks.

pub mod flight;
pub mod heap;
