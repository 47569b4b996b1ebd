//! Mending problems with one click.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use sortie::Problem;
use sortie_language::Span;
use sortie_ide::assist::{Assistant, Fix};

use super::Session;

/// In a longer file, trying out fixes after every key would be felt.
const MOST_BYTES_WHILE_TYPING: usize = 16 << 10;

/// A problem's file, place and message.
type Key = (String, Span, String);

/// The fixes that have been asked for since the revision that it holds, as each costs a check of its tree.
#[derive(Default)]
pub(super) struct KnownFixes(RefCell<(u64, ByProblem)>);

type ByProblem = HashMap<Key, Arc<[Fix]>>;

impl Session {
    pub(crate) fn assistant(&self) -> Assistant<'_> {
        Assistant::new(self.project.sources(), self.project.manifest().vocabulary())
    }

    /// While the user `is_typing` in a long file, only those that are known already.
    pub(crate) fn fixes(&self, problem: &Problem, is_typing: bool) -> Arc<[Fix]> {
        let (revision, known) = &mut *self.fixes.0.borrow_mut();
        if std::mem::replace(revision, self.project.revision()) != self.project.revision() {
            known.clear();
        }
        let key = (problem.source.name().to_owned(), problem.span, problem.message.clone());
        match is_typing && problem.source.text().len() > MOST_BYTES_WHILE_TYPING {
            true => known.get(&key).cloned().unwrap_or_default(),
            false => Arc::clone(known.entry(key).or_insert_with(|| self.assistant().fixes(problem).into())),
        }
    }

    /// Opens the problem's file, so that the change is seen and can be undone there.
    pub(crate) fn fix(&mut self, problem: &Problem, fix: &Fix) {
        let name = problem.source.name();
        let Some(source) = self.project.sources().get(name).filter(|source| **source == problem.source)
        else {
            return;
        };
        let mended = source.with_text(fix.apply(source.text()));
        if self.selection.tree != name {
            self.open(name);
        }
        self.commit("fix", None, vec![(name.to_owned(), Some(mended))], self.selection.clone());
    }
}
