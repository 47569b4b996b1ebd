//! What the editor is opened on, and why that can fail.

use std::io;
use std::path::{Path, PathBuf};

use sortie::__private::link::state_folder;
use sortie::{Manifest, Source, Sources};

use crate::Attach;

/// What to edit. The default is the stock trees, beside a battle.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// A tree folder, or a file in one.
    pub path: Option<PathBuf>,
    /// A game's own nodes. There are then no stock trees and no battle.
    pub nodes: Option<Manifest>,
    /// A running game to debug. It supplies the nodes, and any trees that are not at `path`.
    pub attach: Option<Attach>,
    /// Where copies of unsaved edits are kept, and where games are looked for. The default is the
    /// environment's `SORTIE_STATE_DIR`, or else `sortie` in the user's folder for application state.
    pub state_folder: Option<PathBuf>,
}

/// Why the editor did not open.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The path is missing, cannot be read, or is neither a folder nor a `.ron` file.
    #[error("cannot open {}: {cause}", path.display())]
    #[non_exhaustive]
    Path {
        /// As it was given.
        path: PathBuf,
        /// What is wrong with it.
        cause: io::Error,
    },
    /// There is no screen to show a window on.
    #[error("there is no display for the editor's window; `sortie run` flies a battle without one")]
    NoDisplay,
    /// The window system or OpenGL refused.
    #[error("cannot open a window: {0}; `sortie run` flies a battle without one")]
    Window(String),
}

/// A folder that has been read.
pub(crate) struct Opened {
    pub(crate) folder: PathBuf,
    pub(crate) files: Sources,
    /// The file that was asked for, if one was.
    pub(crate) name: Option<String>,
}

impl Options {
    /// Sets [`path`](Self::path).
    #[must_use]
    pub fn with_path(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Sets [`nodes`](Self::nodes).
    #[must_use]
    pub fn with_nodes(self, nodes: Manifest) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Sets [`attach`](Self::attach).
    #[must_use]
    pub fn with_attach(self, attach: Attach) -> Self {
        Self { attach: Some(attach), ..self }
    }

    /// Sets [`state_folder`](#structfield.state_folder).
    #[must_use]
    pub fn with_state_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { state_folder: Some(folder.into()), ..self }
    }

    pub(crate) fn state_folder(&self) -> Option<PathBuf> {
        self.state_folder.clone().or_else(state_folder)
    }

    pub(crate) fn open(&self) -> Result<Option<Opened>, Error> {
        self.path
            .as_ref()
            .map(|path| open(path).map_err(|cause| Error::Path { path: path.clone(), cause }))
            .transpose()
    }
}

fn open(path: &Path) -> io::Result<Opened> {
    let path = std::path::absolute(path)?;
    if path.metadata()?.is_dir() {
        return Ok(Opened { files: Sources::read(&path)?, folder: path, name: None });
    }
    let is_ron = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
    let (folder, stem) = path
        .parent()
        .zip(path.file_stem())
        .filter(|_| is_ron)
        .ok_or_else(|| io::Error::other("it is neither a folder nor a .ron file"))?;
    let (mut files, name) = (Sources::read(folder)?, stem.to_string_lossy().into_owned());
    // Reading a folder passes over hidden files, but this one was asked for.
    files.insert(Source::from_file(&name, &path));
    Ok(Opened { folder: folder.to_owned(), files, name: Some(name) })
}
