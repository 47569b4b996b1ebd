//! `sortie edit`, which is also plain `sortie`.

use std::path::PathBuf;

use clap::Args;
use sortie_editor::{Attach, Options};
use sortie_language::folder::TreeFolder;

use crate::console::{Failure, Outcome};
use crate::flags::FolderFlags;

#[derive(Args)]
pub(crate) struct Edit {
    /// A tree folder, or a file in one [default: ./trees, else the stock trees]
    path: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Args)]
pub(crate) struct Flags {
    /// Attach to a running game; name it if several are listening
    #[arg(long, value_name = "GAME", conflicts_with = "nodes")]
    attach: Option<Option<String>>,
    #[command(flatten)]
    folder: FolderFlags,
}

impl From<Flags> for Edit {
    fn from(flags: Flags) -> Self {
        Self { path: None, flags }
    }
}

impl Edit {
    pub(crate) fn run(self) -> Outcome {
        let (flags, mut options) = (&self.flags.folder, Options::default());
        // If a path has no folder, the editor says why.
        let folder = match &self.path {
            Some(path) => TreeFolder::of(path, flags.trees.given()).ok(),
            None => flags.trees.or_default()?,
        };
        // The editor finds a folder's manifest itself, but would open in spite of a broken one.
        flags.manifest(folder.as_ref())?;
        options.nodes = flags.given_manifest()?;
        options.trees = flags.trees.given().map(Into::into);
        options.path = self.path.or(folder.map(|folder| folder.path().into()));
        options.attach = self.flags.attach.map(|game| game.map_or(Attach::Latest, Attach::Named));
        sortie_editor::open_window(options).map_err(|cause| Failure::Input(cause.to_string()))
    }
}
