//! The id of one of the game's entities.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The game's own 64-bit id for something in its world. An entity var is read as an `Option<EntityId>`.
///
/// Keep this type in a task's state, and not the bare number: `Snapshot::map_entities` then finds it there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u64);

impl EntityId {
    /// The type's name in serde, by which a snapshot tells entity ids from other numbers.
    #[doc(hidden)]
    pub const SERDE_NAME: &'static str = "SortieEntityId";
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for EntityId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(Self::SERDE_NAME, &self.0)
    }
}

/// Also accepts a bare number from RON, so that a state that was saved with an `Option<u64>` still loads.
impl<'de> Deserialize<'de> for EntityId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(IdVisitor)
        } else {
            deserializer.deserialize_newtype_struct(Self::SERDE_NAME, IdVisitor)
        }
    }
}

struct IdVisitor;

impl<'de> Visitor<'de> for IdVisitor {
    type Value = EntityId;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the id of an entity")
    }

    fn visit_u64<E>(self, id: u64) -> Result<EntityId, E> {
        Ok(EntityId(id))
    }

    /// TOML has only signed numbers.
    fn visit_i64<E: Error>(self, id: i64) -> Result<EntityId, E> {
        u64::try_from(id).map(EntityId).map_err(E::custom)
    }

    /// JSON writes the keys of a map as strings.
    fn visit_str<E: Error>(self, id: &str) -> Result<EntityId, E> {
        id.parse().map(EntityId).map_err(E::custom)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, id: D) -> Result<EntityId, D::Error> {
        u64::deserialize(id).map(EntityId)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<EntityId, A::Error> {
        fields.next_element()?.map(EntityId).ok_or_else(|| A::Error::invalid_length(0, &self))
    }
}
