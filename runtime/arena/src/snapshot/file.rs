//! The stored form of a snapshot.
//!
//! [`MAGIC`] is followed by three little-endian `u64`: the version, the length of the body, and the body's XXH3
//! checksum. The body is the [`State`] in MessagePack with every field named, so fields may be reordered, and a new
//! field needs `#[serde(default)]`. A release that adds fields must raise [`VERSION`], so that an older release
//! refuses the file and does not silently drop them. [`migrate`] fills in what a default cannot.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Snapshot, State, validate};
use crate::world::World;

const MAGIC: &[u8; 16] = b"Sortie snapshot\n";
const VERSION: u64 = 4;
const HEADER_BYTES: usize = MAGIC.len() + 3 * size_of::<u64>();
/// Well above the nesting of any state, and far below what would overflow the stack.
const MAX_DEPTH: usize = 32;

/// Why a snapshot cannot be opened, saved or restored.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The file is not a snapshot.
    #[error("this is not a Sortie snapshot")]
    Foreign,
    /// The file has this version of the format, which is newer than this release reads.
    #[error("the snapshot is of version {0}, and this release of Sortie reads up to version {VERSION}")]
    Newer(u64),
    /// The file is cut short after this many bytes.
    #[error("the snapshot is cut short after {0} bytes")]
    Truncated(usize),
    /// The file has changed since it was written, or holds invalid data. The text gives the reason.
    #[error("the snapshot is damaged: {0}")]
    Damaged(String),
    /// The saved agents cannot be restored onto their trees.
    #[error("{0}")]
    Agents(sortie::Error),
    /// Reading the file failed.
    #[error("{0}")]
    Io(Arc<io::Error>),
    /// Opening this file failed with one of the other errors.
    #[error("cannot open {}: {}", .0.display(), .1)]
    Opening(PathBuf, Box<SnapshotError>),
    /// Writing this file failed. Any existing file at the path is intact.
    #[error("cannot save {}: {}", .0.display(), .1)]
    Saving(PathBuf, Arc<io::Error>),
}

impl Snapshot {
    /// Encodes the snapshot in a format that later releases can read. Use [`save`](Self::save) to write it to a
    /// file.
    pub fn to_bytes(&self) -> Vec<u8> {
        add_header(&rmp_serde::to_vec_named(&*self.0).expect("a state is plain data"))
    }

    /// Returns what the file's body holds, for tests that damage it.
    #[doc(hidden)]
    pub fn contents(&self) -> &impl serde::Serialize {
        &*self.0
    }

    /// Decodes and validates what [`to_bytes`](Self::to_bytes) wrote. The bytes need not be trusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        let [version, length, checksum] = read_header(bytes)?;
        let body = &bytes[HEADER_BYTES..];
        if (body.len() as u64) < length {
            return Err(SnapshotError::Truncated(bytes.len()));
        }
        if body.len() as u64 > length || xxh3_64(body) != checksum {
            return Err(SnapshotError::Damaged("its checksum does not match".into()));
        }
        let mut decoder = rmp_serde::Deserializer::from_read_ref(body);
        decoder.set_max_depth(MAX_DEPTH);
        let mut state =
            State::deserialize(&mut decoder).map_err(|cause| SnapshotError::Damaged(cause.to_string()))?;
        migrate(&mut state, version);
        validate::check(&state.world).map_err(SnapshotError::Damaged)?;
        if version < 4 {
            derive_ship_details(&mut state.world);
        }
        Ok(Self(Arc::new(state)))
    }

    /// Writes the snapshot to a file atomically. A symbolic link is followed, and permissions are kept.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SnapshotError> {
        let path = path.as_ref();
        sortie_language::atomic::write(path, &self.to_bytes())
            .map_err(|cause| SnapshotError::Saving(path.into(), cause.into()))
    }

    /// Reads and validates a file that [`save`](Self::save) wrote. The file need not be trusted.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, SnapshotError> {
        let path = path.as_ref();
        read(path).map_err(|cause| SnapshotError::Opening(path.into(), cause.into()))
    }
}

/// Fills in what an older version did not store, where the default will not do.
fn migrate(state: &mut State, version: u64) {
    if version < 2 {
        let world = &mut state.world;
        world.bodies.iter_mut().zip(&world.pilots).for_each(|(body, pilot)| body.target = pilot.target);
    }
    if version < 4 {
        state.world.damage = vec![0.0; state.world.teams.len()];
    }
}

/// Works out what version 4 added to ships and their missions. This indexes by id, so the world must be valid.
fn derive_ship_details(world: &mut World) {
    world.describe_ships();
    let missions = world.bodies.iter().filter_map(|body| Some((body.id(), body.ship.mission?)));
    for (ship, target) in Vec::from_iter(missions) {
        world.track_mission(&[ship], target, None);
    }
}

/// Reads a snapshot file. The header is checked first, because a file of another kind may be huge.
fn read(path: &Path) -> Result<Snapshot, SnapshotError> {
    let refused = |cause: io::Error| SnapshotError::Io(cause.into());
    let (file, mut bytes) = (File::open(path).map_err(refused)?, Vec::new());
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(refused)?;
    let [_, length, _] = read_header(&bytes)?;
    file.take(length.saturating_add(1)).read_to_end(&mut bytes).map_err(refused)?;
    Snapshot::from_bytes(&bytes)
}

/// Puts the header before `body`.
fn add_header(body: &[u8]) -> Vec<u8> {
    let words = [VERSION, body.len() as u64, xxh3_64(body)].map(u64::to_le_bytes);
    [MAGIC, words.as_flattened(), body].concat()
}

/// Returns the version, the body's length and the body's checksum.
fn read_header(bytes: &[u8]) -> Result<[u64; 3], SnapshotError> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(SnapshotError::Foreign);
    }
    let word = |index: usize| {
        let word = bytes.get(MAGIC.len() + index * size_of::<u64>()..).and_then(<[u8]>::first_chunk);
        word.map(|&word| u64::from_le_bytes(word)).ok_or(SnapshotError::Truncated(bytes.len()))
    };
    match word(0)? {
        0 => Err(SnapshotError::Damaged("no snapshot has version 0".into())),
        version @ ..=VERSION => Ok([version, word(1)?, word(2)?]),
        newer => Err(SnapshotError::Newer(newer)),
    }
}
