//! Finds the files that a path on the command line stands for, and those that they call.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use sortie::__private::syntax::{TokenKind, parse, tokens};
use sortie::__private::{is_clutter_name, nearest};
use sortie::{Manifest, Problem, Problems, Source, Sources, Span};

use crate::arguments::drone_manifest;
use crate::console::{Failure, Outcome};

/// The user's files, laid over the stock ones.
pub(crate) struct Folder {
    pub(crate) sources: Sources,
    /// The files that the path named.
    pub(crate) named: Vec<Source>,
    /// Where a single file's subtrees are looked for, in order.
    search: Vec<PathBuf>,
}

/// The stock files, unless the game lacks the leaves for them.
pub(crate) fn stock(manifest: &Manifest) -> Sources {
    let has_drones = drone_manifest().nodes().all(|node| manifest.get(&node.name).is_some());
    if has_drones { sortie_trees::sources() } else { Sources::new() }
}

impl Folder {
    /// A folder with all in it, or a file with what it needs.
    pub(crate) fn open(path: &Path, manifest: &Manifest) -> Outcome<Self> {
        if !path.is_dir() {
            return Ok(Self::around(path, stock(manifest)));
        }
        let named: Vec<Source> = Sources::read(path)?.into_iter().collect();
        if named.is_empty() {
            return Err(Failure::Input(format!("there are no .ron files in {}", path.display())));
        }
        let mut sources = stock(manifest);
        sources.extend(named.iter().cloned());
        Ok(Self { sources, named, search: Vec::new() })
    }

    /// One tree, by path or by stock name.
    pub(crate) fn of_tree(path: &Path, manifest: &Manifest) -> Outcome<(Self, Source)> {
        let stock = stock(manifest);
        let folder = match path.to_str().filter(|_| !path.exists() && path.extension().is_none()) {
            Some(name) => {
                let tree = stock.get(name).ok_or_else(|| unknown("tree", name, stock.trees()))?;
                Self { named: vec![tree.clone()], sources: stock, search: Vec::new() }
            }
            None => Self::around(path, stock),
        };
        let tree = folder.named[0].clone();
        if !tree.is_tree() {
            let kind = tree.kind().unwrap_or_default();
            return Err(Failure::Input(format!("{} is a `{kind}` file, not a tree", path.display())));
        }
        Ok((folder, tree))
    }

    /// A file, its neighbours, and the files that it names. Its folder may be a home directory, so
    /// it is not read to the bottom. A file deep in a folder called `trees` also finds names there.
    pub(crate) fn around(file: &Path, stock: Sources) -> Self {
        let source = Source::from_file(file.file_stem().unwrap_or_default().to_string_lossy(), file);
        let mut folder = Self { sources: stock, named: vec![source.clone()], search: folders_of(file) };
        let mut names = names_in(&folder.search[0]);
        names.extend(folder.sources.iter().map(|stock| stock.name().to_owned()));
        names.extend(strings(&source));
        folder.fetch(names);
        folder.sources.insert(source);
        folder
    }

    /// Reads the files that `source` names, which is to replace one of these.
    pub(crate) fn fetch_for(&mut self, source: &Source) {
        self.fetch(strings(source).collect());
    }

    fn fetch(&mut self, mut names: Vec<String>) {
        let mut tried = BTreeSet::new();
        while let Some(name) = names.pop() {
            let is_inside = Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
            let is_read = self.sources.get(&name).is_some_and(|source| source.path().is_some());
            if !is_inside || is_read || !tried.insert(name.clone()) {
                continue;
            }
            if let Some(path) = self
                .search
                .iter()
                .map(|folder| folder.join(format!("{name}.ron")))
                .find(|path| path.is_file())
            {
                let source = Source::from_file(name, path);
                names.extend(strings(&source));
                self.sources.insert(source);
            }
        }
    }
}

/// A file's own folder, and any above it that is called `trees`.
fn folders_of(file: &Path) -> Vec<PathBuf> {
    let parent = file.parent().unwrap_or(Path::new(""));
    let above = parent.ancestors().skip(1).find(|folder| folder.ends_with("trees"));
    std::iter::once(parent).chain(above).map(Path::to_owned).collect()
}

/// Of the RON files directly in `folder`, in order.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let names =
        entries.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".ron")?.to_owned()));
    let names: BTreeSet<String> = names.filter(|name| !is_clutter_name(name)).collect();
    names.into_iter().collect()
}

/// The manifest directly in the folder `path`, or where the file `path` finds its subtrees.
pub(crate) fn manifest_near(path: &Path) -> Result<Option<Source>, Problems> {
    let folders = match path {
        _ if path.is_dir() => vec![path.to_owned()],
        _ if path.exists() => folders_of(path),
        _ => Vec::new(),
    };
    let files = folders.iter().flat_map(|folder| {
        names_in(folder)
            .into_iter()
            .map(move |name| Source::from_file(&name, folder.join(format!("{name}.ron"))))
    });
    let mut manifests = files.filter(|file| file.kind() == Some("Manifest"));
    match (manifests.next(), manifests.next()) {
        (Some(first), Some(second)) => {
            let message = format!("this is a second manifest, beside {}.ron", first.name());
            Err(Problem::error(&second, Span::default(), message)
                .with_help("choose one with `--nodes`")
                .into())
        }
        (first, _) => Ok(first),
    }
}

/// `path`, unless it is only the name of a tree in `./trees`.
pub(crate) fn tree_file(path: &Path) -> PathBuf {
    let own = default_folder().map(|folder| folder.join(path).with_added_extension("ron"));
    own.filter(|own| !path.exists() && own.is_file()).unwrap_or_else(|| path.to_owned())
}

/// Every string in a file that could be a tree's name, as that may arrive through a param.
fn strings(source: &Source) -> impl Iterator<Item = String> {
    let literals = tokens(source.text()).filter(|token| token.kind == TokenKind::Text);
    literals
        .filter_map(|token| Some(parse(&source.text()[token.span.range()]).ok()?.root.as_text()?.to_owned()))
}

/// The error for a `name` that is neither a file nor among `known`.
pub(crate) fn unknown<'s>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'s Source> + Clone,
) -> Failure {
    let names = known.map(Source::name);
    let help = match nearest(name, names.clone()) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if names.clone().next().is_none() => String::new(),
        None => format!("; the {what}s are: {}", names.collect::<Vec<_>>().join(", ")),
    };
    Failure::Input(format!("`{name}` is neither a file nor a known {what}{help}"))
}

/// `./trees`, if there is one.
pub(crate) fn default_folder() -> Option<PathBuf> {
    Some(PathBuf::from("trees")).filter(|folder| folder.is_dir())
}
