//! What lies directly in one folder, at a cost that does not grow with the size of its files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::Source;
use crate::sources::{is_clutter_name, name_of};

/// How much of a file is read to learn its kind. Only comments can come before that.
const HEAD_BYTES: u64 = 64 << 10;

/// Paths by name. A folder that cannot be listed has none.
#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: BTreeMap<String, PathBuf>,
    pub(super) folders: BTreeMap<String, PathBuf>,
}

impl Listing {
    pub(super) fn of(folder: &Path) -> Self {
        let mut listing = Self::default();
        let entries = or_here(folder).read_dir().into_iter().flatten().flatten();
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

/// The name and the path of each manifest directly in `folder`.
pub(super) fn manifests_in(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    Listing::of(folder).files.into_iter().filter(|(_, path)| head(path).kind() == Some("Manifest"))
}

/// The start of a file: enough to tell its kind.
pub(super) fn head(path: &Path) -> Source {
    let mut bytes = Vec::new();
    // Opening a pipe could block for ever. A file that cannot be read is of no kind.
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut bytes));
    }
    Source::from_bytes("", bytes)
}

/// The system takes no empty path for the working directory.
pub(super) fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
