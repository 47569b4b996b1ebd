//! Evaluates constants and infers vars' types without the checker, with a tree's params at their defaults.

use std::collections::HashMap;

use super::{Section, Tree, expression_in};
use crate::declare::Vocabulary;
use crate::expression::{Expression, Meaning, Names};
use crate::syntax::{Expr, ExprKind};
use crate::{Symbol, Value, ValueType};

impl Vocabulary {
    /// Returns the words of the enum and what is in the parentheses, if `value` is such as `Mood("calm")`.
    pub fn enum_of<'e>(&self, value: &'e Expr) -> Option<(&[String], &'e Expr)> {
        let name = value.as_call()?.name()?;
        Some((&self.enums_named(name).next()?.words, value.unwrap_call(name)?))
    }
}

impl<'t> Tree<'t> {
    /// Evaluates a constant, a param or an expression over params, as given to a setting of the type `declared`.
    pub fn constant(self, value: &'t Expr, declared: Option<ValueType>) -> Option<Value> {
        let value = self.resolve(value);
        match expression_in(value, declared) {
            Some(expression) => Params::of(self).evaluate(expression),
            None => literal(value),
        }
    }

    /// Returns the initial value of a var that is declared as `value`. A `OneOf` starts as its first word.
    pub fn first_value(self, value: &'t Expr) -> &'t Expr {
        let value = self.resolve(value);
        let of_enum = || self.vocabulary.enum_of(value).map(|(_, first)| self.resolve(first));
        self.listed_words(value).first().or_else(of_enum).unwrap_or(value)
    }

    /// Returns the words of a var that is declared as `value`, if it is a `OneOf` or one of the game's enums.
    pub fn words_of(self, value: &'t Expr) -> Vec<&'t str> {
        match self.vocabulary.enum_of(self.resolve(value)) {
            Some((words, _)) => words.iter().map(String::as_str).collect(),
            None => self.listed_words(value).iter().filter_map(Expr::as_text).collect(),
        }
    }

    fn listed_words(self, value: &'t Expr) -> &'t [Expr] {
        match self.resolve(value).unwrap_call("OneOf").map(|words| &self.resolve(words).kind) {
            Some(ExprKind::List(words)) => words,
            _ => &[],
        }
    }

    /// Returns the type of a var that is declared as `value`, unless it is a list.
    pub fn type_of(self, value: &'t Expr) -> Option<ValueType> {
        let value = self.first_value(value);
        match &value.kind {
            ExprKind::Text(_) => Some(ValueType::Symbol),
            ExprKind::Call(call) if call.name.is_none() && matches!(call.args.len(), 2 | 3) => {
                call.args[0].name.is_none().then_some(ValueType::Vector)
            }
            ExprKind::Call(call) if matches!(call.name(), Some("NoEntity" | "Entity")) => {
                Some(ValueType::Entity)
            }
            _ => self.constant(value, None).map(|value| value.value_type()),
        }
    }

    /// Returns the type of the items of a var that is declared as `value`, if it is a list.
    pub fn item_type_of(self, value: &'t Expr) -> Option<ValueType> {
        let value = self.resolve(value);
        if let ExprKind::List(items) = &value.kind {
            return self.type_of(items.first()?);
        }
        let word = value.unwrap_call("ListOf")?.as_word()?;
        ValueType::ALL.into_iter().find(|holds| format!("{holds:?}") == word)
    }
}

#[derive(Default)]
struct Params<'t>(HashMap<&'t str, Meaning>);

impl<'t> Params<'t> {
    /// Evaluates the tree's params in order, because a param may use earlier params.
    fn of(tree: Tree<'t>) -> Self {
        let mut params = Self::default();
        for (name, value) in tree.declared(Section::Params) {
            let single =
                |value: &Expr| value.unwrap_call("Expr").map_or(literal(value), |text| params.evaluate(text));
            let meaning = match &value.kind {
                ExprKind::List(items) => {
                    items.iter().map(single).collect::<Option<Vec<_>>>().and_then(|items| {
                        Some(Meaning::ConstantList {
                            holds: items.first()?.value_type(),
                            items: items.into(),
                        })
                    })
                }
                _ => single(value).map(Meaning::Constant),
            };
            params.0.extend(meaning.map(|meaning| (name, meaning)));
        }
        params
    }

    fn evaluate(&self, expression: &Expr) -> Option<Value> {
        Expression::compile(expression.as_text()?, self, None).ok()?.constant()
    }
}

impl Names for Params<'_> {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        self.0.get(name).cloned()
    }

    fn all(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Returns the value, if it is written out and a var could hold it.
fn literal(value: &Expr) -> Option<Value> {
    match &value.kind {
        ExprKind::Bool(flag) => Some(Value::Bool(*flag)),
        ExprKind::Number(number) => Some(Value::Number(number.value())),
        ExprKind::Text(text) => Symbol::new(text).ok().map(Value::Symbol),
        ExprKind::Call(call) if call.name.is_none() => {
            let parts = call.args.iter().map(|part| match &part.value.kind {
                ExprKind::Number(number) => Some(number.value() as f32),
                _ => None,
            });
            match parts.collect::<Option<Vec<_>>>()?[..] {
                [x, y] => Some(Value::Vector([x, y, 0.0])),
                [x, y, z] => Some(Value::Vector([x, y, z])),
                _ => None,
            }
        }
        _ => (value.as_word() == Some("NoEntity")).then_some(Value::Entity(None)),
    }
}
