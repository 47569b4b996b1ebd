//! Tests that cross crates, and the benchmarks.
