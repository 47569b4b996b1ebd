//! Finds and applies one-click fixes for problems.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use sortie::Problem;
use sortie_ide::assist::{Assistant, Fix};
use sortie_language::Span;

use super::Session;

/// In a file longer than this, computing fixes after every key would slow typing.
const MAX_BYTES_WHILE_TYPING: usize = 16 << 10;

/// A problem's file, place and message.
type ProblemKey = (String, Span, String);

/// The fixes computed so far, and the revision that they belong to. Each fix costs a check of its tree.
#[derive(Default)]
pub(super) struct FixCache(RefCell<(u64, ByProblem)>);

type ByProblem = HashMap<ProblemKey, Arc<[Fix]>>;

impl Session {
    pub(crate) fn assistant(&self) -> Assistant<'_> {
        Assistant::new(self.project.sources(), self.project.manifest().vocabulary())
    }

    /// Returns the fixes for a problem. While the user `is_typing` in a long file, returns only cached fixes.
    pub(crate) fn fixes(&self, problem: &Problem, is_typing: bool) -> Arc<[Fix]> {
        let (revision, known) = &mut *self.fixes.0.borrow_mut();
        if std::mem::replace(revision, self.project.revision()) != self.project.revision() {
            known.clear();
        }
        let key = (problem.source.name().to_owned(), problem.span, problem.message.clone());
        match is_typing && problem.source.text().len() > MAX_BYTES_WHILE_TYPING {
            true => known.get(&key).cloned().unwrap_or_default(),
            false => Arc::clone(known.entry(key).or_insert_with(|| {
                let (mut fixes, sketching) =
                    (self.assistant().fixes(problem), self.assistant().sketch_fixes(problem));
                // A narrow row has room for one fix. In a game that is still being sketched, a new name is most often the game's.
                let is_first = self.assistant().can_sketch(problem) && self.is_sketching();
                fixes.splice(if is_first { 0..0 } else { fixes.len()..fixes.len() }, sketching);
                fixes.into()
            })),
        }
    }

    /// Applies a fix. Opens the problem's file, so that the user sees the change and can undo it there.
    pub(crate) fn fix(&mut self, problem: &Problem, fix: &Fix) {
        let name = problem.source.name();
        if self.project.sources().get(name) != Some(&problem.source) {
            return;
        }
        let file = fix.file.as_ref().unwrap_or(&problem.source);
        let mended = file.with_text(fix.apply(file.text()));
        if self.selection.tree != name {
            self.open(name);
        }
        match fix.file {
            Some(_) => self.commit_sketches("fix", Ok(mended)),
            None => self.commit("fix", None, vec![(name.to_owned(), Some(mended))], self.selection.clone()),
        }
    }
}
