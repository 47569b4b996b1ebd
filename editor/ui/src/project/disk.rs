//! Writes files so that a failure leaves the old ones whole, on disks that heed letter case or not.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sortie_language::atomic::{draft_for, replace};
use sortie_ide::edit::is_same_but_for_case;
use tempfile::TempPath;

/// A file's next text, whole on the disk in a hidden file beside it. Dropping it changes nothing.
pub(super) struct Staged {
    hidden: TempPath,
    target: PathBuf,
}

impl Staged {
    /// Makes the folder if need be. A symbolic link is written through, and permissions are kept.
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

/// Whether removing the file `removed` would take the text of `kept` with it, as both are one file.
pub(super) fn is_needed_by(removed: &Path, kept: &Path) -> bool {
    !removed.is_symlink() && removed.canonicalize().is_ok_and(|real| kept.canonicalize().ok() == Some(real))
}

/// The name that its folder has in place of the last part of `path`, if that differs in letter case alone.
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

/// Whether there is a file of just this name. Many disks also find `guard.ron` when asked for `Guard.ron`.
pub(super) fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok() && other_spelling(path).is_none()
}
