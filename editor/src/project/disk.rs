//! Writes files so that a failure leaves the old one whole.

use std::path::Path;
use std::{fs, io};

/// Replaces a file in one step, or makes it and its folder.
pub(super) fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    sortie_arena::__private::write_atomically(path, text.as_bytes())
}
