//! Finds the tree folder that a file belongs to, and reads it. Every tool uses this module, so that they all agree.
//!
//! A file's tree folder is the folder that the user gives. Failing that, it is the nearest folder above the file,
//! within its project, that is called `trees` or holds a manifest. Failing that, it is the file's own folder. Names
//! resolve from there, as they do when a game loads that folder.

mod foreign;
mod listing;
mod locate;
mod names;
mod read;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};

pub use self::foreign::is_foreign;
pub(crate) use self::foreign::is_foreign_file;
use self::listing::{dot_if_empty, manifests_in};
use self::locate::{Location, Locator};
pub use self::names::{lay_over, needed_by, strings};
pub use self::read::Files;
use crate::{Problem, Problems, Source, Sources, Span};

/// A tree folder, and those of its files that were asked for. Nothing is read yet.
#[derive(Clone, Debug)]
pub struct TreeFolder {
    /// The folder's path. It is empty for the working directory, so that files' paths are as short as a user would
    /// type.
    path: PathBuf,
    /// The requested files by name, with their paths as the user gave them.
    asked: BTreeMap<String, PathBuf>,
}

impl TreeFolder {
    /// Uses `path` as a tree folder, with no search and no check. Use [`of`](Self::of) to search for a file's tree
    /// folder.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), asked: BTreeMap::new() }
    }

    /// Uses `path` as a tree folder like [`at`](Self::at), after checking that it can be listed.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn open(path: &Path) -> io::Result<Self> {
        Locator::new(Some(path)).map(|_| Self::at(path))
    }

    /// Returns the tree folder at or above `folder`, if some folder there is called `trees` or holds a manifest.
    pub fn enclosing(folder: &Path) -> Option<Self> {
        Locator::new(None).ok()?.marked(folder).ok()?.map(|place| Self::at(place.display_path))
    }

    /// Returns the tree folder to open for a file or a folder. `given` overrides the search. A folder whose files
    /// belong to several tree folders is opened whole; use [`of_all`](Self::of_all) to separate them.
    ///
    /// # Errors
    /// If `given` or the folder at `path` cannot be listed.
    pub fn of(path: &Path, given: Option<&Path>) -> io::Result<Self> {
        match <[Self; 1]>::try_from(Self::of_all(&[path], given)?) {
            Ok([only]) => Ok(only),
            Err(_) => Ok(Self::at(Locator::new(given)?.folder(path)?.display_path)),
        }
    }

    /// Groups the files in `paths` by tree folder. A folder in `paths` stands for Sortie's files in and below it.
    /// Each tree folder is returned once, unless two of the files would have the same name in it.
    ///
    /// # Errors
    /// If `given` or a folder among `paths` cannot be listed. A missing file becomes a problem when checked.
    pub fn of_all(paths: &[impl AsRef<Path>], given: Option<&Path>) -> io::Result<Vec<Self>> {
        let mut locator = Locator::new(given)?;
        let (mut folders, mut indices) = (Vec::<Self>::new(), HashMap::<PathBuf, Vec<usize>>::new());
        for path in paths {
            for (file, place) in locator.files(path.as_ref())? {
                let name = place.name();
                let Location { folder, display_path, .. } = place;
                let known = indices.entry(folder).or_default();
                let has_room =
                    |&index: &usize| folders[index].asked.get(&name).is_none_or(|old| *old == file);
                let index = known.iter().copied().find(has_room).unwrap_or_else(|| {
                    known.push(folders.len());
                    folders.push(Self::at(display_path));
                    folders.len() - 1
                });
                folders[index].asked.insert(name, file);
            }
        }
        Ok(folders)
    }

    /// Returns the folder's path, which is relative if the path that led to it was relative.
    pub fn path(&self) -> &Path {
        dot_if_empty(&self.path)
    }

    /// Returns the name and the path of each file that was asked for, in order of name.
    pub fn asked(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.asked.iter().map(|(name, path)| (name.as_str(), path.as_path()))
    }

    /// Returns the manifest that is directly in the folder, if there is a manifest.
    ///
    /// # Errors
    /// If the folder has two manifests.
    pub fn manifest(&self) -> Result<Option<Source>, Problems> {
        let mut manifests = manifests_in(&self.path).map(|(name, path)| Source::from_file(name, path));
        match (manifests.next(), manifests.next()) {
            (Some(first), Some(second)) => {
                let message = format!("this is a second manifest, beside {}.ron", first.name());
                let problem = Problem::error(&second, Span::default(), message);
                Err(problem.with_help("choose one with `--nodes`").into())
            }
            (first, _) => Ok(first),
        }
    }

    /// Reads all of Sortie's files in and below the folder, as a game does. Use [`read`](Self::read) to read only
    /// what some files need.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn read_all(&self) -> io::Result<Sources> {
        Sources::read(self.path())
    }
}
