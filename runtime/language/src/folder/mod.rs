//! Which tree folder a file belongs to, and reading it. Every tool decides this here.
//!
//! A file's tree folder is the one that the user gives; else the nearest folder at or above it, within
//! its project, that is called `trees` or holds a manifest; else its own. Names resolve from there,
//! as they do when a game loads that folder.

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
use self::listing::{manifests_in, or_here};
use self::locate::{Locator, Place};
pub use self::names::{lay_over, needed_by, strings};
pub use self::read::Files;
use crate::{Problem, Problems, Source, Sources, Span};

/// A tree folder, and those of its files that were asked for. Nothing is read yet.
#[derive(Clone, Debug)]
pub struct TreeFolder {
    /// Empty for the working directory, so that its files' paths are as short as a user would type them.
    path: PathBuf,
    /// Paths as they were given, by name.
    asked: BTreeMap<String, PathBuf>,
}

impl TreeFolder {
    /// The folder at `path`, whatever lies above it.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), asked: BTreeMap::new() }
    }

    /// The same, if it can be listed.
    ///
    /// # Errors
    /// Why it cannot.
    pub fn open(path: &Path) -> io::Result<Self> {
        Locator::new(Some(path)).map(|_| Self::at(path))
    }

    /// The tree folder that a folder is or lies in, if a name or a manifest marks one.
    pub fn enclosing(folder: &Path) -> Option<Self> {
        Locator::new(None).ok()?.marked(folder).ok()?.map(|place| Self::at(place.spelling))
    }

    /// The one tree folder to open for a file or a folder. A folder whose files belong to several is
    /// taken whole.
    ///
    /// # Errors
    /// If `given` or the folder at `path` cannot be listed.
    pub fn of(path: &Path, given: Option<&Path>) -> io::Result<Self> {
        match <[Self; 1]>::try_from(Self::of_all(&[path], given)?) {
            Ok([only]) => Ok(only),
            Err(_) => Ok(Self::at(Locator::new(given)?.folder(path)?.spelling)),
        }
    }

    /// Sorts files, and Sortie's files in and below folders, into their tree folders. A folder comes
    /// once, unless two of the files would have one name in it.
    ///
    /// # Errors
    /// If `given` or a folder among `paths` cannot be listed. A missing file becomes a problem when checked.
    pub fn of_all(paths: &[impl AsRef<Path>], given: Option<&Path>) -> io::Result<Vec<Self>> {
        let mut locator = Locator::new(given)?;
        let (mut folders, mut indices) = (Vec::<Self>::new(), HashMap::<PathBuf, Vec<usize>>::new());
        for path in paths {
            for (file, place) in locator.files(path.as_ref())? {
                let name = place.name();
                let Place { folder, spelling, .. } = place;
                let known = indices.entry(folder).or_default();
                let has_room =
                    |&index: &usize| folders[index].asked.get(&name).is_none_or(|old| *old == file);
                let index = known.iter().copied().find(has_room).unwrap_or_else(|| {
                    known.push(folders.len());
                    folders.push(Self::at(spelling));
                    folders.len() - 1
                });
                folders[index].asked.insert(name, file);
            }
        }
        Ok(folders)
    }

    /// Where it is. This is relative if the path that led to it was.
    pub fn path(&self) -> &Path {
        or_here(&self.path)
    }

    /// The name and the path of each file that was asked for, in order of name.
    pub fn asked(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.asked.iter().map(|(name, path)| (name.as_str(), path.as_path()))
    }

    /// The manifest that lies directly in it.
    ///
    /// # Errors
    /// If there are two.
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

    /// Reads all of Sortie's files in and below it, as a game does.
    ///
    /// # Errors
    /// If it cannot be listed.
    pub fn read_all(&self) -> io::Result<Sources> {
        Sources::read(self.path())
    }
}
