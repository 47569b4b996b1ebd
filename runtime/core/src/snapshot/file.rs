//! Writes and reads a snapshot in whatever serde format the game uses.
//!
//! From version 2 on, a snapshot has two fields, `version` and `data`. `data` is the Base64 of the state in postcard,
//! followed by its XXH3 hash as 8 little-endian bytes. Writing the fields directly would be lossy: formats differ on
//! infinities, on the last digit of a float and on 64-bit numbers, but all of them can hold a string.

use std::fmt;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::de::{DeserializeOwned, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::{Snapshot, State, first_version, second_version};

const VERSION: u32 = 3;

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(error) = &self.0.state().error {
            return Err(serde::ser::Error::custom(error));
        }
        let mut bytes = postcard::to_allocvec(self.0.state()).map_err(serde::ser::Error::custom)?;
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        let mut fields = serializer.serialize_struct("Snapshot", 2)?;
        fields.serialize_field("version", &VERSION)?;
        fields.serialize_field("data", &STANDARD.encode(bytes))?;
        fields.end()
    }
}

/// Reads the data of version 2 or later.
fn upgraded<E: Error>(version: u32, data: &str) -> Result<State, E> {
    if version == 2 { decode::<second_version::State, E>(data).map(Into::into) } else { decode(data) }
}

fn decode<T: DeserializeOwned, E: Error>(data: &str) -> Result<T, E> {
    let damaged = |cause: &dyn fmt::Display| E::custom(format_args!("the snapshot is damaged: {cause}"));
    let bytes = STANDARD.decode(data).map_err(|cause| damaged(&cause))?;
    match bytes.split_last_chunk() {
        Some((state, hash)) if xxh3_64(state).to_le_bytes() == *hash => {
            postcard::from_bytes(state).map_err(|cause| damaged(&cause))
        }
        _ => Err(damaged(&"it has been cut short or changed")),
    }
}

fn known<E: Error>(version: u32) -> Result<u32, E> {
    match version {
        0 => Err(E::custom("no snapshot has version 0")),
        1..=VERSION => Ok(version),
        newer => Err(E::custom(format_args!(
            "snapshot version {newer} is newer than this release of Sortie, which reads up to version {VERSION}"
        ))),
    }
}

/// The fields of version 1 in their order, and then `data`.
const FIELDS: &[&str] = &["version", "seed", "spawned", "free", "trees", "programs", "agents", "data"];

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Version,
    Seed,
    Spawned,
    Free,
    Trees,
    Programs,
    Agents,
    Data,
    #[serde(other)]
    Other,
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Snapshot", FIELDS, AnyVersion).map(|state| Self(state.into()))
    }
}

/// A visitor for every version. It cannot be derived: in a format without field names, only the version says which
/// fields follow.
struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = State;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a snapshot")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<State, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
            fields
                .next_element()?
                .ok_or_else(|| A::Error::custom("the snapshot is damaged: it has been cut short"))
        }
        let fields = &mut fields;
        let version = known(next(fields)?)?;
        if version > 1 {
            return upgraded(version, &next::<String, A>(fields)?);
        }
        let (seed, spawned, free, trees, programs) =
            (next(fields)?, next(fields)?, next(fields)?, next(fields)?, next(fields)?);
        Ok(second_version::State {
            seed,
            spawned,
            free,
            trees,
            programs,
            agents: migrated(next(fields)?),
            groups: Vec::new(),
            first_generation: 0,
        }
        .into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<State, A::Error> {
        let (mut version, mut data) = (None, None::<String>);
        let (mut seed, mut spawned, mut free, mut trees, mut programs, mut agents) =
            (None, None, None, None, None, None);
        while let Some(field) = fields.next_key()? {
            match field {
                Field::Version => version = Some(known(fields.next_value()?)?),
                Field::Seed => seed = Some(fields.next_value()?),
                Field::Spawned => spawned = Some(fields.next_value()?),
                Field::Free => free = Some(fields.next_value()?),
                Field::Trees => trees = Some(fields.next_value()?),
                Field::Programs => programs = Some(fields.next_value()?),
                Field::Agents => agents = Some(fields.next_value()?),
                Field::Data => data = Some(fields.next_value()?),
                Field::Other => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        let missing = |field: &'static str| move || A::Error::missing_field(field);
        let version = version.ok_or_else(missing("version"))?;
        if version > 1 {
            return upgraded(version, &data.ok_or_else(missing("data"))?);
        }
        Ok(second_version::State {
            seed: seed.ok_or_else(missing("seed"))?,
            spawned: spawned.ok_or_else(missing("spawned"))?,
            free: free.ok_or_else(missing("free"))?,
            trees: trees.ok_or_else(missing("trees"))?,
            programs: programs.ok_or_else(missing("programs"))?,
            agents: migrated(agents.ok_or_else(missing("agents"))?),
            groups: Vec::new(),
            first_generation: 0,
        }
        .into())
    }
}

fn migrated(agents: Vec<first_version::Agent>) -> Vec<second_version::Agent> {
    agents.into_iter().map(Into::into).collect()
}
