//! The saved form of all brains and their agents. `saving.rs` creates and restores it.
//!
//! The game chooses the serde format, and not every format can hold infinities and 64-bit integers. So the brains
//! are written as one RON string, with a hash that detects damage.

use std::collections::BTreeSet;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{Snapshot, Value, VarValue};

use crate::brain::BrainData;

const VERSION: u32 = 1;

/// The engine's [`Snapshot`], together with each entity's brain. Get it from [`Trees::save`](crate::Trees::save),
/// and put it in the game's save with any serde format.
///
/// [`MapEntities`] maps the brains' entities, and every entity that [`Snapshot::map_entities`] reaches.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "SaveFile<Snapshot>")]
pub struct Save {
    pub(crate) snapshot: Snapshot,
    pub(crate) brains: Vec<(SavedEntity, BrainData)>,
}

impl MapEntities for Save {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let mut map = |id| Entity::try_from_bits(id).map_or(id, |entity| mapper.get_mapped(entity).to_bits());
        for (SavedEntity(entity), data) in &mut self.brains {
            *entity = Entity::from_bits(map(entity.to_bits()));
            data.map_entities(self.snapshot.trees(), &mut map);
        }
        self.snapshot.map_entities(map);
    }
}

/// The serialised layout of a [`Save`].
#[derive(Serialize, Deserialize)]
#[serde(rename = "Save")]
struct SaveFile<S> {
    version: u32,
    /// The brains, as RON.
    brains: String,
    /// The hash of `brains`. The snapshot has its own checksum.
    hash: String,
    snapshot: S,
}

fn hash_of(brains: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(brains.as_bytes()))
}

impl Serialize for Save {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let brains = ron::to_string(&self.brains).map_err(serde::ser::Error::custom)?;
        SaveFile { version: VERSION, hash: hash_of(&brains), brains, snapshot: &self.snapshot }
            .serialize(serializer)
    }
}

impl TryFrom<SaveFile<Snapshot>> for Save {
    type Error = String;

    fn try_from(SaveFile { version, brains, hash, snapshot }: SaveFile<Snapshot>) -> Result<Self, String> {
        match version {
            0 => return Err("no save of brains has version 0".into()),
            VERSION => {}
            _ => {
                return Err(format!(
                    "version {version} of saved brains is newer than this release of Sortie, which reads up to version {VERSION}"
                ));
            }
        }
        if hash != hash_of(&brains) {
            return Err("the saved brains are damaged: they have been cut short or changed".into());
        }
        let brains: Vec<(SavedEntity, BrainData)> =
            ron::from_str(&brains).map_err(|cause| format!("the saved brains are damaged: {cause}"))?;
        let mut agents = BTreeSet::new();
        match brains.iter().filter_map(|(_, data)| data.agent).find(|&agent| !agents.insert(agent)) {
            Some(agent) => Err(format!("the saved brains are damaged: two of them have {agent}")),
            None => Ok(Self { snapshot, brains }),
        }
    }
}

/// An `Entity` that has a default, `Entity::PLACEHOLDER`, since a task's state must have one. Mapping a [`Save`]
/// maps it, just like a plain `Entity` in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct SavedEntity(pub Entity);

impl Default for SavedEntity {
    fn default() -> Self {
        Self(Entity::PLACEHOLDER)
    }
}

impl From<Value> for SavedEntity {
    fn from(value: Value) -> Self {
        Self(Entity::from_value(value))
    }
}

impl From<SavedEntity> for Value {
    fn from(SavedEntity(entity): SavedEntity) -> Self {
        entity.into()
    }
}
