//! Finds scripts that stand in for no leaf, and so would be ignored.

use std::collections::BTreeSet;

use sortie::Source;
use sortie_language::syntax::{TokenKind, tokens};
use sortie_language::wording::nearest;

use super::TestFolder;

/// A script whose name neither the manifest nor any tree has.
pub struct UnusedScript<'n> {
    pub name: &'n str,
    /// True if the name looks like a typo for a leaf, which now runs without its script.
    pub is_error: bool,
    pub message: String,
    pub help: String,
}

/// Returns the unused scripts among the `scripted` names of a run of `trees`. A script for a real leaf that
/// these trees lack does not count, as it shows that the leaf does not run.
pub fn unused_scripts<'n, 't>(
    scripted: &BTreeSet<&'n str>,
    trees: impl Iterator<Item = &'t Source>,
    folder: &TestFolder,
) -> Vec<UnusedScript<'n>> {
    let used: BTreeSet<&str> = trees.flat_map(words_in).collect();
    let leaves = folder.manifest.nodes().filter(|node| node.kind.is_leaf()).map(|leaf| leaf.name.as_str());
    let unscripted = leaves.clone().filter(|leaf| used.contains(leaf) && !scripted.contains(leaf));
    let is_known = |name| folder.manifest.get(name).is_some() || used.contains(name) || folder.has_word(name);
    let stray = |name: &'n str| {
        let meant = nearest(name, unscripted.clone());
        let help = match meant.or_else(|| nearest(name, leaves.clone())) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "remove it; a node is scripted by its name in a test's `steps`".to_owned(),
        };
        UnusedScript {
            name,
            is_error: meant.is_some(),
            message: format!("there is a script for `{name}`, but no such leaf"),
            help,
        }
    };
    scripted.iter().copied().filter(|name| !is_known(name)).map(stray).collect()
}

/// The bare words in a tree, and so the types of all its nodes, even if it has errors.
pub(super) fn words_in(tree: &Source) -> impl Iterator<Item = &str> {
    let names = tokens(tree.text()).filter(|token| token.kind == TokenKind::Name);
    names.map(|token| tree.text()[token.span.range()].trim_start_matches("r#"))
}
