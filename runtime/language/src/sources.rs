//! A tree folder: files by name.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use crate::Source;
use crate::folder::is_foreign_file;

/// Trees and Sortie's other files by name, from a folder or from memory.
///
/// ```
/// # use sortie_language as sortie;
/// let sources = sortie::Sources::new().with("rest", "Tree(root: Wait(seconds: 2))");
/// assert!(sources.get("rest").is_some());
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources(BTreeMap<String, Source>);

impl Sources {
    /// Creates an empty set of files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads every `.ron` file in and below `folder`, through symbolic links. It skips hidden
    /// files, editors' swap and backup files, and other programs' files, such as a `Level(..)`.
    ///
    /// # Errors
    /// If `folder` cannot be listed. A file that cannot be read becomes a problem when checked.
    pub fn read(folder: impl AsRef<Path>) -> io::Result<Self> {
        let files = ron_files(folder.as_ref())?.into_iter().filter(|(_, path)| !is_foreign_file(path));
        Ok(files.map(|(name, path)| Source::from_file(name, path)).collect())
    }

    /// Adds text in memory, replacing any file of that name.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.insert(Source::new(name, text));
        self
    }

    /// Adds a file, replacing any file of the same name.
    pub fn insert(&mut self, source: Source) {
        self.0.insert(source.name().to_owned(), source);
    }

    /// Removes and returns the file of this name.
    pub fn remove(&mut self, name: &str) -> Option<Source> {
        self.0.remove(name)
    }

    /// Returns the file of this name. Accented letters match whether they are composed or, as some disks store
    /// them, decomposed.
    pub fn get(&self, name: &str) -> Option<&Source> {
        match self.0.get(name) {
            None if !name.is_ascii() => [name.nfc().collect::<String>(), name.nfd().collect()]
                .iter()
                .find_map(|name| self.0.get(name)),
            found => found,
        }
    }

    /// Returns every file, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = &Source> + Clone {
        self.0.values()
    }

    /// Returns the files that are [trees](Source::is_tree), in order of name.
    pub fn trees(&self) -> impl Iterator<Item = &Source> + Clone {
        self.iter().filter(|source| source.is_tree())
    }
}

/// A later file replaces an earlier file of the same name.
impl Extend<Source> for Sources {
    fn extend<I: IntoIterator<Item = Source>>(&mut self, sources: I) {
        sources.into_iter().for_each(|source| self.insert(source));
    }
}

impl FromIterator<Source> for Sources {
    fn from_iter<I: IntoIterator<Item = Source>>(sources: I) -> Self {
        let mut all = Self::new();
        all.extend(sources);
        all
    }
}

impl IntoIterator for Sources {
    type Item = Source;
    type IntoIter = std::collections::btree_map::IntoValues<String, Source>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_values()
    }
}

/// Returns the path of each RON file below `folder`, by name.
///
/// # Errors
/// If `folder` cannot be listed.
pub(crate) fn ron_files(folder: &Path) -> io::Result<BTreeMap<String, PathBuf>> {
    if let Err(cause) = folder.read_dir() {
        return Err(io::Error::new(
            cause.kind(),
            format!("cannot read the folder {}: {cause}", folder.display()),
        ));
    }
    let walk = WalkDir::new(folder).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
    let paths = walk.filter_entry(|entry| !is_clutter(entry.path())).filter_map(|entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir()).then(|| entry.into_path()),
        // A dangling link is kept, so that it is reported as missing.
        Err(error) => error.path().filter(|path| !is_clutter(path)).map(Path::to_owned),
    });
    Ok(paths.filter_map(|path| Some((name_of(path.strip_prefix(folder).ok()?)?, path))).collect())
}

fn is_clutter(path: &Path) -> bool {
    path.file_name().is_some_and(|name| is_clutter_name(&name.to_string_lossy()))
}

/// Returns whether a file or folder of this name is hidden or is an editor's temporary file, and so is skipped.
pub fn is_clutter_name(name: &str) -> bool {
    name.starts_with(['.', '#', '~'])
}

pub(crate) fn name_of(relative: &Path) -> Option<String> {
    relative.extension().filter(|extension| extension.eq_ignore_ascii_case("ron"))?;
    let stem = relative.with_extension("");
    Some(stem.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

/// Serialises the files as a map from name to text.
impl Serialize for Sources {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, source)| (name, source.text())))
    }
}

impl<'de> Deserialize<'de> for Sources {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let texts = BTreeMap::<String, String>::deserialize(deserializer)?;
        Ok(texts.into_iter().map(|(name, text)| Source::new(name, text)).collect())
    }
}
