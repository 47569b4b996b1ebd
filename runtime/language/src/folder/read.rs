//! Reads only the part of a tree folder that some files need.
//!
//! The folder may be a home directory, or hold another program's huge files, so reading it recursively could take
//! very long. A subfolder is listed only when a string in a file that was read names a path inside it.

use std::collections::HashMap;
use std::path::Path;

use super::listing::Listing;
use super::{TreeFolder, is_foreign_file, strings};
use crate::{Source, Sources};

/// What [`TreeFolder::read`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Files {
    /// The files that were asked for, in order of name.
    pub asked: Vec<Source>,
    /// The folder's files by name. A tree that was asked for replaces any other file of its name.
    pub sources: Sources,
}

impl TreeFolder {
    /// Reads the files that were asked for, the files called `names`, and every file that they may call. Sortie's
    /// other files in the same folders are read too, so that a misspelt name can get a suggestion.
    pub fn read<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Files {
        let asked: Vec<Source> = self.asked().map(|(name, path)| Source::from_file(name, path)).collect();
        let mut reader = FolderReader {
            sources: asked.iter().filter(|file| file.is_tree()).cloned().collect(),
            listings: HashMap::new(),
            waiting: names.into_iter().map(str::to_owned).collect(),
        };
        for file in &asked {
            reader.waiting.push(file.name().to_owned());
            reader.waiting.extend(strings(file).map(|(name, _)| name));
        }
        reader.list("", &self.path);
        while let Some(name) = reader.waiting.pop() {
            reader.fetch(&name);
        }
        Files { asked, sources: reader.sources }
    }
}

struct FolderReader {
    sources: Sources,
    /// The folders listed so far, by name prefix such as `boss/`. Names are looked up here because the file system
    /// may ignore letter case, and would accept `..` or a hidden file.
    listings: HashMap<String, Listing>,
    /// The names that are still to be looked up.
    waiting: Vec<String>,
}

impl FolderReader {
    fn fetch(&mut self, name: &str) -> Option<()> {
        let mut prefix = "";
        for (end, _) in name.match_indices('/') {
            let folder = self.listings[prefix].folders.get(&name[prefix.len()..end])?.clone();
            prefix = &name[..=end];
            self.list(prefix, &folder);
        }
        let path = self.listings[prefix].files.get(&name[prefix.len()..])?;
        if self.sources.get(name).is_none() && !is_foreign_file(path) {
            let source = Source::from_file(name, path);
            self.waiting.extend(strings(&source).map(|(name, _)| name));
            self.sources.insert(source);
        }
        Some(())
    }

    fn list(&mut self, prefix: &str, folder: &Path) {
        if self.listings.contains_key(prefix) {
            return;
        }
        let listing = Listing::of(folder);
        self.waiting.extend(listing.files.keys().map(|name| format!("{prefix}{name}")));
        self.listings.insert(prefix.to_owned(), listing);
    }
}
