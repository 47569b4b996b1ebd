//! All brains and their agents, as data.

use std::collections::BTreeSet;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{Snapshot, Value, VarValue};

use crate::brain::Mind;

const VERSION: u32 = 1;

/// The engine's [`Snapshot`], and which entity has which brain. Get it from
/// [`Trees::save`](crate::Trees::save), and put it in the game's save with any serde format.
///
/// [`MapEntities`] maps the brains' entities, and all that [`Snapshot::map_entities`] reaches.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "File<Snapshot>")]
pub struct Save {
    pub(crate) snapshot: Snapshot,
    pub(crate) brains: Vec<(SavedEntity, Mind)>,
}

impl MapEntities for Save {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let mut map = |id| Entity::try_from_bits(id).map_or(id, |entity| mapper.get_mapped(entity).to_bits());
        for (SavedEntity(entity), mind) in &mut self.brains {
            *entity = Entity::from_bits(map(entity.to_bits()));
            mind.map_entities(self.snapshot.trees(), &mut map);
        }
        self.snapshot.map_entities(map);
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Save")]
struct File<S> {
    version: u32,
    /// As RON, since not every format has infinities and 64-bit numbers.
    brains: String,
    /// Of `brains`. The snapshot has its own.
    hash: String,
    snapshot: S,
}

fn hash_of(brains: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(brains.as_bytes()))
}

impl Serialize for Save {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let brains = ron::to_string(&self.brains).map_err(serde::ser::Error::custom)?;
        File { version: VERSION, hash: hash_of(&brains), brains, snapshot: &self.snapshot }
            .serialize(serializer)
    }
}

impl TryFrom<File<Snapshot>> for Save {
    type Error = String;

    fn try_from(File { version, brains, hash, snapshot }: File<Snapshot>) -> Result<Self, String> {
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
        let brains: Vec<(SavedEntity, Mind)> =
            ron::from_str(&brains).map_err(|cause| format!("the saved brains are damaged: {cause}"))?;
        let mut agents = BTreeSet::new();
        match brains.iter().filter_map(|(_, mind)| mind.agent).find(|&agent| !agents.insert(agent)) {
            Some(agent) => Err(format!("the saved brains are damaged: two of them have {agent}")),
            None => Ok(Self { snapshot, brains }),
        }
    }
}

/// An entity for a task's state, which must have a default: this one's is `Entity::PLACEHOLDER`. It is mapped with
/// the [`Save`], as a plain `Entity` in a state is.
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
