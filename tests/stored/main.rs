//! Files that were stored with each release must open whole.
//!
//! `release_1` was written by commit 25ffcf7, `release_2` by commit 3c3d059, and `release_3` by the release after
//! that. Never edit or regenerate those files: when a test here fails, mend the code. A release that changes a format
//! adds a folder of its own.

mod battles;
mod game;
mod recordings;
mod saves;
mod small;
mod states;

use std::path::{Path, PathBuf};

/// The path of a file or folder in `tests/stored`.
fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("stored").join(name)
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap_or_else(|cause| panic!("cannot read {name}: {cause}"))
}
