//! Edits that reach into several files.

use super::{Edited, Refusal};
use sortie_language::check::survey;
use sortie_language::declare::Vocabulary;
use sortie_language::{Problem, Source, Sources};

/// Changed files by name, each with its new text, or with `None` if the file is deleted.
pub type Rewrites = Vec<(String, Option<Source>)>;

/// Returns a copy of `sources` with `rewrites` applied.
pub fn rewritten(sources: &Sources, rewrites: &Rewrites) -> Sources {
    let mut sources = sources.clone();
    for (name, new) in rewrites {
        sources.remove(name);
        sources.extend(new.clone());
    }
    sources
}

/// Refuses a refactoring if the trees in `after` have more errors than those in `before`, including a new error.
pub fn check_harmless(before: &Sources, after: &Sources, vocabulary: &Vocabulary) -> Edited {
    let [before, after] = [before, after].map(|sources| survey(sources, vocabulary, &[]).0);
    let is_new = |problem: &&Problem| before.errors().all(|old| old.message != problem.message);
    match after.errors().find(is_new).filter(|_| after.errors().count() > before.errors().count()) {
        Some(new) => Err(Refusal(format!("That would break {}.ron: {}.", new.source.name(), new.message))),
        None => Ok(()),
    }
}
