//! Which agents share vars and claims.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};

use sortie_language::check::Contents;

use super::{Claims, Mail, Row, SharedVars, Ties, VarKey};
use crate::{AgentId, GroupId};

/// The number of turns. Agents of one group cannot tick at once, so each page holds agents of one **turn**: the first
/// member of each group, or the second, and so on. Turns wrap around after this many, which bounds the number of
/// pages.
pub(crate) const TURNS: usize = 8;
/// The most members that are counted to find a turn, so that a change of tree stays cheap in a huge group. All later
/// members get the first turn, which costs only speed.
const MOST_COUNTED: usize = 16 * TURNS;

/// A group's index in [`Groups`]. The default is the common group's index.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct GroupSlot(u32);

#[derive(Clone, Default)]
pub(crate) struct Group {
    pub(crate) id: GroupId,
    /// The group's agents. This is empty for the common group, which keeps only a count.
    pub(crate) members: BTreeSet<AgentId>,
    pub(crate) shared: SharedVars,
    pub(crate) latest: Queued,
    /// Present once the group has been large, and a member has sent to its mates.
    pub(crate) mail: Option<Box<Mail>>,
}

/// Where a group's latest member waits for its tick. See `engine::waves`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Queued {
    /// The other fields are stale unless this equals the [current round](Groups::round).
    pub(crate) round: u64,
    pub(crate) wave: u8,
    pub(crate) affects_others: bool,
}

#[derive(Clone)]
pub(crate) struct Groups {
    all: Vec<Group>,
    slots: BTreeMap<GroupId, GroupSlot>,
    free: Vec<GroupSlot>,
    /// How many agents are in the common group.
    common_members: usize,
    /// The shared vars that no tree in use declares, each with the initial value that it last had, if that is known.
    pub(crate) dormant: BTreeMap<VarKey, Option<Contents>>,
    pub(crate) claims: Claims,
    pub(crate) ties: Ties,
    /// The groups whose mail is not empty.
    pub(crate) with_mail: Vec<GroupId>,
    /// How many more agents are ticked before all mail is delivered, so that ticks no longer have to look for any.
    pub(crate) ticks_until_delivery: usize,
    /// Counts the runs of the waves, from 1.
    pub(crate) round: u64,
}

impl Default for Groups {
    fn default() -> Self {
        let (all, slots) = (vec![Group::default()], [Default::default()].into());
        Self {
            all,
            slots,
            free: Vec::new(),
            common_members: 0,
            dormant: BTreeMap::new(),
            claims: Claims::default(),
            ties: Ties::default(),
            with_mail: Vec::new(),
            ticks_until_delivery: 0,
            round: 1,
        }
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

/// Gives a walk access to its agents' groups. No two of the walk's rows are in the same group.
pub(crate) struct Membership<'t> {
    /// One for each row of the page, or just one if a single row is ticked.
    pub(crate) agents: &'t [AgentId],
    pub(crate) groups: &'t mut Groups,
}

impl Membership<'_> {
    #[inline]
    pub(crate) fn agent(&self, row: Row) -> AgentId {
        // The length is 64 or 1, so this is the row's index or 0.
        self.agents[row.index() & (self.agents.len() - 1)]
    }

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

    /// Each group's shared vars, with the number of its agents.
    pub(crate) fn shared_mut(&mut self) -> impl Iterator<Item = (&mut SharedVars, usize)> {
        let common = self.common_members;
        let agents = move |group: &Group| if group.members.is_empty() { common } else { group.members.len() };
        self.all
            .iter_mut()
            .map(move |group| (agents(group), group))
            .map(|(agents, group)| (&mut group.shared, agents))
    }

    pub(crate) fn size(&self, group: GroupSlot) -> usize {
        if group == GroupSlot::default() { self.common_members } else { self[group].members.len() }
    }

    #[inline]
    pub(crate) fn has_mail(&self) -> bool {
        !self.with_mail.is_empty()
    }

    /// Adds `agent`, which is in no group.
    pub(crate) fn join(&mut self, agent: AgentId, group: GroupSlot) {
        self[group].mail.iter_mut().for_each(|mail| mail.skip(agent));
        if group == GroupSlot::default() {
            self.common_members += 1;
        } else {
            self[group].members.insert(agent);
        }
    }

    /// Returns the [turn](TURNS) of a member of `group`. A member that has just joined comes after all others.
    pub(crate) fn turn(&self, agent: AgentId, group: GroupSlot, has_just_joined: bool) -> usize {
        let members = &self[group].members;
        let earlier = if has_just_joined {
            members.len().saturating_sub(1)
        } else {
            members.range(..agent).take(MOST_COUNTED).count()
        };
        earlier % TURNS
    }

    /// Removes `agent` from `group`. A group's shared vars are dropped when its last agent leaves.
    pub(crate) fn leave(&mut self, agent: AgentId, group: GroupSlot) {
        if group == GroupSlot::default() {
            self.common_members -= 1;
            if self.common_members == 0 {
                self[group].shared = SharedVars::default();
            }
        } else if self[group].members.remove(&agent) && self[group].members.is_empty() {
            let Group { id, .. } = std::mem::take(&mut self[group]);
            self.slots.remove(&id);
            self.with_mail.retain(|&other| other != id);
            self.free.push(group);
        }
    }

    /// Drops the free slots, and returns a map from each old slot to its new slot.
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
        self.ties.shrink();
        move |slot| moved[slot.0 as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn member_keeps_the_turn_that_it_got_when_it_joined() {
        let mut groups = Groups::default();
        let group = groups.find_or_add(GroupId::new(1));
        for index in 0..20 {
            let agent = AgentId { index, generation: 0 };
            groups.join(agent, group);
            let turns = [true, false].map(|has_just_joined| groups.turn(agent, group, has_just_joined));
            assert_eq!(turns, [index as usize % TURNS; 2]);
        }
    }
}
