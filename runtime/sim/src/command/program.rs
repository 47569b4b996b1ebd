//! The command line of a game's own program.

use std::env::consts::EXE_SUFFIX;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use sortie_language::folder::TreeFolder;

use super::child::run_in_child;
use super::console::{self, CommandResult, Failure, print_lines, tell};
use super::flags::{TreesFlag, read_arguments};
use super::{BuiltIn, SharedCommand};
use crate::{AnyGame, Game, Simulation};

/// Runs, tests, compares and tunes this game's behaviour trees, and opens the editor on it.
#[derive(Parser)]
#[command(name = "game", arg_required_else_help = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Opens the Sortie editor on this game
    Edit {
        /// A tree folder, or a file in one [default: the game's]
        path: Option<PathBuf>,
        #[command(flatten)]
        trees: TreesFlag,
    },
    #[command(flatten)]
    Shared(SharedCommand),
    /// Prints the game's manifest, with which `sortie check` and the language server know its nodes
    Manifest {
        /// Write it to this file instead, such as nodes.ron in the tree folder
        file: Option<PathBuf>,
    },
    #[command(hide = true)]
    Serve { folder: PathBuf },
}

/// Is the whole `main` of a game's tools. `folder` is the game's tree folder. See [`Game`] for more options.
pub fn main<S: Simulation>(folder: impl Into<PathBuf>) -> ExitCode {
    Game::<S>::new().with_folder(folder).main()
}

impl<S: Simulation> Game<S> {
    /// Reads the command line, and does what it says. Return the result from `main`.
    ///
    /// Most commands start this program again as a child process, so code before this call runs twice.
    pub fn main(self) -> ExitCode {
        crate::error::remember_panic_places();
        let (Arguments { command }, game) = (read_arguments(), AnyGame::from(self));
        let built_in = BuiltIn::Own(game.clone());
        console::exit(match command {
            Command::Edit { path, trees } => edit(path, &trees, &built_in),
            Command::Shared(command) => return run_in_child(|| command.run(&built_in)),
            Command::Manifest { file } => write_manifest(&game, file),
            Command::Serve { folder } => crate::session::serve(&game, &folder).map_err(Failure::from),
        })
    }
}

fn write_manifest(game: &AnyGame, file: Option<PathBuf>) -> CommandResult {
    let text = game.info().manifest.to_ron();
    let Some(file) = file else { return print_lines(text.lines()) };
    let old = file.is_file().then(|| sortie::Source::from_file("manifest", &file));
    if old.is_some_and(|old| old.kind() != Some("Manifest") && !(old.is_readable() && old.text().is_empty()))
    {
        return Err(Failure::Usage(format!(
            "{} is not a manifest, and would be overwritten",
            file.display()
        )));
    }
    sortie_language::atomic::write(&file, text.as_bytes()).map_err(Failure::writing(&file))?;
    tell(format_args!("wrote {}", file.display()));
    Ok(())
}

/// Starts the editor, which then starts this program again to drive the game.
fn edit(path: Option<PathBuf>, trees: &TreesFlag, built_in: &BuiltIn) -> CommandResult {
    let (finder, program) = (trees.finder(built_in), std::env::current_exe()?);
    // In Sortie's own workspace, the editor is built beside this program or one folder above it.
    let mut built =
        program.ancestors().skip(1).take(2).map(|folder| folder.join(format!("sortie{EXE_SUFFIX}")));
    let editor =
        std::env::var_os("SORTIE_EDITOR").map(PathBuf::from).or_else(|| built.find(|path| path.is_file()));
    let editor = editor.unwrap_or_else(|| "sortie".into());
    let folder = match &path {
        Some(path) => finder.folder_of(&[path]).map(ToOwned::to_owned),
        None => finder.default_folder()?.map(|folder| folder.path().to_owned()),
    };
    // The editor asks the game for its nodes, but the language server beside it reads the folder's manifest.
    if let Some(own) = built_in.game().and_then(AnyGame::folder)
        && TreeFolder::at(own).manifest().is_ok_and(|file| file.is_some())
        && let Err(error) = built_in.manifest().write_in(own)
    {
        tell(format_args!("warning: {error}"));
    }
    let mut command = std::process::Command::new(&editor);
    command.arg("edit").arg("--game").arg(&program);
    command.args(folder.into_iter().flat_map(|folder| ["--trees".into(), folder])).arg("--").args(path);
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(Failure::Shown),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Err(Failure::Noted(
            format!("cannot find the editor, `{}`", editor.display()),
            "install the crate sortie-editor with `cargo install`, or put its path in SORTIE_EDITOR"
                .to_owned(),
        )),
        Err(cause) => Err(Failure::Input(format!("cannot start {}: {cause}", editor.display()))),
    }
}
