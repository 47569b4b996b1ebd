//! Which agents exist, and in which page and row each lives.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::reload::Plan;
use crate::run::{Page, Program};
use crate::storage::{Carried, Groups, PAGE_ROWS, Row, Rows, Stream};
use crate::{AgentId, Host, TreeCall};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Address(u32);

impl Address {
    const NOWHERE: Self = Self(u32::MAX);

    fn new(page: usize, row: Row) -> Self {
        Self((page * PAGE_ROWS + row.index()) as u32)
    }

    #[inline]
    pub(crate) fn page(self) -> usize {
        self.0 as usize / PAGE_ROWS
    }

    #[inline]
    pub(crate) fn row(self) -> Row {
        Row::of(self.0)
    }
}

/// Hands out ids and random streams.
#[derive(Clone, Default)]
pub(crate) struct Ids {
    pub(crate) seed: u64,
    pub(crate) spawned: u64,
    /// By index: the generation of its agent, or of its next one, and where that lives.
    entries: Vec<(u32, Address)>,
    /// The ids that later agents will get, last first.
    pub(crate) free: Vec<AgentId>,
}

impl Ids {
    /// A ids with these ids in use but not yet placed. `None` unless they and the free ones
    /// have each index once.
    pub(crate) fn restored(
        seed: u64,
        spawned: u64,
        live: impl Iterator<Item = AgentId>,
        free: Vec<AgentId>,
    ) -> Option<Self> {
        let mut all: Vec<AgentId> = live.chain(free.iter().copied()).collect();
        all.sort_unstable();
        let entries = all
            .iter()
            .enumerate()
            .map(|(index, id)| (id.index as usize == index).then_some((id.generation, Address::NOWHERE)));
        Some(Self { seed, spawned, entries: entries.collect::<Option<_>>()?, free })
    }

    #[inline]
    pub(crate) fn address(&self, id: AgentId) -> Option<Address> {
        let &(generation, address) = self.entries.get(id.index as usize)?;
        (generation == id.generation && address != Address::NOWHERE).then_some(address)
    }

    /// In order of index.
    pub(crate) fn agents(&self) -> impl Iterator<Item = (AgentId, Address)> {
        let placed = self.entries.iter().enumerate().filter(|(_, entry)| entry.1 != Address::NOWHERE);
        placed.map(|(index, &(generation, address))| (AgentId { index: index as u32, generation }, address))
    }

    /// An id and a stream for a new agent, which is then to be placed.
    pub(crate) fn issue(&mut self) -> (AgentId, Stream) {
        let id = self.free.pop().unwrap_or_else(|| {
            // Doubling would leave up to an entry unused for each agent.
            if self.entries.len() == self.entries.capacity() {
                self.entries.reserve_exact(PAGE_ROWS.max(self.entries.len() / 8));
            }
            self.entries.push((0, Address::NOWHERE));
            AgentId { index: self.entries.len() as u32 - 1, generation: 0 }
        });
        self.spawned = self.spawned.wrapping_add(1);
        (id, Stream::new(self.seed, self.spawned))
    }

    /// Ends the id of an agent that has left its page.
    pub(crate) fn retire(&mut self, id: AgentId) {
        let next = AgentId { generation: id.generation.wrapping_add(1), ..id };
        self.entries[id.index as usize] = (next.generation, Address::NOWHERE);
        self.free.push(next);
    }
}

/// The agents of one tree call.
pub(crate) struct Crowd<H: Host> {
    pub(crate) program: Arc<Program<H>>,
    pub(crate) pages: BTreeSet<usize>,
    /// Those of its pages that have a free row.
    with_room: BTreeSet<usize>,
}

impl<H: Host> Crowd<H> {
    fn new(program: &Arc<Program<H>>) -> Self {
        Self { program: Arc::clone(program), pages: BTreeSet::new(), with_room: BTreeSet::new() }
    }
}

pub(crate) struct Roster<H: Host> {
    pub(crate) ids: Ids,
    pub(crate) groups: Groups,
    pub(crate) crowds: BTreeMap<TreeCall, Crowd<H>>,
    #[expect(clippy::vec_box, reason = "pages are large, and a list has spare capacity")]
    pub(crate) pages: Vec<Box<Page<H>>>,
    /// Pages that no crowd has.
    spare_pages: Vec<usize>,
}

impl<H: Host> Default for Roster<H> {
    fn default() -> Self {
        Self {
            ids: Ids::default(),
            groups: Groups::default(),
            crowds: BTreeMap::new(),
            pages: Vec::new(),
            spare_pages: Vec::new(),
        }
    }
}

impl<H: Host> Roster<H> {
    pub(crate) fn find(&self, id: AgentId) -> Option<(&Page<H>, Row)> {
        let address = self.ids.address(id)?;
        Some((&self.pages[address.page()], address.row()))
    }

    pub(crate) fn find_mut(&mut self, id: AgentId) -> Option<(&mut Page<H>, Row)> {
        let address = self.ids.address(id)?;
        Some((&mut self.pages[address.page()], address.row()))
    }

    /// The programs that have agents.
    pub(crate) fn programs(&self) -> Vec<Arc<Program<H>>> {
        self.crowds
            .values()
            .filter(|crowd| !crowd.pages.is_empty())
            .map(|crowd| Arc::clone(&crowd.program))
            .collect()
    }

    /// Gives `id` a fresh row in a page of `program`.
    pub(crate) fn place(
        &mut self,
        id: AgentId,
        program: &Arc<Program<H>>,
        carried: Carried,
    ) -> (&mut Page<H>, Row) {
        let crowd = self.crowds.entry(program.call().clone()).or_insert_with(|| Crowd::new(program));
        let index = crowd.with_room.first().copied().unwrap_or_else(|| {
            let index = self.spare_pages.pop().unwrap_or(self.pages.len());
            let page = Box::new(Page::new(Arc::clone(program)));
            match self.pages.get_mut(index) {
                Some(spare) => *spare = page,
                None => self.pages.push(page),
            }
            crowd.pages.insert(index);
            crowd.with_room.insert(index);
            index
        });
        let page = &mut self.pages[index];
        let row = page.add(carried).expect("the page has room");
        if page.occupied == Rows::ALL {
            crowd.with_room.remove(&index);
        }
        self.ids.entries[id.index as usize].1 = Address::new(index, row);
        (page, row)
    }

    /// Frees a row, with no halts.
    pub(crate) fn vacate(&mut self, address: Address) -> Carried {
        let (index, page) = (address.page(), &mut self.pages[address.page()]);
        let carried = page.remove(address.row());
        let call = page.program.call();
        let Some(crowd) = self.crowds.get_mut(call) else { return carried };
        crowd.with_room.insert(index);
        if page.occupied.is_empty() {
            crowd.pages.remove(&index);
            crowd.with_room.remove(&index);
            self.spare_pages.push(index);
            // A tree stays compiled for its next agent; calls with overrides could pile up without end.
            if crowd.pages.is_empty() && call.has_args() {
                self.crowds.remove(call);
            }
        }
        carried
    }

    /// Shared vars follow a reload as an agent's own do, but are kept if any tree in use can write them.
    pub(crate) fn follow_shared_vars(&mut self, plans: &[Plan<H>]) {
        let in_use = self.programs();
        let all = in_use.iter().flat_map(|program| &program.bindings.vars.shared);
        let written: BTreeSet<_> = all.filter(|var| var.is_written).map(|var| &var.key).collect();
        for (old, new) in plans.iter().flat_map(Plan::shared_vars) {
            for shared in self.groups.shared.values_mut() {
                let is_kept =
                    |held: &_| new.keeps(held, old) || (written.contains(&new.key) && new.can_hold(held));
                if shared.get(&new.key).is_some_and(|held| !is_kept(&held)) {
                    shared.set(&new.key.0, &new.initial);
                }
            }
        }
    }

    /// Files each crowd under the program that its pages now have, after a restore has changed those.
    pub(crate) fn regroup(&mut self) {
        for (_, mut crowd) in std::mem::take(&mut self.crowds) {
            let Some(&first) = crowd.pages.first() else { continue };
            let program = Arc::clone(&self.pages[first].program);
            let joined = self.crowds.entry(program.call().clone()).or_insert_with(|| Crowd::new(&program));
            joined.pages.append(&mut crowd.pages);
            joined.with_room.append(&mut crowd.with_room);
        }
    }
}
