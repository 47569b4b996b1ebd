//! Writes files so that a failure leaves the old one whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// More links than this in a row are taken for a loop.
const MOST_LINKS: usize = 40;

/// Replaces a file in one step. A symbolic link is written through, and permissions are kept.
pub(super) fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    let path = behind_links(path)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let permissions = fs::metadata(&path).ok().map(|metadata| metadata.permissions());
    // Renaming over a read-only file would succeed, against its owner's wish.
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    fs::create_dir_all(folder)?;
    // Made as any new file is, so that one with no forerunner gets the user's usual permissions.
    let mut file =
        tempfile::Builder::new().prefix(".sortie-").make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// Where a chain of links ends, whether or not a file is there.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
