//! One file that a run writes, which gives way to the old one again if the run fails.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;
use sortie_language::atomic::{draft_for, follow_links, replace};
use tempfile::TempPath;

pub(super) struct Output<'p> {
    /// As it was given.
    pub(super) path: &'p Path,
    pub(super) file: File,
    /// The file's hidden name and the one that it is to get. A pipe or a device has neither.
    draft: Option<(TempPath, PathBuf)>,
    /// The hidden name of the file that it has replaced, and the one to give back to that.
    replaced: Option<(TempPath, PathBuf)>,
}

impl<'p> Output<'p> {
    /// Changes nothing at `path` yet.
    pub(super) fn open(path: &'p Path) -> io::Result<Self> {
        if let Some(file) = redirected_stream(path) {
            return Ok(Self { path, file, draft: None, replaced: None });
        }
        let (file, draft) = match draft_for(path).map_err(without_draft_name)? {
            Some((draft, target)) => {
                let (file, name) = draft.into_parts();
                (file, Some((name, target)))
            }
            None => (File::create(path)?, None),
        };
        Ok(Self { path, file, draft, replaced: None })
    }

    /// Whether it could be opened. A pipe is left alone, as its reader would take the try for the end.
    pub(super) fn try_path(path: &Path) -> io::Result<()> {
        if path.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        draft_for(path).map(drop).map_err(without_draft_name)
    }

    /// Returns where the file is until it is [published](Self::publish), unless it is a pipe, a device or a
    /// stream.
    pub(super) fn draft_path(&self) -> Option<&Path> {
        self.draft.as_ref().map(|(draft, _)| &**draft)
    }

    /// Puts it in its place, and keeps the old file aside.
    pub(super) fn publish(&mut self) -> io::Result<()> {
        let Some((draft, target)) = self.draft.take() else { return Ok(()) };
        self.file.sync_all()?;
        // Some disks have no links.
        let set_aside =
            |aside: &Path| fs::hard_link(&target, aside).or_else(|_| fs::copy(&target, aside).map(drop));
        let folder = target.parent().unwrap_or(&target);
        let old = target
            .exists()
            .then(|| tempfile::Builder::new().prefix(".old").make_in(folder, set_aside))
            .transpose()?;
        replace(&target, &draft)?;
        self.replaced = old.map(|old| (old.into_temp_path(), target));
        Ok(())
    }

    /// Lets go of the old file.
    pub(super) fn keep(mut self) {
        self.replaced = None;
    }

    pub(super) fn is_standard_output(&self) -> bool {
        let own = self.file.try_clone().and_then(Handle::from_file);
        own.is_ok_and(|own| Handle::stdout().is_ok_and(|stdout| own == stdout))
    }
}

impl Drop for Output<'_> {
    fn drop(&mut self) {
        if let Some((old, target)) = self.replaced.take()
            && replace(&target, &old).is_err()
        {
            // Better under a hidden name than gone.
            _ = old.keep();
        }
    }
}

/// Standard output or error, if the shell has sent it to the file at `path`. A file put in its place
/// would get none of what is printed.
fn redirected_stream(path: &Path) -> Option<File> {
    let file = Handle::from_path(Some(path).filter(|path| path.is_file())?).ok()?;
    [Handle::stdout(), Handle::stderr()]
        .into_iter()
        .flatten()
        .find(|stream| *stream == file)?
        .as_file()
        .try_clone()
        .ok()
}

/// The draft's random name would only puzzle the user.
fn without_draft_name(cause: io::Error) -> io::Error {
    match cause.kind() {
        ErrorKind::NotFound => io::Error::new(ErrorKind::NotFound, "its folder does not exist"),
        _ => cause,
    }
}

/// Whether two paths lead to one file, which need not exist yet.
pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    // Telling by identity opens them, which for a pipe could block.
    if a.is_file() && b.is_file() {
        return same_file::is_same_file(a, b).unwrap_or(a == b);
    }
    let resolved = |path: &Path| {
        let path = follow_links(&std::path::absolute(path).ok()?);
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    a == b || resolved(a).is_some_and(|a| Some(a) == resolved(b))
}
