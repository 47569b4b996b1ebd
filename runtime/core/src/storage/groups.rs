//! Which agents share vars and claims.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};

use super::{Claims, SharedVars};
use crate::{AgentId, GroupId};

/// Agents of one group cannot tick at once, so pages hold those of one **turn**: the first member of each
/// group, or the second, and so on. Later members start again at the first, which bounds the pages in use.
pub(crate) const TURNS: usize = 8;

/// Where a group is kept. The default is the common group's.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct GroupSlot(u32);

#[derive(Clone, Default)]
pub(crate) struct Group {
    pub(crate) id: GroupId,
    /// The common group keeps no list.
    pub(crate) members: BTreeSet<AgentId>,
    pub(crate) shared: SharedVars,
    pub(crate) latest: Queued,
}

/// Where a group's latest member waits for its tick. See `engine::waves`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Queued {
    /// It means nothing unless this is the [present one](Groups::round).
    pub(crate) round: u64,
    pub(crate) wave: u8,
    pub(crate) affects_others: bool,
}

#[derive(Clone)]
pub(crate) struct Groups {
    all: Vec<Group>,
    slots: BTreeMap<GroupId, GroupSlot>,
    free: Vec<GroupSlot>,
    pub(crate) claims: Claims,
    /// Counts the runs of the waves, from 1.
    pub(crate) round: u64,
}

impl Default for Groups {
    fn default() -> Self {
        let (all, slots) = (vec![Group::default()], [Default::default()].into());
        Self { all, slots, free: Vec::new(), claims: Claims::default(), round: 1 }
    }
}

impl Index<GroupSlot> for Groups {
    type Output = Group;

    #[inline]
    fn index(&self, slot: GroupSlot) -> &Group {
        &self.all[slot.0 as usize]
    }
}

impl IndexMut<GroupSlot> for Groups {
    #[inline]
    fn index_mut(&mut self, slot: GroupSlot) -> &mut Group {
        &mut self.all[slot.0 as usize]
    }
}

/// What the rows of a walk can reach of other agents. No two of the rows are in one group.
pub(crate) struct Membership<'t> {
    /// One for each row of the page, or just one if a single row is ticked.
    pub(crate) agents: &'t [AgentId],
    pub(crate) groups: &'t mut Groups,
}

impl Membership<'_> {
    pub(crate) fn reborrow(&mut self) -> Membership<'_> {
        Membership { agents: self.agents, groups: self.groups }
    }
}

impl Groups {
    pub(crate) fn find(&self, id: GroupId) -> Option<GroupSlot> {
        self.slots.get(&id).copied()
    }

    pub(crate) fn find_or_add(&mut self, id: GroupId) -> GroupSlot {
        *self.slots.entry(id).or_insert_with(|| {
            let slot = self.free.pop().unwrap_or(GroupSlot(self.all.len() as u32));
            self.all.resize_with(self.all.len().max(slot.0 as usize + 1), Group::default);
            self.all[slot.0 as usize].id = id;
            slot
        })
    }

    /// In order of id.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Group> {
        self.slots.values().map(|&slot| &self[slot])
    }

    pub(crate) fn shared_mut(&mut self) -> impl Iterator<Item = &mut SharedVars> {
        self.all.iter_mut().map(|group| &mut group.shared)
    }

    /// Adds `agent`, unless it is a member already, and returns its [turn](TURNS).
    pub(crate) fn join(&mut self, agent: AgentId, group: GroupSlot) -> usize {
        if group == GroupSlot::default() {
            return 0;
        }
        let members = &mut self[group].members;
        let earlier = if members.insert(agent) {
            members.len() - 1
        } else {
            members.range(..agent).take(TURNS).count()
        };
        earlier % TURNS
    }

    /// A group's shared vars end when its last agent leaves, but for those of the common group.
    pub(crate) fn leave(&mut self, agent: AgentId, group: GroupSlot) {
        if self[group].members.remove(&agent) && self[group].members.is_empty() {
            let Group { id, .. } = std::mem::take(&mut self[group]);
            self.slots.remove(&id);
            self.free.push(group);
        }
    }

    /// Drops the free slots, and returns where each other is now.
    pub(crate) fn compact(&mut self) -> impl Fn(GroupSlot) -> GroupSlot + use<> {
        let mut old = std::mem::replace(&mut self.all, Vec::with_capacity(self.slots.len()));
        let mut moved = vec![GroupSlot::default(); old.len()];
        for GroupSlot(index) in self.slots.values_mut() {
            let before = std::mem::replace(index, self.all.len() as u32) as usize;
            moved[before] = GroupSlot(*index);
            self.all.push(std::mem::take(&mut old[before]));
        }
        self.free = Vec::new();
        self.claims.shrink();
        move |slot| moved[slot.0 as usize]
    }
}
