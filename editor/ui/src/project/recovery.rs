//! Keeps copies of unsaved edits, so that they survive a crash or a kill.
//!
//! Each running editor has its own folder under the user's state folder, and holds a lock on a file in it. The
//! system releases the lock when the process dies, so an unlocked folder was left by an editor that did not close
//! cleanly.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sortie::Source;

use super::disk::Staged;
use super::{Project, UndoStep};

const VERSION: u32 = 1;
const EDITS: &str = "edits.ron";
const LOCK: &str = "lock";

#[derive(Serialize, Deserialize, PartialEq)]
struct Edits {
    version: u32,
    /// See [`Project::subject`].
    subject: String,
    files: Vec<EditedFile>,
}

#[derive(Serialize, Deserialize, PartialEq)]
struct EditedFile {
    name: String,
    /// The text that the edits were made to.
    saved: Option<String>,
    edited: Option<String>,
}

fn text_of(source: Option<&Source>) -> Option<String> {
    source.map(|source| source.text().to_owned())
}

/// One editor's recovery folder, and the lock that marks it as in use.
struct LockedFolder {
    folder: PathBuf,
    lock: File,
}

impl LockedFolder {
    fn take(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join(LOCK))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    fn remove(self) {
        drop(self.lock);
        // If this fails, the same edits are offered once more, which loses nothing.
        _ = fs::remove_dir_all(self.folder);
    }
}

/// This editor's recovery copy.
pub(crate) struct Recovery {
    root: PathBuf,
    /// Identifies the trees while they have no folder. See [`Project::subject`].
    owner: String,
    own: Option<LockedFolder>,
}

/// Edits that an earlier editor left.
pub(crate) struct Recovered {
    locked: LockedFolder,
    edits: Edits,
}

impl Recovery {
    pub(crate) fn new(state_folder: &Path, owner: String) -> Self {
        Self { root: state_folder.join("recovery"), owner, own: None }
    }

    /// Brings the copy up to date, or removes it if nothing is unsaved.
    pub(crate) fn keep(&mut self, project: &Project) -> io::Result<()> {
        if project.unsaved().is_empty() {
            self.forget();
            return Ok(());
        }
        let file = |name: &String| EditedFile {
            name: name.clone(),
            saved: project.conflicts.get(name).cloned().unwrap_or_else(|| text_of(project.saved(name))),
            edited: text_of(project.sources().get(name)),
        };
        let edits = Edits {
            version: VERSION,
            subject: project.subject(&self.owner),
            files: project.unsaved().iter().map(file).collect(),
        };
        let locked = match &mut self.own {
            Some(locked) => locked,
            none => {
                fs::create_dir_all(&self.root)?;
                none.insert(LockedFolder::take(
                    tempfile::Builder::new().prefix("editor-").tempdir_in(&self.root)?.keep(),
                )?)
            }
        };
        Staged::new(&locked.folder.join(EDITS), &ron::to_string(&edits).map_err(io::Error::other)?)?
            .put_in_place()
    }

    pub(crate) fn forget(&mut self) {
        self.own.take().into_iter().for_each(LockedFolder::remove);
    }

    /// Finds unsaved edits to this project that were left by an editor which is no longer running.
    pub(crate) fn find(&self, project: &Project) -> Option<Recovered> {
        fs::read_dir(&self.root).ok()?.flatten().find_map(|entry| {
            let edits: Edits = ron::from_str(&fs::read_to_string(entry.path().join(EDITS)).ok()?).ok()?;
            let is_ours = edits.version == VERSION && edits.subject == project.subject(&self.owner);
            Some(Recovered { locked: is_ours.then(|| LockedFolder::take(entry.path()).ok())??, edits })
        })
    }
}

impl Recovered {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.edits.files.iter().map(|file| file.name.as_str())
    }

    /// Puts the edits back, unsaved. A file that has changed on disk since becomes a conflict.
    pub(crate) fn restore(&self, project: &mut Project) {
        for EditedFile { name, saved, edited } in &self.edits.files {
            let step = UndoStep { label: "restore edits".into(), tab: name.clone(), ..UndoStep::default() };
            project.commit(step, vec![(name.clone(), edited.as_ref().map(|text| Source::new(name, text)))]);
            if saved.is_none() && project.on_disk.get(name).is_none() {
                project.missing.insert(name.clone());
                project.compare_with_saved(name);
            }
            if project.unsaved.contains(name)
                && project.on_disk.get(name).is_some()
                && text_of(project.saved(name)) != *saved
            {
                project.conflicts.insert(name.clone(), saved.clone());
            }
        }
    }

    pub(crate) fn discard(self) {
        self.locked.remove();
    }
}
