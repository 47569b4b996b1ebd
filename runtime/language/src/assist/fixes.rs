//! Tries the fixes that are proposed for a problem, and keeps those that the checker agrees with.

use super::{Assistant, Fix, declaring, respelling, units};
use crate::check::{Checker, IN_DISABLED, problems_in_file};
use crate::declare::SettingType;
use crate::{Problem, Severity, Source};

/// The most readings of one mistake that are offered.
const MOST_OFFERED: usize = 4;

/// What a fix leaves, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    /// No error but those that the file had elsewhere.
    Mended,
    /// So many errors, of which some may have been hidden by this one.
    Errors(usize),
    /// So many syntax errors.
    SyntaxErrors(usize),
}

impl Assistant<'_> {
    /// The ways to mend `problem`, likeliest first. Each is tried on a copy, so ask only for those that are shown.
    ///
    /// At most one [is preferred](Fix::is_preferred).
    pub fn fixes(&self, problem: &Problem) -> Vec<Fix> {
        if !problem.source.is_readable() || problem.source.text().get(problem.span.range()).is_none() {
            return Vec::new();
        }
        let mut proposed = problem.fixes.clone();
        proposed.extend(respelling::fix(problem).into_iter().chain(units::fix(self, problem)));
        let mut fixes = self.best_of(problem, proposed);
        fixes.extend(declaring::fixes(self, problem));
        fixes
    }

    fn best_of(&self, problem: &Problem, proposed: Vec<Fix>) -> Vec<Fix> {
        let before = if proposed.is_empty() { Vec::new() } else { self.mistakes(&problem.source) };
        let tried = proposed.into_iter().filter_map(|fix| Some((self.outcome(problem, &before, &fix)?, fix)));
        let mut tried: Vec<(Outcome, Fix)> = tried.collect();
        let Some(best) = tried.iter().map(|(outcome, _)| *outcome).min() else { return Vec::new() };
        tried.retain(|(outcome, _)| *outcome == best);
        let is_only_cure = best == Outcome::Mended && tried.len() == 1;
        let offered = tried.into_iter().take(MOST_OFFERED);
        offered.map(|(_, fix)| Fix { is_preferred: fix.is_preferred && is_only_cure, ..fix }).collect()
    }

    /// `None` if `fix` changes nothing, spoils the syntax, or leaves an error where it wrote.
    fn outcome(&self, problem: &Problem, before: &[Problem], fix: &Fix) -> Option<Outcome> {
        let (old, first) = (&problem.source, fix.edits.first()?);
        fix.edits.iter().try_for_each(|edit| old.text().get(edit.span.range()).map(drop))?;
        let new = old.with_text(fix.apply(old.text()));
        let after = self.mistakes(&new);
        let written = first.span.start..first.span.start + first.text.len().max(1);
        // A name that is put right may then turn out to lack a setting, and a string to hold a mistake.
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
            return old.syntax().is_err().then_some(Outcome::SyntaxErrors(after.len()));
        }
        let others: Vec<&str> =
            before.iter().filter(|old| old.span != problem.span).map(|old| old.message.as_str()).collect();
        let is_mended =
            after.len() <= others.len() && after.iter().all(|error| others.contains(&error.message.as_str()));
        Some(if is_mended { Outcome::Mended } else { Outcome::Errors(after.len()) })
    }

    /// The errors in `source` itself, which need not be among the folder's. Of another kind of file than a tree,
    /// only the form is checked.
    pub fn errors(&self, source: &Source) -> Vec<Problem> {
        self.mistakes(source).into_iter().filter(|problem| problem.severity == Severity::Error).collect()
    }

    /// The errors, with those that are only warnings because their node is disabled.
    fn mistakes(&self, source: &Source) -> Vec<Problem> {
        let is_its_type = |takes: &&SettingType| matches!(takes, SettingType::Record { name, .. } if Some(name.as_str()) == source.kind());
        let problems = if source.is_tree() {
            let mut checker = Checker::new(self.sources, self.vocabulary);
            checker.tree(source);
            checker.finish().0
        } else if let Some(takes) = self.file_types.iter().find(is_its_type) {
            problems_in_file(source, takes)
        } else {
            return source.syntax_problems();
        };
        let is_mistake =
            |problem: &Problem| problem.severity == Severity::Error || problem.message.ends_with(IN_DISABLED);
        problems.into_iter().filter(|problem| problem.source == *source && is_mistake(problem)).collect()
    }
}
