//! Saves files and reloads outside changes. When both sides have changed, the user decides.
//!
//! Writing files one by one could lose work: an edit may move nodes between two files, and the second write may
//! fail. So a save goes in four phases:
//!
//! 1. Reread each unsaved file, to catch a conflict that the watcher has not yet reported.
//! 2. Write every new text to a hidden file. A failure here leaves the old files unchanged.
//! 3. Move the hidden files into place, new files first.
//! 4. Remove the deleted files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sortie::{Source, Sources};
use sortie_ide::edit::is_same_but_for_case;
use sortie_ide::edit::{Edited, Refusal};

use super::disk::{Staged, exists_exactly, is_needed_by};
use super::{Project, UndoStep};

/// The names of the files that a save wrote and removed.
#[derive(Debug, Default)]
pub(crate) struct SaveReport {
    pub(crate) written: Vec<String>,
    pub(crate) removed: Vec<String>,
}

fn failure(verb: &str, path: &Path, cause: &io::Error) -> Refusal {
    Refusal(format!("Could not {verb} {}: {cause}.", path.display()))
}

impl Project {
    fn path_of(&self, name: &str) -> Edited<PathBuf> {
        let known = self.on_disk.get(name).and_then(Source::path).map(Path::to_owned);
        let new = || Some(self.folder.as_ref()?.join(format!("{name}.ron")));
        known.or_else(new).ok_or_else(|| "These trees have no folder yet.".into())
    }

    /// Reloads files that changed outside the editor, and returns the names of those whose text was replaced. A
    /// file with unsaved edits becomes a [conflict](Self::conflicts) instead.
    ///
    /// `reported` may be older than the editor's last save, so each file is read from disk again.
    pub(crate) fn reread(&mut self, reported: &Sources) -> Vec<String> {
        let is_reloaded =
            |file: &&Source| file.path().is_some_and(|path| self.reread_file(file.name(), path));
        reported.iter().filter(is_reloaded).map(|file| file.name().to_owned()).collect()
    }

    fn reread_file(&mut self, name: &str, path: &Path) -> bool {
        let now = exists_exactly(path).then(|| Source::from_file(name, path));
        if now.as_ref() == self.on_disk.get(name) {
            return false;
        }
        let (was_unsaved, before) = (self.unsaved.contains(name), self.saved(name).cloned());
        self.on_disk.remove(name);
        self.on_disk.extend(now);
        self.missing.remove(name);
        if was_unsaved {
            if self.saved(name) != before.as_ref() {
                let ancestor = before.filter(Source::is_readable).map(|file| file.text().to_owned());
                self.conflicts.entry(name.to_owned()).or_insert(ancestor);
            }
            self.compare_with_saved(name);
            return false;
        }
        let revision = self.revision;
        self.take_saved(name);
        self.revision != revision
    }

    /// Replaces a file's text with the saved text. Undo brings the edits back.
    pub(crate) fn take_saved(&mut self, name: &str) {
        let step = UndoStep { label: "reload from disk".into(), tab: name.to_owned(), ..UndoStep::default() };
        self.commit(step, vec![(name.to_owned(), self.saved(name).cloned())]);
        self.compare_with_saved(name);
    }

    /// Resolves a conflict in favour of the edits, so the next save overwrites the file on disk.
    pub(crate) fn keep_edits(&mut self, name: &str) {
        self.conflicts.remove(name);
    }

    /// Writes the unsaved files to the folder. While there is a [conflict](Self::conflicts), it only adds new
    /// files.
    ///
    /// # Errors
    /// Names each file that could not be written, and why. The edits are kept.
    pub(crate) fn save(&mut self) -> Edited<SaveReport> {
        for name in self.unsaved.clone() {
            self.reread_file(&name, &self.path_of(&name)?);
        }
        let (mut written, mut removed): (Vec<String>, Vec<String>) =
            self.unsaved.iter().cloned().partition(|name| self.sources.get(name).is_some());
        let old_spelling = |name: &str| removed.iter().find(|old| is_same_but_for_case(old, name)).cloned();
        let is_new = |name: &str| self.on_disk.get(name).is_none() && old_spelling(name).is_none();
        written
            .retain(|name| self.conflicts.is_empty() || (is_new(name) && !self.conflicts.contains_key(name)));
        written.sort_by_key(|name| !is_new(name));

        let (mut staged, mut failures) = (Vec::new(), Vec::new());
        for source in written.iter().filter_map(|name| self.sources.get(name)) {
            let old = old_spelling(source.name()).filter(|_| self.on_disk.get(source.name()).is_none());
            let path = self.path_of(old.as_deref().unwrap_or(source.name()))?;
            match Staged::new(&path, source.text()) {
                Ok(file) => staged.push((source.clone(), old, file)),
                Err(cause) => failures.push(failure("save", &path, &cause).0),
            }
        }
        if !failures.is_empty() {
            return Err(Refusal(failures.join("\n")));
        }
        for (source, old, file) in staged {
            let (name, path) = (source.name(), self.path_of(source.name())?);
            file.put_in_place().map_err(|cause| failure("save", &path, &cause))?;
            // On a case-insensitive disk both names are one file, so rename it: removing the old name would lose
            // it.
            if let Some(old) = old {
                let old_path = self.path_of(&old)?;
                self.note_on_disk(&old, Some(Source::from_file(&old, &old_path)));
                fs::rename(&old_path, &path).map_err(|cause| failure("rename", &old_path, &cause))?;
                self.note_on_disk(&old, None);
            }
            self.note_on_disk(name, Some(Source::from_file(name, path).with_text(source.text())));
        }
        removed.retain(|name| self.conflicts.is_empty() && self.unsaved.contains(name));
        removed.iter().try_for_each(|name| self.remove(name))?;
        Ok(SaveReport { written, removed })
    }

    fn remove(&mut self, name: &str) -> Edited {
        let path = self.path_of(name)?;
        let kept = || self.on_disk.iter().filter(|file| self.sources.get(file.name()).is_some());
        let removal = match kept().find(|file| file.path().is_some_and(|kept| is_needed_by(&path, kept))) {
            Some(file) => Err(io::Error::other(format!("{}.ron is the same file", file.name()))),
            None => fs::remove_file(&path),
        };
        // Another name of the same file may have been removed just now.
        if let Some(cause) = removal.err().filter(|cause| cause.kind() != io::ErrorKind::NotFound) {
            return Err(failure("remove", &path, &cause));
        }
        self.note_on_disk(name, None);
        Ok(())
    }

    /// Records what a save has left on disk under `name`.
    fn note_on_disk(&mut self, name: &str, file: Option<Source>) {
        match file {
            Some(file) => {
                self.missing.remove(name);
                self.on_disk.insert(file);
            }
            None => {
                self.missing.insert(name.to_owned());
                self.on_disk.remove(name);
            }
        }
        self.compare_with_saved(name);
    }

    /// Adds the manifest as a file for the next save to write, unless the folder has one.
    pub(crate) fn add_manifest_file(&mut self) {
        if self.sources.iter().any(|file| file.kind() == Some("Manifest")) {
            return;
        }
        let mut names = std::iter::once("nodes".to_owned()).chain((2..100).map(|nth| format!("nodes_{nth}")));
        if let Some(name) = names.find(|name| self.check_new_name(name, None).is_ok()) {
            let file = Source::new(name.clone(), self.manifest.to_ron());
            let step =
                UndoStep { label: "add the manifest".into(), tab: name.clone(), ..UndoStep::default() };
            self.commit(step, vec![(name, Some(file))]);
        }
    }

    /// Switches to another folder, where the next save writes every file.
    ///
    /// A file that is already there replaces an unedited built-in file of the same name, and conflicts with any
    /// other.
    pub(crate) fn move_to(&mut self, folder: &Path) -> Edited {
        let cannot_use = |cause| Refusal(format!("Could not use the folder {}: {cause}.", folder.display()));
        let folder =
            fs::create_dir_all(folder).and_then(|()| std::path::absolute(folder)).map_err(cannot_use)?;
        // Check that the folder is writable before switching, so that the user can still choose another.
        tempfile::tempfile_in(&folder).map_err(cannot_use)?;
        let there = Sources::read(&folder).map_err(cannot_use)?;
        if self.folder.as_ref() == Some(&folder) {
            return Ok(());
        }
        self.folder = Some(folder);
        self.missing.clear();
        let left = std::mem::take(&mut self.on_disk);
        left.iter().for_each(|file| self.compare_with_saved(file.name()));
        self.reread(&there);
        let names = self.sources.iter().map(Source::name).filter(|name| there.get(name).is_none());
        self.missing = names.map(str::to_owned).collect();
        self.missing.clone().iter().for_each(|name| self.compare_with_saved(name));
        Ok(())
    }
}
