//! File operations that leave the old file intact on failure, and that work on case-insensitive disks too.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sortie_ide::edit::is_same_but_for_case;
use sortie_language::atomic::{draft_for, replace};
use tempfile::TempPath;

/// A file's new text, fully written to a hidden file beside it. Dropping this leaves the real file unchanged.
pub(super) struct Staged {
    hidden: TempPath,
    target: PathBuf,
}

impl Staged {
    /// Writes the hidden file, creating the folder if needed. Follows a symbolic link, and keeps permissions.
    pub(super) fn new(path: &Path, text: &str) -> io::Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let (mut hidden, target) =
            draft_for(path)?.ok_or_else(|| io::Error::other("it is not a plain file"))?;
        hidden.write_all(text.as_bytes())?;
        hidden.as_file().sync_all()?;
        Ok(Self { hidden: hidden.into_temp_path(), target })
    }

    /// Replaces the file in one step.
    pub(super) fn put_in_place(self) -> io::Result<()> {
        replace(&self.target, &self.hidden)
    }
}

/// Returns true if removing `removed` would also destroy `kept`, because both paths lead to the same file.
pub(super) fn is_needed_by(removed: &Path, kept: &Path) -> bool {
    !removed.is_symlink() && removed.canonicalize().is_ok_and(|real| kept.canonicalize().ok() == Some(real))
}

/// Returns the name that the folder lists for `path`, if it differs from the path's last part only in letter case.
pub(super) fn other_spelling(path: &Path) -> Option<OsString> {
    let (wanted, mut other) = (path.file_name()?, None);
    for name in path.parent()?.read_dir().ok()?.flatten().map(|entry| entry.file_name()) {
        if name == wanted {
            return None;
        } else if is_same_but_for_case(&name.to_string_lossy(), &wanted.to_string_lossy()) {
            other = Some(name);
        }
    }
    other
}

/// Returns true if a file has exactly this name. Many disks also find `guard.ron` when asked for `Guard.ron`.
pub(super) fn exists_exactly(path: &Path) -> bool {
    path.symlink_metadata().is_ok() && other_spelling(path).is_none()
}
