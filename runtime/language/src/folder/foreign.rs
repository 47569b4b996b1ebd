//! Tells other programs' RON files from Sortie's.
//!
//! A tree folder may also hold a game's levels and settings. Everything that discovers files in a folder
//! skips those by this one rule. A file that is named on its own, or was Sortie's earlier in a watch, is
//! always read, so that its errors are reported.

use std::path::Path;

use strsim::osa_distance;

use super::listing::head;
use crate::syntax::TokenKind;
use crate::{OTHER_KINDS, Source};

/// These nodes identify a tree whose `Tree(..)` is left out, or is given another name.
const COMMON_ROOTS: [&str; 6] =
    ["Fallback", "Parallel", "ReactiveFallback", "ReactiveSequence", "Sequence", "Subtree"];

/// The number of tokens at the start of a file that are examined.
const MAX_TOKENS: usize = 4096;

/// Returns true if `file` begins as a RON value that is neither one of Sortie's kinds of file nor a typo for such a
/// kind.
///
/// An empty file, or one that does not begin as RON does, is not foreign: it may be a damaged tree.
///
/// ```
/// use sortie_language::{Source, folder::is_foreign};
///
/// assert!(is_foreign(&Source::new("cave", "Level(width: 40)")));
/// assert!(!is_foreign(&Source::new("guard", "Tre(root: Idle)")));
/// ```
pub fn is_foreign(file: &Source) -> bool {
    let tokens: Vec<(TokenKind, &str)> = file.body_tokens().take(MAX_TOKENS).collect();
    let root = field_of(&tokens, "root");
    match tokens[..] {
        // No other file refers to a file of tests, so nobody would notice if a misnamed file of tests were skipped.
        [(_, name), ..]
            if name.ends_with("Tests") || name == "Trace" || field_of(&tokens, "traces").is_some() =>
        {
            false
        }
        [(TokenKind::Name, name)] => !is_our_name(name) && kinds().all(|kind| !kind.starts_with(name)),
        [(TokenKind::Name, name), (_, "("), ..] => {
            !is_our_name(name) && root.is_none_or(|root| !COMMON_ROOTS.contains(&root))
        }
        [(_, "(" | "[" | "{"), ..] => root.is_none(),
        [(TokenKind::Number | TokenKind::Text, _)] => true,
        _ => false,
    }
}

/// Applies [`is_foreign`] to the start of the file at `path`, so a huge file costs no more than a small one.
pub(crate) fn is_foreign_file(path: &Path) -> bool {
    is_foreign(&head(path))
}

fn kinds() -> impl Iterator<Item = &'static str> {
    OTHER_KINDS.into_iter().chain(["Tree"])
}

/// Returns whether `name` is a common root node, or a kind of file with at most one typo in four letters.
fn is_our_name(name: &str) -> bool {
    let is_near = |kind: &str| osa_distance(&name.to_lowercase(), &kind.to_lowercase()) <= kind.len() / 4;
    COMMON_ROOTS.contains(&name) || kinds().any(is_near)
}

/// Returns the first token of the outermost value's field `name`.
fn field_of<'t>(tokens: &[(TokenKind, &'t str)], name: &str) -> Option<&'t str> {
    let mut depth = 0;
    tokens.windows(3).find_map(|window| {
        match window {
            [(_, "(" | "[" | "{"), ..] => depth += 1,
            [(_, ")" | "]" | "}"), ..] => depth -= 1,
            [(_, field), (_, ":"), (_, value)] if depth == 1 && *field == name => return Some(*value),
            _ => {}
        }
        None
    })
}
