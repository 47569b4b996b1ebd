//! Finds names that have quotes where they should have none, and words that lack them.

use super::Given;
use super::findings::NULL_WORDS;
use super::values::{Field, Reader};
use crate::expression::{Meaning, Names};
use crate::fix::Fix;
use crate::syntax::quote;
use crate::wording::{is_slip, letters, nearest, word_list};
use crate::{Problem, Symbol, Value, ValueType};

impl<'s> Reader<'_, 's> {
    /// Warns of quoted names in the node's settings that accept any type, unless those must be among known words.
    /// `is_typed_elsewhere` means that the node's event or parent decides their type, as `Switch` does for `Case`.
    pub(super) fn warn_of_quoted_names(&mut self, is_typed_elsewhere: bool) {
        if self.words.is_empty() && self.untyped_settings.iter().all(|(_, kind)| kind.words().is_none()) {
            let wanted = self.settled.filter(|_| is_typed_elsewhere || self.untyped_settings.len() > 1);
            for nth in 0..self.untyped_settings.len() {
                self.warn_of_quoted_name(self.untyped_settings[nth].0, wanted);
            }
        }
    }

    /// Warns if `given` is a string that spells the name of a var, param or fact of the type `wanted`. With no
    /// `wanted` type, any type matches.
    pub(super) fn warn_of_quoted_name(
        &mut self,
        Given { source, expr, .. }: Given<'s>,
        wanted: Option<ValueType>,
    ) {
        // Skip a string from a caller or a default, whose author could not have meant this tree's names.
        let scope = self.scope.filter(|scope| std::ptr::eq(source, scope.source));
        let Some((scope, name)) = scope.zip(expr.as_text()) else { return };
        let Some(reference) = scope.reference(name) else { return };
        let (noun, holds) = match scope.meaning(name) {
            Some(Meaning::Var { holds, .. }) => ("var", holds),
            // A param may well hold its own name.
            Some(Meaning::Constant(Value::Symbol(word))) if word == name => return,
            Some(Meaning::Constant(value)) => ("param", value.value_type()),
            None if let Some((_, fact)) = scope.vocabulary.fact(name).filter(|(_, fact)| !fact.is_list) => {
                ("fact", fact.gives)
            }
            _ => return,
        };
        if wanted.is_none_or(|wanted| wanted == holds) {
            let message = format!("this is the word {}, and does not read the {noun} `{name}`", quote(name));
            let word = format!("Expr({})", quote(&format!("'{name}'")));
            let help = format!("write `{reference}`; if the word is meant, `{word}`");
            let fixes = [reference, word].map(|meant| Fix::writing(expr.span, meant));
            self.findings.add(Problem::warning(source, expr.span, message).with_help(help).with_fixes(fixes));
        }
    }

    /// Adds help and fixes to `problem`, which reports an unquoted `word` where a value of the type `wanted` belongs.
    pub(super) fn explain_bare_word(
        &self,
        problem: Problem,
        word: &str,
        wanted: Option<ValueType>,
        field: Field,
    ) -> Problem {
        let allows = |found: ValueType| wanted.is_none_or(|wanted| wanted == found);
        let reference = self.scope.and_then(|scope| scope.reference(word));
        // For a bool, the help is already to make the word an expression.
        if wanted == Some(ValueType::Bool) || ["true", "false"].contains(&word.to_lowercase().as_str()) {
            return problem;
        }
        let known = self.allowed_words(field);
        let of_vars = self.scope.into_iter().flat_map(|scope| &scope.vars).filter(|_| known.is_empty());
        let words = known.iter().chain(of_vars.flat_map(|var| var.words.as_deref().unwrap_or_default()));
        let near = nearest(word, self.findings.budget.spend(words.map(Symbol::as_str)))
            .filter(|near| allows(ValueType::Symbol) && is_slip(word, near));
        let no_entity = (allows(ValueType::Entity)
            && (NULL_WORDS.contains(&word) || is_slip(word, "NoEntity")))
        .then(|| "NoEntity".to_owned());
        let meant: Vec<String> = [reference, near.map(quote), no_entity].into_iter().flatten().collect();
        let span = problem.span;
        if !meant.is_empty() {
            let help = format!("write `{}`", meant.join("` or `"));
            problem
                .with_help(help)
                .with_fixes(meant.into_iter().map(|meant| Fix::writing(span, meant).sure()))
        } else if !known.is_empty() {
            problem.with_help(format!("write one of {}", word_list(&known))).with_fixes([])
        } else {
            // The word could equally be a misspelt or undeclared name, so no fix is preferred.
            let guesses: Vec<Fix> = problem.fixes.iter().map(|fix| fix.clone().sure_if(false)).collect();
            problem.with_fixes(guesses)
        }
    }

    /// Returns the words that the current value may be, as far as they are known. An empty list allows any word.
    fn allowed_words(&self, field: Field) -> Vec<Symbol> {
        let of_sibling = || self.untyped_settings.iter().find_map(|(_, kind)| kind.words());
        match (field.words, &self.words[..]) {
            ([], []) => of_sibling().unwrap_or_default().to_vec(),
            ([], words) => words.to_vec(),
            (words, _) => crate::value::symbols(words),
        }
    }

    /// Returns the text that declares a var as `variant`, if exactly one of the game's enums has that variant.
    pub(super) fn declaration_for_variant(&self, variant: &str) -> Option<String> {
        let variant = letters(variant);
        let mut meant = self.enums().filter_map(|known| {
            let word = known.words.iter().find(|word| letters(word) == variant)?;
            Some(format!("{}({})", known.name, quote(word)))
        });
        meant.next().filter(|_| meant.next().is_none())
    }
}
