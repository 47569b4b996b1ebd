//! Which names a file may take, so that its folder works on every system.

use super::{Edited, Refusal};
use sortie_language::{Source, Sources, is_clutter_name};

/// Checks that a file among `sources` can be given `name`. When renaming, `old` is the file's current name.
pub fn check_new_name(sources: &Sources, name: &str, old: Option<&str>) -> Edited {
    let is_odd = |c: char| c.is_control() || "\\:*?\"<>|".contains(c);
    let is_unfit =
        |part: &str| part.is_empty() || is_clutter_name(part) || part.trim() != part || part.len() > 200;
    let mut others = sources.iter().map(Source::name).filter(|&other| Some(other) != old);
    if name.is_empty() {
        Err("It needs a name.".into())
    } else if name.to_lowercase().ends_with(".ron") {
        Err("Leave out the .ron, which is added.".into())
    } else if name.contains(is_odd) || name.split('/').any(is_unfit) || name.contains("./") {
        Err("That cannot be a file's name. Use letters, digits, _ and /.".into())
    } else if let Some(part) = name.split('/').find(|part| is_reserved(part)) {
        Err(Refusal(format!("That cannot be a file's name: Windows keeps {part} for a device.")))
    } else if let Some(twin) = others.find(|other| is_same_but_for_case(other, name)) {
        Err(Refusal(format!("There is a {twin}.ron already.")))
    } else {
        Ok(())
    }
}

/// Returns whether a case-insensitive file system treats `a` and `b` as the same name.
pub fn is_same_but_for_case(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// Returns whether Windows reserves this file or folder name for a device. An extension makes no difference.
fn is_reserved(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = |number: &str| number.chars().count() == 1 && "0123456789¹²³".contains(number);
    ["aux", "con", "conin$", "conout$", "nul", "prn"].contains(&stem.as_str())
        || ["com", "lpt"].into_iter().any(|port| stem.strip_prefix(port).is_some_and(is_port))
}
