//! The stored form of a snapshot.
//!
//! [`MAGIC`] is followed by three little-endian `u64`: the version, the length of the body, and the
//! body's XXH3 checksum. The body is the [`State`] in MessagePack with every field named, so the
//! order of fields is free, and a new one needs a `#[serde(default)]`. Each release that adds any has
//! a new [`VERSION`], so that an older one does not fly on without them. [`migrate`] does the rest.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Snapshot, State, sanity};

const MAGIC: &[u8; 16] = b"Sortie snapshot\n";
const VERSION: u64 = 3;
const HEADER_BYTES: usize = MAGIC.len() + 3 * size_of::<u64>();
/// Well above the nesting of any state, and far below what would overflow the stack.
const MAX_DEPTH: usize = 32;

/// Why a snapshot cannot be opened, saved or restored.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// It is some other sort of file.
    #[error("this is not a Sortie snapshot")]
    Foreign,
    /// It is in this later version of the format.
    #[error("the snapshot is of version {0}, and this release of Sortie reads up to version {VERSION}")]
    Newer(u64),
    /// Its end is missing.
    #[error("the snapshot is cut short after {0} bytes")]
    Truncated(usize),
    /// It has changed since it was written, or makes no sense, for this reason.
    #[error("the snapshot is damaged: {0}")]
    Damaged(String),
    /// Its agents cannot be put back on their trees.
    #[error("{0}")]
    Agents(sortie::Error),
    /// The system refused.
    #[error("{0}")]
    Io(Arc<io::Error>),
    /// One of the others, met on opening this file.
    #[error("cannot open {}: {}", .0.display(), .1)]
    Opening(PathBuf, Box<SnapshotError>),
    /// The system refused to write this file. Any earlier file of its name is intact.
    #[error("cannot save {}: {}", .0.display(), .1)]
    Saving(PathBuf, Arc<io::Error>),
}

impl Snapshot {
    /// The contents of its file. Later releases open them.
    pub fn to_bytes(&self) -> Vec<u8> {
        seal(&rmp_serde::to_vec_named(&*self.0).expect("a state is plain data"))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Nothing in it is trusted.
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
        sanity::check(&state.world).map_err(SnapshotError::Damaged)?;
        Ok(Self(Arc::new(state)))
    }

    /// Writes its file, whole or not at all. A symbolic link is followed, and permissions are kept.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SnapshotError> {
        let path = path.as_ref();
        sortie_language::atomic::write(path, &self.to_bytes())
            .map_err(|cause| SnapshotError::Saving(path.into(), cause.into()))
    }

    /// Reads a file that [`save`](Self::save) wrote. Nothing in it is trusted.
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
}

/// Looks at the header before the rest, as a foreign file may be huge.
fn read(path: &Path) -> Result<Snapshot, SnapshotError> {
    let refused = |cause: io::Error| SnapshotError::Io(cause.into());
    let (file, mut bytes) = (File::open(path).map_err(refused)?, Vec::new());
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(refused)?;
    let [_, length, _] = read_header(&bytes)?;
    file.take(length.saturating_add(1)).read_to_end(&mut bytes).map_err(refused)?;
    Snapshot::from_bytes(&bytes)
}

/// Puts the header before `body`.
pub(super) fn seal(body: &[u8]) -> Vec<u8> {
    let words = [VERSION, body.len() as u64, xxh3_64(body)].map(u64::to_le_bytes);
    [MAGIC, words.as_flattened(), body].concat()
}

/// The version, and the body's length and checksum.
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
