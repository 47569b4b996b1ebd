//! Bounds the search for "did you mean", which costs the number of mistakes times the number of names.

use std::cell::Cell;
use std::rc::Rc;

/// The bytes of known names that one check compares with unknown ones. Later mistakes get no suggestion.
const MOST_BYTES: usize = 2_000_000;

/// How much searching a check has done. Clones share the count.
#[derive(Clone, Default)]
pub(super) struct SearchBudget(Rc<Cell<usize>>);

impl SearchBudget {
    /// All of `names`, which count as searched, or none of them if the budget is spent.
    pub(super) fn spend<'n>(&self, names: impl Iterator<Item = &'n str>) -> impl Iterator<Item = &'n str> {
        let allowed = if self.0.get() < MOST_BYTES { usize::MAX } else { 0 };
        names.take(allowed).inspect(|name| self.0.update(|spent| spent + name.len()))
    }
}
