//! `sortie edit`, which is also plain `sortie`.

use std::path::PathBuf;

use clap::Args;
use sortie_editor::{Attach, Options};

use crate::arguments::NodesFlag;
use crate::console::{Failure, Outcome};
use crate::folder::default_folder;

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
    nodes: NodesFlag,
}

impl From<Flags> for Edit {
    fn from(flags: Flags) -> Self {
        Self { path: None, flags }
    }
}

impl Edit {
    pub(crate) fn run(self) -> Outcome {
        let mut options = Options::default();
        options.path = self.path.or_else(default_folder);
        options.nodes = self.flags.nodes.given(options.path.as_deref())?;
        options.attach = self.flags.attach.map(|game| game.map_or(Attach::Latest, Attach::Named));
        sortie_editor::open_window(options).map_err(|cause| Failure::Input(cause.to_string()))
    }
}
