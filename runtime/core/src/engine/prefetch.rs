//! Loads pages into the cache before they are ticked.
//!
//! A large crowd outgrows the caches, and a walk would wait for one column after another. A page leads to its lists, and
//! those to its columns. Most games tick their agents in about the order of spawning, so each of the three levels is
//! asked for one page earlier than the level that it leads to.

use sortie_language::columns::prefetch;

use super::Roster;
use crate::Host;

/// So few pages stay in the caches, and prefetching would only slow them.
const MAX_CACHED_PAGES: usize = 8;

impl<H: Host> Roster<H> {
    /// Starts to load the page at `index`, which is about to be ticked, and those that are likely to follow.
    #[inline(never)]
    pub(super) fn prefetch(&self, index: usize) {
        if self.pages.len() > MAX_CACHED_PAGES {
            let page = |ahead: usize| self.pages.get(index + ahead).into_iter().map(Box::as_ref);
            page(2).for_each(prefetch);
            page(1).for_each(|page| page.memory.prefetch_lists());
            page(0).for_each(|page| page.memory.prefetch_columns());
        }
    }
}
