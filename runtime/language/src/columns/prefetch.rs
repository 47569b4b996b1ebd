//! Asks the processor for memory before it is needed, so that the loads of many cache lines overlap.

/// The size of a cache line on most processors, in bytes.
const CACHE_LINE: usize = 64;
/// The most bytes that are asked for at once. Past that, the processor follows a pass through memory by itself.
const MAX_BYTES: usize = 1536;

/// Starts to load `value` into the cache.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    let (first, bytes) = (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value).min(MAX_BYTES));
    let load = |offset: usize| branches::prefetch_read_data::<u8, 0>(first.wrapping_add(offset));
    (0..bytes).step_by(CACHE_LINE).for_each(load);
    // The value need not begin where a line does.
    load(bytes.saturating_sub(1));
}
