//! `--trees` and `--nodes`: from paths and names on the command line to their folders.

use std::path::{Path, PathBuf};

use clap::Args;
use sortie::{Manifest, Problems, Source, Sources};
use sortie_language::folder::TreeFolder;

use crate::console::{Failure, Outcome};
use crate::folder::{Folder, unknown};
use crate::stock;

#[derive(Args)]
pub(crate) struct TreesFlag {
    /// The tree folder [default: the nearest above a file that is called `trees` or holds a manifest, else the file's own]
    #[arg(long, value_name = "DIR")]
    trees: Option<PathBuf>,
}

impl TreesFlag {
    pub(crate) fn given(&self) -> Option<&Path> {
        self.trees.as_deref()
    }

    /// Which tree folder was taken, and why.
    pub(crate) fn reason(&self, folder: Option<&TreeFolder>) -> String {
        let Some(folder) = folder else {
            return "there is no tree folder: no `--trees`, no `./trees`, and nothing at or above this folder, within its project, is called `trees` or holds a manifest".into();
        };
        let is_called_trees = std::path::absolute(folder.path()).is_ok_and(|path| path.ends_with("trees"))
            || folder.path().canonicalize().is_ok_and(|path| path.ends_with("trees"));
        let why = match folder.manifest() {
            _ if self.trees.is_some() => "`--trees` says so",
            _ if is_called_trees => "it is the nearest that is called `trees`",
            Ok(None) => "nothing at or above it, within its project, is called `trees` or holds a manifest",
            _ => "it is the nearest that holds a manifest",
        };
        format!("the tree folder is `{}`, as {why}", folder.path().display())
    }

    /// The folder to use when no path leads to one: the given one, else `./trees`, else the one
    /// that the working directory is in.
    pub(crate) fn or_default(&self) -> Outcome<Option<TreeFolder>> {
        Ok(match self.given() {
            Some(given) => Some(TreeFolder::open(given)?),
            None if Path::new("trees").is_dir() => Some(TreeFolder::at("trees")),
            None => TreeFolder::enclosing(Path::new(".")),
        })
    }
}

#[derive(Args)]
pub(crate) struct FolderFlags {
    #[command(flatten)]
    pub(crate) trees: TreesFlag,
    /// Use a game's own leaves, from the manifest that it exports [default: one in the tree folder]
    #[arg(long, value_name = "MANIFEST")]
    nodes: Option<PathBuf>,
}

impl FolderFlags {
    /// The manifest of `--nodes`.
    pub(crate) fn given_manifest(&self) -> Result<Option<Manifest>, Problems> {
        self.nodes.as_ref().map(|file| Manifest::from_ron(&Source::from_file("manifest", file))).transpose()
    }

    /// The given manifest, else the folder's, else the stock one.
    pub(crate) fn manifest(&self, folder: Option<&TreeFolder>) -> Result<Manifest, Problems> {
        if let Some(given) = self.given_manifest()? {
            return Ok(given);
        }
        let file = folder.map(TreeFolder::manifest).transpose()?.flatten();
        file.map_or_else(|| Ok(stock::manifest()), |file| Manifest::from_ron(&file))
    }

    /// Which tree folder and which leaves were taken, and why.
    pub(crate) fn origin(&self, folder: Option<&TreeFolder>) -> String {
        let own = folder.and_then(|folder| folder.manifest().ok()?);
        let leaves = match self.nodes.as_deref().or(own.as_ref().and_then(Source::path)) {
            Some(file) => format!("the leaves are those of {}", file.display()),
            None => {
                "no manifest gives a game's leaves, which `--nodes` or one in the tree folder would".into()
            }
        };
        format!("{}; {leaves}", self.trees.reason(folder))
    }

    fn read_with(&self, folder: &TreeFolder, names: &[String]) -> Result<Folder, Problems> {
        Ok(Folder::read(folder, self.manifest(Some(folder))?, names).with_origin(self.origin(Some(folder))))
    }

    /// The tree folders of files and folders.
    pub(crate) fn locate(&self, paths: &[PathBuf]) -> Outcome<Vec<TreeFolder>> {
        let folders = TreeFolder::of_all(paths, self.trees.given())?;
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

    pub(crate) fn read(&self, folder: &TreeFolder) -> Result<Folder, Problems> {
        self.read_with(folder, &[])
    }

    /// One tree, by path or by name, and its folder, in which `names` are looked up too.
    pub(crate) fn tree(&self, path: &Path, names: &[String]) -> Outcome<(Folder, Source)> {
        let by_name = (!path.is_file()).then(|| self.tree_named(&path.to_string_lossy(), names));
        let folder = match by_name {
            Some(Ok(folder)) => folder,
            Some(Err(_)) if path.is_dir() => {
                return Err(Failure::Input(format!("{} is a folder, not a tree", path.display())));
            }
            Some(Err(failure)) if path.extension().is_none() => return Err(failure),
            _ => self.read_with(&TreeFolder::of(path, self.trees.given())?, names)?,
        };
        let tree = folder.named[0].clone();
        if !tree.is_tree() {
            let kind = tree.kind().unwrap_or_default();
            return Err(Failure::Input(format!("{} is a `{kind}` file, not a tree", path.display())));
        }
        Ok((folder, tree))
    }

    fn tree_named(&self, name: &str, names: &[String]) -> Outcome<Folder> {
        let names = [names, &[name.to_owned()]].concat();
        let stock =
            Folder::new(self.manifest(None)?, Vec::new(), Sources::new()).with_origin(self.origin(None));
        let own = match self.trees.or_default()? {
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
