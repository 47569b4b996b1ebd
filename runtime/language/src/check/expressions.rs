//! Finds expressions among a node's settings, and places their mistakes in the file.

use std::sync::Arc;

use super::Given;
use super::scope::Scope;
use super::values::{Field, Reader};
use crate::declare::{Also, Data, DataKind, FactDeclaration};
use crate::expression::{
    Expression, ExpressionError, ITEM, Meaning, Names, TemplatePart, compile_template, names_in,
};
use crate::source::GAME_CALL_PREFIX;
use crate::syntax::span_within;
use crate::view::expression_in;
use crate::wording::abridge;
use crate::{Problem, Value, ValueType};

impl<'s> Reader<'_, 's> {
    /// Returns the string literal of the expression in `given`, if it is an expression in a setting of the type
    /// `declared`.
    pub(super) fn expression_text(&self, given: Given<'s>, declared: Option<ValueType>) -> Option<Given<'s>> {
        // A bare string from the game is never an expression, because a player may have typed it.
        let declared = declared.filter(|_| !given.source.name().starts_with(GAME_CALL_PREFIX));
        let literal =
            expression_in(given.expr, declared).filter(|_| self.scope.is_some() && given.folded.is_none())?;
        Some(Given::new(given.source, literal))
    }

    /// Compiles the string `literal`, which gives a single value.
    pub(super) fn expression(
        &mut self,
        literal: Given<'s>,
        wanted: Option<ValueType>,
        field: Field,
    ) -> Option<Expression> {
        self.compiled(literal, field, |text, names| Expression::compile(text, names, wanted))
    }

    /// Compiles the string `literal`, which gives a list.
    pub(super) fn list_expression(
        &mut self,
        literal: Given<'s>,
        wanted: Option<ValueType>,
        field: Field,
    ) -> Option<Expression> {
        self.compiled(literal, field, |text, names| Expression::compile_list(text, names, wanted))
    }

    /// Reads a string that has expressions in braces, as a list of texts and expressions.
    pub(super) fn template(&mut self, literal: Given<'s>, field: Field) -> Option<DataKind> {
        let parts = self.compiled(literal, field, compile_template)?;
        let part = |part| {
            let kind = match part {
                TemplatePart::Text(text) => DataKind::Text(text),
                TemplatePart::Value(expression) => DataKind::Expression(Arc::new(expression)),
            };
            Data { span: literal.expr.span, kind }
        };
        Some(DataKind::Items(parts.into_iter().map(part).collect()))
    }

    fn compiled<T>(
        &mut self,
        literal: Given<'s>,
        field: Field,
        compile: impl FnOnce(&str, &dyn Names) -> Result<T, ExpressionError>,
    ) -> Option<T> {
        let (scope, Given { source, expr, .. }) = (self.scope?, literal);
        let Some(text) = expr.as_text() else {
            let problem = Problem::error(
                source,
                expr.span,
                format!("the expression for `{}` needs quotes", field.name),
            );
            return self.findings.fail(problem.with_help("write `Expr(\"..\")`"));
        };
        self.findings.values += text.len() / 2;
        let list = self.untyped_settings.iter().find(|(_, kind)| kind.is_list());
        let item =
            list.zip(self.settled).map(|((_, list), holds)| Meaning::Item { holds, words: list.words() });
        let has_item = field.also == Some(Also::Item);
        // A list with errors has been reported, and leaves the item's type unknown.
        let is_broken = |name: &str| scope.is_broken(name) || (has_item && name == ITEM && item.is_none());
        match compile(text, &WithItem { scope, item: item.clone().filter(|_| has_item) }) {
            Ok(compiled) => Some(compiled),
            Err(_) if names_in(text).iter().any(|name| is_broken(&text[name.range()])) => None,
            Err(error) => self.findings.fail(problem_in(literal, error)),
        }
    }

    /// Evaluates an expression at load, for a setting that needs a constant.
    pub(super) fn folded(
        &mut self,
        literal: Given<'s>,
        wanted: Option<ValueType>,
        field: Field,
    ) -> Option<Value> {
        self.expression(literal, wanted, field)?.constant().or_else(|| {
            let message = format!(
                "`{}` is fixed at load, so its expression can use only constants and params",
                abridge(field.name)
            );
            self.findings.fail(Problem::error(literal.source, literal.expr.span, message))
        })
    }
}

/// A tree's names, and `it` if the setting has an item.
struct WithItem<'w, 's> {
    scope: &'w Scope<'s>,
    item: Option<Meaning>,
}

impl Names for WithItem<'_, '_> {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        self.item.clone().filter(|_| name == ITEM).or_else(|| self.scope.meaning(name))
    }

    fn all(&self) -> Vec<String> {
        self.scope.all().into_iter().chain(self.item.as_ref().map(|_| ITEM.to_owned())).collect()
    }

    fn facts(&self) -> &[FactDeclaration] {
        self.scope.facts()
    }
}

/// Converts `error` to a problem, mapping its spans from the expression's text to the string `literal` in the file.
pub(super) fn problem_in(literal: Given, error: ExpressionError) -> Problem {
    let (text, mut fixes) = (literal.source.text(), error.fixes);
    let in_file = |span| span_within(text, literal.expr.span, span);
    for edit in fixes.iter_mut().flat_map(|fix| &mut fix.edits) {
        edit.span = in_file(edit.span);
        // A raw string has no escapes.
        if text[literal.expr.span.range()].starts_with('"') {
            edit.text = edit.text.replace('\\', "\\\\").replace('"', "\\\"");
        }
    }
    Problem::error(literal.source, in_file(error.span), error.message)
        .with_any_help(error.help)
        .with_fixes(fixes)
}
