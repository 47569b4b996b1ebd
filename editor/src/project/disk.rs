//! Writes files so that a failure leaves the old ones whole, on disks that heed letter case or not.

use std::ffi::OsString;
use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// More links in a row than any system follows.
const MOST_LINKS: usize = 64;

/// A file's next text, whole on the disk in a hidden file beside it. Dropping it changes nothing.
pub(super) struct Staged {
    hidden: TempPath,
    target: PathBuf,
}

impl Staged {
    /// Makes the folder if need be. A symbolic link is written through, and permissions are kept.
    pub(super) fn new(path: &Path, text: &str) -> io::Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let permissions = match fs::metadata(path) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
            Ok(old) if old.permissions().readonly() => return Err(io::Error::other("the file is read-only")),
            Ok(old) => Some(old.permissions()),
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            Err(cause) => return Err(cause),
        };
        let target = links_from(path).last().unwrap_or_default();
        let create = |hidden: &Path| OpenOptions::new().write(true).create_new(true).open(hidden);
        let mut hidden = tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), create)?;
        if let Some(permissions) = permissions {
            hidden.as_file().set_permissions(permissions)?;
        }
        hidden.write_all(text.as_bytes())?;
        hidden.as_file().sync_all()?;
        Ok(Self { hidden: hidden.into_temp_path(), target })
    }

    /// Replaces the file in one step.
    pub(super) fn put_in_place(self) -> io::Result<()> {
        Ok(self.hidden.persist(self.target)?)
    }
}

/// `path`, and each path that it leads on to as a symbolic link.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS)
}

/// Whether removing the file `removed` would take the text of `kept` with it, as both are one file.
pub(super) fn is_needed_by(removed: &Path, kept: &Path) -> bool {
    !removed.is_symlink() && removed.canonicalize().is_ok_and(|real| kept.canonicalize().ok() == Some(real))
}

pub(super) fn is_same_but_for_case(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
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
