//! Proposes fixes, and keeps those that the checker agrees with.

use super::{Assistant, Fix, declaring, rewording};
use crate::check::Checker;
use crate::{Problem, Source, Span};

impl Assistant<'_> {
    /// The ways to mend `problem`, likeliest first. Each is tried on a copy, so ask only for those that are shown.
    pub fn fixes(&self, problem: &Problem) -> Vec<Fix> {
        let (text, span) = (problem.source.text(), problem.span);
        if !problem.source.is_readable() || text.get(span.range()).is_none() {
            return Vec::new();
        }
        let rewording = rewording::guesses(problem).into_iter().find(|fix| self.mends(problem, fix));
        rewording.into_iter().chain(declaring::fixes(self, problem)).collect()
    }

    /// Whether the fix changes something, and leaves no error where it wrote.
    fn mends(&self, problem: &Problem, fix: &Fix) -> bool {
        let (old, Some(first), Some(last)) = (&problem.source, fix.edits.first(), fix.edits.last()) else {
            return false;
        };
        let new = old.with_text(fix.apply(old.text()));
        let written = Span::new(first.span.start, last.span.end + new.text().len() - old.text().len());
        let errors = if old.syntax().is_err() { new.syntax_problems() } else { self.errors(&new) };
        let is_there = |error: &Problem| match written.range().is_empty() {
            true => error.span.start == written.start,
            false => written.range().contains(&error.span.start),
        };
        // A name that is put right may then turn out to lack a setting.
        let is_next_step = |error: &Problem| {
            error.message.starts_with("missing setting") || error.message.contains(" is empty: ")
        };
        let is_spoilt = old.syntax().is_ok() && new.syntax().is_err();
        new != *old && !is_spoilt && !errors.iter().any(|error| is_there(error) && !is_next_step(error))
    }

    /// Those in `source` itself, which need not be among the folder's. Other files than trees are only parsed.
    pub fn errors(&self, source: &Source) -> Vec<Problem> {
        if !source.is_tree() {
            return source.syntax_problems();
        }
        let mut checker = Checker::new(self.sources, self.vocabulary);
        checker.tree(source);
        checker.finish().0.errors().filter(|problem| problem.source == *source).cloned().collect()
    }
}
