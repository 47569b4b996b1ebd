//! Asks the processor for a ship's memory before it is needed.
//!
//! A large fleet does not fit in the caches. A ship and its pilot span some twenty cache lines, which the code that
//! reads them would wait for one after another.

/// The size of a cache line on most processors, in bytes.
const CACHE_LINE: usize = 64;
/// A smaller fleet than this stays in the caches, so prefetching would only slow it.
pub(crate) const MIN_BODIES: usize = 512;
/// How many items further on a pass over a list loads.
const DISTANCE: usize = 8;

/// Starts to load the item that a pass over a list will come to a little after `item`.
#[inline(always)]
pub(crate) fn prefetch_after<T>(item: &T) {
    prefetch(std::ptr::from_ref(item).wrapping_add(DISTANCE));
}

/// Starts to load all of the value at `address`. Nothing is read, so any address will do.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE).chain([size_of::<T>() - 1]) {
        branches::prefetch_read_data::<u8, 0>(address.cast::<u8>().wrapping_add(offset));
    }
}
