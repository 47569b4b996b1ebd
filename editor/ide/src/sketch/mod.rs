//! Makes [sketches](sortie_language::sketches) from the way that trees use unknown names, and code from sketches.
//!
//! ```
//! use sortie_ide::assist::Assistant;
//! use sortie_language::{Sources, declare::Vocabulary};
//!
//! let (sources, game) = (Sources::new().with("shop", "Tree(root: Sell(price: 3))"), Vocabulary::default());
//! let file = Assistant::new(&sources, &game).sketch_all().unwrap();
//! assert!(file.text().contains(r#"Setting(name: "price", doc: "", takes: Input(Number))"#));
//! ```

mod file;
mod fixes;
mod guess;
mod rust;

pub use file::{LeafChange, change_leaf};
pub use fixes::Sort;
pub use guess::setting_like;
pub use rust::{Program, rust, rust_for};

use sortie_language::declare::Vocabulary;
use sortie_language::{Source, Sources};

/// The text of a new tree, which passes the checker and can run.
pub const NEW_TREE: &str = "Tree(\n    version: 1,\n    root: Idle,\n)\n";

/// Returns what a folder with the files `present` lacks to be a new game's: a first tree called `tree`, and a manifest
/// with no leaves. The manifest keeps the stock game out, until the game writes its own in that place.
pub fn new_game(tree: &str, present: &Sources) -> Vec<Source> {
    let has_manifest = present.iter().any(|file| file.kind() == Some("Manifest"));
    let taken = present.iter().map(Source::name).chain([tree]);
    let manifest = Source::new(manifest_name(taken), Vocabulary::default().to_ron());
    let tree = present.trees().next().is_none().then(|| Source::new(tree, NEW_TREE));
    tree.into_iter().chain((!has_manifest).then_some(manifest)).collect()
}

/// Returns a name for a new manifest. It is unlike those `taken` even on a disk that ignores letter case.
fn manifest_name<'n>(taken: impl Iterator<Item = &'n str>) -> String {
    let taken = Vec::from_iter(taken.map(str::to_lowercase));
    crate::edit::free_name("nodes", taken.iter().map(String::as_str))
}

#[test]
fn manifest_of_a_new_game_differs_from_its_tree_in_more_than_letter_case() {
    let files = new_game("Nodes", &Sources::new());
    assert_eq!(Vec::from_iter(files.iter().map(Source::name)), ["Nodes", "nodes_2"]);
}
