//! `sortie init`

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use sortie::Sources;
use sortie_ide::sketch::new_game;
use sortie_language::folder::TreeFolder;
use sortie_language::wording::count;

use sortie_sim::command::BuiltIn;
use sortie_sim::command::console::{CommandResult, Failure, print, tell};

#[derive(Args)]
pub(crate) struct Init {
    /// The folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Start a new game, with one empty tree and no ships
    #[arg(long)]
    empty: bool,
}

impl Init {
    pub(crate) fn run(self, built_in: &BuiltIn) -> CommandResult {
        let files = match built_in.game() {
            _ if self.empty => new_game("agent", &Sources::read(&self.folder).unwrap_or_default()),
            Some(game) => game.info().files.iter().cloned().collect(),
            None => return Err(Failure::needs_feature("`sortie init` without `--empty`", "arena")),
        };
        let mut written = 0;
        for source in files {
            let path = self.folder.join(format!("{}.ron", source.name()));
            let parent = path.parent().unwrap_or(&self.folder);
            fs::create_dir_all(parent).map_err(Failure::writing(parent))?;
            match write_new(&path, parent, source.text()) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                    tell(format_args!("kept {}, which exists", path.display()))
                }
                result => {
                    result.map_err(Failure::writing(&path))?;
                    written += 1;
                }
            }
        }
        let found = TreeFolder::enclosing(&self.folder).and_then(|found| found.path().canonicalize().ok());
        let folder = self.folder.display();
        if found != self.folder.canonicalize().ok() {
            tell(format_args!("note: {folder} is not called `trees`, so give commands `--trees {folder}`"));
        }
        print(format_args!("wrote {} to {folder}", count(written, "file")))
    }
}

/// The file appears whole or not at all: half of one would be kept by the next `init`, as if it were the user's.
fn write_new(path: &Path, parent: &Path, text: &str) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    let mut draft = tempfile::Builder::new().make_in(parent, |draft| File::create_new(draft))?;
    draft.write_all(text.as_bytes())?;
    draft.persist_noclobber(path)?;
    Ok(())
}
