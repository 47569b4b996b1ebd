//! Who holds the slots of each key.

use std::collections::{BTreeMap, HashMap};
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::{AgentId, GroupId, Value};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ClaimKey {
    /// `None` for one that spans groups.
    group: Option<GroupId>,
    value: Value,
}

impl ClaimKey {
    /// Numbers that compare equal in an expression are one key.
    pub(crate) fn new(group: Option<GroupId>, value: Value) -> Self {
        let plain = |number: f64| if number.is_nan() { 0.0 } else { number + 0.0 };
        let value = match value {
            Value::Number(number) if number.fract() == 0.0 => Value::Number(plain(number)),
            Value::Number(number) => Value::Number(plain((number as f32).into())),
            Value::Vector(parts) => Value::Vector(parts.map(|part| plain(part.into()) as f32)),
            other => other,
        };
        Self { group, value }
    }
}

/// Also for a key that comes from a file, and so may not be as `new` makes it.
impl PartialEq for ClaimKey {
    fn eq(&self, other: &Self) -> bool {
        self.group == other.group && Self::new(None, self.value).value == Self::new(None, other.value).value
    }
}

impl Eq for ClaimKey {}

impl Hash for ClaimKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.group.hash(state);
        Self::new(None, self.value).value.hash_bits(state);
    }
}

/// The hash map is never iterated, so its order touches no decision.
#[derive(Default)]
pub(crate) struct Claims {
    /// How many agents hold each key.
    holders: HashMap<ClaimKey, u32>,
    /// An agent's key comes once for each node that holds it.
    held: BTreeMap<AgentId, Vec<ClaimKey>>,
}

impl Claims {
    pub(crate) fn holders(&self, key: ClaimKey) -> u32 {
        self.holders.get(&key).copied().unwrap_or(0)
    }

    /// False if all the key's `slots` are held by others. An agent's claims on one key share a slot.
    pub(crate) fn take(&mut self, agent: AgentId, key: ClaimKey, slots: u32) -> bool {
        let has_room = self.holders(key) < slots;
        let held = self.held.entry(agent).or_default();
        if !held.contains(&key) {
            if !has_room {
                return false;
            }
            *self.holders.entry(key).or_default() += 1;
        }
        held.push(key);
        true
    }

    pub(crate) fn give_back(&mut self, agent: AgentId, key: ClaimKey) {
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

    /// Gives back all that `agent` holds.
    pub(crate) fn forget(&mut self, agent: AgentId) {
        while let Some(&key) = self.held.get(&agent).and_then(|held| held.last()) {
            self.give_back(agent, key);
        }
        self.held.remove(&agent);
    }
}
