//! Tries each fix that is proposed for a problem, and keeps those that work.
//!
//! The code that reports a problem can only guess what was meant. So each guess is applied to a copy of the file,
//! which is then checked again. Only the guesses that tie for the best result are offered.

use super::{Assistant, Fix, declaring, misplaced, respelling, units};
use sortie_language::check::{Checker, IN_DISABLED, problems_in_file};
use sortie_language::{Problem, Severity, Source};

/// The most alternative fixes that are offered for one problem.
const MAX_OFFERED: usize = 4;

/// The state of the file after a fix, ordered from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum AfterFix {
    /// The only errors left are those that the file already had elsewhere.
    Fixed,
    /// This many errors are left. The fixed problem may have hidden some of them.
    Errors(usize),
    /// This many syntax errors are left.
    SyntaxErrors(usize),
}

impl Assistant<'_> {
    /// Returns the fixes for `problem`, likeliest first. Each fix costs a check of the file, so call this only for
    /// problems that the user can see.
    ///
    /// At most one [is preferred](Fix::is_preferred).
    pub fn fixes(&self, problem: &Problem) -> Vec<Fix> {
        if !problem.source.is_readable() || problem.source.text().get(problem.span.range()).is_none() {
            return Vec::new();
        }
        let mut proposed = problem.fixes.clone();
        proposed.extend(
            respelling::fix(problem)
                .into_iter()
                .chain(units::fix(self, problem))
                .chain(misplaced::fix(self, problem)),
        );
        let mut fixes = self.best_of(problem, proposed);
        fixes.extend(declaring::fixes(self, problem));
        fixes
    }

    fn best_of(&self, problem: &Problem, proposed: Vec<Fix>) -> Vec<Fix> {
        let before =
            if proposed.is_empty() { Vec::new() } else { self.errors_with_disabled(&problem.source) };
        let tried = proposed.into_iter().filter_map(|fix| Some((self.outcome(problem, &before, &fix)?, fix)));
        let mut tried: Vec<(AfterFix, Fix)> = tried.collect();
        let Some(best) = tried.iter().map(|(outcome, _)| *outcome).min() else { return Vec::new() };
        tried.retain(|(outcome, _)| *outcome == best);
        let is_only_full_fix = best == AfterFix::Fixed && tried.len() == 1;
        let offered = tried.into_iter().take(MAX_OFFERED);
        offered.map(|(_, fix)| if is_only_full_fix { fix } else { fix.sure_if(false) }).collect()
    }

    /// Applies `fix` to a copy of the file and rates the result. Returns `None` if the fix changes nothing, breaks
    /// the syntax, or leaves an error in the text that it wrote.
    fn outcome(&self, problem: &Problem, before: &[Problem], fix: &Fix) -> Option<AfterFix> {
        let (old, first) = (&problem.source, fix.edits.first()?);
        fix.edits.iter().try_for_each(|edit| old.text().get(edit.span.range()).map(drop))?;
        let new = old.with_text(fix.apply(old.text()));
        let after = self.errors_with_disabled(&new);
        let written = first.span.start..first.span.start + first.text.len().max(1);
        // Some errors mean progress: a corrected node may lack a setting, and a repaired string may hold a mistake.
        let is_next_step = |error: &Problem| {
            error.message.starts_with("missing setting")
                || error.message.contains(" is empty: ")
                || old.syntax().is_err() && new.syntax().is_ok() && first.text.starts_with('"')
        };
        if new == *old
            || after.iter().any(|error| written.contains(&error.span.start) && !is_next_step(error))
        {
            return None;
        }
        if new.syntax().is_err() {
            return old.syntax().is_err().then_some(AfterFix::SyntaxErrors(after.len()));
        }
        let others: Vec<&str> =
            before.iter().filter(|old| old.span != problem.span).map(|old| old.message.as_str()).collect();
        let is_fixed =
            after.len() <= others.len() && after.iter().all(|error| others.contains(&error.message.as_str()));
        Some(if is_fixed { AfterFix::Fixed } else { AfterFix::Errors(after.len()) })
    }

    /// Returns the errors in `source` itself, which need not be in the folder. A file that is not a tree is checked
    /// only for its syntax and against its record type.
    pub fn errors(&self, source: &Source) -> Vec<Problem> {
        self.errors_with_disabled(source)
            .into_iter()
            .filter(|problem| problem.severity == Severity::Error)
            .collect()
    }

    /// Returns the errors in `source`, including those that became warnings because their node is disabled.
    fn errors_with_disabled(&self, source: &Source) -> Vec<Problem> {
        let problems = if source.is_tree() {
            let mut checker = Checker::new(self.sources, self.vocabulary);
            checker.tree(source);
            checker.finish().0
        } else if let Some(takes) = self.file_type(source.kind()) {
            problems_in_file(source, takes)
        } else {
            return source.syntax_problems();
        };
        let is_mistake =
            |problem: &Problem| problem.severity == Severity::Error || problem.message.ends_with(IN_DISABLED);
        problems.into_iter().filter(|problem| problem.source == *source && is_mistake(problem)).collect()
    }
}
