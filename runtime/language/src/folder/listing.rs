//! Lists the direct contents of one folder, at a cost that does not grow with the size of its files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::Source;
use crate::sources::{is_clutter_name, name_of};

/// How much of a file is read to learn its kind. Only comments and headers can come before the kind's name.
const HEAD_BYTES: u64 = 64 << 10;

/// The files and subfolders of a folder, by name. A folder that cannot be listed is treated as empty.
#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: BTreeMap<String, PathBuf>,
    pub(super) folders: BTreeMap<String, PathBuf>,
}

impl Listing {
    pub(super) fn of(folder: &Path) -> Self {
        let mut listing = Self::default();
        let entries = dot_if_empty(folder).read_dir().into_iter().flatten().flatten();
        for entry in entries.filter(|entry| !is_clutter_name(&entry.file_name().to_string_lossy())) {
            let (file_name, path) = (PathBuf::from(entry.file_name()), folder.join(entry.file_name()));
            if entry.file_type().is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && path.is_dir())) {
                listing.folders.extend(name_of(&file_name.with_added_extension("ron")).zip(Some(path)));
            } else {
                listing.files.extend(name_of(&file_name).zip(Some(path)));
            }
        }
        listing
    }
}

/// Returns the name and the path of each manifest directly in `folder`.
pub(super) fn manifests_in(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    Listing::of(folder).files.into_iter().filter(|(_, path)| head(path).kind() == Some("Manifest"))
}

/// Reads just enough of the start of a file to tell its kind.
pub(super) fn head(path: &Path) -> Source {
    let mut bytes = Vec::new();
    // Opening a pipe could block for ever. A file that cannot be read is treated as empty.
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut bytes));
    }
    Source::from_bytes("", bytes)
}

/// Returns `.` for an empty path, which the operating system does not accept as the working directory.
pub(super) fn dot_if_empty(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
