//! `sortie edit`, which is also plain `sortie`.

use std::path::PathBuf;

use clap::Args;

use sortie_sim::command::BuiltIn;
use sortie_sim::command::console::{CommandResult, Failure};
use sortie_sim::command::flags::FolderFlags;

#[derive(Args)]
pub(crate) struct Edit {
    /// A tree folder, a file in one, or a recording [default: ./trees, else the stock trees]
    path: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Args)]
pub(crate) struct Flags {
    /// Attach to a running game; name it if several are listening
    #[arg(long, value_name = "GAME", conflicts_with = "nodes")]
    attach: Option<Option<String>>,
    /// Drive a game's own program, which calls `sortie_sim::main`
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["nodes", "attach"])]
    game: Option<PathBuf>,
    #[command(flatten)]
    folder: FolderFlags,
}

impl From<Flags> for Edit {
    fn from(flags: Flags) -> Self {
        Self { path: None, flags }
    }
}

impl Edit {
    #[cfg(feature = "window")]
    pub(crate) fn run(self, built_in: &BuiltIn) -> CommandResult {
        use sortie_editor::{Attach, Options};

        let (finder, mut options) = (self.flags.folder.finder(built_in), Options::default());
        // If a path has no folder, the editor says why.
        let folder = match &self.path {
            Some(path) => sortie_language::folder::TreeFolder::of(path, finder.given()).ok(),
            None => finder.default_folder()?,
        };
        let is_recording = self.path.as_deref().is_some_and(sortie::recording::Recording::is_recording);
        match self.flags.game {
            Some(program) => options = options.with_game_program(program),
            // A recording has its own manifest.
            None if is_recording => {}
            // The editor finds a folder's manifest itself, but would open in spite of a broken one.
            None => _ = finder.manifest(folder.as_ref())?,
        }
        options.nodes = finder.given_manifest()?;
        options.trees = finder.given().map(Into::into);
        options.path = self.path.or(folder.map(|folder| folder.path().into()));
        options.attach = self.flags.attach.map(|game| game.map_or(Attach::Latest, Attach::Named));
        sortie_editor::open_window(options).map_err(|cause| Failure::Input(cause.to_string()))
    }

    #[cfg(not(feature = "window"))]
    pub(crate) fn run(self, _: &BuiltIn) -> CommandResult {
        Err(Failure::needs_feature("the editor", "window"))
    }
}
