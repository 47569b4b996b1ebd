//! Tests of cost that need no clock: allocations, bytes, and the benchmarks' checksums.

mod allocations;
mod battle;
mod colony;
#[path = "../../benches/guard/contenders/mod.rs"]
mod contenders;
mod loading;
mod recording;

use sortie_tests::heap;

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

#[test]
fn every_guard_contender_gives_the_checksum() {
    for (name, new) in contenders::CONTENDERS {
        assert_eq!(contenders::play(&mut *new(1000), 1000).1, "0252cdcf/4b693e71", "{name}");
    }
}
