//! Takes a recording apart and seals it again, so that changed bytes get past its checksums and reach its decoders.
//! The `recordings` fuzz target uses this file too.
//!
//! The **sections** of a recording with one chunk and at most 32 agents are its values before compression: the heads
//! of the game and of each tree, the chunk's head without its list of parts, and the chunk's four parts.

use std::ops::ControlFlow;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush};
use sortie::recording::Recording;
use xxhash_rust::xxh3::xxh3_64;

pub(crate) const FILE_HEADER: &[u8] = b"Sortie recording\x01\0\0\0";
/// How a chunk names its cast, its patterns, its scene, and the streams of the first agents.
const PART_NAMES: [&[u8]; 4] = [&[0], &[1], &[2], &[3, 0]];

pub(crate) fn varint(number: usize) -> Vec<u8> {
    postcard::to_allocvec(&number).unwrap()
}

/// Returns a block. `head` is not compressed yet, and `parts` are.
pub(crate) fn block(head: &[u8], parts: &[u8]) -> Vec<u8> {
    let head = compress_to_vec(head, 1);
    let (head_bytes, all_bytes) = (head.len() as u32, (head.len() + parts.len()) as u64);
    let fields =
        [&head_bytes.to_le_bytes()[..], &all_bytes.to_le_bytes(), &xxh3_64(&head).to_le_bytes()].concat();
    [&fields[..], &(xxh3_64(&fields) as u32).to_le_bytes(), &head, parts].concat()
}

/// Returns the end of a chunk's head, which lists its compressed `parts`.
fn list_of(parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut list = varint(parts.len());
    for (name, part) in PART_NAMES.into_iter().zip(parts.iter().map(AsRef::as_ref)) {
        list.extend(name);
        list.extend(postcard::to_allocvec(&(part.len(), xxh3_64(part))).unwrap());
    }
    list
}

/// Returns a file with correct checksums, or `None` if there are too few sections.
pub(crate) fn seal(sections: &[impl AsRef<[u8]>]) -> Option<Vec<u8>> {
    let (heads, [chunk, parts @ ..]) = sections.split_last_chunk::<5>()?;
    let parts = Vec::from_iter(parts.iter().map(|part| compress_to_vec(part.as_ref(), 1)));
    let mut file = FILE_HEADER.to_vec();
    heads.iter().for_each(|head| file.extend(block(head.as_ref(), &[])));
    file.extend(block(&[chunk.as_ref(), &list_of(&parts)].concat(), &parts.concat()));
    Some(file)
}

/// Returns the sections of a small recording.
pub(crate) fn sections_of(file: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut sections, mut packed) = (&file[FILE_HEADER.len()..], Vec::new(), Vec::new());
    while let Some((header, body)) = rest.split_first_chunk::<24>() {
        let mut block;
        (block, rest) = body.split_at(u64::from_le_bytes(header[4..12].try_into().unwrap()) as usize);
        while !block.is_empty() {
            let mut section = vec![0; 1 << 20];
            let done =
                inflate(&mut InflateState::new_boxed(DataFormat::Raw), block, &mut section, MZFlush::Finish);
            sections.push(section[..done.bytes_written].to_vec());
            packed.push(block.split_off(..done.bytes_consumed).unwrap());
        }
    }
    let chunk = sections.len() - 5;
    let head = sections[chunk].strip_suffix(&list_of(&packed[chunk + 1..])[..]);
    sections[chunk] = head.expect("the recording has one chunk, with four parts").to_vec();
    sections
}

/// Calls all that reads the first stretch of `recording`, checks what callers rely on, and returns the first error.
pub(crate) fn read_all(recording: &Recording) -> Result<(), sortie::recording::RecordingError> {
    let frames = recording.frames();
    for frame in [0, *frames.start(), *frames.end(), u64::MAX] {
        assert!(frames.contains(&recording.frame_at(recording.seconds_at(frame))));
    }
    assert!(recording.gaps().iter().all(|gap| frames.contains(gap.start())));
    recording.scene(frames.clone())?;
    for member in recording.cast(*frames.start())?.iter().take(8) {
        assert!(recording.tree_of(member, *frames.end()).is_none_or(|tree| tree.is_sound()));
        recording.ticks(member.agent, frames.clone(), |tick| {
            let trace = tick.trace();
            assert!(frames.contains(&tick.frame));
            assert!(trace.events.iter().all(|event| event.node < trace.outline.nodes.len()));
            ControlFlow::Continue(())
        })?;
    }
    Ok(())
}
