//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// Replaces the file at `path` with `bytes`, atomically.
///
/// The bytes go to a hidden file in the same folder, which is synced and then renamed over the target. A symbolic
/// link is followed, and permissions are kept. Use [`draft_for`] and [`replace`] to write in several steps.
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

/// Creates an empty hidden file to replace `path`, and returns it with the path to rename it to. Returns `None` for
/// a pipe, a device or a folder, which must not be replaced.
///
/// # Errors
/// If the file is read-only, or no file can be created in its folder.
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

/// Follows symbolic links from `path`. Unlike `canonicalize`, this works when the last target does not exist yet.
pub fn follow_links(path: &Path) -> PathBuf {
    /// Ends a cycle of links. No operating system follows this many.
    const MAX_LINKS: usize = 64;
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}
