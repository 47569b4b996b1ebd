//! Fuzzes the reader of recordings.
//!
//! An input that starts with `S` is a whole file. In any other, the bytes `fe fd fe` end each section, and the sections
//! are compressed and given correct checksums, since random input would never pass those checks.

#![no_main]

#[path = "../../runtime/core/tests/engine/recordings/sections.rs"]
#[expect(dead_code, reason = "only the seeds take a recording apart")]
mod sections;

use libfuzzer_sys::fuzz_target;
use sortie::recording::Recording;
use sortie_fuzz::SECTION_END;

fn sealed(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut all = Vec::new();
    while let Some(end) = rest.windows(3).position(|gap| gap == SECTION_END).filter(|_| all.len() < 16) {
        all.push(&rest[..end]);
        rest = &rest[end + 3..];
    }
    sections::seal(&all)
}

fuzz_target!(|bytes: &[u8]| {
    let Some(file) = (if bytes.starts_with(b"S") { Some(bytes.to_vec()) } else { sealed(bytes) }) else { return };
    let path = std::env::temp_dir().join(format!("sortie-fuzz-{}.sortie", std::process::id()));
    std::fs::write(&path, file).unwrap();
    if let Ok(recording) = Recording::open(&path) {
        _ = recording.manifest();
        _ = sections::read_all(&recording);
    }
    std::fs::remove_file(path).unwrap();
});
