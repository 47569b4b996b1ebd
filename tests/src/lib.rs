//! What the tests that cross crates and the benchmarks share.

pub mod flight;
pub mod heap;
