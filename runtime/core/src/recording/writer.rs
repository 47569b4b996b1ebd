//! Appends chunks to the file, and keeps it under its limit.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::format::{BlockHeader, Chunk, Game, Head, INDEX_BYTES, MAGIC, Part, VERSION};
use super::packet::TreeInfo;

/// The most of a reader's index that chunks may take. A small game that runs for days reaches this before its limit
/// in bytes. The rest of the index is left for trees and stuck agents.
const CHUNKS_INDEX_BYTES: usize = INDEX_BYTES / 4 * 3;

pub(super) struct Writer {
    path: PathBuf,
    file: File,
    limit: u64,
    /// The bytes of the file's header and first block, and of all its whole blocks.
    start: u64,
    length: u64,
    /// Where each tree is.
    trees: BTreeMap<u32, Range<u64>>,
    chunks: Vec<WrittenChunk>,
    /// The [memory](Head::memory) of all chunks so far, including those that have been dropped.
    memory: usize,
    /// The trees that the next chunk needs.
    needed: BTreeMap<u32, Arc<TreeInfo>>,
}

struct WrittenChunk {
    place: Range<u64>,
    trees: Vec<u32>,
    /// The writer's `memory` before this chunk.
    memory_before: usize,
}

/// Returns the path with `word` before its extension, as in `game.previous.sortie`.
fn beside(path: &Path, word: &str) -> PathBuf {
    let mut extension = std::ffi::OsString::from(word);
    path.extension().into_iter().for_each(|own| extension.extend([".".as_ref(), own]));
    path.with_extension(extension)
}

/// Fails if there is a file at `path` that is neither empty nor a recording. Returns true for a recording.
fn has_recording(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    }
    if !MAGIC.starts_with(&start) {
        return Err(io::Error::other(format!(
            "{} is not a recording, and would be overwritten",
            path.display()
        )));
    }
    Ok(!start.is_empty())
}

fn create(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(true).open(path)
}

/// Renames `draft` over `path`, which is open. Windows refuses that on some disks, such as FAT and network shares,
/// but lets an open file be moved aside and deleted.
fn replace_open(path: &Path, draft: &Path) -> io::Result<()> {
    fs::rename(draft, path).or_else(|cause| {
        if !cfg!(windows) || !path.is_file() {
            return Err(cause);
        }
        let old = beside(path, "trimmed");
        has_recording(&old).and_then(|_| fs::rename(path, &old))?;
        fs::rename(draft, path).inspect_err(|_| _ = fs::rename(&old, path))?;
        _ = fs::remove_file(old);
        Ok(())
    })
}

impl Writer {
    /// Moves any earlier recording aside, as a game that is started again after a crash must not destroy the evidence.
    pub(super) fn create(path: &Path, limit: u64, game: Game) -> io::Result<Self> {
        let begin = || {
            // The file is opened again later, perhaps from another working directory.
            let path = std::path::absolute(path)?;
            let path = path.canonicalize().unwrap_or(path);
            if has_recording(&path)? {
                let previous = beside(&path, "previous");
                has_recording(&previous).and_then(|_| fs::rename(&path, &previous))?;
            }
            let start =
                [&MAGIC[..], &VERSION.to_le_bytes(), &BlockHeader::block(&Head::Game(game), &[])?].concat();
            let (mut file, length) = (create(&path)?, start.len() as u64);
            file.write_all(&start)?;
            let (trees, chunks, needed) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
            Ok(Self { path, file, limit, start: length, length, trees, chunks, memory: 0, needed })
        };
        begin().map_err(|cause: io::Error| {
            io::Error::new(cause.kind(), format!("cannot record to {}: {cause}", path.display()))
        })
    }

    pub(super) fn need_tree(&mut self, tree: &Arc<TreeInfo>) {
        self.needed.entry(tree.stored.id).or_insert_with(|| Arc::clone(tree));
    }

    /// Appends `chunk`. After a failure the file is as it was, and has a gap where the chunk would be.
    pub(super) fn write_chunk(
        &mut self,
        mut chunk: Chunk,
        parts: impl Iterator<Item = (Part, io::Result<Vec<u8>>)>,
    ) -> io::Result<()> {
        let (needed, mut body) = (std::mem::take(&mut self.needed), Vec::new());
        for (part, bytes) in parts {
            let bytes = bytes?;
            chunk.parts.push((part, bytes.len() as u32, xxh3_64(&bytes)));
            body.extend(bytes);
        }
        let head = Head::Chunk(chunk);
        let block = BlockHeader::block(&head, &body)?;
        if let Some(oldest) = self.chunks.first()
            && (self.length + block.len() as u64 > self.limit
                || self.memory - oldest.memory_before > CHUNKS_INDEX_BYTES)
        {
            self.drop_older_half()?;
        }
        for (&id, tree) in &needed {
            if !self.trees.contains_key(&id) {
                let place = self.append(&BlockHeader::block(&Head::Tree(tree.stored.clone()), &[])?)?;
                self.trees.insert(id, place);
            }
        }
        let place = self.append(&block)?;
        self.chunks.push(WrittenChunk {
            place,
            trees: needed.into_keys().collect(),
            memory_before: self.memory,
        });
        self.memory += head.memory();
        Ok(())
    }

    fn append(&mut self, block: &[u8]) -> io::Result<Range<u64>> {
        let start = self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(block).inspect_err(|_| _ = self.file.set_len(start))?;
        self.length += block.len() as u64;
        Ok(start..self.length)
    }

    /// Copies the newest chunks and their trees to a new file, which then takes the place of this one. No system can
    /// cut the start off a file, and a ring within one would not open after a crash.
    fn drop_older_half(&mut self) -> io::Result<()> {
        let first = self.chunks.partition_point(|chunk| {
            self.length - chunk.place.start > self.limit / 2
                || self.memory - chunk.memory_before > CHUNKS_INDEX_BYTES / 2
        });
        let draft = beside(&self.path, "trimming");
        let mut file = has_recording(&draft).and_then(|_| create(&draft))?;
        let (mut trees, mut chunks, mut length) = (BTreeMap::new(), Vec::new(), 0);
        let mut copy = |place: &Range<u64>| {
            (&self.file).seek(SeekFrom::Start(place.start))?;
            let copied = io::copy(&mut (&self.file).take(place.end - place.start), &mut file)?;
            length += copied;
            io::Result::Ok(length - copied..length)
        };
        let mut copy_all = || {
            copy(&(0..self.start))?;
            for id in BTreeSet::from_iter(self.chunks[first..].iter().flat_map(|chunk| &chunk.trees)) {
                trees.insert(*id, copy(&self.trees[id])?);
            }
            for chunk in &self.chunks[first..] {
                chunks.push(WrittenChunk {
                    place: copy(&chunk.place)?,
                    trees: chunk.trees.clone(),
                    ..*chunk
                });
            }
            replace_open(&self.path, &draft)
        };
        copy_all().inspect_err(|_| _ = fs::remove_file(&draft))?;
        (self.file, self.length, self.trees, self.chunks) = (file, length, trees, chunks);
        Ok(())
    }
}

#[cfg(test)]
mod tests;
