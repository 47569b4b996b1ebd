//! Sortie's stock trees and scenarios, built in.
//!
//! ```
//! let stock = sortie_trees::sources();
//! assert!(stock.get("drone").is_some());
//! ```

use std::sync::LazyLock;

use sortie::Sources;

/// The scenario that is flown when none is named.
pub const DEFAULT_SCENARIO: &str = "skirmish";

/// Returns every stock file, trees and scenarios alike, named as in a tree folder.
pub fn sources() -> Sources {
    static STOCK: LazyLock<Sources> = LazyLock::new(|| sortie::embed!(".").sources());
    STOCK.clone()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_in_the_folder_is_built_in() {
        let folder = sortie::Sources::read(env!("CARGO_MANIFEST_DIR")).unwrap();
        let names =
            |sources: sortie::Sources| sources.iter().map(|file| file.name().to_owned()).collect::<Vec<_>>();
        assert_eq!(names(folder), names(super::sources()));
    }
}
