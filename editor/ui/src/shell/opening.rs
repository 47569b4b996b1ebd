//! Decides from the options which game the editor runs, and with which nodes and built-in files.

use std::path::{Path, PathBuf};

use sortie::{Manifest, Sources};
use sortie_ide::edit::{Edited, Refusal};
use sortie_language::folder::TreeFolder;
use sortie_sim::GameInfo;
use sortie_sim::session::Backend;

use super::Editor;
use crate::attached::AttachedGame;
use crate::live::Live;
use crate::options::{Error, Opened, Options};
use crate::project::Project;
use crate::simulated::{Connection, SimulatedGame};

/// Returns true for an empty folder that could be a new game's or the default game's.
pub(super) fn is_undecided(options: &Options, opened: Option<&Opened>) -> bool {
    options.follows_folder() && opened.is_some_and(|opened| opened.files.iter().next().is_none())
}

/// Returns the project, and the game that runs beside it if there is one.
pub(super) fn open_project(
    options: &Options,
    opened: Option<Opened>,
) -> Result<(Project, Option<Live>), Error> {
    let nodes = options.nodes.clone().or_else(|| opened.as_ref()?.manifest.clone());
    // No game starts until the user has said what an empty folder is for.
    let nodes = nodes.or_else(|| is_undecided(options, opened.as_ref()).then(Manifest::default));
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

impl Editor {
    /// Takes up the folder's manifest, if it has come, changed or gone. Call it when a file has changed.
    pub(super) fn follow_manifest(&mut self) {
        let (project, known) = (&self.session.project, &mut self.upkeep.manifest_file);
        let file = project.manifest_file();
        if !self.options.follows_folder() || file == known.as_ref() {
            return;
        }
        // A manifest that is broken or half written leaves the game as it was.
        let nodes = match file.map(Manifest::from_ron) {
            Some(Ok(nodes)) => Some(nodes),
            None if known.as_ref().is_some_and(|old| project.sources().get(old.name()).is_none()) => None,
            _ => return,
        };
        *known = file.cloned();
        self.use_nodes(nodes);
    }

    /// Turns to a game that is known only by its `nodes`, or else to the default game. All edits are kept.
    pub(super) fn use_nodes(&mut self, nodes: Option<Manifest>) {
        let game = self.options.default_game.as_ref().filter(|_| nodes.is_none());
        let manifest = nodes.or(game.map(|game| game.info().manifest.clone())).unwrap_or_default();
        let (manifest, built_in) = with_stock_files(&self.options, manifest);
        self.session.project.replace_built_in(manifest, built_in);
        let live = game.map(|game| {
            let connection = Connection::open(self.options.backend());
            Live::new(SimulatedGame::new(connection, game.info(), self.session.project.resolved()))
        });
        let scenario = live.as_ref().and_then(Live::runnable).and_then(|game| game.scenario);
        *(if self.is_trying() { &mut self.set_aside } else { &mut self.live }) = live;
        for tab in self.session.tabs().to_vec() {
            if self.session.project.sources().get(&tab).is_none() {
                self.session.close(&tab);
            }
        }
        if self.session.tabs().is_empty() {
            self.session.open_first(scenario.as_deref());
        }
    }

    /// Returns a path to offer for a new game's trees, at which there is nothing yet.
    ///
    /// Each is called `trees`, so that it is a tree folder of its own wherever it lies.
    pub(super) fn folder_for_new_game(&self) -> Option<PathBuf> {
        let open = self.session.project.folder();
        let home = open.and_then(Path::parent).unwrap_or(Path::new(""));
        // Plain `sortie` opens `./trees`, so that suits a first game. It must not displace an open folder.
        let first = open.is_none().then(|| "trees".to_owned());
        let numbered = (2_u64..).map(|nth| format!("new_game_{nth}/trees"));
        let names = first.into_iter().chain(["new_game/trees".to_owned()]).chain(numbered);
        std::path::absolute(names.map(|name| home.join(name)).find(|path| !path.exists())?).ok()
    }

    /// Makes the folder for a new game. Refuses one that is not empty, or that is a part of another tree folder.
    pub(super) fn check_new_game(&self, folder: &Path) -> Edited {
        if !self.options.follows_folder() {
            return Err(
                "This editor was opened for one game. Run `sortie init DIR --empty` for another.".into()
            );
        }
        // Opening such a folder would open the one that it lies in.
        let is_other = |outer: &TreeFolder| outer.path().canonicalize().ok() != folder.canonicalize().ok();
        if let Some(outer) = TreeFolder::enclosing(folder).filter(is_other) {
            return Err(Refusal(format!("That is inside the tree folder {}.", outer.path().display())));
        }
        let files = std::fs::create_dir_all(folder).and_then(|()| Sources::read(folder));
        match files.map_err(|cause| Refusal(format!("Could not use the folder: {cause}.")))?.iter().next() {
            Some(file) => Err(Refusal(format!("That folder has {}.ron already.", file.name()))),
            None => Ok(()),
        }
    }
}
