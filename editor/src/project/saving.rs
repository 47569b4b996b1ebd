//! Keeps the texts and the folder in step, and never settles a clash without asking.

use std::fs;
use std::path::{Path, PathBuf};

use sortie::{Source, Sources};

use super::disk::write_atomically;
use super::{Project, Step};
use crate::text::{Edited, Refusal};

impl Project {
    fn path_of(&self, name: &str) -> Option<PathBuf> {
        let known = self.on_disk.get(name).and_then(Source::path).map(Path::to_owned);
        known.or_else(|| Some(self.folder.as_ref()?.join(format!("{name}.ron"))))
    }

    /// Takes in files that changed outside, and returns the names of those whose text was replaced.
    /// One with unsaved edits becomes a [conflict](Self::conflicts) instead.
    ///
    /// `reported` may be older than our own last save, so each is read again.
    pub(crate) fn reread(&mut self, reported: &Sources) -> Vec<String> {
        let is_reloaded =
            |file: &&Source| file.path().is_some_and(|path| self.reread_file(file.name(), path));
        reported.iter().filter(is_reloaded).map(|file| file.name().to_owned()).collect()
    }

    fn reread_file(&mut self, name: &str, path: &Path) -> bool {
        let now = path.symlink_metadata().is_ok().then(|| Source::from_file(name, path));
        if now.as_ref() == self.on_disk.get(name) {
            return false;
        }
        let (was_unsaved, before) = (self.unsaved.contains(name), self.saved(name).cloned());
        self.on_disk.remove(name);
        self.on_disk.extend(now);
        if was_unsaved {
            if self.saved(name) != before.as_ref() {
                self.conflicts.insert(name.to_owned());
            }
            self.compare_with_saved(name);
            return false;
        }
        let revision = self.revision;
        self.take_saved(name);
        self.revision != revision
    }

    /// Replaces a text with the saved one. Undo brings the edits back.
    pub(crate) fn take_saved(&mut self, name: &str) {
        let step = Step { label: "reload from disk".into(), tab: name.to_owned(), ..Step::default() };
        self.commit(step, vec![(name.to_owned(), self.saved(name).cloned())]);
        self.compare_with_saved(name);
    }

    /// Settles a conflict for the edits: the next save writes over what is on disk.
    pub(crate) fn keep_edits(&mut self, name: &str) {
        self.conflicts.remove(name);
    }

    /// Writes every unsaved file that is not in conflict, and returns their names.
    ///
    /// # Errors
    /// Each file that could not be written, and why. Its edits are kept.
    pub(crate) fn save(&mut self) -> Edited<Vec<String>> {
        let mut names: Vec<String> = self.unsaved.iter().cloned().collect();
        // A renamed file loses its old name only once it is safe under the new one.
        names.sort_by_key(|name| self.sources.get(name).is_none());
        let (mut saved, mut failures) = (Vec::new(), Vec::new());
        for name in names {
            let path = self.path_of(&name).ok_or("These trees have no folder yet.")?;
            self.reread_file(&name, &path);
            let is_removal = self.sources.get(&name).is_none();
            if !self.unsaved.contains(&name)
                || self.conflicts.contains(&name)
                || (is_removal && !(failures.is_empty() && self.conflicts.is_empty()))
            {
                continue;
            }
            match self.write(&name, &path) {
                Ok(()) => saved.push(name),
                Err(failure) => failures.push(failure),
            }
        }
        if failures.is_empty() { Ok(saved) } else { Err(Refusal(failures.join("\n"))) }
    }

    fn write(&mut self, name: &str, path: &Path) -> Result<(), String> {
        let source = self.sources.get(name);
        let written =
            source.map_or_else(|| fs::remove_file(path), |source| write_atomically(path, source.text()));
        written.map_err(|cause| format!("Could not save {}: {cause}.", path.display()))?;
        self.on_disk.remove(name);
        self.on_disk.extend(source.map(|source| Source::from_file(name, path).with_text(source.text())));
        self.compare_with_saved(name);
        Ok(())
    }

    /// Moves to another folder, where the next save writes every file. One that is there already replaces an
    /// untouched built-in file of its name, and becomes a conflict with any other.
    pub(crate) fn move_to(&mut self, folder: &Path) -> Edited {
        let cannot_use = |cause| Refusal(format!("Could not use the folder {}: {cause}.", folder.display()));
        let folder =
            fs::create_dir_all(folder).and_then(|()| std::path::absolute(folder)).map_err(cannot_use)?;
        // Tried first, so that another folder can still be chosen if this one takes no files.
        tempfile::tempfile_in(&folder).map_err(cannot_use)?;
        let there = Sources::read(&folder).map_err(cannot_use)?;
        if self.folder.as_ref() == Some(&folder) {
            return Ok(());
        }
        self.folder = Some(folder);
        let left = std::mem::take(&mut self.on_disk);
        left.iter().for_each(|file| self.compare_with_saved(file.name()));
        self.reread(&there);
        let missing =
            self.sources.iter().filter(|source| source.is_readable() && there.get(source.name()).is_none());
        self.unsaved.extend(missing.map(|source| source.name().to_owned()));
        Ok(())
    }
}
