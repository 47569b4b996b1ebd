//! Checks symbols against the words of a `OneOf` or a game's enum.

use super::Given;
use super::checked::Contents;
use super::expressions::problem_in;
use super::values::{Reader, all};
use crate::declare::{DataKind, VarReference};
use crate::syntax::ExprKind;
use crate::value::first_unknown_word;
use crate::wording::{abridge, word_list};
use crate::{Problem, Symbol, Value};

impl<'s> Reader<'_, 's> {
    /// Checks the node's untyped settings against the words of its event, and of any `OneOf` var among those settings.
    pub(super) fn check_settled_words(&mut self) -> Option<()> {
        let (settings, of_event) = (std::mem::take(&mut self.untyped_settings), self.words.clone());
        if !of_event.is_empty() {
            let constants = settings.iter().filter(|(_, kind)| !matches!(kind, DataKind::Var(_)));
            all(constants.map(|(given, kind)| self.check_words(*given, kind, &of_event)))?;
        }
        let Some((_, first)) = settings.iter().find(|(_, kind)| kind.words().is_some()) else {
            return Some(());
        };
        let (words, is_written) = (first.words()?, matches!(first, DataKind::Var(var) if var.is_output));
        let checked = settings.iter().map(|(given, kind)| match kind {
            // Any var can be compared with the `OneOf`.
            DataKind::Var(_) if !is_written => Some(()),
            // A var without words is checked at run time, when its value is copied.
            DataKind::Var(var) if var.words.is_none() => {
                self.warn_of_initial_items(*given, var, &words);
                Some(())
            }
            _ if kind.words().is_some_and(|own| self.missing_word(&own, &words).is_none()) => Some(()),
            _ => self.check_words(*given, kind, &words),
        });
        all(checked).map(drop)
    }

    /// Reports a constant that is not among `words`, or a var whose own words differ from `words`.
    pub(super) fn check_words(&mut self, given: Given<'s>, kind: &DataKind, words: &[Symbol]) -> Option<()> {
        let Given { source, expr, .. } = given;
        let (span, word) = match kind {
            DataKind::Value(Value::Symbol(word)) if !words.contains(word) => (expr.span, *word),
            DataKind::List(items) if let Some((index, word)) = first_unknown_word(items, words) => {
                (if let ExprKind::List(written) = &expr.kind { written[index].span } else { expr.span }, word)
            }
            DataKind::Expression(expression) if let Err(error) = expression.check_words(words) => {
                return self.findings.fail(problem_in(self.expression_text(given, None)?, error));
            }
            DataKind::Var(var) => {
                let own = var.words.as_deref().unwrap_or_default();
                let cause = match (self.missing_word(words, own), self.missing_word(own, words)) {
                    (Some(word), _) => format!("lacks the word {word:?}"),
                    (_, Some(word)) => format!("also has the word {word:?}"),
                    _ => return Some(()),
                };
                let problem =
                    Problem::error(source, expr.span, format!("the var `{}` {cause}", abridge(&var.name)));
                let help = format!("declare it as `OneOf({})`", word_list(words));
                return self.findings.fail(problem.with_help(help));
            }
            _ => return Some(()),
        };
        self.findings.unknown((source, span), "word", word.as_str(), words.iter().map(Symbol::as_str))
    }

    /// Returns the first word in `some` that is not in `all`. The search counts towards the limit on values.
    fn missing_word(&mut self, some: &[Symbol], all: &[Symbol]) -> Option<Symbol> {
        if std::ptr::eq(some, all) || some == all {
            return None;
        }
        self.findings.values += some.len() + all.len();
        first_unknown_word(some, all).map(|(_, word)| word)
    }

    /// Warns if `var` is a list with an initial item that is not among `words`. This is not an error, because the
    /// list may change before it is read.
    fn warn_of_initial_items(&mut self, given: Given<'s>, var: &VarReference, words: &[Symbol]) {
        let Some(Contents::List { items, .. }) = self.scope.map(|scope| scope.initial_contents(var.index))
        else {
            return;
        };
        self.findings.values += items.len();
        if let Some((_, word)) = first_unknown_word(items, words) {
            let message = format!(
                "the list `{}` starts with the word {word:?} in it, which the `OneOf` lacks",
                abridge(&var.name)
            );
            let help = "correct the item, or add the word to the `OneOf`";
            self.findings.add(Problem::warning(given.source, given.expr.span, message).with_help(help));
        }
    }
}
