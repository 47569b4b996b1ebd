//! Which names a file may take, so that its folder works on every system.

use sortie_language::edit::{Edited, Refusal};
use sortie_language::is_clutter_name;

use super::Project;
use super::disk::{is_same_but_for_case, other_spelling};

/// Whether Windows takes a file or folder of this name for a device, as it does with any extension.
fn is_reserved(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = |number: &str| number.chars().count() == 1 && "0123456789¹²³".contains(number);
    ["aux", "con", "conin$", "conout$", "nul", "prn"].contains(&stem.as_str())
        || ["com", "lpt"].into_iter().any(|port| stem.strip_prefix(port).is_some_and(is_port))
}

/// `a` and `a/b` for `a/b/c`.
fn folders_of(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(slash, _)| &name[..slash])
}

impl Project {
    /// Says why a file cannot have this name. `old` is the name that it gives up, if any.
    pub(crate) fn check_new_name(&self, name: &str, old: Option<&str>) -> Edited {
        let is_odd = |c: char| c.is_control() || "\\:*?\"<>|".contains(c);
        let is_unfit =
            |part: &str| part.is_empty() || is_clutter_name(part) || part.trim() != part || part.len() > 200;
        let mut others = self.sources.iter().map(|source| source.name()).filter(|&other| Some(other) != old);
        if name.is_empty() {
            Err("It needs a name.".into())
        } else if name.contains(is_odd) || name.split('/').any(is_unfit) || name.contains("./") {
            Err("That cannot be a file's name. Use letters, digits, _ and /.".into())
        } else if let Some(part) = name.split('/').find(|part| is_reserved(part)) {
            Err(Refusal(format!("That cannot be a file's name: Windows keeps {part} for a device.")))
        } else if let Some(twin) = others.find(|other| is_same_but_for_case(other, name)) {
            Err(Refusal(format!("There is a {twin}.ron already.")))
        } else if let Some(twin) = folders_of(name).find_map(|folder| self.folder_spelt_otherwise(folder)) {
            Err(Refusal(format!("There is a folder called {twin} already. Spell it the same way.")))
        } else {
            Ok(())
        }
    }

    /// A disk that ignores letter case would put the file in that folder, under a name that no call has.
    fn folder_spelt_otherwise(&self, folder: &str) -> Option<String> {
        let known = || self.sources.iter().flat_map(|source| folders_of(source.name()));
        if known().any(|other| other == folder) {
            return None;
        }
        let on_disk = || Some(other_spelling(&self.folder()?.join(folder))?.to_string_lossy().into_owned());
        known().find(|other| is_same_but_for_case(other, folder)).map(str::to_owned).or_else(on_disk)
    }
}
