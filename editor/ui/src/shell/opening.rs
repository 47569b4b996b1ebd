//! Decides from the options which game the editor runs, and with which nodes and built-in files.

use sortie::{Manifest, Sources};
use sortie_sim::GameInfo;
use sortie_sim::session::Backend;

use crate::attached::AttachedGame;
use crate::live::Live;
use crate::options::{Error, Opened, Options};
use crate::project::Project;
use crate::simulated::{Connection, SimulatedGame};

/// Returns the project, and the game that runs beside it if there is one.
pub(super) fn open_project(
    options: &Options,
    opened: Option<Opened>,
) -> Result<(Project, Option<Live>), Error> {
    let nodes = options.nodes.clone().or_else(|| opened.as_ref()?.manifest.clone());
    let simulation = connect(options, nodes.is_some())?;
    let (manifest, built_in) = match &simulation {
        Some((_, info)) => (info.manifest.clone(), info.files.clone()),
        // An attached game sends its own trees.
        None if options.attach.is_some() => (nodes.unwrap_or_default(), Sources::new()),
        None => with_stock_files(options, nodes.unwrap_or_default()),
    };
    let inner_folders = opened.as_ref().map(|opened| opened.inner_folders.clone()).unwrap_or_default();
    let mut project = Project::new(manifest, built_in, opened.map(|opened| (opened.folder, opened.files)));
    project.set_inner_folders(inner_folders);
    project.set_game(match &options.game {
        Some(Backend::InProcess(game)) => game.clone(),
        _ => options.default_game.clone(),
    });
    let live = match (simulation, &options.attach) {
        (Some((connection, info)), _) if options.recording().is_some() => {
            Some(Live::new(SimulatedGame::of_recording(connection, &info)))
        }
        (Some((connection, info)), _) => {
            Some(Live::new(SimulatedGame::new(connection, &info, project.resolved())))
        }
        (None, Some(attach)) => Some(Live::new(AttachedGame::new(attach.clone(), options.state_folder()))),
        (None, None) => None,
    };
    Ok((project, live))
}

/// Connects to the recording, or to the simulation if one is to run.
///
/// The default game runs only if the user has named no nodes.
fn connect(options: &Options, has_nodes: bool) -> Result<Option<(Connection, GameInfo)>, Error> {
    if let Some(path) = options.recording() {
        let connection = Connection::open(Backend::Recording(path.to_owned()));
        let info = connection.wait_for_hello().map_err(Error::Recording)?;
        return Ok(Some((connection, info)));
    }
    if options.attach.is_some() || (has_nodes && options.game.is_none()) {
        return Ok(None);
    }
    match options.backend() {
        Backend::InProcess(None) => Ok(None),
        Backend::InProcess(Some(game)) => {
            Ok(Some((Connection::open(options.backend()), game.info().clone())))
        }
        Backend::Program(path) | Backend::Recording(path) => {
            let connection = Connection::open(options.backend());
            let info = connection.wait_for_hello().map_err(|reason| Error::Game { path, reason })?;
            Ok(Some((connection, info)))
        }
    }
}

/// Returns `manifest` with the default game's files, or with none if the manifest lacks the leaves for them.
fn with_stock_files(options: &Options, manifest: Manifest) -> (Manifest, Sources) {
    let game = options.default_game.as_ref().filter(|game| game.suits(&manifest));
    (manifest, game.map(|game| game.info().files.clone()).unwrap_or_default())
}
