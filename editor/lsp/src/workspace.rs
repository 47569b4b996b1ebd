//! The open files, laid over their tree folders on the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gen_lsp_types::Uri;
use sortie::{Problem, Problems, Source, Sources};
use sortie_language::OTHER_KINDS;
use sortie_language::folder::{TreeFolder, is_foreign, strings};

use super::diagnostics;
use sortie_sim::command::Finder;
use sortie_sim::command::folder::Folder;

/// How often the disk is read, for a manifest that the game has written or a change of branch.
const READ_EVERY: Duration = Duration::from_secs(2);

/// A folder that is slow to read takes at most one part in this many of the time.
const READ_SHARE: u32 = 20;

/// A file that is open in the client.
pub(super) struct Document {
    /// As the client spells it.
    pub(super) uri: Uri,
    pub(super) version: i32,
    pub(super) source: Source,
    root: PathBuf,
    /// Something other than the file itself says that its folder is for trees.
    is_in_tree_folder: bool,
    /// It has changed since it was last checked alone.
    is_edited: bool,
}

impl Document {
    fn is_ours(&self) -> bool {
        is_ours(&self.source, self.is_in_tree_folder)
    }
}

/// A tree folder with one of Sortie's files open in it.
#[derive(Clone)]
pub(super) struct Root {
    pub(super) folder: Folder,
    /// While there are any, the game's nodes are unknown.
    pub(super) manifest_problems: Problems,
    /// Why open files cannot be read as they are saved. The client hides that by decoding them its own way.
    pub(super) unreadable: Problems,
    pub(super) problems: Vec<Problem>,
    /// When its files last changed.
    pub(super) changed: Instant,
    /// The problems are those of all its files as they are now.
    pub(super) is_checked: bool,
    /// All of the folder has been read, and not only what its open files need.
    is_whole: bool,
    next_read: Instant,
}

pub(super) struct Workspace {
    finder: Finder,
    pub(super) documents: BTreeMap<PathBuf, Document>,
    pub(super) roots: BTreeMap<PathBuf, Root>,
    /// The client has been given a rename, and does not say when it has moved the file.
    pub(super) expects_move: bool,
}

impl Workspace {
    pub(super) fn new(finder: Finder) -> Self {
        Self { finder, documents: BTreeMap::new(), roots: BTreeMap::new(), expects_move: false }
    }

    /// An open file and its folder, unless it is another program's.
    pub(super) fn get(&self, uri: &Uri) -> Option<(&Source, &Root)> {
        let document = self.documents.get(&path_of(uri)?).filter(|document| document.is_ours())?;
        Some((&document.source, self.roots.get(&document.root)?))
    }

    /// With its version, if it is open. A stock file has none.
    pub(super) fn uri_of(&self, path: &Path) -> Option<(Uri, Option<i32>)> {
        match self.documents.get(path) {
            Some(open) => Some((open.uri.clone(), Some(open.version))),
            None => Some((Uri::from_file_path(std::path::absolute(path).ok()?).ok()?, None)),
        }
    }

    pub(super) fn open(&mut self, uri: Uri, version: i32, text: String) {
        let Some(path) = path_of(&uri) else { return };
        if let Some(document) = self.as_read(&path, &uri, version, &text) {
            self.documents.insert(path, document);
            return;
        }
        self.documents.extend(self.locate(&path, uri, version, text).map(|document| (path, document)));
        self.read();
    }

    /// Returns the document for a file that a tree folder already has with this very text. Opening it changes nothing,
    /// so a client that opens every file does not make the folder be read for each.
    fn as_read(&self, path: &Path, uri: &Uri, version: i32, text: &str) -> Option<Document> {
        let mut roots = self.roots.iter().filter(|(_, root)| root.is_whole);
        roots.find_map(|(folder, root)| {
            let name = path.strip_prefix(folder).ok()?.with_extension("").to_str()?.replace('\\', "/");
            let is_same =
                |file: &&Source| file.path() == Some(path) && file.is_readable() && file.text() == text;
            let source = root.folder.own.get(&name).filter(is_same)?.clone();
            let (uri, root) = (uri.clone(), folder.clone());
            Some(Document { uri, version, source, root, is_in_tree_folder: true, is_edited: true })
        })
    }

    fn locate(&self, path: &Path, uri: Uri, version: i32, text: String) -> Option<Document> {
        let given = self.finder.given().and_then(|given| std::path::absolute(given).ok());
        let folder = TreeFolder::of(path, given.as_deref()).ok().filter(|_| !path.is_dir())?;
        let (name, _) = folder.asked().next()?;
        let is_in_tree_folder = match given {
            Some(given) => path.starts_with(given),
            None => TreeFolder::enclosing(path.parent()?).is_some(),
        };
        let source = Source::from_file(name, path).with_text(text);
        Some(Document {
            uri,
            version,
            source,
            root: folder.path().to_owned(),
            is_in_tree_folder,
            is_edited: true,
        })
    }

    pub(super) fn change(&mut self, uri: &Uri, version: i32, edit: impl FnOnce(&str) -> String) {
        let Some(document) = path_of(uri).and_then(|path| self.documents.get_mut(&path)) else { return };
        let (old, was_ours) = (document.source.clone(), document.is_ours());
        (document.source, document.version, document.is_edited) =
            (old.with_text(edit(old.text())), version, true);
        let is_same_kind = was_ours && document.is_ours() && old.kind() == document.source.kind();
        let has_moved = std::mem::take(&mut self.expects_move);
        match self.roots.get_mut(&document.root).filter(|_| is_same_kind && !has_moved) {
            Some(root) => {
                root.folder.replace(&document.source);
                (root.changed, root.is_checked) = (Instant::now(), false);
            }
            None if was_ours || document.is_ours() => self.read(),
            None => {}
        }
    }

    pub(super) fn close(&mut self, uri: &Uri) {
        if path_of(uri).and_then(|path| self.documents.remove(&path)).is_some() {
            self.read();
        }
    }

    /// Checks each file that has been edited, alone, and returns their paths.
    pub(super) fn check_edited(&mut self) -> Vec<PathBuf> {
        let mut checked = Vec::new();
        for (path, document) in &mut self.documents {
            if std::mem::take(&mut document.is_edited)
                && document.is_ours()
                && let Some(root) = self.roots.get_mut(&document.root)
            {
                if !root.is_checked {
                    root.problems.retain(|problem| problem.source.path() != Some(path));
                    root.problems.extend(diagnostics::of_file(root, &document.source));
                }
                checked.push(path.clone());
            }
        }
        checked
    }

    /// When the disk should next be [read](Self::read).
    pub(super) fn next_read(&self) -> Option<Instant> {
        self.roots.values().map(|root| root.next_read).min()
    }

    /// Takes in what has changed on the disk. A new manifest may even move a file to another tree folder.
    pub(super) fn read(&mut self) {
        let start = Instant::now();
        for (path, old) in std::mem::take(&mut self.documents) {
            let new = self.locate(&path, old.uri.clone(), old.version, old.source.text().to_owned());
            let moved =
                new.filter(|new| (&new.root, new.is_in_tree_folder) != (&old.root, old.is_in_tree_folder));
            self.documents.insert(path, moved.unwrap_or(old));
        }
        let mut open = BTreeMap::<&Path, Vec<&Document>>::new();
        for document in self.documents.values().filter(|document| document.is_ours()) {
            open.entry(&document.root).or_default().push(document);
        }
        let mut old_roots = std::mem::take(&mut self.roots);
        for (path, documents) in open {
            let new = self.read_root(path, &documents);
            let root = match old_roots.remove(path) {
                Some(old) if old.has_files_of(&new) => Root { is_whole: new.is_whole, ..old },
                old => Root { problems: old.map(|old| old.problems).unwrap_or_default(), ..new },
            };
            self.roots.insert(path.to_owned(), root);
        }
        let next_read = Instant::now() + READ_EVERY.max(start.elapsed() * READ_SHARE);
        self.roots.values_mut().for_each(|root| root.next_read = next_read);
    }

    fn read_root(&self, path: &Path, open: &[&Document]) -> Root {
        // Any other folder may be a home directory, so only what its open files need is read of it.
        let is_whole = open.iter().any(|document| document.is_in_tree_folder);
        let whole = is_whole.then(|| TreeFolder::of_all(&[path], self.finder.given().map(|_| path)).ok());
        let tree_folder = whole.flatten().into_iter().flatten().find(|folder| folder.path() == path);
        let tree_folder = tree_folder.unwrap_or_else(|| TreeFolder::at(path));
        let (manifest, manifest_problems) = match self.finder.manifest(Some(&tree_folder)) {
            Ok(manifest) => (manifest, Problems::default()),
            Err(problems) => (self.finder.built_in.manifest(), problems),
        };
        let named: Vec<String> =
            open.iter().flat_map(|document| strings(&document.source)).map(|(name, _)| name).collect();
        let on_disk = tree_folder.read(named.iter().map(String::as_str)).sources.into_iter();
        let is_closed = |file: &Source| file.path().is_none_or(|path| !self.documents.contains_key(path));
        let closed =
            on_disk.filter(|file| is_closed(file) && is_ours(file, is_whole)).map(without_byte_order_mark);
        let own: Sources = closed.chain(open.iter().map(|document| document.source.clone())).collect();
        let saved = open.iter().filter_map(|document| {
            let path = document.source.path().filter(|path| path.is_file())?;
            Some(Source::from_file(document.source.name(), path)).filter(|saved| !saved.is_readable())
        });
        let unreadable = saved.flat_map(|saved| saved.syntax_problems()).collect();
        let (folder, now) = (self.finder.folder(manifest, own), Instant::now());
        Root {
            folder,
            manifest_problems,
            unreadable,
            problems: Vec::new(),
            changed: now,
            is_checked: false,
            is_whole,
            next_read: now,
        }
    }
}

impl Root {
    fn has_files_of(&self, other: &Self) -> bool {
        let paths = |root: &Self| {
            root.folder.own.iter().map(|file| file.path().map(Path::to_owned)).collect::<Vec<_>>()
        };
        (&self.folder.own, &self.folder.manifest, &self.manifest_problems, &self.unreadable, paths(self))
            == (
                &other.folder.own,
                &other.folder.manifest,
                &other.manifest_problems,
                &other.unreadable,
                paths(other),
            )
    }

    /// All files by name, with a scenario in place of a stock tree of its name.
    pub(super) fn files(&self) -> Sources {
        self.folder.sources.iter().chain(self.folder.own.iter()).cloned().collect()
    }
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file")?;
    path.extension()?.eq_ignore_ascii_case("ron").then_some(path)
}

/// Whether a file is Sortie's. Outside a tree folder, it must begin with the exact name of its kind.
fn is_ours(file: &Source, is_in_tree_folder: bool) -> bool {
    match file.kind() {
        Some("Snapshot") => false,
        Some(kind) if kind == "Tree" || OTHER_KINDS.contains(&kind) => true,
        _ => is_in_tree_folder && !is_foreign(file),
    }
}

/// A client does not count the mark when it opens the file.
fn without_byte_order_mark(file: Source) -> Source {
    file.text().strip_prefix('\u{feff}').map_or_else(|| file.clone(), |text| file.with_text(text))
}
