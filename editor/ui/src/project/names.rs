//! Checks a new file name against the project and the disk.

use sortie::Source;
use sortie_ide::edit::{Edited, Refusal, check_new_name, is_same_but_for_case};
use sortie_language::folder::is_foreign;

use super::Project;
use super::disk::other_spelling;

/// Returns the folders in a name: `a` and `a/b` for `a/b/c`.
fn folders_of(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(slash, _)| &name[..slash])
}

impl Project {
    /// Refuses a name that a file cannot have. `old` is the file's current name, if it is being renamed.
    pub(crate) fn check_new_name(&self, name: &str, old: Option<&str>) -> Edited {
        check_new_name(&self.sources, name, old)?;
        // The project does not list other programs' files, so only the disk knows their names.
        let on_disk = self.folder().map(|folder| Source::from_file(name, folder.join(format!("{name}.ron"))));
        if on_disk.is_some_and(|file| is_foreign(&file)) {
            return Err(Refusal(format!("There is a {name}.ron already, which is another program's.")));
        }
        match folders_of(name).find_map(|folder| self.folder_spelt_otherwise(folder)) {
            Some(twin) => {
                Err(Refusal(format!("There is a folder called {twin} already. Spell it the same way.")))
            }
            None => Ok(()),
        }
    }

    /// Returns an existing folder whose name differs from `folder` only in letter case.
    ///
    /// A case-insensitive disk would put the file in that folder, giving it a name that no call uses.
    fn folder_spelt_otherwise(&self, folder: &str) -> Option<String> {
        let known = || self.sources.iter().flat_map(|source| folders_of(source.name()));
        if known().any(|other| other == folder) {
            return None;
        }
        let on_disk = || Some(other_spelling(&self.folder()?.join(folder))?.to_string_lossy().into_owned());
        known().find(|other| is_same_but_for_case(other, folder)).map(str::to_owned).or_else(on_disk)
    }
}
