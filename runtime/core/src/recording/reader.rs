//! Opens a recording, and reads what is asked of it. Nothing in the file is trusted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;
use sortie_language::wording::printable;

use super::cursor::{Cursor, RecordedTick};
use super::format::{
    BlockHeader, CHUNK_FRAMES, Chunk, Ending, FILE_HEADER_BYTES, Game, Head, INDEX_BYTES, MAGIC, Member,
    PART_BYTES, Part, Pattern, Scene, Tree, VERSION, memory_of, stored_bytes, unpack,
};
use super::{Stuck, StuckKind};
use crate::draw::{Drawing, Mark};
use crate::{AgentId, Manifest, Outline, Place, Problems, Source};

/// The most memory in what one call of [`Recording::scene`] returns.
const SCENE_BYTES: usize = 256 << 20;
const CUT_SHORT: &str = "the recording is cut short";

/// Why a recording cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot read {}: {}", printable(&.path.to_string_lossy()), printable(.cause))]
#[non_exhaustive]
pub struct RecordingError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: String,
}

/// A recording that has been opened. Opening reads an index, and each method then reads only what it needs.
///
/// ```no_run
/// use sortie::recording::Recording;
///
/// let recording = Recording::open("last_game.sortie")?;
/// for stuck in recording.stuck() {
///     println!("{} is {} at {} from {:.1} s", stuck.agent, stuck.kind, stuck.node, stuck.seconds[0]);
/// }
/// # Ok::<(), sortie::recording::RecordingError>(())
/// ```
#[derive(Debug)]
pub struct Recording {
    path: PathBuf,
    file: Mutex<File>,
    game: Game,
    trees: BTreeMap<u32, Tree>,
    /// Each chunk's head, with the place of its first part. They are in order of frame, and there is at least one.
    chunks: Vec<(Chunk, u64)>,
    stuck: Vec<Stuck>,
    warning: Option<String>,
    /// The end of the last block that has been read, and what is left of [`INDEX_BYTES`].
    end: u64,
    room: usize,
}

impl Chunk {
    fn last_frame(&self) -> u64 {
        self.first_frame + self.frames.len() as u64 - 1
    }

    /// Returns true if it can follow `previous`, and its parts take `parts_bytes`.
    fn is_sound(&self, previous: Option<&Self>, parts_bytes: u64) -> bool {
        let times = previous
            .into_iter()
            .flat_map(|chunk| chunk.frames.last())
            .chain(&self.frames)
            .map(|(time, _)| *time);
        (1..=CHUNK_FRAMES).contains(&self.frames.len())
            && self.first_frame < u64::MAX / 2
            && previous.is_none_or(|previous| previous.last_frame() <= self.first_frame)
            && times.clone().all(|time| time.is_finite() && time >= 0.0)
            && times.is_sorted()
            && self.parts.iter().all(|&(_, bytes, _)| bytes as usize <= PART_BYTES)
            && self.parts.iter().map(|&(_, bytes, _)| u64::from(bytes)).sum::<u64>() == parts_bytes
    }
}

impl Tree {
    /// Returns true if its outline is sound, and no two of its lists are one. A trace has a copy of each list.
    fn is_sound(&self) -> bool {
        let columns = BTreeSet::from_iter(self.lists.iter().map(|(_, column)| column));
        self.outline.is_sound() && columns.len() == self.lists.len()
    }
}

/// The last word on each episode, by its agent, its kind, its first frame and, for a fault, its place.
type Episodes = BTreeMap<(AgentId, StuckKind, u64, Option<Place>), Stuck>;

/// Adds `stuck` in place of any earlier word on its episode, and returns the memory that this adds.
fn add_episode(episodes: &mut Episodes, stuck: Stuck) -> usize {
    // The map's keys and spare room take about twice as much again.
    let memory = |stuck: &Stuck| 3 * size_of::<Stuck>() + stored_bytes(stuck);
    let (added, place) = (memory(&stuck), (stuck.kind == StuckKind::Fault).then(|| stuck.place.clone()));
    let replaced = episodes.insert((stuck.agent, stuck.kind, stuck.frames[0], place), stuck);
    added.saturating_sub(replaced.as_ref().map_or(0, memory))
}

fn read_at(mut file: &File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Recording {
    /// Returns true if the file at `path` starts as a recording does.
    pub fn is_recording(path: &Path) -> bool {
        path.is_file()
            && File::open(path)
                .and_then(|file| read_at(&file, 0, MAGIC.len()))
                .is_ok_and(|start| start == MAGIC)
    }

    /// Opens the recording at `path`. One that is cut short or damaged further on opens up to there, with a
    /// [`warning`](Self::warning).
    ///
    /// # Errors
    /// If the file is no recording, is from a newer release, or has no whole second of play.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, RecordingError> {
        let path = path.as_ref();
        Self::read_index(path)
            .map_err(|cause| RecordingError { path: path.to_owned(), cause: cause.to_string() })
    }

    fn read_index(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let file = File::open(path)?;
        let (length, start) = (file.metadata()?.len(), read_at(&file, 0, FILE_HEADER_BYTES as usize)?);
        match start
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::first_chunk)
            .map(|&version| u32::from_le_bytes(version))
        {
            Some(VERSION) => {}
            Some(version) if version > VERSION => {
                let cause = format!(
                    "the recording is of version {version}, and this release of Sortie reads up to {VERSION}"
                );
                return Err(io::Error::other(cause));
            }
            _ if start.is_empty() => return Err(io::Error::other("the file is empty")),
            None if MAGIC.starts_with(&start) || start.starts_with(MAGIC) => {
                return Err(io::Error::other(format!("{CUT_SHORT} after {length} bytes")));
            }
            _ => return Err(io::Error::other("this is not a Sortie recording")),
        }
        let (path, file, game) = (path.to_owned(), Mutex::new(file), Game::default());
        let (trees, chunks, stuck) = (BTreeMap::new(), Vec::new(), Vec::new());
        let (end, room) = (FILE_HEADER_BYTES, INDEX_BYTES);
        let mut recording = Self { path, file, game, trees, chunks, stuck, warning: None, end, room };
        recording.read_blocks(length);
        if recording.chunks.is_empty() {
            let empty = "the recording has no ticks; the game may have ended within its first second";
            return Err(io::Error::other(recording.warning.unwrap_or_else(|| empty.to_owned())));
        }
        Ok(recording)
    }

    /// Takes in what a running game has added to the file. A last block that is still being written is left for the
    /// next call, with no warning. If the game has dropped the older half, the file is opened anew.
    ///
    /// # Errors
    /// If the file cannot be read. The recording then stays as it was.
    pub fn refresh(&mut self) -> Result<(), RecordingError> {
        self.read_news().map_err(|cause| RecordingError { path: self.path.clone(), cause: cause.to_string() })
    }

    fn read_news(&mut self) -> io::Result<()> {
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        // The open file only grows. So the file at the path is another if its length is not between these two.
        let (before, at_path, length) =
            (file.metadata()?.len(), self.path.metadata(), file.metadata()?.len());
        if at_path.is_ok_and(|at_path| !(before..=length).contains(&at_path.len())) {
            *self = Self::read_index(&self.path)?;
        } else {
            self.read_blocks(length);
        }
        self.warning.take_if(|warning| warning.starts_with(CUT_SHORT));
        Ok(())
    }

    /// Reads the blocks that are new, in a file of `length` bytes. The first that cannot be read leaves a warning.
    fn read_blocks(&mut self, length: u64) {
        let (mut offset, mut room, mut episodes) = (self.end, self.room, Episodes::new());
        self.stuck.drain(..).for_each(|stuck| _ = add_episode(&mut episodes, stuck));
        self.warning = None;
        while offset < length && self.warning.is_none() {
            match self.read_block(&mut offset, length, &mut room, &mut episodes) {
                Ok(()) => (self.end, self.room) = (offset, room),
                Err(warning) => self.warning = Some(warning),
            }
        }
        self.stuck = episodes.into_values().collect();
        let length = |stuck: &Stuck| stuck.seconds[1] - stuck.seconds[0];
        self.stuck.sort_by(|a, b| length(b).total_cmp(&length(a)));
    }

    /// Reads the head of the block at `offset`, and moves on to the next. `room` is what is left of [`INDEX_BYTES`].
    fn read_block(
        &mut self,
        offset: &mut u64,
        length: u64,
        room: &mut usize,
        episodes: &mut Episodes,
    ) -> Result<(), String> {
        let (at, cut) = (*offset, || format!("{CUT_SHORT} after {length} bytes"));
        let damaged = |cause: String| {
            let unread = (100 * (length - at)).div_ceil(length);
            format!(
                "the recording is damaged at byte {at}: {cause}; the last {unread} % of it is left unread"
            )
        };
        let header = self.read(at, BlockHeader::BYTES)?;
        let header = BlockHeader::read(header.first_chunk().ok_or_else(cut)?);
        let header = header.ok_or_else(|| damaged("no block starts there".to_owned()))?;
        let head_start = at + BlockHeader::BYTES as u64;
        *offset = head_start.checked_add(header.all_bytes).filter(|&end| end <= length).ok_or_else(cut)?;
        let head = self.read(head_start, header.head_bytes as usize)?;
        let head: Head = unpack(&head, header.head_checksum).map_err(damaged)?;
        *room = room.checked_sub(head.memory()).ok_or_else(|| {
            format!("the recording is too long: its index passes {} MiB at byte {at}", INDEX_BYTES >> 20)
        })?;
        let (previous, parts_start) =
            (self.chunks.last().map(|(chunk, _)| chunk), head_start + u64::from(header.head_bytes));
        match head {
            Head::Game(game) => self.game = game,
            Head::Tree(tree) if tree.is_sound() => _ = self.trees.insert(tree.id, tree),
            Head::Chunk(mut chunk) if chunk.is_sound(previous, *offset - parts_start) => {
                for stuck in std::mem::take(&mut chunk.stuck) {
                    *room = room.saturating_sub(add_episode(episodes, stuck));
                }
                self.chunks.push((chunk, parts_start));
            }
            _ => return Err(damaged("its contents make no sense".to_owned())),
        }
        Ok(())
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, String> {
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        read_at(&file, offset, length).map_err(|cause| cause.to_string())
    }

    fn damaged(&self, chunk: &Chunk, cause: &str) -> RecordingError {
        let cause = format!("the recording is damaged at {:.1} s: {cause}", chunk.frames[0].0);
        RecordingError { path: self.path.clone(), cause }
    }

    /// Reads one part of a chunk. A part that the chunk lacks is empty.
    fn part<T: DeserializeOwned + Default>(
        &self,
        (chunk, start): &(Chunk, u64),
        wanted: Part,
    ) -> Result<T, RecordingError> {
        let mut offset = *start;
        for &(part, bytes, checksum) in &chunk.parts {
            if part == wanted {
                let value = self.read(offset, bytes as usize).and_then(|bytes| unpack(&bytes, checksum));
                return value.map_err(|cause| self.damaged(chunk, &cause));
            }
            offset += u64::from(bytes);
        }
        Ok(T::default())
    }

    fn chunks_in(&self, frames: &RangeInclusive<u64>) -> &[(Chunk, u64)] {
        let end = self.chunks.partition_point(|(chunk, _)| chunk.first_frame <= *frames.end());
        &self.chunks
            [self.chunks[..end].partition_point(|(chunk, _)| chunk.last_frame() < *frames.start())..end]
    }

    /// Returns the last chunk that begins at or before `frame`, or else the first.
    fn chunk_at(&self, frame: u64) -> &(Chunk, u64) {
        &self.chunks[self.chunks.partition_point(|(chunk, _)| chunk.first_frame <= frame).saturating_sub(1)]
    }

    /// Returns why the recording ends before its file does, if it does.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Returns the game's nodes, facts and events.
    ///
    /// # Errors
    /// If the manifest is damaged.
    pub fn manifest(&self) -> Result<Manifest, Problems> {
        Manifest::from_ron(&Source::new("the recording's manifest", self.game.manifest.as_str()))
    }

    /// Returns the first and the last frame.
    pub fn frames(&self) -> RangeInclusive<u64> {
        self.chunks[0].0.first_frame..=self.chunk_at(u64::MAX).0.last_frame()
    }

    /// Returns the stretches of frames that are missing, because the disk was full or fell behind.
    pub fn gaps(&self) -> Vec<RangeInclusive<u64>> {
        let between = self
            .chunks
            .windows(2)
            .map(|pair| pair[0].0.last_frame() + 1..=pair[1].0.first_frame.saturating_sub(1));
        between.filter(|gap| !gap.is_empty()).collect()
    }

    /// Returns the time of `frame` in seconds, or else that of the nearest recorded frame before it.
    pub fn seconds_at(&self, frame: u64) -> f64 {
        let (chunk, _) = self.chunk_at(frame);
        chunk.frames[(frame.clamp(chunk.first_frame, chunk.last_frame()) - chunk.first_frame) as usize].0
    }

    /// Returns the last frame at or before `seconds`, or else the first.
    pub fn frame_at(&self, seconds: f64) -> u64 {
        // The times are sums of `dt`, and so are a little off round numbers.
        let is_before = |&(time, dt): &(f64, f64)| time <= seconds + 0.01 * dt;
        let (chunk, _) = &self.chunks
            [self.chunks.partition_point(|(chunk, _)| is_before(&chunk.frames[0])).saturating_sub(1)];
        chunk.first_frame + chunk.frames.partition_point(is_before).saturating_sub(1) as u64
    }

    /// Returns the reloads and restores, each with its frame.
    pub fn notes(&self) -> impl Iterator<Item = (u64, &str)> {
        self.chunks.iter().flat_map(|(chunk, _)| &chunk.notes).map(|(frame, note)| (*frame, note.as_str()))
    }

    /// Returns the marks that were the end of their subjects, in order.
    pub fn endings(&self) -> impl Iterator<Item = &Ending> {
        self.chunks.iter().flat_map(|(chunk, _)| &chunk.endings)
    }

    /// Returns the stretches in which agents look stuck, the longest first.
    pub fn stuck(&self) -> &[Stuck] {
        &self.stuck
    }

    /// Returns the frames that one call of [`cast`](Self::cast) or [`scene`](Self::scene) covers, for `frame`.
    pub fn stretch_at(&self, frame: u64) -> RangeInclusive<u64> {
        let (chunk, _) = self.chunk_at(frame);
        chunk.first_frame..=chunk.last_frame()
    }

    /// Returns the agents that exist at some time in the [stretch](Self::stretch_at) of `frame`, in order.
    pub fn cast(&self, frame: u64) -> Result<Vec<Member>, RecordingError> {
        self.part(self.chunk_at(frame), Part::Cast)
    }

    /// Returns the tree that `member` runs at `frame`, or `None` if it does not exist then.
    pub fn tree_of(&self, member: &Member, frame: u64) -> Option<&Arc<Outline>> {
        let exists = member.since <= frame && member.until.is_none_or(|until| frame <= until);
        let (_, id) = member.trees.iter().rfind(|(from, _)| *from <= frame).or(member.trees.first())?;
        self.trees.get(id).map(|tree| &tree.outline).filter(|_| exists)
    }

    /// Returns every tree that an agent ran, in the order in which they were first run.
    pub fn trees(&self) -> impl Iterator<Item = &Arc<Outline>> {
        self.trees.values().map(|tree| &tree.outline)
    }

    /// Returns the drawings and the marks in `frames`, each with its frame. The bodies are in order of subject.
    ///
    /// # Errors
    /// If that part of the file is damaged, or the result would take more than 256 MiB.
    #[expect(clippy::type_complexity, reason = "two lists need no type of their own")]
    pub fn scene(
        &self,
        frames: RangeInclusive<u64>,
    ) -> Result<(Vec<(u64, Drawing)>, Vec<(u64, Mark)>), RecordingError> {
        let (mut drawings, mut marks, mut room) = (Vec::new(), Vec::new(), SCENE_BYTES);
        // Drawings share their shapes in the file, so even a small part can unfold into a huge list.
        let mut spend = |memory: usize| {
            room = room.checked_sub(memory).ok_or_else(|| RecordingError {
                path: self.path.clone(),
                cause: format!(
                    "its drawings and marks for that time take more than {} MiB",
                    SCENE_BYTES >> 20
                ),
            })?;
            Ok(())
        };
        for chunk in self.chunks_in(&frames) {
            let (scene, mut shapes): (Scene, _) = (self.part(chunk, Part::Scene)?, Vec::new());
            for mut stored in scene.drawings {
                shapes = stored.shapes.unwrap_or(shapes);
                if frames.contains(&stored.frame) {
                    let lists = memory_of(&stored.bodies) + memory_of(&shapes) + memory_of(&stored.legend);
                    spend(2 * size_of::<Drawing>() + lists)?;
                    stored.bodies.sort_by_key(|body| body.subject);
                    let mut drawing = Drawing::default();
                    (drawing.view, drawing.bodies) = (stored.view, stored.bodies);
                    (drawing.shapes, drawing.legend) = (shapes.clone(), stored.legend);
                    drawings.push((stored.frame, drawing));
                }
            }
            let before = marks.len();
            marks.extend(scene.marks.into_iter().filter(|(frame, _)| frames.contains(frame)));
            spend(2 * memory_of(&marks[before..]))?;
        }
        Ok((drawings, marks))
    }

    /// Calls `visit` with each of the agent's ticks in `frames`, in order, until it breaks.
    pub fn ticks(
        &self,
        agent: AgentId,
        frames: RangeInclusive<u64>,
        mut visit: impl FnMut(&RecordedTick) -> ControlFlow<()>,
    ) -> Result<(), RecordingError> {
        let mut is_first = true;
        let mut visit = |tick: &RecordedTick| match tick.frame {
            frame if frame < *frames.start() => ControlFlow::Continue(()),
            frame if frame > *frames.end() => ControlFlow::Break(()),
            _ if std::mem::take(&mut is_first) => visit(&tick.as_first()),
            _ => visit(tick),
        };
        for stored @ (chunk, _) in self.chunks_in(&frames) {
            let streams: Vec<(AgentId, Vec<u8>)> = self.part(stored, Part::of(agent))?;
            let Some((_, stream)) = streams.into_iter().find(|(own, _)| *own == agent) else { continue };
            let patterns: Vec<Pattern> = self.part(stored, Part::Patterns)?;
            let (game, trees, patterns) = (&self.game, &self.trees, &patterns[..]);
            let cursor = Cursor {
                agent,
                game,
                trees,
                patterns,
                first_frame: chunk.first_frame,
                frames: &chunk.frames,
            };
            let flow = cursor
                .play(&stream, &mut visit)
                .ok_or_else(|| self.damaged(chunk, "a tick makes no sense"))?;
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }
}
