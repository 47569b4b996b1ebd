//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// Writes a hidden file beside the real one, and renames it over that once it is on the disk.
/// A symbolic link is written through, and permissions are kept.
///
/// # Errors
/// If the file is read-only or the disk refuses. The old file is then as it was.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Some((mut draft, target)) = draft_for(path)? else { return fs::write(path, bytes) };
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    replace(&target, &draft.into_temp_path())
}

/// Renames `draft` over `target`, even while a watcher has `target` open.
///
/// Use this in place of `tempfile`'s `persist`, which Windows refuses while any program has the target open.
/// The standard library renames with POSIX semantics there.
///
/// # Errors
/// If the system refuses. Both files are then as they were.
pub fn replace(target: &Path, draft: &TempPath) -> io::Result<()> {
    fs::rename(draft, target)
}

/// An empty hidden file that can take the place of `path`, and the path to rename it to.
/// `None` for a pipe or a device, which must not be replaced, and for a folder.
///
/// # Errors
/// If the file is read-only, or none can be made in its folder.
pub fn draft_for(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let permissions = match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Ok(None),
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Ok(old) => Some(old.permissions()),
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let path = follow_links(&std::path::absolute(path)?);
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let draft =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |draft| File::create_new(draft))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok(Some((draft, path)))
}

/// Unlike `canonicalize`, also follows a link whose target is yet to be made.
pub fn follow_links(path: &Path) -> PathBuf {
    /// More than any system follows.
    const MAX_LINKS: usize = 64;
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}
