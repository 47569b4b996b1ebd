//! Assigns each agent to a page and a row.
//!
//! All agents in a page run one program. If the program affects its group, they also have the same [turn](TURNS),
//! because two members of one group cannot tick in one walk. Empty pages are reused, and `compaction` merges sparse
//! ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Address, Ids};
use crate::run::{Page, Program};
use crate::storage::{Carried, GroupSlot, Groups, PAGE_ROWS, Row, Rows, TURNS};
use crate::{AgentId, GroupId, Host, TreeCall};

/// The program of one tree call, and the pages that hold its agents.
pub(crate) struct ProgramPages<H: Host> {
    pub(crate) program: Arc<Program<H>>,
    pub(crate) pages: BTreeSet<usize>,
    /// The pages that have a free row, as `(turn, page)`.
    pub(super) with_room: BTreeSet<(usize, usize)>,
    /// The number of agents in each turn.
    agents: [usize; TURNS],
}

impl<H: Host> ProgramPages<H> {
    pub(super) fn new(program: &Arc<Program<H>>) -> Self {
        Self {
            program: Arc::clone(program),
            pages: BTreeSet::new(),
            with_room: BTreeSet::new(),
            agents: [0; TURNS],
        }
    }
}

impl<H: Host> Clone for ProgramPages<H> {
    fn clone(&self) -> Self {
        let Self { program, pages, with_room, agents } = self;
        Self {
            program: Arc::clone(program),
            pages: pages.clone(),
            with_room: with_room.clone(),
            agents: *agents,
        }
    }
}

/// All agents, with their pages and groups. In a checkpoint, `P` is a frozen page.
pub(crate) struct Roster<H: Host, P = Page<H>> {
    pub(crate) ids: Ids,
    pub(crate) groups: Groups,
    pub(crate) by_call: BTreeMap<TreeCall, ProgramPages<H>>,
    /// The whole call of each agent that overrides vars. Its program's call has no values for those.
    pub(crate) own_calls: FxHashMap<AgentId, Arc<TreeCall>>,
    /// Pages are boxed because they are large, and a `Vec` has spare capacity.
    pub(crate) pages: Vec<Box<P>>,
    /// Pages that no program uses.
    spare_pages: Vec<usize>,
    /// The fewest pages that could hold all agents.
    pub(super) pages_needed: usize,
    /// Whether any agent has ever had a tree that sends to its mates.
    pub(super) has_senders: bool,
    /// A buffer for the members of a group, kept empty to reuse its memory.
    pub(super) members: Vec<AgentId>,
}

impl<H: Host> Default for Roster<H> {
    fn default() -> Self {
        Self {
            ids: Ids::default(),
            groups: Groups::default(),
            by_call: BTreeMap::new(),
            own_calls: FxHashMap::default(),
            pages: Vec::new(),
            spare_pages: Vec::new(),
            pages_needed: 0,
            has_senders: false,
            members: Vec::new(),
        }
    }
}

impl<H: Host, P> Roster<H, P> {
    /// Copies the roster, converting each page with `copy`.
    pub(crate) fn map<Q>(&self, copy: impl Fn(&P) -> Q) -> Roster<H, Q> {
        Roster {
            ids: self.ids.clone(),
            groups: self.groups.clone(),
            by_call: self.by_call.clone(),
            own_calls: self.own_calls.clone(),
            pages: self.pages.iter().map(|page| Box::new(copy(page))).collect(),
            spare_pages: self.spare_pages.clone(),
            pages_needed: self.pages_needed,
            has_senders: self.has_senders,
            members: Vec::new(),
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

    pub(crate) fn group(&self, id: AgentId) -> Option<GroupSlot> {
        self.find(id).map(|(page, row)| page.data.group(row))
    }

    /// The programs that have agents.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &Arc<Program<H>>> {
        self.by_call.values().filter(|entry| !entry.pages.is_empty()).map(|entry| &entry.program)
    }

    /// Puts a new agent in its group, and in a fresh row of `program`.
    pub(crate) fn add(
        &mut self,
        id: AgentId,
        program: &Arc<Program<H>>,
        carried: Carried,
    ) -> (&mut Page<H>, Row) {
        self.groups.join(id, carried.group);
        self.place(id, program, carried, true)
    }

    /// Gives an agent a fresh row in a page of `program`. The agent must have joined its group already.
    pub(super) fn place(
        &mut self,
        id: AgentId,
        program: &Arc<Program<H>>,
        carried: Carried,
        has_just_joined: bool,
    ) -> (&mut Page<H>, Row) {
        self.wake_shared_vars(program, &mut |_, _| ());
        let turn = self.groups.turn(id, carried.group, has_just_joined);
        let page = self.page_with_room(program, turn);
        let row = self.pages[page].add(carried).expect("the page has room");
        self.note_arrival(id, Address::new(page, row));
        (&mut self.pages[page], row)
    }

    /// Frees a row, with no halts. The agent stays in its group.
    pub(crate) fn vacate(&mut self, address: Address) -> Carried {
        let carried = self.pages[address.page()].remove(address.row());
        self.note_departure(address.page());
        carried
    }

    /// Moves the agent to `group`, and to a page of its turn there.
    pub(super) fn set_group(&mut self, id: AgentId, address: Address, group: GroupId) {
        let page = &mut self.pages[address.page()];
        if self.groups[page.data.group(address.row())].id == group {
            return;
        }
        self.groups.leave(id, page.data.group(address.row()));
        self.groups.claims.note_group(id, group);
        let group = self.groups.find_or_add(group);
        page.data.set_group(address.row(), group);
        self.groups.join(id, group);
        let (turn, program) = (self.groups.turn(id, group, true), Arc::clone(&page.program));
        if program.needs.group && turn != page.turn {
            let to = self.page_with_room(&program, turn);
            self.move_to(id, address, to);
        }
    }

    /// Moves an agent to another page of its program, which has room.
    pub(super) fn move_to(&mut self, id: AgentId, from: Address, to: usize) {
        let [source, target] = self.pages.get_disjoint_mut([from.page(), to]).expect("it is another page");
        let row = target.take_row(source, from.row()).expect("the page has room");
        self.note_arrival(id, Address::new(to, row));
        self.note_departure(from.page());
    }

    fn page_with_room(&mut self, program: &Arc<Program<H>>, turn: usize) -> usize {
        let turn = if program.needs.group { turn } else { 0 };
        self.has_senders |= program.needs.mates;
        if !self.by_call.contains_key(program.call()) {
            self.by_call.insert(program.call().clone(), ProgramPages::new(program));
        }
        let entry = self.by_call.get_mut(program.call()).expect("it has just been inserted");
        entry.with_room.range((turn, 0)..(turn + 1, 0)).next().map(|&(_, index)| index).unwrap_or_else(|| {
            let index = self.spare_pages.pop().unwrap_or(self.pages.len());
            let page = Box::new(Page::new(Arc::clone(program), turn));
            match self.pages.get_mut(index) {
                Some(spare) => *spare = page,
                None => self.pages.push(page),
            }
            entry.pages.insert(index);
            entry.with_room.insert((turn, index));
            index
        })
    }

    fn note_arrival(&mut self, id: AgentId, address: Address) {
        self.ids.set_address(id, address);
        let page = &self.pages[address.page()];
        let entry = self.by_call.get_mut(page.program.call()).expect("a page in use has a program");
        self.pages_needed += usize::from(entry.agents[page.turn].is_multiple_of(PAGE_ROWS));
        entry.agents[page.turn] += 1;
        if page.occupied == Rows::ALL {
            entry.with_room.remove(&(page.turn, address.page()));
        }
    }

    fn note_departure(&mut self, index: usize) {
        let page = &self.pages[index];
        let call = page.program.call();
        let entry = self.by_call.get_mut(call).expect("a page in use has a program");
        entry.agents[page.turn] -= 1;
        self.pages_needed -= usize::from(entry.agents[page.turn].is_multiple_of(PAGE_ROWS));
        entry.with_room.insert((page.turn, index));
        if page.occupied.is_empty() {
            entry.pages.remove(&index);
            entry.with_room.remove(&(page.turn, index));
            self.spare_pages.push(index);
            // A tree stays compiled for its next agent; calls with overrides could pile up without end.
            if entry.pages.is_empty() && call.has_args() {
                self.by_call.remove(call);
            }
            if self.by_call.get(call).is_none_or(|entry| entry.pages.is_empty()) {
                self.retire_shared_vars(&Arc::clone(&page.program));
            }
        }
    }

    /// Drops the empty pages, renumbers the rest, and rebuilds `by_call` from the program that each page has
    /// now.
    pub(crate) fn reindex_pages(&mut self) {
        let mut kept = 0..;
        let indices: Vec<_> =
            self.pages.iter().map(|page| if page.occupied.is_empty() { None } else { kept.next() }).collect();
        for (id, address) in self.ids.placed().collect::<Vec<_>>() {
            self.ids.set_address(
                id,
                Address::new(indices[address.page()].expect("it has an agent"), address.row()),
            );
        }
        self.pages.retain(|page| !page.occupied.is_empty());
        self.pages.shrink_to_fit();
        self.spare_pages = Vec::new();
        self.by_call.retain(|_, entry| entry.pages.is_empty());
        for (index, page) in self.pages.iter().enumerate() {
            let entry = self
                .by_call
                .entry(page.program.call().clone())
                .or_insert_with(|| ProgramPages::new(&page.program));
            entry.pages.insert(index);
            entry.with_room.extend((page.occupied != Rows::ALL).then_some((page.turn, index)));
            entry.agents[page.turn] += page.occupied.len();
        }
        self.pages_needed = self
            .by_call
            .values()
            .flat_map(|entry| entry.agents)
            .map(|agents| agents.div_ceil(PAGE_ROWS))
            .sum();
    }
}
