//! Finds the tree folder that a path belongs to.
//!
//! Tree names are relative to the tree folder, so a file's own folder is wrong for a tree in a subfolder. The
//! search goes up to the first folder that is called `trees` or holds a manifest, and stops at the project's root.
//! It tries the path as written first, and then with symbolic links resolved.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::is_foreign_file;
use super::listing::{Listing, manifests_in};
use crate::sources::{name_of, ron_files};

/// A folder that holds one of these is the root of a project.
const PROJECT_MARKERS: [&str; 7] = [".git", ".hg", ".jj", ".plastic", ".svn", "Cargo.toml", "project.godot"];

/// What a folder means to the search for a tree folder, which goes upwards from a file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FolderRole {
    TreeFolder,
    /// The search ends here, as the folders above are not the project's.
    ProjectRoot,
    Plain,
}

impl FolderRole {
    fn of(folder: &Path) -> Self {
        let is_root = PROJECT_MARKERS.iter().any(|marker| folder.join(marker).exists());
        // A project may itself be called `trees`, and keep its trees further down.
        let has_our_files = || Listing::of(folder).files.values().any(|file| !is_foreign_file(file));
        if (folder.ends_with("trees") && (!is_root || has_our_files()))
            || manifests_in(folder).next().is_some()
        {
            Self::TreeFolder
        } else if is_root {
            Self::ProjectRoot
        } else {
            Self::Plain
        }
    }
}

/// Where a file or a folder is in its tree folder.
#[derive(Clone)]
pub(super) struct Location {
    /// The tree folder's absolute path.
    pub(super) folder: PathBuf,
    /// The tree folder's path as shown to the user, which is relative if the user's path was.
    pub(super) display_path: PathBuf,
    /// The path from the tree folder to the file or folder.
    within: PathBuf,
}

impl Location {
    /// Creates the location of `path`, whose absolute form is `absolute`, in the tree folder `top`.
    fn new(path: &Path, absolute: &Path, top: &Path) -> Self {
        let display_path = path
            .is_relative()
            .then(|| relative_to_current_dir(top))
            .flatten()
            .unwrap_or_else(|| top.to_owned());
        Self { folder: top.to_owned(), display_path, within: below(top, absolute).to_owned() }
    }

    /// Returns the file's name as trees refer to it. A file that the user names explicitly need not end in `.ron`.
    pub(super) fn name(&self) -> String {
        name_of(&self.within.with_extension("ron")).unwrap_or_default()
    }
}

/// Finds tree folders. It caches each folder's role, so a folder is examined once however many files lie below it.
pub(super) struct Locator<'g> {
    /// The tree folder that the user gave, and its absolute paths.
    given: Option<(&'g Path, Vec<PathBuf>)>,
    roles: HashMap<PathBuf, FolderRole>,
}

impl<'g> Locator<'g> {
    pub(super) fn new(given: Option<&'g Path>) -> io::Result<Self> {
        let open = |folder: &'g Path| {
            let paths = folder.read_dir().and_then(|_| absolute_paths(folder));
            paths.map(|paths| (folder, paths)).map_err(|cause| {
                io::Error::new(cause.kind(), format!("cannot read the folder {}: {cause}", folder.display()))
            })
        };
        Ok(Self { given: given.map(open).transpose()?, roles: HashMap::new() })
    }

    /// Returns the file at `path`, or Sortie's files in and below the folder, each with its place.
    pub(super) fn files(&mut self, path: &Path) -> io::Result<Vec<(PathBuf, Location)>> {
        if !path.is_dir() {
            return Ok(vec![(path.to_owned(), self.place(path, false)?)]);
        }
        let (outer, top) = (self.folder(path)?, absolute(path)?);
        let place = |file: PathBuf| {
            let absolute = top.join(below(path, &file));
            let between = absolute.ancestors().skip(1).take_while(|&folder| folder != top);
            let place = match self.given.is_none().then(|| self.first_marked(between)).flatten() {
                Some(inner) => Location::new(path, &absolute, inner),
                None => Location { within: outer.within.join(below(path, &file)), ..outer.clone() },
            };
            (file, place)
        };
        Ok(ron_files(path)?.into_values().filter(|file| !is_foreign_file(file)).map(place).collect())
    }

    pub(super) fn folder(&mut self, path: &Path) -> io::Result<Location> {
        self.place(path, true)
    }

    fn place(&mut self, path: &Path, is_folder: bool) -> io::Result<Location> {
        let paths = absolute_paths(path)?;
        let own = if is_folder { &paths[0] } else { paths[0].parent().unwrap_or(&paths[0]) };
        let Some((given, tops)) = &self.given else {
            return Ok(self
                .nearest(path, &paths, is_folder)
                .unwrap_or_else(|| Location::new(path, &paths[0], own)));
        };
        // A path outside the given folder is named as if it were directly inside that folder.
        let inside = paths.iter().find_map(|path| tops.iter().find_map(|top| path.strip_prefix(top).ok()));
        let within = inside.unwrap_or(below(own, &paths[0])).to_owned();
        Ok(Location { folder: tops[0].clone(), display_path: given.into(), within })
    }

    /// Returns the location of `folder`, if it or an ancestor is marked as a tree folder by its name or a manifest.
    pub(super) fn marked(&mut self, folder: &Path) -> io::Result<Option<Location>> {
        Ok(self.nearest(folder, &absolute_paths(folder)?, true))
    }

    fn nearest(&mut self, path: &Path, absolute_paths: &[PathBuf], is_folder: bool) -> Option<Location> {
        absolute_paths.iter().find_map(|absolute| {
            let top = self.first_marked(absolute.ancestors().skip(usize::from(!is_folder)))?;
            Some(Location::new(path, absolute, top))
        })
    }

    /// Returns the first tree folder among `ancestors`, unless the project's root comes before it.
    fn first_marked<'p>(&mut self, ancestors: impl Iterator<Item = &'p Path>) -> Option<&'p Path> {
        let mut role_of =
            |folder: &Path| *self.roles.entry(folder.to_owned()).or_insert_with(|| FolderRole::of(folder));
        let (folder, role) =
            ancestors.map(|folder| (folder, role_of(folder))).find(|&(_, role)| role != FolderRole::Plain)?;
        (role == FolderRole::TreeFolder).then_some(folder)
    }
}

/// Returns the absolute path with its symbolic links kept, as a game sees it, and then the resolved path if that
/// differs.
fn absolute_paths(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = vec![absolute(path)?];
    paths.extend(path.canonicalize().ok().filter(|real| *real != paths[0]));
    Ok(paths)
}

/// Returns an absolute path with no `..`. The operating system resolves each `..`, since it may follow a symbolic link.
fn absolute(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let climb = path.ancestors().find(|part| part.components().next_back() == Some(Component::ParentDir));
    let resolved = climb.and_then(|climb| Some(climb.canonicalize().ok()?.join(below(climb, &path))));
    Ok(resolved.unwrap_or(path).components().collect())
}

fn below<'p>(top: &Path, path: &'p Path) -> &'p Path {
    path.strip_prefix(top).unwrap_or(path)
}

/// Returns the relative path from the working directory to `absolute`.
fn relative_to_current_dir(absolute: &Path) -> Option<PathBuf> {
    std::env::current_dir().ok()?.ancestors().enumerate().find_map(|(steps_up, shared)| {
        let down = absolute.strip_prefix(shared).ok()?.components();
        Some(std::iter::repeat_n(Component::ParentDir, steps_up).chain(down).collect())
    })
}
