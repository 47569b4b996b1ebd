//! Goes from the paths and names on the command line to tree folders, manifests and files.

use std::path::{Path, PathBuf};

use sortie::{Manifest, Problems, Source, Sources};
use sortie_language::folder::TreeFolder;

use super::console::{CommandResult, Failure};
use super::folder::{Folder, unknown};
use crate::AnyGame;

/// The game that a program has in it.
#[derive(Clone, Debug)]
pub enum BuiltIn {
    /// The game of the `sortie` command, if it has one. A folder's manifest takes its place.
    Stock(Option<AnyGame>),
    /// The game of a game's own program. Its code is newer than any manifest in the folder, so that is not read.
    Own(AnyGame),
}

impl BuiltIn {
    pub fn game(&self) -> Option<&AnyGame> {
        match self {
            Self::Stock(game) => game.as_ref(),
            Self::Own(game) => Some(game),
        }
    }

    /// Returns the game's manifest, or with no game one of the built-in nodes.
    pub fn manifest(&self) -> Manifest {
        self.game().map(|game| game.info().manifest.clone()).unwrap_or_default()
    }
}

/// `--trees` and `--nodes`, with the game that stands in for them.
#[derive(Clone, Debug)]
pub struct Finder {
    pub(super) trees: Option<PathBuf>,
    pub(super) nodes: Option<PathBuf>,
    pub built_in: BuiltIn,
}

impl Finder {
    /// Returns the folder of `--trees`.
    pub fn given(&self) -> Option<&Path> {
        self.trees.as_deref()
    }

    /// Returns the user's `own` files, laid over any built-in ones that suit `manifest`.
    pub fn folder(&self, manifest: Manifest, own: Sources) -> Folder {
        Folder::new(manifest, Vec::new(), own, self.built_in.game())
    }

    /// Which tree folder was taken, and why.
    pub fn reason(&self, folder: Option<&TreeFolder>) -> String {
        let Some(folder) = folder else {
            return "there is no tree folder: no `--trees`, no `./trees`, and nothing at or above this folder, within its project, is called `trees` or holds a manifest".into();
        };
        let is_called_trees = std::path::absolute(folder.path()).is_ok_and(|path| path.ends_with("trees"))
            || folder.path().canonicalize().is_ok_and(|path| path.ends_with("trees"));
        let why = match folder.manifest() {
            _ if self.trees.is_some() => "`--trees` says so",
            _ if self.built_in.game().and_then(AnyGame::folder) == Some(folder.path()) => "it is the game's",
            _ if is_called_trees => "it is the nearest that is called `trees`",
            Ok(None) => "nothing at or above it, within its project, is called `trees` or holds a manifest",
            _ => "it is the nearest that holds a manifest",
        };
        format!("the tree folder is `{}`, as {why}", folder.path().display())
    }

    /// Returns the folder to use when no path leads to one: the given one, else the game's, else `./trees`, else the
    /// one that the working directory is in.
    pub fn default_folder(&self) -> CommandResult<Option<TreeFolder>> {
        Ok(match self.given().or(self.built_in.game().and_then(AnyGame::folder)) {
            Some(given) => Some(TreeFolder::open(given)?),
            None if Path::new("trees").is_dir() => Some(TreeFolder::at("trees")),
            None => TreeFolder::enclosing(Path::new(".")),
        })
    }

    /// Returns `paths`, or if there are none, the default folder.
    pub(super) fn paths_or_default(&self, paths: Vec<PathBuf>) -> CommandResult<Vec<PathBuf>> {
        if !paths.is_empty() {
            return Ok(paths);
        }
        let folder = self.default_folder()?.filter(|_| matches!(self.built_in, BuiltIn::Own(_)));
        Ok(vec![
            folder.ok_or_else(|| Failure::Usage("name a file or a folder: <PATH>".into()))?.path().to_owned(),
        ])
    }

    /// The manifest of `--nodes`.
    pub fn given_manifest(&self) -> Result<Option<Manifest>, Problems> {
        self.nodes.as_ref().map(|file| Manifest::from_ron(&Source::from_file("manifest", file))).transpose()
    }

    /// The given manifest, else the folder's, else the stock one.
    pub fn manifest(&self, folder: Option<&TreeFolder>) -> Result<Manifest, Problems> {
        if let Some(given) = self.given_manifest()? {
            return Ok(given);
        }
        let folder = folder.filter(|_| matches!(self.built_in, BuiltIn::Stock(_)));
        let file = folder.map(TreeFolder::manifest).transpose()?.flatten();
        file.map_or_else(|| Ok(self.built_in.manifest()), |file| Manifest::from_ron(&file))
    }

    /// Which tree folder and which leaves were taken, and why.
    pub fn origin(&self, folder: Option<&TreeFolder>) -> String {
        let own = folder.and_then(|folder| folder.manifest().ok()?);
        let leaves = match self.nodes.as_deref().or(own.as_ref().and_then(Source::path)) {
            _ if self.nodes.is_none() && matches!(self.built_in, BuiltIn::Own(_)) => {
                "the leaves are the game's own".into()
            }
            Some(file) => format!("the leaves are those of {}", file.display()),
            None => {
                "no manifest gives a game's leaves, which `--nodes` or one in the tree folder would".into()
            }
        };
        format!("{}; {leaves}", self.reason(folder))
    }

    /// Returns true if the stock game is used only because no manifest names another.
    pub(super) fn assumes_game(&self, folder: Option<&TreeFolder>) -> bool {
        matches!(self.built_in, BuiltIn::Stock(Some(_)))
            && self.nodes.is_none()
            && folder.is_none_or(|folder| matches!(folder.manifest(), Ok(None)))
    }

    fn read_with(&self, folder: &TreeFolder, names: &[String]) -> Result<Folder, Problems> {
        let mut read = Folder::read(folder, self.manifest(Some(folder))?, names, self.built_in.game());
        read.is_game_assumed = self.assumes_game(Some(folder));
        Ok(read.with_origin(self.origin(Some(folder))))
    }

    /// Returns the tree folder that `paths` are said to be in: the given one, or the game's if that holds them all.
    pub fn folder_of(&self, paths: &[impl AsRef<Path>]) -> Option<&Path> {
        let holds_all = |own: &&Path| {
            let is_within =
                |path: &Path| Some(path.canonicalize().ok()?.starts_with(own.canonicalize().ok()?));
            paths.iter().all(|path| is_within(path.as_ref()) == Some(true))
        };
        self.given().or(self.built_in.game().and_then(AnyGame::folder).filter(holds_all))
    }

    /// The tree folders of files and folders.
    pub fn locate(&self, paths: &[PathBuf]) -> CommandResult<Vec<TreeFolder>> {
        let folders = TreeFolder::of_all(paths, self.folder_of(paths))?;
        let files = || folders.iter().flat_map(TreeFolder::asked);
        match paths.iter().find(|path| path.is_dir() && !files().any(|(_, file)| file.starts_with(path))) {
            Some(empty) => {
                // A mistake in a flag is told first, as it would spoil the next try too.
                self.given_manifest()?;
                Err(Failure::Input(format!(
                    "there are no .ron files in {} that are Sortie's",
                    empty.display()
                )))
            }
            None => Ok(folders),
        }
    }

    pub fn read(&self, folder: &TreeFolder) -> Result<Folder, Problems> {
        self.read_with(folder, &[])
    }

    /// One tree, by path or by name, and its folder, in which `names` are looked up too.
    pub fn tree(&self, path: &Path, names: &[String]) -> CommandResult<(Folder, Source)> {
        let by_name = (!path.is_file()).then(|| self.tree_named(&path.to_string_lossy(), names));
        let folder = match by_name {
            Some(Ok(folder)) => folder,
            Some(Err(_)) if path.is_dir() => {
                return Err(Failure::Input(format!("{} is a folder, not a tree", path.display())));
            }
            Some(Err(failure)) if path.extension().is_none() => return Err(failure),
            _ => self.read_with(&TreeFolder::of(path, self.given())?, names)?,
        };
        let tree = folder.named[0].clone();
        if !tree.is_tree() {
            let kind = tree.kind().unwrap_or_default();
            return Err(Failure::Input(format!("{} is a `{kind}` file, not a tree", path.display())));
        }
        Ok((folder, tree))
    }

    fn tree_named(&self, name: &str, names: &[String]) -> CommandResult<Folder> {
        let names = [names, &[name.to_owned()]].concat();
        let stock = self.folder(self.manifest(None)?, Sources::new()).with_origin(self.origin(None));
        let own = match self.default_folder()? {
            Some(folder) => self.read_with(&folder, &names)?,
            None => stock.clone(),
        };
        // A game's folder has no stock trees, but they can still be looked at from within it.
        let found = [&own, &stock].into_iter().find_map(|folder| Some((folder, folder.sources.get(name)?)));
        let (folder, tree) = found.ok_or_else(|| unknown("tree", name, own.sources.trees(), &own))?;
        let mut folder = folder.clone();
        folder.named = vec![tree.clone()];
        Ok(folder)
    }
}
