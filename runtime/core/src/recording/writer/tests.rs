use super::*;
use crate::recording::Recording;

fn write(writer: &mut Writer, first_frame: u64) -> io::Result<()> {
    let frames = (first_frame..first_frame + 10).map(|frame| (frame as f64, 1.0)).collect();
    writer.write_chunk(Chunk { first_frame, frames, ..Chunk::default() }, std::iter::empty())
}

/// A file that is open only for reading refuses a write, as a full disk does.
#[test]
fn full_disk_leaves_a_gap_and_writing_goes_on_after_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sortie");
    let mut writer = Writer::create(&path, u64::MAX, Game::default()).unwrap();
    write(&mut writer, 1).unwrap();
    let writable = std::mem::replace(&mut writer.file, File::open(&path).unwrap());
    assert!(write(&mut writer, 11).is_err() && write(&mut writer, 21).is_err());
    writer.file = writable;
    write(&mut writer, 31).unwrap();
    let recording = Recording::open(&path).unwrap();
    assert_eq!((recording.frames(), recording.gaps(), recording.warning()), (1..=40, vec![11..=30], None));
}

#[test]
fn older_half_goes_before_the_index_is_too_long_to_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sortie");
    let mut writer = Writer::create(&path, u64::MAX, Game::default()).unwrap();
    for first_frame in [1, 11, 21, 31] {
        write(&mut writer, first_frame).unwrap();
        // Each chunk stands for many hours.
        writer.memory += CHUNKS_INDEX_BYTES / 3;
    }
    assert_eq!(Recording::open(&path).unwrap().frames(), 21..=40);
}
