//! Who holds the slots of each key.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use sortie_language::expression::canonical;

use super::{BuiltInState, OldState};
use crate::{AgentId, GroupId, Value};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "SavedKey")]
pub(crate) struct ClaimKey {
    /// `None` for a key that spans groups.
    group: Option<GroupId>,
    value: Value,
}

impl ClaimKey {
    /// Numbers that compare equal in an expression are one key.
    #[inline]
    pub(crate) fn new(group: Option<GroupId>, value: Value) -> Self {
        // A NaN comes only from an old save. A key must equal itself, and -0 must hash as 0.
        let plain = |number: f64| if number.is_nan() { 0.0 } else { number + 0.0 };
        let value = match value {
            Value::Number(number) => Value::Number(plain(canonical(number))),
            Value::Vector(parts) => Value::Vector(parts.map(|part| plain(part.into()) as f32)),
            other => other,
        };
        Self { group, value }
    }
}

/// A key from a save, which `ClaimKey::new` has yet to normalise.
#[derive(Deserialize)]
struct SavedKey {
    group: Option<GroupId>,
    value: Value,
}

impl From<SavedKey> for ClaimKey {
    fn from(SavedKey { group, value }: SavedKey) -> Self {
        Self::new(group, value)
    }
}

/// The state of a `Claim`: its key, while that is held. A restore finds the claims by this type.
impl BuiltInState for Option<ClaimKey> {
    fn from_old(old: &OldState) -> Option<Self> {
        ron::from_str(old.text.as_deref()?).ok()
    }
}

impl Eq for ClaimKey {}

impl Hash for ClaimKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.group.hash(state);
        self.value.hash_bits(state);
    }
}

/// All claims. The hash maps' order never affects a decision.
#[derive(Clone, Default)]
pub(crate) struct Claims {
    /// How many agents hold each key.
    holders: FxHashMap<ClaimKey, u32>,
    /// The keys that each agent holds. A key appears once for each node that holds it.
    held: FxHashMap<AgentId, Vec<ClaimKey>>,
    /// Keys under which an agent has queued a command. Each has an extra entry in `held`, until the game takes the
    /// commands.
    pinned: FxHashSet<(AgentId, ClaimKey)>,
    /// Whether any agent has ever held a key of a group that it was not in.
    has_had_foreign_claims: bool,
}

impl Claims {
    pub(crate) fn holders(&self, key: ClaimKey) -> u32 {
        self.holders.get(&key).copied().unwrap_or(0)
    }

    /// Returns how many agents hold `key`, not counting `agent`.
    pub(crate) fn other_holders(&self, agent: AgentId, key: ClaimKey) -> u32 {
        match self.holders(key) {
            0 => 0,
            all => all - u32::from(self.holds(agent, &key)),
        }
    }

    /// Whether `agent` can claim `key`: other agents do not hold all its `slots`, or the agent has one already.
    #[inline]
    pub(crate) fn admits(&self, agent: AgentId, key: &ClaimKey, slots: u32) -> bool {
        self.holders.get(key).copied().unwrap_or(0) < slots || self.holds(agent, key)
    }

    #[inline]
    fn holds(&self, agent: AgentId, key: &ClaimKey) -> bool {
        self.held.get(&agent).is_some_and(|held| held.contains(key))
    }

    /// Claims `key` for `agent`, and returns true, if the key [admits](Self::admits) it. An agent's claims on one key
    /// share a slot.
    pub(crate) fn take(&mut self, agent: AgentId, key: ClaimKey, slots: u32) -> bool {
        if !self.admits(agent, &key, slots) {
            return false;
        }
        let held = self.held.entry(agent).or_default();
        if !held.contains(&key) {
            *self.holders.entry(key).or_default() += 1;
        }
        held.push(key);
        true
    }

    pub(crate) fn release(&mut self, agent: AgentId, key: ClaimKey) {
        let Some(held) = self.held.get_mut(&agent) else { return };
        let Some(index) = held.iter().position(|&other| other == key) else { return };
        held.swap_remove(index);
        if !held.contains(&key) {
            match self.holders(key) {
                ..=1 => self.holders.remove(&key),
                holders => self.holders.insert(key, holders - 1),
            };
        }
    }

    /// Makes `key`, which `agent` holds, a key of `group`. A key that spans groups stays as it is.
    pub(crate) fn move_to_group(&mut self, agent: AgentId, key: &mut ClaimKey, group: GroupId) {
        self.release(agent, *key);
        key.group = key.group.and(Some(group));
        self.take(agent, *key, u32::MAX);
    }

    /// Records that `agent` is now in `group`, where it may still hold keys of its old group.
    pub(crate) fn note_group(&mut self, agent: AgentId, group: GroupId) {
        self.has_had_foreign_claims |= self.holds_outside(agent, group);
    }

    /// Whether `agent` holds a key of another group than its own.
    #[inline]
    pub(crate) fn has_foreign_claim(&self, agent: AgentId, group: GroupId) -> bool {
        self.has_had_foreign_claims && self.holds_outside(agent, group)
    }

    fn holds_outside(&self, agent: AgentId, group: GroupId) -> bool {
        self.held.get(&agent).into_iter().flatten().any(|key| key.group.is_some_and(|own| own != group))
    }

    pub(super) fn shrink(&mut self) {
        self.holders.shrink_to(2 * self.holders.len());
        self.held.shrink_to(2 * self.held.len());
        self.pinned.shrink_to(2 * self.pinned.len());
    }

    /// Keeps `agent` holding `key` until [`unpin_all`](Self::unpin_all), even if its nodes release the key.
    pub(crate) fn pin(&mut self, agent: AgentId, key: ClaimKey) {
        if self.pinned.insert((agent, key)) {
            self.take(agent, key, u32::MAX);
        }
    }

    /// Releases the pinned keys. `is_gone` says whether an agent has been removed since.
    #[inline]
    pub(crate) fn unpin_all(&mut self, is_gone: impl Fn(AgentId) -> bool) {
        if self.pinned.is_empty() {
            return;
        }
        let mut pinned = std::mem::take(&mut self.pinned);
        for (agent, key) in pinned.drain() {
            self.release(agent, key);
            if is_gone(agent) && self.held.get(&agent).is_some_and(Vec::is_empty) {
                self.held.remove(&agent);
            }
        }
        self.pinned = pinned;
    }

    /// Releases all the keys of `agent`, except its pinned keys.
    pub(crate) fn release_all(&mut self, agent: AgentId) {
        let mut pinned = Vec::new();
        while let Some(&key) = self.held.get(&agent).and_then(|held| held.last()) {
            self.release(agent, key);
            if self.pinned.contains(&(agent, key)) && !pinned.contains(&key) {
                pinned.push(key);
            }
        }
        self.held.remove(&agent);
        for key in pinned {
            self.take(agent, key, u32::MAX);
        }
    }
}
