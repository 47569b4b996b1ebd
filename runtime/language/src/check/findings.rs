//! Collects the checker's problems without duplicates, and builds the common messages.

use std::collections::{HashMap, HashSet};

use super::spelling::SearchBudget;
use crate::declare::SettingDeclaration;
use crate::fix::Fix;
use crate::syntax::{Call, Expr, ExprKind, Name, Span, quote};
use crate::view::setting_named;
use crate::wording::abridge;
use crate::wording::nearest;
use crate::{Problem, Problems, Severity, Source};

/// The suffix of an error that was downgraded to a warning because its node is disabled.
pub const IN_DISABLED: &str = " (in a disabled node)";
/// The most names that a help line lists.
const MAX_LISTED: usize = 16;

#[derive(Default)]
pub(super) struct Findings {
    problems: Vec<Problem>,
    /// The messages reported so far, by file and span, for dropping duplicates.
    seen: HashMap<(String, Span), HashSet<String>>,
    pub(super) budget: SearchBudget,
    /// The number of errors so far. An error in a subtree counts again for each call.
    pub(super) errors: usize,
    /// The number of values read since they were last added to the tree's size.
    pub(super) values: usize,
    /// Whether the checker is inside a disabled node. Nothing runs there, so errors become warnings.
    pub(super) in_disabled: bool,
}

impl Findings {
    /// Creates empty findings that share `budget`, for a trial read whose problems are discarded or reworded.
    pub(super) fn with_budget(budget: &SearchBudget) -> Self {
        Self { budget: budget.clone(), ..Self::default() }
    }

    pub(super) fn has_any_at(&self, source: &Source, span: Span) -> bool {
        self.seen.contains_key(&(source.name().to_owned(), span))
    }

    pub(super) fn add(&mut self, mut problem: Problem) {
        if self.in_disabled && problem.severity == Severity::Error {
            problem.severity = Severity::Warning;
            problem.message += IN_DISABLED;
        }
        self.errors += usize::from(problem.severity == Severity::Error);
        // A subtree is checked again for each caller that overrides its params.
        let at_place = self.seen.entry((problem.source.name().to_owned(), problem.span)).or_default();
        if at_place.insert(problem.message.clone()) {
            self.problems.push(problem);
        }
    }

    /// Adds `problem` and returns `None`, so that a reader can report and give up in one expression.
    pub(super) fn fail<T>(&mut self, problem: Problem) -> Option<T> {
        self.add(problem);
        None
    }

    /// Builds an "unknown `what`" problem with a suggestion, if `name` is close to a name in `known`.
    pub(super) fn misspelt<'k>(
        &self,
        place: (&Source, Span),
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'k str>,
    ) -> Option<Problem> {
        let near = nearest(name, self.budget.spend(known))?;
        let mut problem = unknown_name(place, what, name);
        if near.to_lowercase() == name.to_lowercase() {
            problem.message += ": the letter case is wrong";
        }
        Some(problem.with_help(format!("did you mean `{near}`?")))
    }

    /// Reports `name` as an unknown `what`. The help suggests the nearest name in `known`, or else lists them.
    pub(super) fn unknown<'k, T>(
        &mut self,
        place: (&Source, Span),
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'k str> + Clone,
    ) -> Option<T> {
        if let Some(problem) = self.misspelt(place, what, name, known.clone()) {
            return self.fail(problem);
        }
        let help = match known.take(MAX_LISTED + 1).collect::<Vec<&str>>() {
            names if names.is_empty() => Some(format!("no {what} is declared here")),
            names if names.len() <= MAX_LISTED => Some(format!("expected one of `{}`", names.join("`, `"))),
            _ => None,
        };
        self.fail(unknown_name(place, what, name).with_any_help(help))
    }

    /// Reports each named argument of `call` that is given twice, or is not among `settings` or the `others`.
    pub(super) fn check_settings(
        &mut self,
        source: &Source,
        call: &Call,
        settings: &[SettingDeclaration],
        others: &[&str],
    ) {
        let known = settings.iter().map(|setting| setting.name.as_str()).chain(others.iter().copied());
        let mut seen = HashSet::new();
        for (name, value) in call.args.iter().filter_map(|arg| Some((arg.name.as_ref()?, &arg.value))) {
            let declared = setting_named(settings, &name.text).map(|setting| setting.name.as_str());
            let Some(meant) = declared.or(others.iter().copied().find(|other| *other == name.text)) else {
                if name.text == "disabled" && others.contains(&"enabled") {
                    self.add(disabled(source, name, value));
                } else {
                    self.unknown::<()>((source, name.span), "setting", &name.text, known.clone());
                }
                continue;
            };
            if !seen.insert(meant) {
                let problem = Problem::error(source, name.span, format!("duplicate setting `{meant}`"));
                self.add(problem.with_help("delete one of the two"));
            } else if meant != name.text {
                self.add(renamed(source, name, meant));
            }
        }
    }

    /// Returns each entry of `map` as its key, the key's span and its value. Reports keys that are duplicated or
    /// are not strings.
    pub(super) fn entries<'e>(
        &mut self,
        source: &Source,
        map: &'e Expr,
        label: &str,
    ) -> Vec<(&'e str, Span, &'e Expr)> {
        let ExprKind::Map(entries) = &map.kind else {
            self.add(wrong_type(source, map, label, "a map `{\"name\": ..}`"));
            return Vec::new();
        };
        self.values += entries.len();
        let mut seen = HashSet::new();
        let checked = entries.iter().filter_map(|(key, value)| match key.as_text() {
            None => {
                self.add(wrong_type(source, key, label, "a name in quotes"));
                // Accept an unquoted key after reporting it, so that its uses are not reported too.
                Some((key.as_word()?, key.span, value))
            }
            Some(name) if !seen.insert(name) => {
                let message = format!("duplicate `{}` in `{}`", abridge(name), abridge(label));
                self.fail(
                    Problem::error(source, key.span, message).with_help("delete or rename one of the two"),
                )
            }
            Some(name) => Some((name, key.span, value)),
        });
        checked.collect()
    }

    pub(super) fn into_problems(self) -> Problems {
        self.problems.into_iter().collect()
    }
}

/// Builds the error for a value `found` that has the wrong type for the setting `label`.
pub(super) fn wrong_type(
    source: &Source,
    found: &Expr,
    label: &str,
    expected: impl std::fmt::Display,
) -> Problem {
    let (expected, text) = (expected.to_string(), abridge(&source.text()[found.span.range()]));
    let message = format!("wrong type for `{}`: expected {expected}, found `{text}`", abridge(label));
    let problem = Problem::error(source, found.span, message);
    let in_quotes = |word: &str| Fix::writing(found.span, quote(word)).sure_if(!NULL_WORDS.contains(&word));
    let (help, fix) = match (found.as_word(), found.as_text()) {
        (Some(word @ ("True" | "TRUE" | "False" | "FALSE")), _) => {
            let word = word.to_lowercase();
            (format!("the letter case is wrong: write `{word}`"), Fix::writing(found.span, word).sure())
        }
        (Some(word), _) if expected.contains("string") || expected.contains("quotes") => {
            (format!("put it in quotes: `\"{text}\"`"), in_quotes(word))
        }
        (Some(word), _)
            if expected.starts_with("`true`") && word.starts_with(char::is_lowercase) && source.is_tree() =>
        {
            (format!("if it is an expression, put it in quotes: `\"{text}\"`"), in_quotes(word))
        }
        (_, Some(inner))
            if inner.parse::<f64>().is_ok()
                || inner.parse::<bool>().is_ok()
                || expected.contains(&format!("`{inner}`")) =>
        {
            (
                "leave out the quotes".to_owned(),
                Fix::replacing("Leave out the quotes", found.span, inner).sure(),
            )
        }
        _ => return problem,
    };
    problem.with_help(help).with_fixes([fix])
}

/// What other languages call a missing value.
pub(super) const NULL_WORDS: [&str; 3] = ["None", "null", "nil"];

/// Builds the error for `disabled: value`, which should be `enabled` with the opposite value.
fn disabled(source: &Source, name: &Name, value: &Expr) -> Problem {
    let problem = unknown_name((source, name.span), "setting", &name.text);
    let ExprKind::Bool(is_disabled) = value.kind else {
        return problem.with_help("write `enabled`, with the opposite value");
    };
    let meant = format!("enabled: {}", !is_disabled);
    let fix = Fix::writing(Span::new(name.span.start, value.span.end), &meant).sure();
    problem.with_help(format!("write `{meant}`")).with_fixes([fix])
}

/// Returns the fix that turns the `Var(..)` or `Param(..)` around `name` into a `wrapper(..)`.
pub(super) fn rewrapped(source: &Source, name: &Expr, wrapper: &str) -> Option<Fix> {
    let before = source.text()[..name.span.start].trim_end().strip_suffix('(')?.trim_end();
    let start = before.strip_suffix("Var").or(before.strip_suffix("Param"))?.len();
    let title = format!("Write `{wrapper}({})`", abridge(&source.text()[name.span.range()]));
    Some(Fix::replacing(title, Span::new(start, before.len()), wrapper).sure())
}

pub(super) fn unknown_name((source, span): (&Source, Span), what: &str, name: &str) -> Problem {
    Problem::error(source, span, format!("unknown {what} `{}`", abridge(name)))
}

/// Builds the warning for a former name of a node or setting, whose current name is `now`.
pub(super) fn renamed(source: &Source, name: &Name, now: &str) -> Problem {
    Problem::warning(source, name.span, format!("`{}` is now called `{now}`", name.text)).write(now)
}
