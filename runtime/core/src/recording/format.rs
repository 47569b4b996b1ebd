//! The stored form of a recording. A change to any type here, or within one, needs a new [`VERSION`] and a reader for
//! the old one.
//!
//! A file is [`MAGIC`], the version as a little-endian `u32`, and then blocks. A block is a [`BlockHeader`], a head,
//! and any further parts. The head and each part are a value in postcard, deflated. A chunk's head lists its parts,
//! so opening a file reads only heads, and one agent's history reads only the part that holds its stream.

use std::io;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Stuck;
use crate::draw::{Body, Color, Drawing, Mark, Shape, View};
use crate::{AgentId, FateKind, Happening, NodeInfo, Note, Outline, Place, Value};

pub(super) const MAGIC: &[u8; 16] = b"Sortie recording";
pub(super) const VERSION: u32 = 1;
pub(super) const FILE_HEADER_BYTES: u64 = 20;

/// The most bytes in a head or a part, packed or not. The encoder ends a chunk before this. The cap is low because a
/// crafted list of empty lists takes about 30 times its stored size in memory.
pub(super) const PART_BYTES: usize = 4 << 20;
/// The most memory that a reader gives to the heads of all blocks. An hour at 60 Hz takes about 5 MiB.
pub(super) const INDEX_BYTES: usize = 128 << 20;
/// The most frames in a chunk.
pub(super) const CHUNK_FRAMES: usize = 600;
/// The streams of agents whose indices differ only in these low bits share a part.
const SHARD_BITS: u32 = 5;

/// What comes before each block. On disk it is 24 bytes: each field in little-endian order, and a checksum of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlockHeader {
    pub(super) head_bytes: u32,
    /// The bytes of the head and all parts.
    pub(super) all_bytes: u64,
    pub(super) head_checksum: u64,
}

impl BlockHeader {
    pub(super) const BYTES: usize = 24;

    /// Returns a whole block.
    pub(super) fn block(head: &Head, parts: &[u8]) -> io::Result<Vec<u8>> {
        let head = pack(head)?;
        let all_bytes = (head.len() + parts.len()) as u64;
        let fields =
            [&(head.len() as u32).to_le_bytes()[..], &all_bytes.to_le_bytes(), &xxh3_64(&head).to_le_bytes()]
                .concat();
        Ok([&fields[..], &(xxh3_64(&fields) as u32).to_le_bytes(), &head, parts].concat())
    }

    /// Returns `None` if the bytes are damaged.
    pub(super) fn read(bytes: &[u8; Self::BYTES]) -> Option<Self> {
        let (fields, checksum) = bytes.split_last_chunk::<4>()?;
        let (head_bytes, rest) = fields.split_first_chunk()?;
        let (all_bytes, head_checksum) = rest.split_first_chunk()?;
        let header = Self {
            head_bytes: u32::from_le_bytes(*head_bytes),
            all_bytes: u64::from_le_bytes(*all_bytes),
            head_checksum: u64::from_le_bytes(*head_checksum.first_chunk()?),
        };
        let fits =
            header.head_bytes as usize <= PART_BYTES && u64::from(header.head_bytes) <= header.all_bytes;
        Some(header).filter(|_| fits && xxh3_64(fields) as u32 == u32::from_le_bytes(*checksum))
    }
}

pub(super) fn pack(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let bytes = postcard::to_allocvec(value).map_err(io::Error::other)?;
    let packed = miniz_oxide::deflate::compress_to_vec(&bytes, 3);
    if bytes.len().max(packed.len()) > PART_BYTES {
        return Err(io::Error::other(format!("one moment or tree takes more than {} MiB", PART_BYTES >> 20)));
    }
    Ok(packed)
}

/// Returns the size of `value` before compression.
pub(super) fn stored_bytes(value: &(impl Serialize + ?Sized)) -> usize {
    postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default()).unwrap_or(PART_BYTES)
}

/// Returns about the memory that `items` take, with their strings.
pub(super) fn memory_of<T: Serialize>(items: &[T]) -> usize {
    size_of_val(items) + stored_bytes(items)
}

/// Returns the value, or else why it is damaged.
pub(super) fn unpack<T: DeserializeOwned>(bytes: &[u8], checksum: u64) -> Result<T, String> {
    if xxh3_64(bytes) != checksum {
        return Err("its checksum does not match".to_owned());
    }
    let bytes = miniz_oxide::inflate::decompress_to_vec_with_limit(bytes, PART_BYTES)
        .map_err(|_| format!("it does not unpack to at most {} MiB", PART_BYTES >> 20))?;
    postcard::from_bytes(&bytes).map_err(|cause| format!("its contents make no sense ({cause})"))
}

#[derive(Serialize, Deserialize)]
pub(super) enum Head {
    /// The first block.
    Game(Game),
    /// It comes before the first chunk that uses it.
    Tree(Tree),
    Chunk(Chunk),
}

impl Head {
    /// Returns about the memory that a reader keeps for this head, which counts against [`INDEX_BYTES`]. A chunk's
    /// stuck agents are left out, as most of them replace those of an earlier chunk.
    pub(super) fn memory(&self) -> usize {
        /// An allowance for a map's entry, or for a struct with several small strings.
        const ENTRY: usize = 400;
        let lists = match self {
            Self::Game(game) => game.manifest.len() + memory_of(&game.events) + memory_of(&game.facts),
            Self::Tree(Tree { outline, values, lists, .. }) => {
                let entries =
                    outline.nodes.len() + outline.sources.iter().count() + outline.call.args().count();
                ENTRY * entries + stored_bytes(outline) + memory_of(values) + memory_of(lists)
            }
            Self::Chunk(Chunk { frames, notes, endings, parts, .. }) => {
                size_of_val(&**frames) + size_of_val(&**parts) + memory_of(notes) + 2 * memory_of(endings)
            }
        };
        ENTRY + lists
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Game {
    /// The manifest, as RON.
    pub(super) manifest: String,
    /// The names of the game's events and facts, which ticks refer to by index.
    pub(super) events: Vec<String>,
    pub(super) facts: Vec<String>,
}

/// One compiled tree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tree {
    pub(super) id: u32,
    pub(super) outline: std::sync::Arc<Outline>,
    /// The name of each var, with its index among a tick's values or lists.
    pub(super) values: Vec<(String, u32)>,
    pub(super) lists: Vec<(String, u32)>,
}

/// The head of about a second of play.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Chunk {
    /// It may be the last frame of the chunk before. If it is beyond the one after that, the recording has a gap.
    pub(super) first_frame: u64,
    /// Each frame's time and `dt`, in seconds. There is at least one.
    pub(super) frames: Vec<(f64, f64)>,
    /// Reloads and restores, by frame.
    pub(super) notes: Vec<(u64, String)>,
    pub(super) endings: Vec<Ending>,
    /// The episodes that began or grew in this chunk. A later chunk may have the same episode, longer.
    pub(super) stuck: Vec<Stuck>,
    /// The parts in the order of the file, each with its length and checksum.
    pub(super) parts: Vec<(Part, u32, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Part {
    /// A `Vec<Member>`, in order of agent.
    Cast,
    /// A `Vec<Pattern>`.
    Patterns,
    /// A [`Scene`].
    Scene,
    /// A `Vec<(AgentId, Vec<u8>)>`: for some agents, their [`Op`]s in postcard, one after another.
    Streams(u32),
}

impl Part {
    pub(super) fn of(agent: AgentId) -> Self {
        Self::Streams(agent.index >> SHARD_BITS)
    }
}

/// An agent that existed during some part of a chunk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Its id.
    pub agent: AgentId,
    /// The name that the game gave it.
    pub name: Option<String>,
    /// The frame in which it was first ticked.
    pub since: u64,
    /// The frame in which it was removed, if that is in this chunk.
    pub until: Option<u64>,
    /// Its trees in this chunk, each with the frame from which it ran that.
    pub(super) trees: Vec<(u64, u32)>,
}

/// A mark that was the end of its subject.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ending {
    /// The frame in which it was made.
    pub frame: u64,
    /// The name of its subject.
    pub name: Option<String>,
    /// The mark.
    pub mark: Mark,
}

/// What happened to nodes in one tick, in order. Most ticks of most agents share a few patterns.
pub(super) type Pattern = Vec<(u32, Happening)>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Scene {
    pub(super) drawings: Vec<StoredDrawing>,
    pub(super) marks: Vec<(u64, Mark)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StoredDrawing {
    pub(super) frame: u64,
    pub(super) view: View,
    pub(super) bodies: Vec<Body>,
    /// `None` if they are those of the drawing before, in this chunk.
    pub(super) shapes: Option<Vec<Shape>>,
    pub(super) legend: Vec<(String, Color)>,
}

impl Scene {
    /// Returns the shapes of the drawing at `index`.
    pub(super) fn shapes(&self, index: usize) -> &[Shape] {
        self.drawings[..=index].iter().rev().find_map(|drawing| drawing.shapes.as_deref()).unwrap_or_default()
    }

    pub(super) fn add(&mut self, frame: u64, Drawing { view, mut bodies, shapes, legend, .. }: Drawing) {
        let is_same = self.drawings.len().checked_sub(1).is_some_and(|last| self.shapes(last) == shapes);
        bodies.sort_by_key(|body| body.subject);
        self.drawings.push(StoredDrawing {
            frame,
            view,
            bodies,
            shapes: (!is_same).then_some(shapes),
            legend,
        });
    }
}

/// One step of an agent's stream. A stream starts afresh in each chunk, at the chunk's first frame.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Op {
    /// The agent runs the tree of this id, and the next tick has all its vars.
    Tree(u32),
    Tick(Tick),
    /// In each of so many further frames, the last tick happens again, and no var changes.
    Repeat(u32),
    /// A fault in the last tick, or soon after it. The first number is as [`Tick::frames`].
    Fault(u32, Place, String),
    /// More of the tick that follows at once.
    Extra(Extra),
}

/// What only some trees add to a tick.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Extra {
    /// The notes of `Log` nodes, each with the index of its event, in a tick that has no reasons to hold them.
    pub(super) logs: Vec<(u32, Note)>,
    /// The names of the tree's own events among the tick's fates, in order of their ids.
    pub(super) event_names: Vec<(u32, String)>,
}

/// A tick, or a halt between ticks, as it differs from the agent's last.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Tick {
    /// The frames since the last op.
    pub(super) frames: u32,
    /// An index into the chunk's patterns. The pattern is empty if the agent rested for its interval.
    pub(super) pattern: u32,
    /// The agent's clock, unless that is the last one plus the frame's `dt`.
    pub(super) clock: Option<f64>,
    pub(super) values: Vec<(u32, Value)>,
    pub(super) reasons: Reasons,
    pub(super) rare: Option<Box<Rare>>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Reasons {
    /// The agent did not explain itself.
    #[default]
    None,
    /// The notes and facts are those that it last gave.
    Same,
    New {
        /// Each note with the index of its event. `None` stands for the note that was last at this index of this list.
        notes: Vec<(u32, Option<Note>)>,
        facts: Vec<(u32, Value)>,
    },
}

/// What few ticks have.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Rare {
    pub(super) lists: Vec<(u32, Vec<Value>)>,
    pub(super) fates: Vec<(u32, Option<Value>, FateKind)>,
    pub(super) halted_by_reload: Vec<NodeInfo>,
}
