//! Bounds the search for "did you mean", which costs the number of mistakes times the number of names.

use std::cell::Cell;
use std::rc::Rc;

/// The total bytes of known names that one check may search. Mistakes after that get no suggestion.
const MAX_SEARCHED_BYTES: usize = 2_000_000;

/// How much searching a check has done. Clones share the count.
#[derive(Clone, Default)]
pub(super) struct SearchBudget(Rc<Cell<usize>>);

impl SearchBudget {
    /// Yields `names` and charges them to the budget, or yields nothing if the budget is already spent.
    pub(super) fn spend<'n>(&self, names: impl Iterator<Item = &'n str>) -> impl Iterator<Item = &'n str> {
        let allowed = if self.0.get() < MAX_SEARCHED_BYTES { usize::MAX } else { 0 };
        names.take(allowed).inspect(|name| self.0.update(|spent| spent + name.len()))
    }
}
