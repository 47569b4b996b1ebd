//! One V: a leader and two arms.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Members must be out of order by this many metres before they are sorted again.
const ORDER_TOLERANCE: f32 = 60.0;

/// The order of the members of one V. Members are the ships of a flight, or the flights of a squadron.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Vee<K> {
    pub(super) leader: Option<K>,
    /// The left arm and then the right, each from front to back.
    followers: Vec<K>,
    /// How many of `followers` are in the left arm.
    on_the_left: usize,
    left_is_longer: bool,
    /// Whether members came or went since the last sort.
    changed: bool,
}

impl<K: Copy + Ord> Vee<K> {
    /// Returns each follower with its rank: 1 is next to the leader, and the left arm is negative.
    pub(super) fn ranks(&self) -> impl Iterator<Item = (K, i32)> {
        let (left, right) = self.followers.split_at(self.on_the_left);
        left.iter().zip(1..).map(|(&key, rank)| (key, -rank)).chain(right.iter().copied().zip(1..))
    }

    /// Returns whether every member is on `roster` and has exactly one slot.
    pub(super) fn fits_roster(&self, roster: impl Iterator<Item = K>) -> bool {
        let mut unassigned: std::collections::BTreeSet<K> = roster.collect();
        self.on_the_left <= self.followers.len()
            && self.leader.iter().chain(&self.followers).all(|key| unassigned.remove(key))
    }

    /// Removes the members that have left, and adds those that have joined. If the leader has left, the
    /// foremost follower takes over, and the lower key wins a tie.
    pub(super) fn update_members(
        &mut self,
        roster: impl Iterator<Item = K> + Clone,
        is_present: impl Fn(K) -> bool,
    ) {
        let present = roster.filter(|&key| is_present(key));
        let members = self.leader.iter().chain(&self.followers);
        if members.clone().all(|&key| is_present(key)) && members.count() == present.clone().count() {
            return;
        }
        if !self.leader.is_some_and(&is_present) {
            let successor =
                self.ranks().filter(|&(key, _)| is_present(key)).min_by_key(|&(key, rank)| (rank.abs(), key));
            self.leader = successor.map(|(key, _)| key).or_else(|| present.clone().next());
        }
        let staying = self.ranks().filter(|&(key, _)| is_present(key) && Some(key) != self.leader);
        let balance: i32 = staying.map(|(_, rank)| rank.signum()).sum();
        if balance != 0 {
            self.left_is_longer = balance < 0;
        }
        self.followers.clear();
        self.followers.extend(present.filter(|&key| Some(key) != self.leader));
        self.on_the_left = (self.followers.len() + usize::from(self.left_is_longer)) / 2;
        self.changed = true;
    }

    /// Reassigns the slots if the members changed, or if `unsettled` is set and they are clearly out of
    /// order. `place` returns a member's position in the leader's frame.
    pub(super) fn arrange(&mut self, unsettled: bool, place: impl Fn(K) -> Vec3) {
        if !(std::mem::take(&mut self.changed) || unsettled && self.is_out_of_order(&place)) {
            return;
        }
        self.followers.sort_unstable_by(|&a, &b| place(a).z.total_cmp(&place(b).z).then(a.cmp(&b)));
        let (left, right) = self.followers.split_at_mut(self.on_the_left);
        for arm in [left, right] {
            arm.sort_unstable_by(|&a, &b| place(b).x.total_cmp(&place(a).x).then(a.cmp(&b)));
        }
    }

    fn is_out_of_order(&self, place: impl Fn(K) -> Vec3) -> bool {
        let (left, right) = self.followers.split_at(self.on_the_left);
        let rightmost_of_left = left.iter().map(|&key| place(key).z).fold(f32::NEG_INFINITY, f32::max);
        let overtaken =
            |arm: &[K]| arm.windows(2).any(|pair| place(pair[1]).x > place(pair[0]).x + ORDER_TOLERANCE);
        right.iter().any(|&key| place(key).z + ORDER_TOLERANCE < rightmost_of_left)
            || overtaken(left)
            || overtaken(right)
    }
}
