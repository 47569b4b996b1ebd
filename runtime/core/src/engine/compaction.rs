//! Merges sparse pages after agents are removed, because a nearly empty page costs almost as much to tick as a full
//! one.

use super::{Address, Engine, Roster};
use crate::storage::Rows;
use crate::{AgentId, Host};

/// The extra pages that are always allowed, so that a small game never compacts.
const SPARE_PAGES: usize = 2;

impl<H: Host> Engine<H> {
    /// Compacts if a quarter more pages are held than needed. The threshold spreads the cost over the removed agents.
    /// Compacting changes addresses, so this must not be called during a tick.
    #[inline]
    pub(super) fn compact_if_sparse(&mut self) {
        let needed = self.roster.pages_needed;
        if self.roster.pages.len() > needed + needed / 4 + SPARE_PAGES {
            self.roster.compact();
            self.scratch = Default::default();
            self.requests.shrink();
            self.roster.members.shrink_to_fit();
        }
    }
}

impl<H: Host> Roster<H> {
    /// Fills each page from the following pages of the same program and turn. This keeps neighbours together, as the
    /// game is likely to pass them together.
    #[cold]
    fn compact(&mut self) {
        let mut by_page: Vec<Vec<(AgentId, Address)>> = vec![Vec::new(); self.pages.len()];
        self.ids.agents().for_each(|agent| by_page[agent.1.page()].push(agent));
        let sparse: Vec<Vec<(usize, usize)>> =
            self.by_call.values().map(|entry| entry.with_room.iter().copied().collect()).collect();
        for pages in sparse.iter().flat_map(|pages| pages.chunk_by(|a, b| a.0 == b.0)) {
            let mut target = pages[0].1;
            for &(_, source) in &pages[1..] {
                for &(id, address) in &by_page[source] {
                    if self.pages[target].occupied == Rows::ALL {
                        target = source;
                        break;
                    }
                    self.move_to(id, address, target);
                }
            }
        }
        self.reindex_pages();
        self.own_calls.shrink_to(2 * self.own_calls.len());
        let moved = self.groups.compact();
        self.pages.iter_mut().for_each(|page| page.data.move_groups(&moved));
    }
}
