//! Trees that are built into a game, and the manifest in their folder.

use std::path::Path;
use std::{fs, io};

use sortie_language::folder::{TreeFolder, is_foreign};

use crate::{Engine, Error, Host, Manifest, Report, Source, Sources};

/// A folder of trees that [`embed!`](crate::embed) has built into the program. Pass it to [`Engine::load_or_watch`].
#[derive(Clone, Copy)]
pub struct Embedded {
    /// Where the files came from. Only a debug build knows.
    #[cfg_attr(not(feature = "watch"), expect(dead_code))]
    folder: Option<&'static str>,
    files: &'static [(&'static str, &'static [u8])],
}

impl Embedded {
    #[doc(hidden)]
    pub const fn new(folder: Option<&'static str>, files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self { folder, files }
    }

    /// Returns the files, as [`Sources::read`] would have read them when the program was built.
    pub fn sources(&self) -> Sources {
        let files = self.files.iter().map(|&(name, bytes)| Source::from_bytes(name, bytes.to_vec()));
        files.filter(|file| !is_foreign(file)).collect()
    }
}

impl std::fmt::Debug for Embedded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.files.iter().map(|(name, _)| name)).finish()
    }
}

impl<H: Host> Engine<H> {
    /// Loads the trees that are built into the game, or in a debug build watches the folder that they came from.
    ///
    /// The folder is watched if the feature `watch` is on and the folder is still there. The manifest in it is then
    /// [brought up to date](Manifest::write_in) too. In any other case this touches no file.
    pub fn load_or_watch(&mut self, trees: Embedded) -> Report {
        #[cfg(feature = "watch")]
        if let Some(folder) = trees.folder.filter(|folder| Path::new(folder).is_dir()) {
            let written = self.leaves.manifest().write_in(folder);
            let (mut report, watched) = match self.watch(folder) {
                Ok(report) => (report, Ok(())),
                Err(error) => (self.load(&trees.sources()), Err(error)),
            };
            report.folder_error = watched.and(written).err();
            return report;
        }
        self.load(&trees.sources())
    }
}

impl Manifest {
    /// Brings the manifest in a tree folder up to date, or creates it as `nodes.ron`. A file that is current is left
    /// untouched. The type of a simulation's scenarios is kept, if only the file has it.
    ///
    /// [`Engine::load_or_watch`] calls this. Call it yourself if the game gets its trees in another way.
    ///
    /// # Errors
    /// If the file cannot be written, the folder has two manifests, or its `nodes.ron` is something else.
    pub fn write_in(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        self.replace_in(folder).map_err(|cause| Error::Io {
            kind: cause.kind(),
            message: format!("cannot write the manifest in {}: {cause}", folder.display()),
        })
    }

    fn replace_in(&self, folder: &Path) -> io::Result<()> {
        let old = TreeFolder::at(folder).manifest().map_err(|_| io::Error::other("the folder has two"))?;
        let mut new = self.clone();
        let old_scenario = || Self::from_ron(old.as_ref()?).ok()?.0.scenario;
        new.0.scenario = new.0.scenario.or_else(old_scenario);
        let text = new.to_ron();
        // Lines are compared, as version control may have changed their endings.
        if old.as_ref().is_some_and(|old| old.text().lines().eq(text.lines())) {
            return Ok(());
        }
        let path = match old.as_ref().and_then(Source::path) {
            Some(path) => path.canonicalize()?,
            None if folder.join("nodes.ron").exists() => {
                return Err(io::Error::new(io::ErrorKind::AlreadyExists, "its nodes.ron is not a manifest"));
            }
            None => folder.join("nodes.ron"),
        };
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // A half-written manifest would look like a broken tree, so the text goes to a hidden file first.
        let draft = path.with_file_name(format!(".nodes-{}.tmp", std::process::id()));
        fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| {
            _ = fs::remove_file(&draft);
        })
    }
}
