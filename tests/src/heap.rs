//! Counts one thread's use of the heap, on request.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// The heap use of some code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeapUse {
    /// The number of blocks allocated or resized.
    pub allocations: usize,
    /// The bytes allocated, minus the bytes freed.
    pub kept: isize,
    /// The highest value that `kept` reached.
    pub peak: isize,
}

thread_local! {
    static COUNT: Cell<Option<HeapUse>> = const { Cell::new(None) };
}

/// The system's allocator, with counting. Outside [`measure`] it adds only one load, so it is fair to contenders
/// that allocate while they are timed.
pub struct Counting;

fn count(allocations: usize, bytes: isize) {
    if let Some(so_far) = COUNT.get() {
        let kept = so_far.kept + bytes;
        COUNT.set(Some(HeapUse {
            allocations: so_far.allocations + allocations,
            kept,
            peak: so_far.peak.max(kept),
        }));
    }
}

// SAFETY: every call is passed to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(0, -(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(1, size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }
}

/// Runs `work`, and counts what this thread does to the heap meanwhile.
///
/// # Panics
/// Unless [`Counting`] is the global allocator.
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, HeapUse) {
    COUNT.set(Some(HeapUse::default()));
    drop(std::hint::black_box(Box::new(0_u8)));
    assert_eq!(
        COUNT.replace(Some(HeapUse::default())).map(|probe| probe.allocations),
        Some(1),
        "`Counting` is not the allocator"
    );
    let result = work();
    (result, COUNT.take().unwrap_or_default())
}
