//! What the editor is opened on, and why that can fail.

use std::io;
use std::path::{Path, PathBuf};

use sortie::recording::Recording;
use sortie::tools::link::state_folder;
use sortie::{Manifest, Source, Sources};
use sortie_language::folder::TreeFolder;
use sortie_sim::AnyGame;
use sortie_sim::session::Backend;

use crate::attached::Attach;

/// What to edit, and which game to run beside it.
///
/// By default `sortie-editor` opens its stock trees beside its stock game, and `sortie-ui` opens nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// A tree folder, a file or a folder in one, or a recording.
    ///
    /// A recording supplies the nodes and the trees, and no game runs or is attached beside it. Set `trees`
    /// to edit a folder beside it.
    pub path: Option<PathBuf>,
    /// The tree folder. The default is the nearest at or above `path` that is called `trees` or
    /// holds a manifest, or else the path's own.
    pub trees: Option<PathBuf>,
    /// A game's own nodes. The stock game then does not run, and there are no stock trees unless the nodes
    /// include their leaves. The default is the manifest in the tree folder, if there is one.
    pub nodes: Option<Manifest>,
    /// A running game to debug. It supplies the nodes, and any trees that are not at `path`.
    pub attach: Option<Attach>,
    /// Where unsaved edits, tabs and panes are kept, and where games are looked for. The default is the
    /// environment's `SORTIE_STATE_DIR`, or else `sortie` in the user's folder for application state.
    pub state_folder: Option<PathBuf>,
    /// `path` is the tree folder that the user chose from among several.
    pub(crate) is_chosen: bool,
    /// The simulation that the user has asked for.
    pub(crate) game: Option<Backend>,
    /// See [`with_default_game`](Self::with_default_game).
    pub(crate) default_game: Option<AnyGame>,
}

/// Why the editor did not open.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The path is missing, cannot be read, or is not a folder, a `.ron` file or a recording.
    #[error("cannot open {}: {cause}", path.display())]
    #[non_exhaustive]
    Path {
        /// As it was given.
        path: PathBuf,
        /// What is wrong with it.
        cause: io::Error,
    },
    /// The recording is damaged, has no ticks, or is from a newer release. The text names the file.
    #[error("{0}")]
    Recording(String),
    /// There is no screen to show a window on.
    #[error("there is no display for the editor's window; `sortie run` needs none")]
    NoDisplay,
    /// The window system or OpenGL refused.
    #[error("cannot open a window: {0}; `sortie run` needs none")]
    Window(String),
    /// The game's program did not start, or did not answer.
    #[error("cannot start the game {}: {reason}", path.display())]
    #[non_exhaustive]
    Game {
        /// The program, as it was given.
        path: PathBuf,
        /// What went wrong.
        reason: String,
    },
}

/// A folder that has been read.
pub(crate) struct Opened {
    pub(crate) folder: PathBuf,
    pub(crate) files: Sources,
    /// The file that was asked for, if one was.
    pub(crate) name: Option<String>,
    /// A broken one is left out, as the editor must open to mend it.
    pub(crate) manifest: Option<Manifest>,
    /// Tree folders of their own that lie inside it.
    pub(crate) inner_folders: Vec<PathBuf>,
    /// All the tree folders at the path, if that leaves open which is meant. The first has been opened.
    pub(crate) choices: Vec<PathBuf>,
}

impl Options {
    /// Sets [`path`](Self::path).
    #[must_use]
    pub fn with_path(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Sets [`trees`](Self::trees).
    #[must_use]
    pub fn with_trees(self, folder: impl Into<PathBuf>) -> Self {
        Self { trees: Some(folder.into()), ..self }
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

    /// Runs a simulation in this process, for a game that embeds the editor. Pass a [`sortie_sim::Game`].
    ///
    /// The game supplies the nodes, in place of [`nodes`](Self::nodes). It does not run if
    /// [`attach`](Self::attach) is set.
    #[must_use]
    pub fn with_game(self, game: impl Into<AnyGame>) -> Self {
        Self { game: Some(Backend::InProcess(Some(game.into()))), ..self }
    }

    /// Runs a simulation as [`with_game`](Self::with_game) does, but in the game's own program, which calls
    /// [`sortie_sim::main`]. A crash there cannot take the editor with it, and a restart picks up a new
    /// build.
    #[must_use]
    pub fn with_game_program(self, program: impl Into<PathBuf>) -> Self {
        Self { game: Some(Backend::Program(program.into())), ..self }
    }

    /// Sets the game that runs when no nodes, game or attach are given. It also lends its files and scenario
    /// tools to any project that it suits.
    #[doc(hidden)]
    #[must_use]
    pub fn with_default_game(self, default_game: Option<AnyGame>) -> Self {
        Self { default_game, ..self }
    }

    /// Returns where a simulation and the tree tests run.
    pub(crate) fn backend(&self) -> Backend {
        self.game.clone().unwrap_or_else(|| Backend::InProcess(self.default_game.clone()))
    }

    pub(crate) fn state_folder(&self) -> Option<PathBuf> {
        self.state_folder.clone().or_else(state_folder)
    }

    /// Returns true if the tree folder decides which game the files are for, as nothing else names one.
    pub(crate) fn follows_folder(&self) -> bool {
        self.nodes.is_none() && self.game.is_none() && self.attach.is_none() && self.recording().is_none()
    }

    /// Returns the path, if a recording is there.
    pub(crate) fn recording(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| Recording::is_recording(path))
    }

    /// Returns the options for another `path`. A folder opens beside any recording, as it does beside a game.
    pub(crate) fn moved_to(&self, path: PathBuf, is_chosen: bool) -> Self {
        if self.recording().is_some() && path.is_dir() {
            return self.clone().with_trees(path);
        }
        Self { path: Some(path), trees: None, is_chosen, ..self.clone() }
    }

    pub(crate) fn open(&self) -> Result<Option<Opened>, Error> {
        let path = self.path.as_ref().filter(|_| self.recording().is_none());
        let Some(path) = path.or(self.trees.as_ref()) else { return Ok(None) };
        open(path, self.trees.as_deref(), self.is_chosen)
            .map(Some)
            .map_err(|cause| Error::Path { path: path.clone(), cause })
    }
}

/// The tree folders that the files in and below `folder` belong to, the fullest first.
fn tree_folders_in(folder: &Path, trees: Option<&Path>) -> io::Result<Vec<PathBuf>> {
    let mut folders = TreeFolder::of_all(&[folder], trees)?;
    // What lies outside every marked folder is often another program's.
    folders.sort_by_key(|inner| (inner.path() == folder, std::cmp::Reverse(inner.asked().count())));
    Ok(folders.iter().map(|inner| inner.path().to_owned()).collect())
}

fn open(path: &Path, trees: Option<&Path>, is_chosen: bool) -> io::Result<Opened> {
    let path = std::path::absolute(path)?;
    let is_file = !path.metadata()?.is_dir();
    if is_file && !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
        return Err(io::Error::other("it is neither a folder nor a .ron file nor a recording"));
    }
    let given = trees.map(std::path::absolute).transpose()?;
    let is_open_question =
        !is_file && !is_chosen && given.is_none() && TreeFolder::enclosing(&path).is_none();
    let mut choices = if is_open_question { tree_folders_in(&path, None)? } else { Vec::new() };
    let folder = match choices.first() {
        Some(first) => TreeFolder::at(first),
        None => TreeFolder::of(&path, given.as_deref())?,
    };
    if choices.len() == 1 {
        choices.clear();
    }
    let mut inner_folders = tree_folders_in(folder.path(), given.as_deref())?;
    inner_folders.retain(|inner| inner != folder.path() && inner.starts_with(folder.path()));
    let mut files = folder.read_all()?;
    let name = folder.asked().next().filter(|_| is_file).map(|(name, _)| name.to_owned());
    if let Some(name) = &name {
        let own = files.get(name).and_then(Source::path).map(Path::to_owned);
        let own = own.unwrap_or_else(|| folder.path().join(format!("{name}.ron")));
        if trees.is_some() && own.canonicalize().ok() != path.canonicalize().ok() {
            return Err(io::Error::other(format!(
                "it is not in the tree folder {}",
                folder.path().display()
            )));
        }
        // Reading a folder passes over hidden files, but this one was asked for.
        if files.get(name).is_none() {
            files.insert(Source::from_file(name, &path));
        }
    }
    let manifest = folder.manifest().ok().flatten().and_then(|file| Manifest::from_ron(&file).ok());
    Ok(Opened { folder: folder.path().to_owned(), files, name, manifest, inner_folders, choices })
}
